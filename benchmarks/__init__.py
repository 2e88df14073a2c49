"""Accuracy and speed, measured on the real corpora. Run each with python -m benchmarks.NAME."""
