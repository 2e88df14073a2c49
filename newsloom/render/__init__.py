"""Results as Markdown, CSV, Atom and messages."""
