"""Which stories make up each topic, and what forms them."""
