"""What an article costs in a very large event or story."""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import volume
from benchmarks.corpora import feed_articles, load, print_table
from newsloom import Newsloom


def large_clusters(folder: Path) -> Iterator[list[object]]:
    """Articles of sentences drawn from one real event, with breadths that hold them together, beside as many real
    ones. All are cut to one length."""
    rng, events = random.Random(0), defaultdict(list)
    for item in load("zh-events", "test").articles:
        events[item.event].append(item.article)
    largest = max(events.values(), key=len)
    sentences = sorted({part for each in largest for part in each.text.split("。")})
    usual = [each for each in feed_articles("zh") if len(each.text) > 300]

    def run(name: str, count: int, alike: bool, **breadths: float) -> tuple[float, int, int]:
        texts = [
            (rng.choice(largest).title, "。".join(rng.sample(sentences, 20))) if alike else (each.title, each.text)
            for each in usual[:count]
        ]
        records = [
            {"title": title, "text": text[:300], "published_at": volume.START + at}
            for at, (title, text) in enumerate(texts)
        ]
        with Newsloom(folder / f"{name}.db", **breadths) as loom:
            loom.ingest({"title": "先把模型载入"})
            started = time.perf_counter()
            loom.ingest(records)
            seconds, story = time.perf_counter() - started, loom.stories(sort="size").items[0]
        return 1000 * seconds / count, story.event_count, story.article_count

    for name, count, breadth in (("one event", 5000, 10), ("one story", 2010, -10)):
        base, *_ = run(f"usual {count}", count, False)
        cost, event_count, article_count = run(name, count, True, event_breadth=breadth, story_breadth=10)
        yield [name, event_count, article_count, cost, base, cost / base]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print_table(["", "events", "articles", "ms an article", "usual", "times"], large_clusters(Path(name)))
