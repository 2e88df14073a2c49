"""The digests here are fictional, and made from the sample."""

import json

import pytest

from newsloom import Newsloom
from tests.support import SAMPLE, command, exported, groups, write_jsonl

FIRST = SAMPLE[0]
DIGEST = FIRST | {"id": "digest", "title": f"Morning briefing: {FIRST['title']}", "url": None}


def companions(loom, article_id):
    return next(group for group in groups(loom.export(), "story_id") if article_id in group) - {article_id}


@pytest.mark.parametrize("at_once", [False, True])
def test_a_digest_joins_nothing_and_is_compared_with_nothing(loom, at_once):
    records = [DIGEST, *SAMPLE, DIGEST | {"id": "copy"}]
    for batch in [records] if at_once else [records[:1], records[1:-1], records[-1:]]:
        loom.ingest(batch)
    for _ in ("on arrival", "at night"):
        assert {name for name, row in exported(loom).items() if row["digest"]} == {"digest", "copy"}
        assert companions(loom, "digest") == companions(loom, "copy") == set()
        compared = {other.article.id for name in exported(loom) for other in loom.explain(name).comparisons}
        assert compared and compared.isdisjoint({"digest", "copy"})
        loom.recluster(all=True)
    assert len(loom.search("morning briefing").items) == 2
    preview = loom.preview(DIGEST)
    assert (preview.digest, preview.story, preview.comparisons) == (True, None, [])


def test_explain_says_so():
    with Newsloom() as loom:
        loom.ingest([FIRST, DIGEST])
    assert "It is a digest" in command("explain", "digest")
    assert json.loads(command("explain", FIRST["id"], "--json"))["digest"] is False


def test_an_editor_may_put_one_in_an_event(loom):
    loom.ingest([*SAMPLE, DIGEST])
    loom.move_article("digest", loom.article(FIRST["id"]).event_id)
    loom.recluster(all=True)
    assert loom.article("digest").event_id == loom.article(FIRST["id"]).event_id


@pytest.mark.both_databases
def test_an_article_revised_into_a_digest_leaves_its_story(loom):
    loom.ingest(SAMPLE)
    assert companions(loom, FIRST["id"])
    loom.ingest([DIGEST | {"id": FIRST["id"]}])
    assert not companions(loom, FIRST["id"])


def test_one_that_an_older_profiler_missed_leaves_its_story_at_night(monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("matcher.text.profile.VERSION", 1)
        with Newsloom() as loom:
            older.setattr("matcher.text.profiler.reads_as_digest", lambda *_: False)
            text = "Lifeboats took 214 people off the Marlin Star, a ferry that hit rocks at Skerrow Point in fog."
            loom.ingest([*SAMPLE, DIGEST | {"text": text}])
            assert companions(loom, "digest") and loom.article("digest").duplicate_of is None
    with Newsloom() as loom:
        loom.recluster(all=True, force=True)
        assert not companions(loom, "digest")


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_field_of_that_name_is_kept_and_never_read(form, tmp_path):
    own = [FIRST | {"digest": True}, DIGEST | {"digest": "A summary", "own_digest": "Another"}, *SAMPLE[1:4]]
    with Newsloom() as loom:
        loom.ingest(own)
        rows = exported(loom)
        assert (rows[FIRST["id"]]["digest"], rows[FIRST["id"]]["own_digest"]) == (False, True)
        assert (rows["digest"]["digest"], rows["digest"]["own_digest"]) == (True, "A summary")
        (tmp_path / f"export.{form}").write_text(command("export", "--format", form), "utf-8")
        assert loom.ingest(tmp_path / f"export.{form}").repeated == len(own)
        released = [each | {"event_id": 1, "story_id": 1, "duplicate_of": None} for each in own]
        assert loom.ingest(write_jsonl(tmp_path / "released.jsonl", released)).repeated == len(own)
