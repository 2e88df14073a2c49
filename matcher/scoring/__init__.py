"""From a pair of documents to the probabilities of same event and same story."""
