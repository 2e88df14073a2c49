"""From labelled news to model files."""
