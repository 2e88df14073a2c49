"""The commands, routes and pages, on fictional news."""

import csv
import io
import json

import httpx
import pytest

from newsloom import Newsloom
from tests.bilingual import CHESS_EN, FERRY_EN, FERRY_ZH, NEWS, TEA_ZH, story_of
from tests.forked import serving
from tests.support import command

MARKUP = "=<script>a/b</script>"


@pytest.fixture
def ids(narrow):
    with Newsloom() as loom:
        loom.ingest(NEWS)
        return [story_of(loom, each) for each in (FERRY_EN, FERRY_ZH, CHESS_EN, TEA_ZH)]


def test_commands(ids, tmp_path):
    english, chinese, chess, tea = ids
    assert "挪威" in command("entities", "norway", "--rebuild")
    by_name = [json.loads(command("stories", "--entity", name, "--json"))["items"] for name in ("Norway", "挪威")]
    assert by_name[0] == by_name[1] and {each["id"] for each in by_name[0]} == {english, chinese, chess}
    assert command("stories", "--fold").count("[linked: ") == 2
    shown = command("timeline", english, "--linked")
    assert all(each in shown for each in ("(zh) 载有", "(en) Ferry", "First reported in English", "312"))
    table = csv.DictReader(io.StringIO(command("timeline", english, "--linked", "--format", "csv")))
    assert [row["language"] for row in table] == ["en", "zh"]
    assert f"link stories {tea} and {chess}" in command("correct", "link", chess, tea)
    command("correct", "unlink", english, chinese)
    command("correct", "alias", "Norway", "挪威", "--part")
    assert "part the spellings Norway, 挪威" in command("correct", "list")
    exported = {each["id"]: each["linked_story_ids"] for each in map(json.loads, command("export").splitlines())}
    assert (exported["tea-zh"], exported["ferry-en"]) == ([chess], [])
    (tmp_path / "export.csv").write_text(command("export", "--format", "csv"), "utf-8")
    assert json.loads(command("ingest", tmp_path / "export.csv", "--json"))["repeated"] == len(NEWS)


@pytest.mark.slow
def test_routes_and_pages(ids, tmp_path):
    english, chinese, chess, tea = ids
    headers = {"Authorization": "Bearer a secret"}
    with serving(str(tmp_path / "newsloom.db"), token="a secret") as url, httpx.Client(base_url=url) as site:

        def get(path, **query):
            return site.get(f"/api/v1/{path}", params=query).raise_for_status().json()

        def correct(**body):
            return site.post("/api/v1/corrections", json=body, headers=headers)

        assert get(f"stories/{english}")["linked_story_ids"] == [chinese]
        assert get(f"stories/{english}/links")["items"][0]["shared_numbers"] == ["312"]
        assert len(get(f"stories/{english}/timeline", linked=True)["events"]) == 2
        assert len(get("stories", entity="挪威", fold=True)["items"]) == 2
        assert get("entities", kind="place", limit=1)["items"] == [get("entities/挪威")["entity"]]
        assert site.get("/api/v1/entities/nobody").status_code == 404
        assert site.get("/api/v1/entities", params={"cursor": "x"}).status_code == 422
        assert site.post("/api/v1/corrections", json={"kind": "link", "story_ids": [chess, tea]}).status_code == 401
        assert correct(kind="link", story_ids=[chess]).status_code == 422
        assert correct(kind="link", story_ids=[chess, tea]).status_code == 201
        assert correct(kind="alias", spellings=[MARKUP, "Norway"]).json()["spellings"] == [[MARKUP, "Norway"]]
        assert get(f"entities/{MARKUP}")["entity"]["name"] == "Norway"
        for path, words in {
            "/?fold=1": ["载有312名乘客", "Ferry with", "Iceland</bdi>"],
            f"/stories/{english}?linked=1": ["First reported in English", '<h3 lang="zh">', "Oleg Darkovsky"],
            f"/stories/{tea}": ["Linked by an editor"],
            "/entity?name=挪威": ["Schoolgirl", "载有312名乘客", "Oleg Darkovsky", "&lt;script&gt;"],
            "/entities": ["Iceland", "&lt;script&gt;"],
            "/corrections": ["Linked <a", "&lt;script&gt;"],
        }.items():
            page = site.get(path).raise_for_status().text
            assert [each for each in words if each not in page] == [] and MARKUP not in page

        site.post("/sign-in", data={"token": "a secret"})
        key = site.get(f"/stories/{chess}/edit").text.split('name="key" value="')[1].split('"')[0]
        forms = {"kind": "unlink", "story_ids": [chess, tea]}, {"kind": "part", "spellings": ["Norway", "挪威"]}
        assert [site.post("/corrections", data=form | {"key": key}).status_code for form in forms] == [303, 303]
        assert get(f"stories/{tea}/links")["items"] == [] and get("entities/挪威")["entity"]["name"] == "挪威"
