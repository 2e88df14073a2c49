"""The numbers that two stories can share, by their term hashes."""

from functools import cache

from matcher.text.tokens import term_hash


@cache
def telling_numbers() -> dict[int, str]:
    """Not those that could be a day of the month or a year, nor round ones, which any two stories may have."""
    whole = (str(each) for each in range(32, 10_000) if each % 50 and not 1990 <= each <= 2050)
    decimal = (f"{each // 10}.{each % 10}" for each in range(1, 1000) if each % 10)
    return {term_hash(each): each for each in (*whole, *decimal)}
