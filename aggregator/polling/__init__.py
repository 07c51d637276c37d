"""When to poll, polling, and storing what came."""
