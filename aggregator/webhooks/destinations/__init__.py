"""Read-later services and notifications. They share the webhooks' queue, retries and status."""
