"""Text to profile, profile pairs to scores, scores to cluster decisions. Internal: values in, values out."""
