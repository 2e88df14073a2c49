"""A query as a tree, and whether one article matches it."""
