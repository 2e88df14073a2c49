"""How clusters are told to a reader: summaries, keywords and story trees."""
