"""Articles' and stories' vectors from the database's encoder. Each is worked out once, when first needed."""

import logging
import threading
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.text.headlines import without_outlet
from storage import links, vectors
from storage.database import Connection, Database
from storage.links import StoryRow
from storage.vectors import ChosenEncoder
from streams.settings import NO_ENCODER, Settings

if TYPE_CHECKING:
    from matcher.neural.encoder import Encoder

log = logging.getLogger(__name__)

_SAMPLE = 8  # articles of a story
_AT_ONCE = 1024  # articles, between two commits
_WORTH_REPORTING = 200  # articles
_loading = threading.Lock()
_loaded: dict[ChosenEncoder, "Encoder"] = {}  # the latest only, which a process's threads share since it is large


class EncoderUnavailableError(NewsloomError):
    """This process lacks the extra, or the model's files."""


def text_to_encode(title: str, lead: str, language: str) -> str:
    return f"{without_outlet(title, language)} {lead}".strip()


def load_encoder(chosen: ChosenEncoder, device: str) -> "Encoder":
    """Its id is not that of `chosen` if other weights have been put under the same name."""
    from matcher.neural.encoder import Encoder

    with _loading:
        if chosen not in _loaded:
            try:
                encoder = Encoder(chosen.name, device)
            except NewsloomError as error:
                raise EncoderUnavailableError(error.key, **error.arguments) from None
            _loaded.clear()
            _loaded[chosen := ChosenEncoder(encoder.id, encoder.name)] = encoder
        return _loaded[chosen]


def remember_encoder(database: Database, settings: Settings) -> None:
    """Makes the encoder of the settings, if they name one, the database's. One that does not load changes nothing."""
    if not (name := settings.encoder):
        return
    if name != NO_ENCODER and (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())  # since the next process may start anywhere
    database.prepare()
    with database.reading() as connection:
        before = vectors.chosen_encoder(connection)
    if before is None or before.name != name:
        weights = "" if name == NO_ENCODER else load_encoder(ChosenEncoder("", name), settings.device).id
        with database.writing() as connection:
            vectors.choose_encoder(connection, ChosenEncoder(weights, name))


class Vectors:
    """Reading stored vectors needs no model, and `fill` loads it only if something is missing."""

    def __init__(self, database: Database, chosen: ChosenEncoder, device: str) -> None:
        self._database, self.chosen, self._device = database, chosen, device

    @classmethod
    def of(cls, database: Database, chosen: ChosenEncoder | None, device: str) -> Self | None:
        """None if the database has no encoder."""
        return cls(database, chosen, device) if chosen and chosen.id else None

    def fill(self, keys: Collection[int]) -> None:
        """Encodes the articles that have no vector. Call it outside any transaction, since it may take long.

        If the encoder's weights turn out to have changed, it records that instead, and this object is out of date.
        """
        with self._database.reading() as connection:
            missing = vectors.without_vectors(connection, self.chosen.id, keys)
        for start in range(0, len(missing), _AT_ONCE):
            if len(missing) >= _WORTH_REPORTING:
                log.info("encoding articles: %s of %s", f"{start:,}", f"{len(missing):,}")
            encoder = load_encoder(self.chosen, self._device)
            with self._database.reading() as connection:
                openings = vectors.openings(connection, missing[start : start + _AT_ONCE])
            rows = encoder.encode([text_to_encode(each.title, each.lead, each.language) for each in openings])
            with self._database.writing() as connection:
                if vectors.chosen_encoder(connection, lock=True) != self.chosen:
                    return
                if encoder.id != self.chosen.id:
                    vectors.choose_encoder(connection, self.chosen._replace(id=encoder.id))
                    return
                packed = (row.astype("<f2").tobytes() for row in rows)
                vectors.save_vectors(connection, encoder.id, dict(zip(openings, packed, strict=True)))

    def samples(self, connection: Connection, stories: Collection[StoryRow]) -> dict[int, list[int]]:
        """By story, the keys of the articles that stand for it."""
        return links.samples(connection, stories, _SAMPLE)

    def centroids(self, connection: Connection, samples: Mapping[int, Sequence[int]]) -> dict[int, Array]:
        """By story, the mean of its sample's stored vectors. A story that has none is left out."""
        stored = vectors.stored_vectors(connection, self.chosen.id, [key for own in samples.values() for key in own])
        rows = {
            story: [np.frombuffer(stored[key], "<f2") for key in keys if key in stored]
            for story, keys in samples.items()
        }
        return {story: np.array(own, np.float32).mean(axis=0) for story, own in rows.items() if own}
