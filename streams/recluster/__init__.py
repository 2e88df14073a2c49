"""The nightly job: load a window, plan its clusters, and apply the difference."""
