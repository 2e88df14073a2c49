"""Words and their dependencies, from spaCy. It is an optional extra."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.text.normalise import GAP, plain

PARSERS = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"}
_CHARS = {"en": 1200, "zh": 250}  # the opening says what an article is about, and parsing is slow


class Parsed(NamedTuple):
    words: list[str]
    heads: list[int]  # for each word, the position of the one that it depends on; -1 for none


def load_parser(language: str) -> Any:
    how = f'in a clone, run pip install ".[sections]" and python -m spacy download {PARSERS[language]}'
    try:
        import spacy

        return spacy.load(PARSERS[language], exclude=["ner", "tagger", "lemmatizer", "attribute_ruler", "senter"])
    except (ImportError, OSError):
        raise NewsloomError(f"labelling sections at night is an optional extra: {how}") from None


def parse(parser: Any, articles: Sequence[Article]) -> Iterator[Parsed]:
    def opening(article: Article) -> str:
        size = _CHARS[article.language]
        text = plain(f"{article.title[:size]}\n{article.text[: 4 * size]}", article.language).replace(GAP, "")
        return " ".join(text.split())[:size]

    for document in parser.pipe(map(opening, articles), batch_size=64):
        kept = [token for token in document if any(map(str.isalpha, token.text)) and not token.is_stop]
        position = {token.i: at for at, token in enumerate(kept)}
        heads = [-1 if token.head.i == token.i else position.get(token.head.i, -1) for token in kept]
        yield Parsed([token.lower_ for token in kept], heads)
