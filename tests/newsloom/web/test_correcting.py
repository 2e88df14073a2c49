"""Corrections and deletion over HTTP."""

import re

import httpx
import pytest

from newsloom import Newsloom
from tests.forked import serving
from tests.support import SAMPLE, places

TOKEN = "correct horse battery"


@pytest.mark.both_databases
@pytest.mark.slow
def test_correcting_undoing_and_deleting(db):
    with Newsloom(db) as loom, serving(db, token=TOKEN) as url:
        loom.ingest(SAMPLE)
        before = places(loom)
        ferry, strike = loom.article("sample-01"), loom.search("strike").items[0].story
        api = httpx.Client(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120)
        split = {"kind": "split", "level": "event", "cluster_id": ferry.event_id, "article_ids": ["sample-03"]}
        for method, path in (("POST", "corrections"), ("POST", "corrections/1/undo"), ("DELETE", "articles/sample-01")):
            assert httpx.request(method, f"{url}/api/v1/{path}", json=split).status_code == 401
        made = api.post("corrections", json=split)
        assert (made.status_code, made.json()["cluster_id"]) == (201, loom.article("sample-03").event_id)
        back = api.post("corrections", json=split | {"kind": "move"})
        assert (back.status_code, "correction 1 " in back.json()["detail"]) == (409, True)
        for wrong in ({"kind": "x"}, {"level": []}, {"cluster_id": "1"}, {"article_ids": "sample-03"}, {"note": 1}):
            assert api.post("corrections", json=split | wrong).status_code == 422
        merge = {"kind": "merge", "level": "story", "from_ids": [ferry.story_id, strike.id]}
        (absorbed,) = api.post("corrections", json=merge).json()["from_ids"]
        assert api.get(f"stories/{absorbed}").status_code == 307
        for each in api.get("corrections").json()["items"]:
            assert api.post(f"corrections/{each['id']}/undo").json()["undone_at"]
        assert (places(loom), api.get(f"stories/{absorbed}").status_code) == (before, 200)
        assert [each["id"] for each in api.delete("articles/sample-01").json()["reposts"]] == ["sample-02"]
        assert api.get("articles/sample-01").status_code == 404


@pytest.mark.slow
def test_a_form_needs_both_the_cookie_and_the_key_from_its_own_page(tmp_path):
    db = str(tmp_path / "news.db")
    with Newsloom(db) as loom, serving(db, token=TOKEN) as url, httpx.Client(base_url=url, timeout=120) as browser:
        loom.ingest(SAMPLE)
        browser.post("/sign-in", data={"token": TOKEN})
        key = re.search(r'name="key" value="(\w+)"', browser.get("/stories/1/edit").text)[1]
        form = {"kind": "rename", "level": "story", "cluster_id": 1, "title": "Ferry"}
        assert browser.post("/corrections", data=form).status_code == 403
        assert httpx.post(f"{url}/corrections", data=form | {"key": key}).status_code == 403
        assert browser.post("/api/v1/corrections", json=form).status_code == 401
        assert loom.corrections().items == []
        assert browser.post("/corrections", data=form | {"key": key}).status_code == 303
        assert loom.story(1).title == "Ferry"
