"""Bit flags that describe terms and tokens."""

# Of a term; stored in profiles, so their values are part of the profile format.
NAME = 1
MAYBE_NAME = 2  # capitalised only where any word would be, or a word that the segmenter's dictionary lacks
NUMBER = 4
PLACE = 8
TIME = 16
TOPICAL = 32  # may be a keyword
TERM_MARKS = 63

# Of a term in a vectorised document.
IN_HEADLINE = 64
IN_LEAD = 128

# Of a token, while a profile is built.
CONTENT = 1 << 8
CAPITALISED = 1 << 9
LOWER_CASE = 1 << 10
FULL_STOP = 1 << 11  # may end a sentence
SENTENCE_END = 1 << 12
ABBREVIATION = 1 << 13
AFTER_SPACE = 1 << 14
LOCATIVE = 1 << 15  # "in", "near": a name after it is a place
FRAGMENT = 1 << 16  # a lone ideograph, often half of a word that the dictionary lacks
CLOSING = 1 << 17  # a closing quote or bracket
BLANK = 1 << 18
ONE_SPELLING = 1 << 19  # a Chinese place or institution: 山西大学 is no variant of 山东大学
OVERLAP = 1 << 20  # this and the higher bits count the characters by which an n-gram reaches past its own piece
