"""People, organisations and places, with their spellings."""
