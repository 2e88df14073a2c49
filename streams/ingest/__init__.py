"""The one pipeline: from articles of any origin to stored clusters."""
