"""A seeded, stateful property test: whatever is done in whatever order, the promises hold after each step."""

import random
from contextlib import suppress

import pytest

from newsloom import BadQueryError, ConflictError, Newsloom
from streams.recluster import plan as steps
from tests.invariants import check, mirror
from tests.support import SAMPLE, places

pytestmark = pytest.mark.both_databases

ENGLISH = [record for record in SAMPLE if record["text"].isascii()]
LEVELS = {"event": 0, "story": 1}


class History:
    """Keeps its own account of what each correction asked for, in terms of article ids."""

    def __init__(self, looms, rng):
        self.looms, self.rng = looms, rng
        self.now, self.issued, self.deleted, self.asked, self.titles = {}, set(), set(), {}, {}
        self.moved, self.made = {}, 0

    @property
    def loom(self):
        return self.rng.choice(self.looms)

    def cluster(self, level):
        return self.now[self.rng.choice(sorted(self.now))][LEVELS[level]]

    def members(self, level, *ids):
        return {each for each, place in self.now.items() if place[LEVELS[level]] in ids}

    def ingest(self):
        ids = [str(self.rng.randrange(45)) for _ in range(4)]
        batch = [self.rng.choice(ENGLISH) | {"id": each, "note": self.rng.random()} for each in ids]
        batch[0].pop("published_at")
        self.loom.ingest(batch, replace=True)

    def update(self):
        record = self.rng.choice(list(self.loom.export()))
        self.loom.ingest(record | {"text": record["text"] + " More follows."})

    def delete(self):
        self.loom.delete(article := self.rng.choice(sorted(self.now)))
        self.deleted.add(article)

    def note(self, made, level, together, beside=(), left=()):
        self.asked[made.id] = level, together, set(beside), set(left)
        self.moved[made.id] = {each for each, place in places(self.looms[0]).items() if place != self.now[each]}
        self.made += 1

    def merge(self):
        level = self.rng.choice(list(LEVELS))
        ids = self.cluster(level), self.cluster(level)
        self.note(self.loom.merge(level, ids), level, self.members(level, *ids))

    def move_or_split(self):
        level, article = self.rng.choice(list(LEVELS)), self.rng.choice(sorted(self.now))
        event, story, _ = self.now[article]
        loom, target = self.loom, self.rng.choice([None, self.cluster(level)])
        if level == "event":
            moved = {each for each, place in self.now.items() if article in (each, place[2])}
            made = loom.move_article(article, target) if target else loom.split_event(event, [article])
        else:
            moved = self.members("event", event)
            made = loom.move_event(event, target) if target else loom.split_story(story, [event])
        left = self.members(level, self.now[article][LEVELS[level]]) - moved
        self.note(made, level, moved, self.members(level, target), left)

    def rename(self):
        story, title = self.cluster("story"), f"title {self.rng.random()}"
        self.titles[self.loom.rename("story", story, title).id] = story, title

    def undo(self):
        if numbers := [*self.asked, *self.titles]:
            self.loom.undo(number := self.rng.choice(numbers))
            self.asked.pop(number, None), self.titles.pop(number, None)

    def recluster(self):
        loom, window = self.loom, self.rng.choice([{"all": True}, {"since": "2025-03-10"}, {"until": "2025-03-15"}])
        loom.recluster(force=True, **window)
        seq = loom.last_change()
        assert loom.recluster(**window).moved == 0 and loom.last_change() == seq

    def recluster_beside_others(self):
        self.loom.recluster(all=True, force=True, progress=lambda message: "applied" in message and self.step(False))

    def step(self, with_jobs=True):
        actions = [self.ingest] * 3 + [self.move_or_split] * 3 + [self.update, self.merge, self.undo, self.undo]
        actions += [
            self.delete,
            self.rename,
            *([self.recluster, self.recluster_beside_others] * 2 if with_jobs else []),
        ]
        self.verify()
        with suppress(BadQueryError, ConflictError):
            (self.rng.choice(actions) if len(self.now) > 8 else self.ingest)()

    def verify(self):
        loom = self.looms[0]
        self.now = places(loom)
        check(loom._settings.db)
        assert not self.deleted & self.now.keys()
        changes = list(loom.changes())
        while more := loom.changes(changes[-1].seq if changes else 0).items:
            changes += more
        assert mirror(changes, lambda change: change.article_id) == self.now
        for number, (level, *asked) in self.asked.items():
            refined = set().union(*(self.moved[later] for later in self.asked if later > number))
            sides = [side - refined for side in asked]
            together, beside, left = ({self.now[each][LEVELS[level]] for each in side - self.deleted} for side in sides)
            assert len(together) <= 1
            if together and not self.deleted & (sides[1] | sides[2]):
                assert (not beside or together <= beside) and (not left or left - together)
        latest = {loom.story(story).id: title for story, title in self.titles.values()}
        assert all(loom.story(story).title in (title, "") for story, title in latest.items())
        self.issued |= {place[1] for place in self.now.values()}

    def finish(self):
        self.verify()
        assert all(self.loom.timeline(story).story.id for story in self.issued)
        assert self.made > 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_any_history_keeps_the_promises(db, seed, monkeypatch):
    monkeypatch.setattr(steps, "_WORK_PER_TRANSACTION", [1, 60, 1500][seed % 3])
    with (
        Newsloom(db) as usual,
        Newsloom(db, event_breadth=5, story_breadth=6) as broad,
        Newsloom(db, event_breadth=-5, story_breadth=-5) as narrow,
    ):
        usual.migrate()
        history = History([usual, broad, narrow], random.Random(seed))
        for _ in range(45):
            history.step()
        history.finish()
