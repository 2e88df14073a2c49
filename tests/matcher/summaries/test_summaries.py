import math

import networkx as nx
import numpy as np
import pytest

from matcher.article import DAY
from matcher.summaries.extractive import summarise_event
from matcher.summaries.key_events import cosines, grow_tree
from matcher.summaries.passages import Text, rank_sentences


def test_key_sentences_agree_with_networkx():
    sentences = [frozenset(words) for words in ([1, 2, 3], [2, 3, 4, 5], [5, 6], [1, 6, 7, 8, 9])]
    graph = nx.Graph()
    for a, b, shared in ((0, 1, 2), (1, 2, 1), (2, 3, 1), (0, 3, 1)):
        graph.add_edge(a, b, weight=shared / (math.log(len(sentences[a])) + math.log(len(sentences[b]))))
    expected = nx.pagerank(graph, tol=1e-10, max_iter=1000)
    assert rank_sentences(sentences) == pytest.approx([4 * expected[at] for at in range(4)], abs=5e-3)


@pytest.mark.parametrize(
    ("dateline", "lead"),
    [
        ("PORT AVERLY (Northwire) — ", "Three tugs pulled the stranded ferry off the rocks on Wednesday."),
        ("澜江日报讯(记者 某某)", "青岚县今天上午发生地震，部分房屋倒塌，救援人员正赶赴震区。"),
        ("云帆网青岚3月5日电 (记者 某某)", "青岚县今天上午发生地震，部分房屋倒塌，救援人员正赶赴震区。"),
    ],
)
def test_a_summary_drops_the_dateline_and_says_nothing_twice(vectorise, dateline, lead):
    texts = [Text("", body, vectorise({"text": body})) for body in (dateline + lead, lead)]
    assert [sentence for sentence, _ in summarise_event(texts).sentences] == [lead]


def test_an_article_with_no_words_has_an_empty_summary(vectorise):
    assert summarise_event([Text("?", "", vectorise({"title": "?"}))]) == ([], [], {}, set())


def test_cosines():
    assert cosines([{1: 0.6, 2: 0.8}, {2: 1.0}, {3: 1.0}])[0, 1:] == pytest.approx([0.8, 0])


def test_a_tree_branches_and_starts_anew_under_the_threshold():
    similarities = np.zeros((5, 5))
    for (a, b), value in {(1, 0): 0.5, (2, 0): 0.5, (2, 1): 0.2, (3, 1): 0.5, (3, 2): 0.1, (4, 3): 0.01}.items():
        similarities[a, b] = value
    assert grow_tree(similarities, [None] * 5) == [(None, 0), (0, 0), (0, 1), (1, 0), (None, 2)]


def test_of_two_equally_similar_events_the_nearer_in_time_is_the_parent():
    similarities = np.array([[0, 0, 0], [0, 0, 0], [0.4, 0.4, 0]])
    assert grow_tree(similarities, [0, 9 * DAY, 10 * DAY])[2][0] == 1
