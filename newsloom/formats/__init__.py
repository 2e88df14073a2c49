"""Results as CSV, Markdown and Atom."""
