"""What follows the change log: entities and links. Each commits its cursor with its results."""
