"""DC-Match, a cross-encoder that gives a second opinion on short pairs."""
