"""What a language declares. The defaults serve every language that has no folder of its own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    code: str
    names: tuple[str, ...] = ()  # what a query may call it, starting with its English name
    space: str = " "  # what stands between two words or sentences
    lead_tokens: int = 50  # how many tokens from the start of an article say what it is about
