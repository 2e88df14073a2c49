"""Live ingestion: the pipeline's stages, spread over Kafka workers."""
