"""Everything that a write transaction does."""
