"""Finds the copies of an article's body: in its record's other fields, and in refused records."""

import json
import re
from typing import Any

from matcher.article import Article
from streams.sources.fields import FIELDS, is_text_name
from streams.sources.urls import address_of
from streams.sources.words import words_of

_LONGEST_LABEL = 300  # characters
_PASSAGE_WORDS, _FROM_THE_BODY = 8, 0.8
_QUOTED_CHARS, _TELLING_BYTES = 60, 20
_URL = re.compile(r"https?://\S+")


def without_body(article: Article) -> dict[str, Any]:
    """Its record, less every text at any depth that has a body's name, a body's length or this body's words."""
    body = words_of(article.text)

    def is_body(value: Any, is_named_so: bool) -> bool:
        if not isinstance(value, str) or value == article.title or _URL.fullmatch(value):
            return False
        if is_named_so or len(value) > _LONGEST_LABEL:
            return True
        words = words_of(value)
        return len(words) >= _PASSAGE_WORDS and len(words & body) >= _FROM_THE_BODY * len(words)

    def kept(value: Any, path: tuple[str, ...]) -> Any:
        if isinstance(value, list):
            return [kept(each, path) for each in value if not is_body(each, _names_body(path))]
        if isinstance(value, dict):
            paths = {name: (*path, *name.split(".")) for name in value}
            return {n: kept(each, paths[n]) for n, each in value.items() if not is_body(each, _names_body(paths[n]))}
        return value

    others = kept({name: value for name, value in article.record.items() if name not in FIELDS}, ())
    return {name: others.get(name, value) for name, value in article.record.items() if name in FIELDS or name in others}


def _names_body(path: tuple[str, ...]) -> bool:
    """An object named `article` holds the other fields too."""
    return is_text_name(path[-1]) or any(is_text_name(name) for name in path if name != "article")


def marks_of(article: Article) -> re.Pattern[bytes]:
    """Matches a refused record, as JSON or as plain text, that has this article's id, link, title or opening."""
    address = address_of(article.url)
    passages = (each.strip().partition("\n")[0][:_QUOTED_CHARS] for each in (article.title, article.text))
    marks = [rb'"(?:id|guid)":\s*"?(?:%b)"?\s*[,}]' % _spellings(article.id)]
    marks += [_spellings(each) for each in passages if len(each.encode()) >= _TELLING_BYTES]
    if article.url and address and address.is_permalink:
        marks.append(rb"(?:%b)(?![\w/-])" % _spellings(article.url))
    return re.compile(b"|".join(marks))


def _spellings(text: str) -> bytes:
    escaped = (json.dumps(text, ensure_ascii=only_ascii)[1:-1] for only_ascii in (False, True))
    return b"|".join(re.escape(each.encode()) for each in {text, text.replace('"', '""'), *escaped})
