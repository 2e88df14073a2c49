"""Clustering with hindsight: all of a window at once, whatever order it arrived in."""
