"""TensorGCN's three graphs (Liu et al., 2020). The nodes are the words and then the documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from matcher.arrays import Array
from matcher.article import Article
from matcher.compiled import compiled
from matcher.errors import NewsloomError
from matcher.lang import CODES, language
from matcher.text.normalise import GAP, plain

PARSERS = {code: parser for code in CODES if (parser := language(code).parser)}
WINDOW = 20
_WORD_WEIGHT, _DOCUMENT_WEIGHT = 4, 10  # against a self-loop's 1; a document's edges have that length together
_MAX_WORDS = 20_000
_AT_ONCE = 2000  # documents


class Parsed(NamedTuple):
    words: list[str]
    heads: list[int]  # for each word, the position of the one that it depends on; -1 for none


def load_parser(code: str) -> Any:
    how = f'in a clone, run pip install ".[sections]" and python -m spacy download {PARSERS[code]}'
    try:
        import spacy

        return spacy.load(PARSERS[code], exclude=["ner", "tagger", "lemmatizer", "attribute_ruler", "senter"])
    except (ImportError, OSError):
        raise NewsloomError(f"labelling sections at night is an optional extra: {how}") from None


def parse(parser: Any, articles: Sequence[Article]) -> Iterator[Parsed]:
    def opening(article: Article) -> str:
        size = language(article.language).parsed_chars
        text = plain(f"{article.title[:size]}\n{article.text[: 4 * size]}", article.language).replace(GAP, "")
        return " ".join(text.split())[:size]

    for document in parser.pipe(map(opening, articles), batch_size=64):
        kept = [token for token in document if any(map(str.isalpha, token.text)) and not token.is_stop]
        position = {token.i: at for at, token in enumerate(kept)}
        heads = [-1 if token.head.i == token.i else position.get(token.head.i, -1) for token in kept]
        yield Parsed([token.lower_ for token in kept], heads)


class Numbered(NamedTuple):
    texts: list[Array]  # word numbers
    dependencies: list[Array]  # per text, rows of two word numbers
    words: int


def number_words(parsed: Sequence[Parsed]) -> Numbered:
    counts = Counter(word for each in parsed for word in each.words)
    least = 5 if len(parsed) > 2000 else 2
    number = {word: at for at, (word, count) in enumerate(counts.most_common(_MAX_WORDS)) if count >= least}
    texts, dependencies = [], []
    for each in parsed:
        own = np.array([*(number.get(word, -1) for word in each.words), -1], np.int64)
        edges = np.stack([own[:-1], own[np.array(each.heads, np.int64)]], 1)
        texts.append(own[own >= 0])
        dependencies.append(edges[(edges >= 0).all(1)])
    return Numbered(texts, dependencies, max(1, len(number)))


def _counts(texts: Sequence[Array], words: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, texts)])
    counts = sparse.csr_array((np.ones(starts[-1], np.float32), np.concatenate(texts), starts), (len(texts), words))
    counts.sum_duplicates()
    return counts


def _without_diagonal(pairs: sparse.coo_array, values: Array) -> sparse.csr_array:
    kept = (pairs.row != pairs.col) & (values > 0)
    return sparse.csr_array((values[kept].astype(np.float32), (pairs.row[kept], pairs.col[kept])), pairs.shape)


def sequential_edges(texts: Sequence[Array], words: int) -> sparse.csr_array:
    """Positive PMI over sliding windows."""
    together, total = sparse.csr_array((words, words), dtype=np.float32), 0
    for start in range(0, len(texts), _AT_ONCE):
        chunk = texts[start : start + _AT_ONCE]
        present = _counts(
            [text[at : at + WINDOW] for text in chunk for at in range(max(1, len(text) - WINDOW + 1))], words
        ).sign()
        together, total = together + present.T @ present, total + present.shape[0]
    alone, pairs = together.diagonal(), together.tocoo()
    return _without_diagonal(pairs, np.log(pairs.data * float(total) / (alone[pairs.row] * alone[pairs.col])))


def related_edges(related: Iterable[Array], texts: Sequence[Array], words: int) -> sparse.csr_array:
    """The texts in which two words are related, over those in which both occur. `related` has each text's pairs."""
    counted, remaining = sparse.csr_array((words, words), dtype=np.float32), iter(related)
    while chunk := list(islice(remaining, _AT_ONCE)):
        codes = np.concatenate([np.unique(np.append(pairs @ [words, 1], pairs @ [1, words])) for pairs in chunk])
        counted += sparse.csr_array((np.ones(len(codes), np.float32), np.divmod(codes, words)), (words, words))
    present = _counts(texts, words)
    together = _together(counted.indptr, counted.indices, present.indptr, present.indices)
    return _without_diagonal(counted.tocoo(), counted.data / together)


@compiled
def _together(starts: Array, others: Array, text_starts: Array, text_words: Array) -> Array:
    counts, present = np.zeros(len(others), np.float32), np.zeros(len(starts), np.float32)
    for text in range(len(text_starts) - 1):
        own = text_words[text_starts[text] : text_starts[text + 1]]
        present[own] = 1
        for word in own:
            for at in range(starts[word], starts[word + 1]):
                counts[at] += present[others[at]]
        present[own] = 0
    return counts


def adjacency(word_edges: sparse.csr_array, texts: Sequence[Array]) -> sparse.csr_array:
    """With TF-IDF edges from documents to words, and self-loops, normalised symmetrically."""
    tf_idf = _DOCUMENT_WEIGHT * TfidfTransformer(sublinear_tf=True).fit_transform(_counts(texts, word_edges.shape[0]))
    whole = sparse.block_array([[_WORD_WEIGHT * word_edges, tf_idf.T], [tf_idf, None]], format="csr")
    whole = whole + sparse.eye_array(whole.shape[0])
    scale = sparse.diags_array(whole.sum(1) ** -0.5)
    return sparse.csr_array(scale @ whole @ scale, dtype=np.float32)
