import networkx as nx
import numpy as np
import pytest
import rjieba
from hypothesis import given, settings
from hypothesis import strategies as st

from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.lang.detection import detect_language
from matcher.lang.zh.tokeniser import _describe, analyser
from matcher.text import marks as m
from matcher.text.display import headline_of, keywords_of
from matcher.text.profile import VERSION, Profile, spanned_text
from matcher.text.profiler import Profiler
from matcher.text.textrank import rank, rank_words
from matcher.text.tokens import Rows, term_hash
from tests.support import SAMPLE

profiler = Profiler()


def profile(text, title="", language="en"):
    return profiler(Article("x", title, text, language))


def words(text, language="en"):
    made = profile(text, language=language)
    return made.terms[made.tokens].tolist()


def sentences(text, language="en"):
    return [spanned_text("", text)[start:end] for start, end in profile(text, language=language).sentence_spans[1:]]


def marks_of(made, term):
    return made.marks[made.terms.tolist().index(term_hash(term))]


@pytest.mark.parametrize("seed", range(5))
def test_textrank_is_pagerank_times_the_number_of_vertices(seed):
    graph = nx.connected_watts_strogatz_graph(30, 4, 0.5, seed=seed)
    weights = np.random.default_rng(seed).uniform(0.1, 3, graph.number_of_edges())
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    left, right = np.array(graph.edges).T.copy()
    expected = nx.pagerank(graph, alpha=0.85, tol=1e-10, max_iter=1000)
    assert rank(left, right, weights, 30) == pytest.approx([30 * expected[v] for v in range(30)], abs=5e-3)


def test_words_are_linked_within_a_window_and_a_sentence():
    tokens, ends = np.array([0, 1, 5, 2, 3, 3, 4], np.uint16), np.array([5, 7], np.uint16)
    expected = nx.pagerank(nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4)]), tol=1e-10, max_iter=1000)
    scores = rank_words(tokens, ends, np.array([True] * 5 + [False]))
    assert scores == pytest.approx([5 * expected[v] for v in range(5)] + [0], abs=5e-3)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The ferry ran aground.", "en"),
        ("ACME 1ST QTR NET", "en"),
        ("苹果发布 iPhone 15 Pro Max 新机", "zh"),
        ("臺灣發生地震", "zh"),
        ("The minister, known as 王明, resigned on Monday.", "en"),
        ("フェリーが座礁した", "ja"),
        ("여객선이 좌초했다", "ko"),
        ("Паром сел на мель", "ru"),
        ("Die Fähre ist mit den Passagieren auf der Sandbank und fährt nicht.", "de"),
    ],
)
def test_language(text, language):
    assert detect_language("", text) == language


def test_sentences_survive_abbreviations_decimals_and_quotes():
    text = 'Dr. Vale of the U.S. Navy paid 3.5 million. "Ships sink." Nobody argued!'
    assert sentences(text) == ["Dr. Vale of the U.S. Navy paid 3.5 million.", '"Ships sink."', "Nobody argued!"]
    assert sentences("他说：“桥梁已经封闭。”车辆请绕行！", "zh") == ["他说：“桥梁已经封闭。”", "车辆请绕行！"]


def test_hard_wrapped_lines_are_joined():
    assert len(sentences("The harbour board said\nMonday that dredging\nwould resume.\n    Work starts in May.")) == 2


def test_names_are_told_from_capitals_that_any_word_would_have():
    made = profile(
        "Storms closed the port in Averly. Police told Tidewell that police boats sank.", "Harbour Shuts Early"
    )
    assert marks_of(made, "tidewel") & m.NAME
    assert marks_of(made, "aver") & m.PLACE
    assert not marks_of(made, "polic") & (m.NAME | m.MAYBE_NAME)
    assert marks_of(made, "harbour") & (m.NAME | m.MAYBE_NAME) == m.MAYBE_NAME


def test_top_keywords_side_by_side_become_a_phrase():
    text = "The solar farm opened. Critics of the solar farm fear for birds. A second solar farm is planned."
    made = profile(text)
    start, end = made.phrase_spans[0]
    assert "solar farm" in spanned_text("", text)[start:end]
    assert set(list(keywords_of("", text, made).values())[:2]) == {"solar", "farm"}


@pytest.mark.parametrize(
    ("odd", "plain", "language"),
    [
        ("<p>Tugs &amp; <b>lifeboats</b> arrived</p>", "Tugs & lifeboats arrived", "en"),
        ("Tugs arrived https://news.example/tugs?id=7", "Tugs arrived", "en"),
        ("By Staff Writer\nAVERLY (AP) Tugs arrived.\nCopyright 2025 Northwire.", "AVERLY Tugs arrived.", "en"),
        ("Tu\0gs arri\u200bved \ud83d", "Tugs arrived", "en"),
        ("汽車召回１２萬輛ＳＵＶ", "汽车召回12万辆SUV", "zh"),
        ("青岚 县 发生 地震 ， 房屋 倒塌 。", "青岚县发生地震，房屋倒塌。", "zh"),
        ("（记者 某某）房屋倒塌。责任编辑：某某", "房屋倒塌。", "zh"),
    ],
)
def test_form_and_credits_carry_no_weight(odd, plain, language):
    assert words(odd, language) == words(plain, language) != []


def test_an_untitled_article_is_headed_by_its_first_sentence():
    text = "<p>Tugs &amp; <b>lifeboats</b> arrived.</p><p>Fog lifted.</p>"
    assert headline_of("", text, profile(text)) == "Tugs & lifeboats arrived."


@pytest.mark.slow
def test_a_user_dictionary_keeps_its_words_whole(tmp_path):
    (tmp_path / "words.txt").write_text("石鼓坪镇 100 ns\n", "utf-8")
    article = Article("x", "", "震中位于石鼓坪镇。", "zh")
    assert term_hash("石鼓坪镇") not in profiler(article).terms
    assert term_hash("石鼓坪镇") in Profiler(tmp_path / "words.txt")(article).terms


def test_a_profile_of_a_newer_format_is_refused():
    with pytest.raises(NewsloomError, match=f"format {VERSION + 1}"):
        Profile.from_bytes(bytes([VERSION + 1]) + profile("Tugs arrived.").to_bytes()[1:])


odd_text = st.text(
    st.sampled_from(list("aB c.!\n\r\0<>&;\"'1１地震縣。（）é😀\u200b\ud800")) | st.characters(), max_size=200
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(odd_text, odd_text, st.sampled_from(["en", "zh", "und"]))
def test_any_text_gives_a_sound_profile(title, text, language):
    made = profile(text, title, language)
    assert all(map(np.array_equal, made, Profile.from_bytes(made.to_bytes())))
    assert made.sentence_ends[-1] == len(made.tokens)
    assert set(made.tokens.tolist()) == set(range(len(made.terms)))
    for spans in (made.sentence_spans, made.keyword_spans, made.phrase_spans):
        assert all(start <= end <= len(spanned_text(title, text)) for start, end in spans.tolist())


@pytest.mark.parametrize(
    ("piece", "language"), [("岚", "zh"), ("word ", "en"), ("x", "en"), ("<a ", "en"), ("鹤骥", "und")]
)
def test_a_megabyte_without_punctuation_is_profiled(piece, language):
    made = profile(piece * (2**20 // len(piece)), language=language)
    assert made.sentence_ends[-1] == len(made.tokens)


def test_a_space_after_the_title_does_not_draw_the_body_into_it():
    profile = Profiler()(Article("", "Ferry aground ", "Tugs arrive."))
    assert profile.sentence_ends.tolist() == [2, 4]


def test_tagging_each_word_once_gives_what_tagging_each_text_would():
    tokenise = analyser(None).tokenise
    # Alone, 高达 and 飞到 are cut in two.
    for text in ["票价高达三百元,他仍飞到青岚。", *(record["text"] for record in SAMPLE)]:
        assert tokenise(text).tolist() == Rows(_describe).of(rjieba.tag(text)).tolist()
