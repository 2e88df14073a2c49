"""Changes to what is stored, made at a person's request: corrections and retention."""
