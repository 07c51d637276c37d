"""Child processes, pools, and leases between processes."""
