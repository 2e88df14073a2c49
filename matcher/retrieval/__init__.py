"""Candidates: a FAISS search over time shards, re-ranked exactly."""
