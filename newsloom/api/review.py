"""The review queue."""

from collections.abc import Collection

from newsloom.api import arguments
from newsloom.api.base import Base
from storage.correction_log import Correction
from storage.review import Doubt
from storage.views import Results
from streams.corrections.signature import signature


class Review(Base):
    def review(self, *, limit: int = 20, cursor: str | None = None, skip: Collection[str] = ()) -> Results[Doubt]:
        """The merges and splits most worth asking about, the greatest expected gain first. `skip` takes doubts' ids."""
        from streams.corrections.review import doubts

        with self._database.reading() as connection:
            skip = [skip] if isinstance(skip, str) else skip
            return doubts(connection, arguments.within("limit", limit), cursor, skip)

    def settle(self, doubt_id: str, *, accept: bool, note: str | None = None, editor: str | None = None) -> Correction:
        """Make a doubt's merge or split, or else keep its clusters as they are.

        Raises `ConflictError` if they were corrected after the doubt was listed.
        """
        from streams.corrections.review import parse_id
        from streams.corrections.settling import Settler

        proposal, revision = parse_id(doubt_id)
        with self._writing() as writer:
            with writer.transaction() as transaction:
                made = Settler(transaction, signature(note, editor), revision).settle(proposal, accept=accept)
            self._follower.catch_up()
        return made
