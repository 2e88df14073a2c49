"""The command line imports these names from here."""

from newsloom.render.timelines import UNNAMED, delay

__all__ = ["UNNAMED", "delay"]
