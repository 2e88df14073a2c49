"""What users would pick instead, and the two yardsticks. It imports nothing of newsloom, so each is timed alone.

python -m benchmarks.rivals NAME FILE COUNT runs one on the first records of a corpus.
"""

import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENCODER_TOKENS = 128  # the model's own limit
_BLOCK = 256


class Item(NamedTuple):
    title: str
    text: str
    day: float  # 0 if unknown


Setting = tuple[float, float]  # the least cosine to join, and the deviation in days of a Gaussian that damps it


def read(file: str, count: int | None = None) -> list[Item]:
    with lzma.open(file, "rt", encoding="utf-8", newline="\n") as lines:
        records = list(map(json.loads, islice(lines, count)))
    times = (datetime.fromisoformat(each.get("published_at") or "1970-01-01T00:00Z") for each in records)
    return [
        Item(r.get("title", ""), r.get("text", ""), at.timestamp() / 86_400)
        for r, at in zip(records, times, strict=True)
    ]


@cache
def _english() -> tuple[Any, frozenset[str]]:
    import Stemmer

    stop_words = Path(__file__).parents[1] / "matcher" / "lang" / "en" / "stop_words.txt"
    return Stemmer.Stemmer("english"), frozenset(stop_words.read_text("utf-8").split())


def _is_chinese(item: Item) -> bool:
    return len(re.findall("[\u4e00-\u9fff]", f"{item.title}{item.text[:50]}")) > 3


def words_of(item: Item) -> list[str]:
    text = f"{item.title}\n{item.title}\n{item.text}".lower()
    if _is_chinese(item):
        import rjieba

        return [word for word in rjieba.cut(text) if len(word) > 1 and word.isalnum()]
    stemmer, stop_words = _english()
    return list(stemmer.stemWords([word for word in re.findall(r"\w\w+", text) if word not in stop_words]))


def tf_idf(items: Sequence[Item]) -> Any:
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(analyzer=words_of, sublinear_tf=True, dtype=np.float32).fit_transform(items)


@cache
def _encoder() -> tuple[Any, Any]:
    import transformers

    return transformers.AutoTokenizer.from_pretrained(ENCODER), transformers.AutoModel.from_pretrained(ENCODER)


def embeddings(items: Sequence[Item]) -> Any:
    """Mean-pooled, in batches of like length, as sentence-transformers does it."""
    import torch

    (tokeniser, encoder), texts = _encoder(), [f"{item.title} {item.text[:1000]}" for item in items]
    found = torch.empty(len(items), encoder.config.hidden_size)
    with torch.inference_mode():
        for rows in torch.tensor(list(map(len, texts))).argsort().split(32):
            own = [texts[row] for row in rows]
            batch = tokeniser(own, truncation=True, max_length=_ENCODER_TOKENS, padding=True, return_tensors="pt")
            found[rows] = (encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    return torch.nn.functional.normalize(found).numpy()


def nearest_centroid(items: Sequence[Item], vectors: Any, setting: Setting) -> list[int]:
    """Single pass. Centroids are never formed: an article's product with one is the sum of those with its members."""
    import numpy as np

    threshold, deviation = setting
    found, count = np.zeros(len(items), np.int64), 0
    squares, last_day = np.zeros(len(items)), np.zeros(len(items))
    for at, item in enumerate(items):
        if at % _BLOCK == 0:
            block = (vectors[: at + _BLOCK] @ vectors[at : at + _BLOCK].T).T
            cosines = block if isinstance(block, np.ndarray) else block.toarray()
        products = np.bincount(found[:at], cosines[at % _BLOCK, :at], count)
        scores = products / np.sqrt(squares[:count]) * np.exp(-0.5 * ((item.day - last_day[:count]) / deviation) ** 2)
        joins = count and scores.max() > threshold
        found[at] = scores.argmax() if joins else count
        squares[found[at]] += 1 + (2 * products[found[at]] if joins else 0)
        last_day[found[at]] = item.day
        count += not joins
    return list(found.tolist())


def hdbscan(_: Sequence[Item], vectors: Any, setting: tuple[int, int, str]) -> list[int]:
    """All at once, by cosine. The setting is the smallest cluster, `min_samples`, and how clusters are selected."""
    from sklearn.cluster import HDBSCAN

    smallest, samples, selection = setting
    model = HDBSCAN(smallest, samples, metric="precomputed", cluster_selection_method=selection, copy=False)
    found = model.fit_predict((1 - vectors @ vectors.T).clip(min=0).astype(float)).tolist()
    return [-1 - at if label < 0 else label for at, label in enumerate(found)]  # noise stays alone


def text_clust(_: Sequence[Item], bags: Sequence[Counter[str]], setting: Setting) -> list[int]:
    """river's own defaults forget an article that finds no match among the next hundred; here it has a thousand."""
    from river.cluster import TextClust

    model, found = TextClust(1 - setting[0], tgap=1000, term_fading=False, auto_merge=False), []
    for at, bag in enumerate(bags):
        model.learn_one(bag)
        own = model.predict_one(bag)
        found.append(-1 - at if own is None else own)
    return found


class Rival(NamedTuple):
    represent: Callable[[Sequence[Item]], Any]
    cluster: Callable[[Sequence[Item], Any, Setting], list[int]]
    thresholds: tuple[float, ...]  # to tune over; the middle one is timed
    deviations: tuple[float, ...] = (3, 30, 1000)


RIVALS = {
    "tfidf": Rival(tf_idf, nearest_centroid, (0.06, 0.09, 0.12, 0.15, 0.18, 0.22, 0.26, 0.3)),
    "minilm": Rival(embeddings, nearest_centroid, (0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)),
    "textclust": Rival(lambda items: [Counter(words_of(each)) for each in items], text_clust, (0.1, 0.2, 0.3), (0,)),
}


def main(name: str, file: str, count: str) -> None:
    items = read(file, int(count))
    if name == "tagging":
        import rjieba

        for item in items:
            rjieba.tag(f"{item.title}\n{item.text}") if _is_chinese(item) else words_of(item)
    else:
        rival = RIVALS[name]
        rival.cluster(items, rival.represent(items), (rival.thresholds[len(rival.thresholds) // 2], 3))


if __name__ == "__main__":
    main(*sys.argv[1:])
