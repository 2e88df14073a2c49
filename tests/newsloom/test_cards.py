"""Story cards, an event's start, revisions and the reader's day."""

import json
from datetime import UTC, datetime

import pytest

from newsloom import BadQueryError, Newsloom
from tests.support import command, of_event

AGROUND = of_event("ferry-aground")
PHOTO = "https://news.example/img/ferry.jpg"


@pytest.mark.both_databases
def test_cards_by_ids_and_languages(filled, db):
    filled.ingest(AGROUND[0] | {"urlToImage": PHOTO})
    ferry = filled.story(filled.article(AGROUND[0]["id"]).story_id)
    assert ferry.image_url == PHOTO
    assert AGROUND[0]["source"] in ferry.sources
    assert "Skerrow" in " ".join(ferry.entities)
    assert len(ferry.summary) in (2, 3)
    assert all(each.text in filled.article(each.article.id).text for each in ferry.summary)
    assert filled.search("Marlin Star").items[0].story == filled.timeline(ferry.id).story == ferry

    every = filled.stories(sort="size", limit=100, cards=False).items
    ids = [story.id for story in every][::-1]
    assert [story.id for story in filled.stories(ids=[*ids, 10**9, ids[0]], cards=False)] == ids
    assert filled.stories(ids=[]).items == []
    for language, wanted in (("ZH", {"zh"}), ("en,zh", {"en", "zh"}), (["fr", "en"], {"en"})):
        assert {story.language for story in filled.stories(ids=ids, language=language, cards=False)} == wanted
    with pytest.raises(BadQueryError, match="whole numbers"):
        filled.stories(ids="1,x")
    [card] = json.loads(command("stories", "--db", db, "--ids", str(ferry.id), "--json"))["items"]
    assert (card["image_url"], card["summary"][0]["text"]) == (PHOTO, ferry.summary[0].text)


def test_an_export_has_the_picture_and_the_language_and_reads_back_as_a_repeat(loom):
    plain = {name: value for name, value in AGROUND[0].items() if name != "language"}
    loom.ingest(plain | {"urlToImage": PHOTO, "language": "English"}, plain | {"id": "other"})
    records = list(loom.export())
    assert [(each.get("image"), each["language"]) for each in records] == [(PHOTO, "en"), (None, "en")]
    assert loom.ingest(records).repeated == 2
    assert loom.ingest(records[1] | {"language": "de"}).updated == 1


@pytest.mark.both_databases
def test_a_stray_article_neither_dates_an_event_nor_is_first(db):
    times = ["2025-03-01T09:00Z", "2025-03-03T07:00Z", "2025-03-03T08:00Z", "2025-03-03T09:00Z"]
    with Newsloom(db, event_breadth=6) as loom:
        loom.ingest(each | {"published_at": at} for each, at in zip(AGROUND, times, strict=True))
        [event], coverage = loom.timeline(1).events, loom.coverage(1)
        start, first = datetime(2025, 3, 3, 7, tzinfo=UTC), AGROUND[1]["source"]
        assert (event.article_count, event.first_at, event.first_source) == (4, start, first)
        assert (coverage.story.first_at, coverage.first_source) == (start, first)
        assert [each.delay_seconds for each in coverage.outlets] == [0, 3600, 7200, None]
        assert loom.volumes([1], buckets=3) == {1: [2, 1, 1]}
        loom.ingest(AGROUND[0] | {"published_at": "2025-03-03T01:00Z"})  # a lead of some hours is a scoop
        assert loom.timeline(1).events[0].first_source == AGROUND[0]["source"]


@pytest.mark.both_databases
def test_the_readers_day(db):
    times = {"Ash": "2025-03-03", "Elm": "2025-03-04", "Oak": "2025-03-04T00:00Z"}
    with Newsloom(db, timezone="Asia/Shanghai", event_breadth=-10, story_breadth=-10) as loom:
        loom.ingest(
            {"id": word, "title": f"{word} report", "published_at": at, "source": "Post"} for word, at in times.items()
        )
        assert [each["published_at"] for each in loom.export()] == list(times.values())
        assert [loom.article(word).date_only for word in times] == [True, True, False]
        for asked in ({"at": "2025-03-03"}, {"until": "2025-03-03"}):
            for zone, words in (("America/New_York", ["Ash", "Oak"]), (None, ["Ash"])):
                listed = loom.stories(timezone=zone, cards=False, **asked)
                assert sorted(story.title[:3] for story in listed if story.recent_sources) == words
                assert len(listed.items) == len(words)
        alone, timed = (str(loom.article(word).story_id) for word in ("Elm", "Oak"))
    for story, wanted in ((alone, "2025-03-04"), (timed, "2025-03-03")):
        for form in ([], ["--format", "csv"], ["--format", "markdown"]):
            assert wanted in command("timeline", story, "--db", db, "--timezone", "America/New_York", *form)


def test_a_revision_has_its_own_date(loom):
    first, other = AGROUND[0], AGROUND[2] | {"published_at": "2025-03-06T10:00Z"}

    def revised_at(*records):
        loom.ingest(*records)
        return str(loom.article(first["id"]).revised_at)[:16]

    longer = first | {"text": f"{first['text']} Two were hurt.", "updated_at": "2025-03-04T09:30Z"}
    assert revised_at(first, first | {"image": PHOTO}) == "None"
    assert revised_at(longer) == revised_at(longer | {"section": "local"}) == "2025-03-04 09:30"
    assert revised_at(other, first | {"text": f"{first['text']} Three were hurt."}) == "2025-03-06 10:00"
