"""DC-Match: a fine-tuned encoder that reads the pairs too short for a concept graph. It needs an optional extra."""
