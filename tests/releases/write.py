"""Writes a release's folder, once: python -m tests.releases.write COMMIT. All in it is made from fictional text."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from pathlib import Path

from benchmarks.servers import LocalServer
from matcher.files import read_trained, write_trained
from newsloom import Newsloom
from storage.database import Database
from streams.feeds.collector import Collector
from streams.serialising import to_json
from streams.settings import Settings
from tests.alerting import hook
from tests.bilingual import CHESS_EN, NEWS, TEA_ZH, VOLCANO_EN, VOLCANO_ZH, story_of
from tests.streams.test_sections import made_up
from tests.support import SAMPLE, SAMPLE_FILE, command, wait_for, write_jsonl, write_tiny_encoder
from tests.web_server import web_server

PAIR = {"title": "Ferry Marlin Star runs aground"}, {"title": "Tugs refloat the Marlin Star ferry"}
FEED = """<rss version="2.0"><channel><title>Moorland Post</title><item>
<title>Beekeepers of Tarnwick harvest a record crop of heather honey</title>
<link>https://moorland.example/honey</link><pubDate>{now}</pubDate>
</item></channel></rss>"""


def fill(db):
    with Newsloom(db) as loom:
        loom.ingest(SAMPLE[:24], {"id": "no text"})
        loom.ingest(SAMPLE[24] | {"section": "Sports"}, namespace="wire")
        loom.recluster(all=True)
        loom.rename("story", loom.article(SAMPLE[0]["id"]).story_id, "The ferry affair")
        loom.split_event(loom.article(SAMPLE[2]["id"]).event_id, [SAMPLE[2]["id"]])
        loom.delete(SAMPLE[5]["id"])
        loom.prune("2025-03-03T08:00")
        loom.ingest(NEWS)
        loom.link(story_of(loom, CHESS_EN), story_of(loom, TEA_ZH))
        loom.unlink(story_of(loom, VOLCANO_EN), story_of(loom, VOLCANO_ZH))
        loom.alias("Brightkeel Group", "明舟集团")
        follow_a_feed(loom, db)
        return seen_in(loom)


def follow_a_feed(loom, db):
    """Its article raises an alert, which one receiver accepts and the other leaves waiting."""
    with web_server() as server, ThreadPoolExecutor() as pool:
        working, failing = hook(server, "/working"), hook(server, "/failing")
        failing.status = 500
        loom.watches.add("bees", "honey", notify=[working.url, failing.url])
        server.routes["/feed"] = FEED.format(now=formatdate())
        loom.feeds.add(f"{server.url}/feed")
        stop = threading.Event()
        polling = pool.submit(Collector(Database(db), Settings(), stop, print).run)
        try:
            wait_for(lambda: polling.done() or loom.feeds.list().items[0].articles)
        finally:
            stop.set()
        polling.result()
        assert loom.watches.deliver().sent == 1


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
        "links": [loom.links(story.id) for story in stories],
        "entities": loom.entities(limit=20).items,
        "aliased": [each.name for each in loom.entities("明舟集团")],
        "feeds": loom.feeds.list().items,
        "watches": loom.watches.list(),
        "alerts": loom.alerts().items,
    }
    seen = json.loads(to_json(seen))
    for feed in seen["feeds"]:
        del feed["articles_per_day"]  # it depends on the clock
    return seen


def said_by(folder, db):
    with Newsloom(db, model=folder / "model") as alone, Newsloom(headline_model=folder / "headlines") as both:
        alone.ingest({"id": "a", "title": "A new rudder, keel and mast for the dinghy"})
        scores = [
            alone.match(*PAIR).same_story,
            *both._models.headlines([[each["title"] for each in PAIR]])[0].tolist(),
        ]
        return {"section": alone.article("a").section, "scores": scores}


def said_by_the_other_models(folder, db):
    """The link weights, and a matcher that was trained with the Siam view and communities."""
    with Newsloom(db, model=folder / "links") as linking, Newsloom(model=folder / "siam") as siam:
        linking.ingest(NEWS)
        return {
            "links": [[link.score for link in linking.links(story_of(linking, each))] for each in NEWS],
            "siam": siam.match(*PAIR).same_story,
        }


def labelled_for_links():
    """Only the ferry is labelled as one affair, so that there is a candidate of each kind to learn from."""
    for each in NEWS:
        labels = {"story": each["id"], "world": "ferry" if "ferry" in each["id"] else each["id"]}
        yield from (each | labels | {"id": f"{each['id']} {copy}"} for copy in (1, 2))


def main(folder, scratch):
    folder.mkdir()
    model, encoder = ("--out", folder / "model"), write_tiny_encoder(scratch / "encoder")
    command("train", "lexicon", SAMPLE_FILE, *model)
    command("train", "matcher", SAMPLE_FILE, "--rounds", 1, *model)
    command("train", "sections", write_jsonl(scratch / "sections.jsonl", made_up(30, 30)), *model)
    command("train", "links", write_jsonl(scratch / "links.jsonl", labelled_for_links()), "--out", folder / "links")
    command("train", "lexicon", SAMPLE_FILE, "--out", folder / "siam")  # or the large shipped ones are copied in
    siam = "--siam", "convolution", "--communities", "--rounds", 1, "--epochs", 1
    command("train", "matcher", SAMPLE_FILE, *siam, "--out", folder / "siam")
    command("train", "headlines", SAMPLE_FILE, "--encoder", encoder, "--out", folder / "headlines")
    trained = folder / "headlines" / "headlines.safetensors"
    arrays, facts = read_trained(trained, "headlines")
    write_trained(trained, "headlines", arrays, facts | {"tuning": facts["tuning"] | {"encoder": "tiny"}})
    expected = {"model": said_by(folder, scratch / "model.db"), "sqlite": fill(scratch / "news.db")}
    expected["other models"] = said_by_the_other_models(folder, scratch / "links.db")
    subprocess.run(["sqlite3", scratch / "news.db", f"VACUUM INTO '{folder / 'news.sqlite'}'"], check=True)
    with LocalServer("postgres") as postgres:
        expected["postgres"] = fill(db := postgres.new_database("release"))
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", db], text=True)
    (folder / "news.sql").write_text(re.sub(r"(?m)^(--|\\(un)?restrict).*\n", "", dump), "utf-8")
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(__file__).parent / sys.argv[1], Path(name))
