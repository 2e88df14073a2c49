"""Brings the catalogues in newsloom/locale up to date with the source, and starts one for each language named."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from babel.messages import Catalog, pofile
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from matcher import lang
from matcher.entities.mentions import Kind
from matcher.sections.names import SECTIONS
from newsloom.render.translation import LANGUAGES, LOCALE, NOUNS, plural_forms

ROOT = LOCALE.parents[1]
_PACKAGES = ("matcher", "storage", "streams", "newsloom")
# The calls that take a key, and its position among their arguments. Pages show no other errors than these.
_CALLS = {"t": 0, "translatable": 0, "KeyedText": 0, "translate": 1, "HTTPException": 1} | dict.fromkeys(
    (
        "BadQueryError",
        "ConflictError",
        "NotFoundError",
        "ReadTimeoutError",
        "FetchError",
        "PrivateAddressError",
        "UnknownHostError",
    ),
    0,
)
# What `term` translates.
_VOCABULARIES = {
    "concept": ("(headline)", "(lead)", "(other)"),
    "entity": get_args(Kind),
    "language": [lang.language(code).names[0] for code in lang.CODES],
    "run": ("running", "done", "stopped", "failed", "interrupted"),
    "section": SECTIONS,
    "word": ("article", "event", "story", "a note", "an editor's name"),
}


def source_files() -> list[Path]:
    """The command line speaks English only."""
    found = (path for package in _PACKAGES for path in (ROOT / package).rglob("*.py"))
    return sorted(path for path in found if not path.is_relative_to(ROOT / "newsloom/cli"))


def _keys() -> Iterator[str]:
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id=name), args=given) if name in _CALLS:
                    match given[_CALLS[name] :]:
                        case [ast.Constant(value=str(key)), *_]:
                            yield key
                # The API passes these on as bad queries, where a setting such as the time zone is also an argument.
                case ast.Call(func=ast.Name(id="SettingError"), args=[ast.Constant(value=str(key))], keywords=[_, *_]):
                    yield key
    for path in (ROOT / "newsloom/web/templates").glob("*.html"):
        for line, _, text in extract_from_ast(Environment().parse(path.read_text("utf-8")), ("t",)):
            if not isinstance(text, str):
                raise ValueError(f"{path}, line {line}: t() takes one literal text; for a value, use term()")
            yield text


def extracted() -> Catalog:
    """All that the source asks to have translated."""
    template = Catalog()
    for key in sorted(set(_keys()), key=lambda key: (key.lower(), key)):
        if not re.fullmatch(r"\{\w+\}: \{\w+\}", key):  # a place and a cause, with no words of its own
            template.add(key)
    for noun in NOUNS:
        template.add(plural_forms(noun))
    for vocabulary, values in _VOCABULARIES.items():
        for value in values:
            template.add(value, context=vocabulary)
    return template


def update(path: Path, template: Catalog) -> None:
    """A reworded key keeps its translation, marked as fuzzy, and is not used until the mark is removed."""
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file)
    else:
        locale = path.parent.name.replace("-", "_")
        catalogue = Catalog(locale, header_comment="", project="newsloom", version="", fuzzy=False)
    catalogue.update(template, update_creation_date=False)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    current = extracted()
    for language in {*LANGUAGES[1:], *sys.argv[1:]}:
        update(LOCALE / language / "messages.po", current)
