import shutil
import uuid
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from newsloom import Newsloom
from tests.browsing import browsing
from tests.forked import serving
from tests.support import SAMPLE, of_event, unavailable

expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>[a](b)\x0b'


def merge_two_stories(db):
    """Returns the id that was merged away. Narrow settings part two reports, and broad ones join them."""
    first, second = (of_event("ferry-aground")[at] | {"id": f"old {at}", "published_at": "1990-01-01"} for at in (0, 2))
    with Newsloom(db, event_breadth=-10, story_breadth=-10) as loom:
        loom.ingest(first, second)
        absorbed = loom.article(second["id"]).story_id
    with Newsloom(db, event_breadth=6, story_breadth=6) as loom:
        loom.ingest(of_event("ferry-aground")[3] | {"id": "old 3", "published_at": "1990-01-01"})
    return absorbed


def serve_site(db):
    text = f"Zeppelin pilots circled the harbour twice before landing {MARKUP} on the quay."
    hostile = [
        {
            "id": f"a/b?{MARKUP[:20]}",
            "title": f"=Zeppelin {MARKUP}",
            "source": MARKUP,
            "url": "javascript:window.hacked=1",
        },
        {"id": "..", "title": f"Zeppelin lands {MARKUP}", "source": MARKUP, "url": f"https://news.example/{MARKUP}"},
    ]
    with Newsloom(db) as loom:
        loom.ingest(SAMPLE, (each | {"text": text, "published_at": "2025-03-30"} for each in hostile), {"id": MARKUP})
        hostile_story = loom.article("..").story_id
    absorbed, token = merge_two_stories(db), "correct horse battery"
    with serving(db, token=token) as url:
        yield SimpleNamespace(
            url=url, db=db, token=token, absorbed=absorbed, hostile_story=hostile_story, markup=MARKUP
        )


@pytest.fixture(scope="session")
def sqlite_site(tmp_path_factory):
    yield from serve_site(str(tmp_path_factory.mktemp("site") / "news.db"))


@pytest.fixture(scope="session")
def postgres_site(postgres):
    yield from serve_site(postgres.new_database(f"site_{uuid.uuid4().hex}"))


@pytest.fixture
def site(backend, request):
    return request.getfixturevalue(f"{backend}_site")


@pytest.fixture(scope="module")
def browser():
    # The whole browser draws a toolbar for each page, even when headless, which doubles the cost.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = program or unavailable("Chromium is not installed (Debian: apt install chromium-headless-shell)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    """For a server that outlives the test."""
    with browsing(browser) as opened:
        yield opened
