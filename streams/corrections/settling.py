"""Turns an editor's answer to a doubt of the review queue into a correction."""

from matcher.clustering.expected_gain import Proposal
from storage import clusters, review
from storage.correction_log import Correction, StaleError
from storage.corrections import Pin
from streams.corrections.corrector import Corrector


class Settler(Corrector):
    def settle(self, proposal: Proposal, *, accept: bool) -> Correction:
        """Makes the merge or the split, or else keeps the clusters as they are."""
        level, ids, leaving = proposal
        sides = [self._cluster(level, each)[1] for each in ids]
        parts = sides[0].keys() if level == "event" else {place.event for place in sides[0].values()}
        if not set(leaving) < parts:
            raise StaleError("{level} {id} has changed in the meantime", level=level, id=ids[0])
        if not accept:
            pins = [Pin(key, "left" if at else "named") for at, members in enumerate(sides) for key in members]
            return self._mark("keep", level, ids[0], pins, from_ids=list(ids[1:]))
        if not leaving:
            return self.merge(level, ids, None)
        if level == "story":
            return self.move_events(leaving, None, out_of=ids[0])
        # All of them move, but the log names articles within one namespace.
        named = review.identities(self._connection, leaving)
        article_ids = [row.id for row in named if row.namespace == named[0].namespace]
        moved = clusters.with_reposts(self._connection, leaving)
        return self._move(level, moved, None, ids[0], article_ids=article_ids, namespace=named[0].namespace)
