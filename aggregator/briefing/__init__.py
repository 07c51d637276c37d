"""The briefing: what is unread, one row a topic, the most important first, with an end."""
