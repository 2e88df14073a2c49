"""Schema, migrations and every query. Internal."""
