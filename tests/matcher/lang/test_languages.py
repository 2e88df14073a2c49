import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from matcher.lang import CODES, language

ROOT = Path(__file__).parents[3]
# Stored formats name the languages that they were written for.
EXEMPT = ("matcher/lang/", "storage/migrations/", "matcher/old_models")
# These read the names of columns and parameters, and dates, before any article has a language.
FILE_FORMATS = (
    "streams/sources/fields.py",
    "streams/sources/dates.py",
    "streams/sources/pictures.py",
    "streams/sources/urls.py",
    "storage/redirects.py",
    "streams/corrections/links_and_aliases.py",
)
IDEOGRAPH = re.compile(r"(?!丨)[\u4e01-\u9ffe]")  # not the bar that serves as punctuation, nor the ends of the range


def is_wording(text: str) -> bool:
    """Whether it holds Chinese, or is a pattern that lists English words, which its stop words give away."""
    alternatives = {word for each in re.findall(r"(?<=[|:])[a-z ]+(?=[|)])", text) for word in each.split()}
    return bool(IDEOGRAPH.search(text)) or ("|" in text and len(alternatives & language("en").stop_words) >= 3)


def language_rules(source: str, *, wording: bool = True) -> Iterator[tuple[int, str]]:
    """Each string that is a language's code or wording, with its line."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if not isinstance(node, ast.Constant) or not isinstance(text := node.value, str) or node in docstrings:
            continue
        if text in CODES or (wording and is_wording(text)):
            yield node.lineno, text[:40]


@pytest.mark.parametrize(
    "source", ['a == "zh"', 'a in ("en", "fr")', '{"en": 1}[a]', 'f"{a}记者"', 'a = "(?:said|says|told)"']
)
def test_a_rule_for_one_language_is_noticed(source: str) -> None:
    assert list(language_rules(source))


@pytest.mark.parametrize("package", ["matcher", "storage", "streams", "newsloom"])
def test_only_the_language_folder_knows_a_language(package: str) -> None:
    names = [path.relative_to(ROOT).as_posix() for path in (ROOT / package).rglob("*.py")]
    found = [
        f"{name}:{line}: {text!r}"
        for name in names
        if not name.startswith(EXEMPT)
        for line, text in language_rules((ROOT / name).read_text("utf-8"), wording=name not in FILE_FORMATS)
    ]
    assert names
    assert not found, "\n".join(found)


def test_each_folder_is_registered() -> None:
    assert sorted(path.parent.name for path in (ROOT / "matcher/lang").glob("*/__init__.py")) == sorted(CODES)


def test_reading_a_declaration_loads_no_numpy() -> None:
    program = "import sys, matcher.lang as l; [l.language(c) for c in (*l.CODES, 'pl')]; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "False\n"
