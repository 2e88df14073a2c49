"""Digests events when they are read, and remembers the results. Nothing of them is stored, so none goes stale."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from matcher.model import Model
from matcher.telling.digests import Digest, Text, digest
from matcher.text.profile import Profile
from storage.database import Connection
from storage.reading.events import texts_of
from streams.weighers import Weighers

_REMEMBERED = 20_000


class Subject(NamedTuple):
    """The articles that an event is digested from, most central first, and what shows that they are unchanged."""

    keys: tuple[int, ...]
    last_arrival: int
    pruned: int = 0


class Teller:
    def __init__(self, model: Model) -> None:
        self.weigher = Weighers(model)
        self._digests: OrderedDict[tuple[Subject, int], Digest] = OrderedDict()
        self._lock = threading.Lock()

    def digests(self, connection: Connection, language: str, subjects: Sequence[Subject]) -> list[Digest]:
        version, weigher = self.weigher(connection, language)
        with self._lock:
            found = {subject: self._digests.pop((subject, version), None) for subject in subjects}
        rows = texts_of(connection, [key for subject, known in found.items() if known is None for key in subject.keys])

        def text(key: int) -> Text:
            return Text(rows[key].title, rows[key].text, weigher(Profile.from_bytes(rows[key].profile), None))

        made = [found[subject] or digest([text(key) for key in subject.keys]) for subject in subjects]
        with self._lock:
            self._digests.update(((subject, version), each) for subject, each in zip(subjects, made, strict=True))
            while len(self._digests) > _REMEMBERED:
                self._digests.popitem(last=False)
        return made
