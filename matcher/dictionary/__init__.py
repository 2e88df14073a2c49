"""What entities and links take from CC-CEDICT. It is share-alike, so its tables are built in place, not shipped."""
