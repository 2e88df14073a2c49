"""Timelines and related stories: stored clusters, joined with what the matcher can say of them."""
