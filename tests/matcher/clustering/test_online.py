"""The rules of online clustering, with plain classifiers and given scores in place of the trained ones."""

import numpy as np
import pytest

from matcher.archive import KeyedProfile
from matcher.article import DAY
from matcher.clustering.cluster import Edge, Merge
from matcher.clustering.constraints import CannotLinks
from matcher.clustering.online import Neighbourhood, OnlineClustering
from matcher.clustering.reposts import is_repost
from matcher.options import ClusteringOptions
from matcher.text.lexicon import Lexicon
from matcher.text.recent import RecentCounts, usual_rates
from matcher.training.classifiers import starting_classifiers
from tests.support import of_event

YES, NO = 5.0, -5.0
FERRY = [of_event("ferry-aground")[at] for at in (0, 2, 3)]
STRIKE = [of_event("strike-begins")[0], *of_event("strike-ends")]


@pytest.fixture
def placing(vectorise):
    def start(**options):
        documents = {}
        around = Neighbourhood(
            {}, {"event": {}, "story": {}}, dict.fromkeys(("event", "story"), CannotLinks(set(), set()))
        )
        recent = RecentCounts.of([np.uint32([])], np.zeros(1), usual_rates(Lexicon.empty()))
        online = OnlineClustering(
            around, documents.__getitem__, recent, starting_classifiers(), ClusteringOptions(**options)
        )

        def place(record, scores=(), day=0):
            key = len(documents)
            documents[key] = vectorise(record)
            documents[key].time = day * DAY
            edges = [Edge(other, 0.5, *odds) for other, odds in dict(scores).items()]
            online.place(KeyedProfile(key, key, day * DAY, documents[key].profile), edges, key)
            return online.outcome

        return place

    return start


def test_an_article_joins_an_event_or_a_story_or_starts_both(placing):
    place = placing()
    place(FERRY[0])
    place(FERRY[1], {0: (YES, YES)})
    place(FERRY[2], {0: (NO, YES)})
    steps = place(STRIKE[0], {0: (NO, NO)}).steps
    assert [step[1:4] for step in steps] == [
        (0, 0, "new_story"),
        (0, 0, "joined_event"),
        (2, 0, "joined_story"),
        (3, 3, "new_story"),
    ]


def test_outside_the_window_only_the_story_can_be_joined(placing):
    place = placing()
    place(FERRY[0])
    assert place(FERRY[1], {0: (YES, YES)}, day=8).steps[-1].decision == "joined_story"


@pytest.mark.parametrize(("breadth", "decision"), [(2, "joined_event"), (0, "joined_story")])
def test_breadth_moves_the_decision(placing, breadth, decision):
    place = placing(event_breadth=breadth)
    place(FERRY[0])
    assert place(FERRY[1], {0: (-1, YES)}).steps[-1].decision == decision


def test_later_evidence_merges_two_clusters(placing):
    place = placing()
    place(FERRY[0])
    place(FERRY[1], {0: (NO, NO)})
    outcome = place(FERRY[2], {0: (YES, YES), 1: (YES, YES)})
    assert outcome.steps[-2:] == [Merge("story", 1, 0), Merge("event", 1, 0)]
    assert (outcome.changed["story"][0].articles, outcome.changed["story"][0].events) == (3, 1)


def test_an_article_joins_no_event_whose_story_it_does_not_fit(placing):
    place = placing()
    place(FERRY[0])
    place(FERRY[1], {0: (NO, YES)})
    assert place(FERRY[2], {0: (0.5, 0.5), 1: (NO, NO)}).steps[-1].decision == "new_story"


def test_two_events_merge_only_once_their_stories_have(placing):
    place = placing(event_breadth=3, story_breadth=-3)
    place(FERRY[0])
    place(FERRY[1], {0: (NO, NO)})
    outcome = place(FERRY[2], {0: (YES, YES), 1: (YES, YES)})
    assert (outcome.steps[-1].decision, outcome.heirs) == ("joined_event", {"event": {}, "story": {}})


def test_one_strong_edge_does_not_chain_two_large_clusters(placing):
    place = placing()
    for first, records in ((0, FERRY), (3, STRIKE)):
        for at, record in enumerate(records):
            place(record, {first: (YES, YES)} if at else {})
    assert place(FERRY[0], {0: (9, 9), 3: (9, 9)}).heirs == {"event": {}, "story": {}}


def test_the_most_central_article_gives_the_title(placing):
    place = placing()
    place(STRIKE[0])
    for record in FERRY:
        outcome = place(record, {0: (YES, YES)})
    assert outcome.changed["event"][0].central != 0


def test_what_is_a_repost(vectorise):
    original, chinese = FERRY[0], of_event("recall-announced")
    paywall = "Subscribe today to keep reading. Members get unlimited articles, puzzles and our morning newsletter."
    cases = [
        (original, original | {"title": "Ferry aground off Skerrow Point"}, True),
        (original, original | {"text": original["text"] + " More follows."}, True),
        (chinese[1], chinese[2], True),  # in traditional characters
        (original, FERRY[1], False),
        (original | {"text": paywall}, STRIKE[0] | {"text": paywall}, False),
        (original, {name: original[name].replace("Marlin", "Puffin") for name in ("title", "text")}, False),
        (of_event("orvane")[0], of_event("pellin")[0], False),
    ]
    assert [is_repost(vectorise(a), vectorise(b)) for a, b, _ in cases] == [expected for _, _, expected in cases]
