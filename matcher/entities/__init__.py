"""People, organisations and places: finding their names, and telling which spellings are one entity."""
