"""Results as Markdown, CSV, Atom and messages, and the interface's words in each of its languages."""
