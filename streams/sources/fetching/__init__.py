"""Feeds and pages from the web."""
