"""The command line imports this name from here."""

from newsloom.render.translation import count

__all__ = ["count"]
