"""Runs the blocks of docs/recipes.md."""

import os
import re
import shlex
import sqlite3
import time
from contextlib import closing

import openpyxl
import pandas
import pytest

from newsloom import Newsloom
from streams.alerts import delivery
from tests.alerting import fresh, hook, html_of, mail_server
from tests.forked import serving
from tests.support import ROOT, SAMPLE, command, of_event, write_jsonl
from tests.web_server import web_server


def follow(heading):
    """Returns what each command printed."""
    recipes = (ROOT / "docs/recipes.md").read_text("utf-8")
    language, code = re.search(rf"## {heading}\n.*?```(\w+)\n(.*?)```", recipes, re.S).groups()
    if language == "python":
        return exec(code, {})
    return [command(*map(os.path.expandvars, shlex.split(line, comments=True)[1:])) for line in code.splitlines()]


def test_follow_a_company(monkeypatch, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", fresh("ferry-aground") + fresh("strike-begins"))
    with web_server() as server:
        receiver = hook(server)
        monkeypatch.setenv("HOOK", receiver.url)
        monkeypatch.setenv("FEED", str(news))
        *_, alerts, timeline = follow("Follow a company")
    test, alert = (post.json for post in receiver.posts)
    assert (test["test"], alert["watch"], alert["article_count"]) == (True, "tidewell", 4)
    assert alert["title"] in alerts and "Marlin Star" in timeline and "tram" not in timeline


def test_mail_a_briefing(monkeypatch):
    with Newsloom() as loom, mail_server() as smtp:
        loom.ingest(of_event("quake-strikes"))
        monkeypatch.setenv("MAIL", smtp.url)
        follow("Mail a briefing")
        assert len(smtp.mails) == 1
        assert loom.briefing(timezone="Asia/Shanghai").new[0].title in html_of(smtp.mails[0])
        monkeypatch.setattr(delivery, "time", lambda: time.time() + 86_400)
        command("alerts", "--deliver")
    assert [mail["Subject"][:12] for mail in smtp.mails] == ["Briefing for"] * 2


def test_cluster_a_spreadsheet():
    rows = [*of_event("strike-begins"), *of_event("ferry-aground")]
    cells = [{"Headline": each["title"], "Story": each["text"], "Day": each["published_at"]} for each in rows]
    pandas.DataFrame(cells).to_excel("news.xlsx", index=False)
    book = openpyxl.load_workbook("news.xlsx")
    rows[0] = rows[0] | {"title": f'=HYPERLINK("https://example.com") {rows[0]["title"]}'}
    book.active["A2"].value, book.active["A2"].data_type = rows[0]["title"], "s"
    book.save("news.xlsx")
    follow("Cluster a spreadsheet")
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook("clustered.xlsx").active for cell in row}
    sheet = pandas.read_excel("clustered.xlsx")
    assert list(sheet["Headline"]) == [each["title"] for each in rows]
    assert list(sheet["story_id"].factorize()[0]) == [0, 0, 0, 1, 1, 1, 1]


@pytest.mark.slow
def test_mirror_stories_into_another_application(monkeypatch):
    with Newsloom("news.db") as loom, serving("news.db") as url:
        monkeypatch.setenv("SITE", url)

        def check():
            follow("Mirror stories into another application")
            with closing(sqlite3.connect("mirror.db")) as mirror:
                rows = set(mirror.execute("SELECT * FROM stories"))
            assert rows == {(each.id, each.title, each.article_count) for each in loom.stories(limit=1000)}

        loom.ingest(SAMPLE[:30])
        check()
        ferry, strike, quake = (loom.article(f"sample-{each}") for each in ("01", "05", "08"))
        for step in (
            lambda: loom.ingest(SAMPLE),
            lambda: loom.merge("story", [ferry.story_id, strike.story_id]),
            lambda: loom.undo(1),
            lambda: loom.move_article("sample-03", strike.event_id),
            lambda: loom.split_story(ferry.story_id, [ferry.event_id]),
            lambda: loom.rename("story", quake.story_id, "青岚地震"),
            lambda: [loom.delete(each["id"]) for each in of_event("otters")],
            lambda: loom.recluster(all=True, force=True),
        ):
            step()
            check()
