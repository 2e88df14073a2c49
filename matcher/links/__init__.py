"""Tells which Chinese and English stories are the same affair."""
