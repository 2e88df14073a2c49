"""The torch networks and their training loops. No other package imports torch."""
