"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os
import socket
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace

import httpx2
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from newsloom.agents import compact
from newsloom.agents.http import create_app
from newsloom.agents.tools import create_server
from tests.support import of_event

READING = ["top_stories", "ask", "search", "story", "report", "entity"]
TOKEN = "correct horse battery"


def session(server, *calls, name="desk-bot", **options):
    """The tools' names, then for each call its JSON, or the text of its error."""

    async def talk():
        async with Client(server, client_info=Implementation(name=name, version="1"), **options) as client:
            answers = [[tool.name for tool in (await client.list_tools()).tools]]
            for tool, arguments in calls:
                result = await client.call_tool(tool, arguments)
                answers.append(result.content[0].text if result.is_error else json.loads(result.content[0].text))
            return answers

    return asyncio.run(talk())


@pytest.mark.slow
def test_over_stdio_it_only_reads_and_every_answer_has_ids_and_citations(filled, db):
    ferry = filled.article(of_event("ferry-aground")[0]["id"]).story_id
    command = ["-m", "newsloom", "mcp", "--db", db]
    tools, *answers, missing, malformed, edit = session(
        StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ)),
        ("top_stories", {"sort": "size", "language": "en"}),
        ("ask", {"question": "Why did the ferry run aground?"}),
        ("search", {"query": "ferry OR lifeboat"}),
        ("story", {"story_id": ferry}),
        ("report", {"story_id": ferry}),
        ("entity", {"name": "Skerrow Point"}),
        ("story", {"story_id": 999}),
        ("search", {"query": "(ferry"}),
        ("correct", {"action": "keep", "ids": [ferry], "note": "x"}),
    )
    assert tools == READING
    for answer in answers:
        assert answer["notice"] == compact.NOTICE
        assert answer["data"].get("stories", [answer["data"]])[0]["story_id"] == ferry
        assert '"article_id": "sample-' in json.dumps(answer["data"])
    assert "no story 999" in missing and "never closed" in malformed and "Unknown tool" in edit


def test_an_answer_is_cut_to_size_and_says_so():
    text = compact.answer({"title": "題" * 9000, "events": [{"id": at, "text": "闻" * 400} for at in range(20)]})
    answer = json.loads(text)
    assert len(text.encode()) <= compact.MAX_BYTES and answer["data"]["events"][0]["id"] == 0
    assert answer["left_out_for_length"] + len(answer["data"]["events"]) == 20


def test_a_read_ends_at_the_time_limit(filled):
    _, late = session(create_server(filled, 1e-6, allow_edits=False), ("ask", {"question": "ferry"}))
    assert "longer than the server's limit" in late


@contextmanager
def served(loom, **settings):
    app = create_app(loom, replace(loom._settings, token=TOKEN, **settings), allow_edits=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def test_over_http_it_has_the_rules_of_the_api_and_signs_corrections(filled):
    def over(url, token=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return streamable_http_client(url, http_client=httpx2.AsyncClient(headers=headers, trust_env=False))

    def correct(action, *ids, **more):
        return "correct", {"action": action, "ids": ids, "note": "same blaze", **more}

    stories = [each.story.id for each in filled.search("warehouse")][:2]
    persons = filled.rename("story", stories[0], "Two fires", editor="Ines").id
    with served(filled) as url:
        tools, queue, refused = session(over(url), ("review", {}), correct("merge_stories", *stories))
        assert tools == [*READING, "review", "settle", "correct"] and queue["total"] == filled.review().total
        assert "send the token" in refused and filled.corrections().total == 1

        calls = correct("merge_stories", *stories), correct("move_event", 1), correct("undo", persons)
        _, merged, miscounted, not_its_own = session(over(url, TOKEN), *calls)
        made = filled.correction(merged["data"]["correction_id"])
        assert (made.kind, made.editor, made.note) == ("merge", "desk-bot (agent)", "same blaze")
        assert "that many ids" in miscounted and "only its own" in not_its_own
        session(over(url, TOKEN), correct("undo", made.id), mode="legacy")
        assert filled.correction(made.id).undone_at

        settle = "settle", {"doubt_id": filled.review().items[0].id, "accept": False, "note": "two fires"}
        assert "send the token" in session(over(url), settle)[1]
        kept = filled.correction(session(over(url, TOKEN), settle)[1]["data"]["correction_id"])
        assert (kept.kind, kept.editor) == ("keep", "desk-bot (agent)")

        forwarded = {"X-Forwarded-For": "203.0.113.9"}
        for headers, status in (
            ({"Host": "elsewhere.example"}, 400),
            ({"Origin": "https://elsewhere.example"}, 403),
            (forwarded, 401),
            (forwarded | {"Authorization": "Bearer wrong"}, 401),
        ):
            answer = httpx2.post(url, headers=headers, json={}, trust_env=False)
            assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
