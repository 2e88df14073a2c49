from contextlib import closing
from functools import partial

from newsloom import Newsloom
from storage.database import Database
from streams.ingest.commit import commit
from streams.ingest.prepare import prepare
from streams.ingest.prescoring import Prescored
from streams.ingest.triage import Incoming
from streams.sources.records import to_article
from streams.transaction import Writer
from tests.support import SAMPLE, places


def test_pairs_are_scored_while_others_can_write_and_give_the_same_places(db, loom, models):
    first, second = SAMPLE[::2], SAMPLE[1::2]
    changed = first[0] | {"text": first[0]["text"] + " Tugs were on their way."}
    batch = [Incoming.of(article).completed(prepare(models, article)) for article in map(to_article, second)]
    before, inside = [], []

    def slow_scorer(language, snapshot, pairs):
        loom.ingest(changed)  # which would wait for ever under the lock
        before.extend(pairs)
        return models.scorer(pairs)

    loom.ingest(first)
    scores = Prescored(lambda pairs: inside.extend(pairs) or models.scorer(pairs))
    with closing(Database(db)) as database:
        writer = Writer(database, models)
        scores.add(writer, batch, slow_scorer)
        commit(writer, batch, [], replace=True, score_for=lambda lock: partial(scores, lock))
    assert 0 < len(inside) < len(before) / 5
    with Newsloom("plain.db") as plain:
        for step in (first, changed, second):
            plain.ingest(step)
        assert places(plain) == places(loom)
