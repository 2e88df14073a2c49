"""`cluster`, and results in a notebook."""

import json
import subprocess
import sys
import tempfile

import pandas
import polars
import pytest

import newsloom
from tests.support import ROOT, SAMPLE, of_event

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
    assert newsloom.cluster([]).to_pandas().shape == (0, 6)
    assert [label.problem is None for label in newsloom.cluster([None, "text"])] == [False, False]
    with pytest.raises(newsloom.BadQueryError, match="data frame or a list"):
        newsloom.cluster("articles.csv")


@pytest.mark.filterwarnings("error::DeprecationWarning:storage.views")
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


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:no installed font", "error:Glyph")
def test_the_example_notebook_runs_and_its_tables_and_plots_agree(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names, drawn = {}, []
    for cell in json.loads((ROOT / "docs/example.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            drawn += [names.pop("ax")] if "ax" in names else []
    result, labelled, events = names["result"], names["labelled"], names["events"]
    assert labelled.groupby("story_id").size().to_dict() == {each.story_id: each.size for each in result.stories}
    assert labelled.groupby("event_id").size().to_dict() == {each.event_id: each.size for each in result.events}
    assert all(each.keywords and each.first_at <= each.last_at for each in (*result.stories, *result.events))
    assert labelled.confidence.between(0, 1).all() and labelled.confidence.nunique() > 10
    over_time, tree, story_map = drawn
    own = events[events.story_id == result.stories.items[0].story_id]
    assert len(over_time.get_yticks()) == 20 and len(tree.lines) == len(own) - 1 > 0
    assert len(story_map.collections[0].get_offsets()) == len(result.stories.items)
    for axes in drawn:
        axes.figure.draw_without_rendering()


@pytest.mark.slow
def test_one_undated_row_can_be_plotted_and_its_title_is_no_formula(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    result = newsloom.cluster([{"title": r"Fare goes from $3 \frac to $4"}] * 2, recluster=False)
    assert (result.stories.items[0].size, result["confidence"]) == (2, [1, 1])
    for axes in (result.plot_tree(), result.plot_map()):
        axes.figure.draw_without_rendering()
    with pytest.raises(newsloom.BadQueryError, match="no row has a date"):
        result.plot_stories()
    with pytest.raises(newsloom.NotFoundError):
        result.plot_tree(999)


def test_a_users_file_that_hides_a_package_is_named(tmp_path):
    (tmp_path / "storage.py").touch()
    (tmp_path / "analysis.py").write_text("import newsloom")
    failure = subprocess.run([sys.executable, "analysis.py"], capture_output=True, text=True).stderr
    assert f"ImportError: {tmp_path / 'storage.py'} hides newsloom's own package 'storage'" in failure
