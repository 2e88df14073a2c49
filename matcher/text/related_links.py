"""Finds the lists of links to other articles that sites put into a text. Feeds keep only their words."""

import re
from functools import cache

from matcher.lang.searching import RELATED_HEADINGS

_LONGEST_HEADLINE = 200
_BULLET = re.compile(r" *(?:[-*•·▪►▶→>]|\d\d?[.)] )")
_SENTENCE_END = re.compile(r"(?:(?<![A-Z.])\.|。)[\"'”»)]* *$|。.")


@cache
def _heading() -> re.Pattern[str]:
    """It is a line of its own, or a label before a headline, which may also follow a sentence."""
    words = "|".join(RELATED_HEADINGS)
    return re.compile(rf"[\n.。][ \[【(*#>■◆▶►•-]*+(?:{words})(?: *[:\]】|>»→]+|[ .…*]*(?=\n))")


def without_related_links(text: str) -> str:
    """`text` is plain, and has no gaps."""
    text, kept, at = f"\n{text}\n", [], 0
    lower = text.replace("İ", "i").lower()  # the one letter that would become two
    while found := _heading().search(lower, at):
        end = text.index("\n", found.end())
        if rest := text[found.end() : end].strip():
            is_list = len(rest) <= _LONGEST_HEADLINE and not _is_prose(rest)
        else:
            is_list, end = True, _end_of_list(text, end)
        end = end if is_list else found.end()
        kept.append(text[at : found.start() + 1 if is_list else end])
        at = end
    return "".join([*kept, text[at:]])


def _end_of_list(text: str, end: int) -> int:
    while (following := text.find("\n", end + 1)) >= 0:
        line = text[end + 1 : following]
        if len(line) > _LONGEST_HEADLINE or (_is_prose(line) and not _BULLET.match(line)):
            break
        end = following
    return end


def _is_prose(line: str) -> bool:
    return bool(_SENTENCE_END.search(line))
