"""What a briefing is made from, and the one that is being read."""
