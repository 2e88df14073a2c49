"""From a profile to TF-IDF weights, under one IDF snapshot."""
