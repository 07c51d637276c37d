"""The ComSemRel measure."""
