"""Links between stories in different languages."""
