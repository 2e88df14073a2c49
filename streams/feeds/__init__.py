"""The stored feeds: finding them, and polling them under `run`."""
