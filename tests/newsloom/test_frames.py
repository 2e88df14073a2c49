"""`cluster`, and results in a notebook."""

import tempfile

import pandas
import polars
import pytest

import newsloom
from tests.support import SAMPLE, of_event

FERRY, QUAKE = of_event("ferry-aground"), of_event("quake-strikes")


def row(record, **changes):
    return {"id": 1, "Headline": record["title"], "body": record["text"], "date": record["published_at"]} | changes


ROWS = [
    row(FERRY[2]),
    row(QUAKE[0]),
    row(FERRY[0], Headline=None, body=None),
    row(FERRY[0]),
    row(QUAKE[0]),
    row(of_event("otters")[0], date=None),
]


@pytest.mark.parametrize("kind", [list, pandas.DataFrame, polars.DataFrame])
def test_labels_come_row_for_row_whatever_the_ids(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = newsloom.cluster(kind(ROWS))
    ferry, quake, unusable, earlier, again, otters = result
    assert (ferry.event_id, quake.event_id) == (earlier.event_id, again.event_id)
    assert len({ferry.story_id, quake.story_id, otters.story_id}) == 3
    assert result["duplicate_of"] == [None, None, None, None, 1, None]
    assert unusable == newsloom.Label(problem="it has neither a title nor a text")
    assert quake.story_title == QUAKE[0]["title"]
    assert repr(result) == "<Clustering: 6 rows in 3 events and 3 stories; 1 unusable>"
    assert not list(tmp_path.iterdir())


def test_labels_join_a_frame_on_its_own_index():
    frame = pandas.DataFrame(ROWS, index=list("fedcba")).rename(columns={"Headline": "what"})
    frame["date"] = pandas.to_datetime(frame["date"], utc=True)
    joined = frame.join(newsloom.cluster(frame, map={"title": "what"}, recluster=False).to_pandas())
    assert joined.story_id.dtype == "Int64" and joined.story_id.isna().tolist() == [each == "d" for each in "fedcba"]
    assert joined.loc["e", "story_title"] == QUAKE[0]["title"]


def test_no_rows_and_wrong_calls():
    assert newsloom.cluster([]).to_pandas().shape == (0, 5)
    assert [label.problem is None for label in newsloom.cluster([None, "text"])] == [False, False]
    with pytest.raises(newsloom.BadQueryError, match="data frame or a list"):
        newsloom.cluster("articles.csv")


def test_results_are_tables():
    with newsloom.Newsloom("news.db") as loom:
        report = loom.ingest(pandas.DataFrame(SAMPLE), {"title": "<script>Ferry</script> & otters"})
        assert report.read == len(SAMPLE) + 1
        assert loom.stories(sort="size").to_pandas().article_count.tolist() == [
            story.article_count for story in loom.stories(sort="size")
        ]
        assert loom.search("ferry").to_pandas().story_id[0] == loom.search("ferry").items[0].story.id
        assert loom.timeline(1).to_pandas().title.tolist() == [event.title for event in loom.timeline(1).events]
        assert loom.coverage(1).to_pandas().delay_seconds[0] == 0
        assert FERRY[0]["title"] in loom.timeline(query="ferry")._repr_html_()
        shown = loom.articles("otters")._repr_html_()
        assert "&lt;script&gt;" in shown and "<script>" not in shown
