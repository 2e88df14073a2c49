"""Each language's rules."""
