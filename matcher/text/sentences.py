"""From a tokeniser's rows to sentences of content tokens, with names marked."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.text import marks as m

HASH, MARKS, START, END = range(4)
_MAX_SENTENCE_PIECES = 200  # text without punctuation still gets sentences


@compiled
def _ends_sentence(marks: Array, i: int) -> bool:
    if marks[i] & m.SENTENCE_END:
        return True
    if not marks[i] & m.FULL_STOP or (i > 0 and marks[i - 1] & m.ABBREVIATION):
        return False
    if i + 1 == len(marks):
        return True
    return marks[i + 1] & (m.AFTER_SPACE | m.BLANK | m.CLOSING) != 0 and not marks[i + 1] & m.LOWER_CASE


@compiled
def _mark_names(marks: Array) -> None:
    """A capital is a name's only inside a sentence that is not in title case."""
    lower = capitalised = 0
    for mark in marks:
        if mark & m.CONTENT:
            lower += mark & m.LOWER_CASE != 0
            capitalised += mark & m.CAPITALISED != 0
    first = True
    for i in range(len(marks)):
        if marks[i] & m.CONTENT and marks[i] & m.CAPITALISED:
            if first or 4 * lower < capitalised:
                marks[i] |= m.MAYBE_NAME
            else:
                marks[i] |= m.NAME | (m.PLACE if marks[i - 1] & (m.LOCATIVE | m.PLACE) else 0)
        if marks[i] & (m.CAPITALISED | m.LOWER_CASE):
            first = False


@compiled
def _compound_marks(before: int, after: int) -> int:
    """Marks of the extra term that two neighbouring tokens form, or 0: New York, or a name cut in two."""
    both = before | after
    if not before & after & m.CONTENT or both & m.NUMBER:
        return 0
    if before & after & m.NAME:
        return m.NAME | (before & after & m.PLACE) | (both & m.ONE_SPELLING)
    if before & (m.FRAGMENT | m.NAME) and after & (m.FRAGMENT | m.NAME):
        return m.MAYBE_NAME | (both & m.ONE_SPELLING)
    return 0


@compiled
def split_sentences(rows: Array, title_length: int) -> tuple[Array, Array, Array]:
    """Tokens (HASH, MARKS, START, END), where each sentence ends among them, and each sentence's span."""
    count = len(rows)
    marks = np.empty(count, np.int64)
    offsets = np.zeros(count + 1, np.int64)
    for i in range(count):
        marks[i] = rows[i, 1]
        offsets[i + 1] = offsets[i] + rows[i, 2]
    tokens = np.empty((2 * count, 4), np.int64)
    ends = np.empty(count + 1, np.uint16)
    spans = np.empty((count + 1, 2), np.int64)
    used = sentences = first = 0
    while first < count:
        last = first
        if first == 0:
            while last + 1 < count and offsets[last + 1] <= title_length:
                last += 1
        else:
            while last + 1 < count and last - first < _MAX_SENTENCE_PIECES and not _ends_sentence(marks, last):
                last += 1
            while last + 1 < count and marks[last + 1] & m.CLOSING and not marks[last + 1] & m.AFTER_SPACE:
                last += 1
        _mark_names(marks[first : last + 1])
        before = used
        for i in range(first, last + 1):
            if not marks[i] & m.CONTENT:
                continue
            tokens[used, HASH], tokens[used, MARKS] = rows[i, 0], marks[i]
            tokens[used, START], tokens[used, END] = offsets[i] + (marks[i] & m.AFTER_SPACE != 0), offsets[i + 1]
            tokens[used, END] += marks[i] // m.OVERLAP
            used += 1
            compound = _compound_marks(marks[i - 1], marks[i]) if i > first else 0
            if compound:
                tokens[used, HASH] = (np.int64(rows[i - 1, 0]) * 1_000_003 + rows[i, 0]) & 0xFFFFFFFF
                tokens[used, MARKS] = compound
                tokens[used, START] = offsets[i - 1] + (marks[i - 1] & m.AFTER_SPACE != 0)
                tokens[used, END] = offsets[i + 1]
                used += 1
        if used > before or first == 0:
            left, right = first, last
            while left < right and marks[left] & m.BLANK:
                left += 1
            while right >= left and marks[right] & m.BLANK:
                right -= 1
            ends[sentences] = used
            spans[sentences, 0] = offsets[left] + (marks[left] & m.AFTER_SPACE != 0)
            spans[sentences, 1] = max(offsets[right + 1], spans[sentences, 0])
            sentences += 1
        first = last + 1
    return tokens[:used], ends[:sentences].copy(), spans[:sentences]
