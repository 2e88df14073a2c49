"""The pipeline that joins matcher and storage, and its sources. Internal."""
