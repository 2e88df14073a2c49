import struct

import pytest

from matcher.text import profile
from newsloom import NewsloomError
from streams.ingest.prepare import prepare
from streams.kafka.messages import _content, _frame, profiled_message, read_profiled
from streams.kafka.topics import Topics
from streams.sources.records import to_article
from tests.support import SAMPLE

ARTICLE = to_article(SAMPLE[0])


@pytest.fixture
def prepared(models):
    return prepare(models, ARTICLE)._replace(section="boats")


def test_a_message_carries_all_that_was_prepared(prepared):
    found = read_profiled(profiled_message(Topics.named("t"), ARTICLE, prepared).value)
    assert found.profile.to_bytes() == prepared.profile.to_bytes()
    assert (found.search_terms, found.article.guessed_section) == (prepared.search_terms, "boats")


def test_what_an_earlier_release_profiled_is_left_to_be_prepared_again(prepared, monkeypatch):
    first_release = _frame({"namespace": ""}, _content(ARTICLE), prepared.profile.to_bytes())
    older_profiler = profiled_message(Topics.named("t"), ARTICLE, prepared).value
    assert read_profiled(first_release).profile is None
    monkeypatch.setattr(profile, "VERSION", profile.VERSION + 1)
    assert (read_profiled(older_profiler).article, read_profiled(older_profiler).profile) == (ARTICLE, None)


def test_a_newer_frame_is_refused():
    with pytest.raises(NewsloomError, match="upgrade newsloom"):
        read_profiled(b"newsloom" + struct.pack("<HI", 99, 0))
