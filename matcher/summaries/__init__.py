"""Summaries, keywords and story trees."""
