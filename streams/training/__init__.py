"""What is done with labelled files: evaluating, calibrating and training."""
