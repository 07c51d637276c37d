"""What helps a reader through their stories: rules, related reading and the names of sources."""
