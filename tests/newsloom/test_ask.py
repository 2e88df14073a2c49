"""Questions, in Python, on the command line and over HTTP."""

import json

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from matcher.search.questions import read_question
from newsloom import BadQueryError
from newsloom.cli.main import cli
from newsloom.web.app import create_app
from tests.streams.links.test_encoder import NEWS, write_encoder
from tests.support import SAMPLE, of_event

FERRY = "What happened to the ferry that hit the rocks this week?"


def story_of(loom, event):
    return loom.article(of_event(event)[0]["id"]).story_id


@pytest.mark.parametrize(
    ("question", "terms", "latest"),
    [
        ("What happened at the Gaza hospital this week?", ["gaza", "hospital"], True),
        ("Who runs the WHO after the by-election?", ["runs", "who", "election", "by election"], False),
        ("華為最近有什麼新聞", ["华 为"], True),
        ("Dlaczego nie ma pociągów?", ["pociagow"], False),
    ],
)
def test_only_a_questions_subject_is_looked_for(question, terms, latest):
    read = read_question(question, ["pl"] if "ą" in question else [])
    assert ([each.tokens for each in read.terms], read.asks_for_latest) == (terms, latest)


@pytest.mark.both_databases
def test_a_question_finds_its_story_and_quotes_it(filled):
    for question, event in ((FERRY, "ferry-aground"), ("青岚的地震最近有什么新闻？", "quake-strikes")):
        assert not filled.search(question).items
        best = filled.ask(question).items[0]
        assert best.story.id == story_of(filled, event) and best.story.summary
        assert len({each.text for each in best.passages}) == len(best.passages) > 1
        for passage in best.passages:
            (record,) = (each for each in SAMPLE if each["id"] == passage.article.id)
            assert passage.text in record["title"] + record["text"]
    assert "radar" in filled.ask("Was the ferry's radar faulty?").items[0].passages[0].text
    early = filled.ask("Was the ferry's radar faulty?", until="2025-03-04").items[0]
    assert {each.article.published_at.day for each in early.passages} == {3}
    assert filled.ask(FERRY, language="zh").total == filled.ask("what is it? \0'\"*").total == 0

    whole = filled.ask("Which warehouse was on fire?")
    first = filled.ask("Which warehouse was on fire?", limit=1)
    assert whole.total > 1
    assert [*first, *filled.ask("Which warehouse was on fire?", cursor=first.next)] == whole.items
    with pytest.raises(BadQueryError, match="empty"):
        filled.ask(" ")


def test_a_name_is_found_in_any_spelling_and_the_latest_comes_first_when_asked_for(filled):
    assert not filled.ask("What is new in Qinglan?").items
    filled.alias("青岚县", "Qinglan")
    assert filled.ask("What is new in Qinglan?").items[0].story.id == story_of(filled, "quake-strikes")
    old = {"id": "old", "title": "Otters, otters everywhere", "text": "Otters abound.", "published_at": "2019-01-01"}
    filled.ingest(old, old | {"id": "older", "text": "Otters swam, and more otters came after them."})
    assert filled.ask("otters").items[0].story.last_at.year == 2019
    assert filled.ask("the latest on otters").items[0].story.id == story_of(filled, "otters")


@pytest.mark.slow
def test_an_encoder_finds_other_languages_and_its_loss_is_no_failure(db, narrow, tmp_path, monkeypatch, caplog):
    from newsloom import Newsloom, cluster

    folder = write_encoder(tmp_path / "encoder")
    with Newsloom(db, encoder=str(folder)) as loom:
        loom.ingest(NEWS.values())
        found = [answer.passages[0].article.id for answer in loom.ask("Volcano erupts", limit=20)]
        assert found[0] == "volcano-en" and set(found) == {each for each in NEWS if "volcano" in each}
        rows = cluster(list(NEWS.values()), encoder=folder, recluster=False)
        assert len(rows.stories.items[0].linked_story_ids) == 4
        folder.rename(tmp_path / "gone")
        monkeypatch.setattr("streams.vectors._loaded", {})
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        assert loom.ask("Volcano erupts").total == 1
        assert "words and names alone" in caplog.text


def test_the_command_the_route_and_the_page_agree(filled, db):
    story = filled.story(story_of(filled, "ferry-aground"))
    assert story.title in CliRunner().invoke(cli, ["ask", *FERRY.split(), "--db", db]).stdout
    printed = json.loads(CliRunner().invoke(cli, ["ask", FERRY, "--db", db, "--json"]).stdout)
    client = TestClient(create_app(filled, filled._settings), "http://localhost")
    assert client.get("/api/v1/ask", params={"q": FERRY}).json() == printed
    assert printed["items"][0]["story"]["id"] == story.id
    assert client.get("/api/v1/ask", params={"q": "x" * 201}).status_code == 422
    for query in (FERRY, "ferry (zzz"):
        assert 'class="button" href="/ask?q=' in client.get("/search", params={"q": query}).text
    page = client.get("/ask", params={"q": f"{FERRY} <script>"}).text
    assert f'href="/stories/{story.id}"' in page and "<mark>ferry</mark>" in page and "<script>" not in page
    assert "Nothing matches" in client.get("/ask?q=zzz").text and client.get("/ask").status_code == 200
