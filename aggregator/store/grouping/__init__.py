"""What grouping queues, finds and is told."""
