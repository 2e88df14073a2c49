"""Writes a release's folder, once: python -m tests.releases.write VERSION. All in it is made from fictional text."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.servers import LocalServer
from matcher.files import read_trained, write_trained
from newsloom import Newsloom
from streams.serialising import to_json
from tests.streams.test_sections import made_up
from tests.support import SAMPLE, SAMPLE_FILE, command, write_jsonl, write_tiny_encoder

PAIR = {"title": "Ferry Marlin Star runs aground"}, {"title": "Tugs refloat the Marlin Star ferry"}


def fill(db):
    with Newsloom(db) as loom:
        loom.ingest(SAMPLE[:24], {"id": "no text"})
        loom.ingest(SAMPLE[24] | {"section": "Sports"}, namespace="wire")
        loom.recluster(all=True)
        loom.rename("story", loom.article(SAMPLE[0]["id"]).story_id, "The ferry affair")
        loom.split_event(loom.article(SAMPLE[2]["id"]).event_id, [SAMPLE[2]["id"]])
        loom.delete(SAMPLE[5]["id"])
        loom.prune("2025-03-03T08:00")
        return seen_in(loom)


def seen_in(loom):
    stories = loom.stories(sort="size", limit=99).items
    seen = {
        "export": list(loom.export()),
        "stories": stories,
        "events": [[event.id for event in loom.timeline(story.id).events] for story in stories],
        "changes": loom.changes().items,
        "corrections": loom.corrections().items,
        "refused": loom.refused(),
        "runs": loom.status().runs,
        "found": [[each.story.id for each in loom.search(word)] for word in ("ferry", "地震")],
        "compared": [each.article.id for each in loom.explain(SAMPLE[3]["id"]).comparisons],
    }
    return json.loads(to_json(seen))


def said_by(folder, db):
    with Newsloom(db, model=folder / "model") as alone, Newsloom(headline_model=folder / "headlines") as both:
        alone.ingest({"id": "a", "title": "A new rudder, keel and mast for the dinghy"})
        scores = [
            alone.match(*PAIR).same_story,
            *both._models.headlines([[each["title"] for each in PAIR]])[0].tolist(),
        ]
        return {"section": alone.article("a").section, "scores": scores}


def main(folder, scratch):
    folder.mkdir()
    model, encoder = ("--out", folder / "model"), write_tiny_encoder(scratch / "encoder")
    command("train", "lexicon", SAMPLE_FILE, *model)
    command("train", "matcher", SAMPLE_FILE, "--rounds", 1, *model)
    command("train", "sections", write_jsonl(scratch / "sections.jsonl", made_up(30, 30)), *model)
    command("train", "headlines", SAMPLE_FILE, "--encoder", encoder, "--out", folder / "headlines")
    trained = folder / "headlines" / "headlines.safetensors"
    arrays, facts = read_trained(trained, "headlines")
    write_trained(trained, "headlines", arrays, facts | {"tuning": facts["tuning"] | {"encoder": "tiny"}})
    expected = {"model": said_by(folder, scratch / "model.db"), "sqlite": fill(scratch / "news.db")}
    subprocess.run(["sqlite3", scratch / "news.db", f"VACUUM INTO '{folder / 'news.sqlite'}'"], check=True)
    with LocalServer("postgres") as postgres:
        expected["postgres"] = fill(db := postgres.new_database("release"))
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", db], text=True)
    (folder / "news.sql").write_text(re.sub(r"(?m)^(--|\\(un)?restrict).*\n", "", dump), "utf-8")
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(__file__).parent / sys.argv[1], Path(name))
