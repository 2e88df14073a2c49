"""Who reported a story, and stories as they stood at a moment. All articles here are fictional."""

import json

import pytest

from tests.support import SAMPLE, command, of_event

pytestmark = pytest.mark.both_databases

FIRST, _, SECOND, _ = of_event("ferry-aground")


def test_coverage(db, loom):
    def report(name, record, source, at):
        return {"id": name, "title": record["title"], "text": record["text"], "source": source, "published_at": at}

    others = [of_event(label)[0] for label in ("otters", "comet", "bridge")]
    loom.ingest(
        [report(f"gone {n}", each, "Closed Gazette", f"2024-03-0{n + 1}T09:00") for n, each in enumerate(others)],
        [report(f"busy {n}", each, "Busy Post", f"2025-03-0{n + 1}T09:00") for n, each in enumerate(others)],
        report("rare", others[0], "Rare Review", "2025-03-02T10:00"),
        report("first", FIRST, "Coast Radio", "2025-03-03T06:00"),
        report("copy", FIRST, "Echo", "2025-03-03T06:45"),
        report("second", SECOND, "echo", "2025-03-03T09:00"),
        report("undated", FIRST, None, None),
    )
    story = loom.article("first").story_id
    found = loom.coverage(story)
    assert found.first_report.id == "first"
    assert [(o.source, o.delay_seconds, o.article_count, o.original_count, o.repost_count) for o in found.outlets] == [
        ("Coast Radio", 0, 1, 1, 0),
        ("Echo", 2700, 2, 1, 1),
        (None, None, 1, 0, 1),
    ]
    assert [each.title for each in found.outlets[1].headlines] == [FIRST["title"], SECOND["title"]]
    assert [(each.source, each.article_count) for each in found.silent] == [("Busy Post", 3)]
    shown = command("coverage", story, "--db", db)
    assert "First reported by Coast Radio" in shown and "+45 min" in shown and "silent: Busy Post" in shown
    assert json.loads(command("coverage", story, "--json", "--db", db))["outlets"][1]["delay_seconds"] == 2700


@pytest.mark.parametrize("at", ["2025-03-03T07:00:00Z", "2025-03-11T23:59:59Z"])
def test_a_past_list_shows_nothing_published_later(loom, at):
    loom.ingest(SAMPLE)
    story = loom.article(FIRST["id"]).story_id
    loom.rename("story", story, "Captain blamed for the grounding")
    past = [each for each in loom.export() if loom.article(each["id"]).published_at.isoformat() <= at]
    for sort, rank in (("trending", "recent_sources"), ("latest", "last_at"), ("size", "article_count")):
        pages = [loom.stories(sort=sort, at=at, limit=2)]
        while pages[-1].next:
            pages.append(loom.stories(sort=sort, at=at, limit=2, cursor=pages[-1].next))
        listed = [each for page in pages for each in page]
        assert sorted(each.id for each in listed) == sorted({each["story_id"] for each in past})
        assert [getattr(each, rank) for each in listed] == sorted((getattr(e, rank) for e in listed), reverse=True)
        for each in listed:
            own = [record for record in past if record["story_id"] == each.id]
            assert (each.article_count, each.event_count) == (len(own), len({record["event_id"] for record in own}))
            assert {each.title, each.latest_title} <= {record["title"] for record in own}
            assert each.last_at == max(loom.article(record["id"]).published_at for record in own)
    assert story in [each.id for each in loom.stories(keyword="inquiry")]
    assert story not in [each.id for each in loom.stories(keyword="inquiry finds", at=at)]
