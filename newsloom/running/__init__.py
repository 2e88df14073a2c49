"""`newsloom run`: the parts of a desk, each kept running."""
