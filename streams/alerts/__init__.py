"""What becomes of an alert once it is raised: how it reads, when it is due, and its delivery."""
