"""Learning the lexicons, the pair network and the judges from labelled news."""
