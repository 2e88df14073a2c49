"""Methods that are off by default."""
