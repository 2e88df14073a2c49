"""The stages of `streams.ingest`, spread over Kafka workers."""
