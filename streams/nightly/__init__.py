"""The nightly job: read a window, cluster it with hindsight, and apply the difference."""
