import csv
import io
import json
import subprocess
import sys

import pytest

from benchmarks.servers import free_port
from tests.support import SAMPLE, SAMPLE_FILE, command, of_event, run, write_jsonl

HOSTILE = {"id": "bad", "title": "=1+1 [bold]\x1b]0;x\x07\x9b2J :smile:", "source": "@x", "text": "中文,\n第二行"}


@pytest.fixture
def db():
    """Where commands look when they are not told."""
    return "newsloom.db"


@pytest.fixture
def filled(filled):
    filled.ingest(HOSTILE)
    return filled.explain("bad").story_id


@pytest.mark.slow
def test_a_malformed_line_is_refused_and_the_rest_stored(tmp_path):
    lines = SAMPLE_FILE.read_text("utf-8").splitlines()
    (tmp_path / "news.jsonl").write_text("\n".join([lines[0], "{oops", lines[2]]), "utf-8")
    result = run("ingest", "news.jsonl", "-", input=lines[0])
    assert (result.returncode, result.stdout) == (3, "2 new, 1 repeated, 0 updated, 1 refused\n")
    assert "news.jsonl:2: not valid JSON at column 2" in result.stderr
    (refused,) = json.loads(run("status", "--refused", "--json").stdout)
    assert (refused["origin"], refused["content"]) == ("news.jsonl:2", "{oops")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["ingest", "missing.jsonl"], 1, "missing.jsonl: no such file"),
        (["ingest", SAMPLE_FILE, "--db", "postgresql://u:hunter2@127.0.0.1:{port}/x"], 1, "cannot use the database"),
        (["stories", "--db", "postgres://u@127.0.0.1:{port}/x?password=hunter2"], 1, "cannot use the database"),
        (["stories", "--db", "postgresql://u:a@hunter2@127.0.0.1:{port}/x"], 1, "percent-encode"),
        (["ingest", SAMPLE_FILE, "--db", "no/such/folder.db"], 1, "cannot use the database"),
        (["stories", "--db", SAMPLE_FILE], 1, "not a database"),
        (["stories"], 1, "no database at newsloom.db"),
        (["ingest", SAMPLE_FILE, "--model", "nowhere"], 1, "not a model folder"),
        (["ingest", SAMPLE_FILE, "--batch-size", "0"], 2, "batch_size must be"),
    ],
)
@pytest.mark.slow
def test_failures_are_one_line_with_no_password(arguments, status, message):
    result = run(*(str(argument).format(port=free_port()) for argument in arguments))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert message in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.slow
def test_asking_for_a_missing_gpu_is_a_clear_error(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = run("ingest", SAMPLE_FILE, "--device", "cuda")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "finds no GPU" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["stories"],
        ["timeline", "1"],
        ["explain", "sample-03"],
        ["search", "ferry"],
        ["status"],
        ["export"],
        ["changes"],
    ],
)
@pytest.mark.slow
def test_reading_commands_import_nothing_heavy(filled, arguments):
    python = [sys.executable, "-X", "importtime", "-m", "newsloom"]
    result = subprocess.run([*python, *arguments], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.stdout
    assert "sqlalchemy" in imported
    assert not imported & {"torch", "faiss", "alembic"}
    assert "numpy" not in imported or arguments[0] in ("timeline", "explain", "search")
    assert "numba" not in imported or arguments[0] == "timeline"  # which ranks sentences


@pytest.mark.slow
def test_users_text_stays_text(filled):
    for arguments in (["stories", "--limit", "99"], ["timeline", filled], ["explain", "bad"], ["export"]):
        shown = run(*arguments).stdout
        assert "[bold]" in shown
        assert ":smile:" in shown
        assert not set(shown) & set("\x1b\x07\x9b")
    table = run("export", "--format", "csv").stdout
    assert table.startswith("\ufeffid,")
    row = list(csv.DictReader(io.StringIO(table)))[-1]
    assert (row["title"][:5], row["source"], row["text"]) == ("'=1+1", "'@x", HOSTILE["text"])


def test_the_other_queries(filled, tmp_path):
    assert "青岚" in command("search", "地震", "--language", "zh")
    assert command("timeline", 1, "--format", "markdown", "--key-events", 2).count("\n## ") == 2
    assert "<entry>" in command("stories", "--format", "atom", "--since", "2025-03-20")
    assert json.loads(command("related", filled, "--json")) == {"items": [], "next": None}
    assert json.loads(command("changes", "--after", 3).partition("\n")[0])["seq"] == 4
    assert "would be a repost in event 1 " in command("preview", write_jsonl(tmp_path / "a.json", SAMPLE[:1]))
    assert run("stories", "--since", "yesterday").returncode == 2


def test_match_reads_json_and_plain_text(tmp_path):
    a, b = of_event("strike-ends")
    write_jsonl(tmp_path / "a.json", [a])
    (tmp_path / "b.txt").write_text(f"{b['title']}\n\n{b['text']}")
    shown = command("match", "a.json", "b.txt")
    assert shown.startswith("Same event: yes")
    assert "Velmouth" in shown


@pytest.mark.parametrize("name", ["evaluate", "calibrate"])
def test_labelled_files_take_the_same_columns_and_encodings_as_ingest(tmp_path, name):
    renamed = [{"kopf": r["title"], "rumpf": r["text"], "event": r["event"]} for r in SAMPLE]
    file = tmp_path / "labelled.jsonl"
    file.write_text("\n".join(json.dumps(each, ensure_ascii=False) for each in renamed), "gb18030")
    found = command(name, file, "--map", "title=kopf,text=rumpf", "--encoding", "gb18030", "--json")
    assert [each["level"] for each in json.loads(found)] == ["event"]


def test_evaluate_scores_both_levels_and_writes_no_database(tmp_path):
    results = json.loads(command("evaluate", SAMPLE_FILE, "--json"))
    assert [(each["level"], each["count"]) for each in results] == [("event", len(SAMPLE)), ("story", len(SAMPLE))]
    assert all(each["b_cubed"]["f1"] > 0.9 and each["pairwise"]["f1"] > 0.8 for each in results)
    assert not list(tmp_path.iterdir())
