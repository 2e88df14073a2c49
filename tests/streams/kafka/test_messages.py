import struct
from dataclasses import replace

import pytest

from matcher.text import profile
from newsloom import NewsloomError
from streams.kafka.brokers import Topics
from streams.kafka.messages import _content, _frame, profiled_message, read_profiled
from streams.sources.records import fingerprint, to_article
from streams.sources.refusals import UnreadableError
from tests.support import SAMPLE

ARTICLE = to_article(SAMPLE[0])


@pytest.fixture
def prepared(models):
    return models.prepare(ARTICLE)._replace(article=replace(ARTICLE, guessed_section="boats"))


@pytest.mark.parametrize("may_replace", [False, True])
def test_a_message_carries_all_that_was_prepared(prepared, may_replace):
    sent = prepared._replace(may_replace=may_replace)
    found = read_profiled(profiled_message(Topics.named("t"), sent).value, pytest.fail)
    assert found.profile.to_bytes() == sent.profile.to_bytes()
    assert found._replace(profile=None) == sent._replace(profile=None, fingerprint=fingerprint(ARTICLE.record))


def test_another_profilers_work_is_done_again(prepared, monkeypatch):
    value = profiled_message(Topics.named("t"), prepared._replace(may_replace=True)).value
    monkeypatch.setattr(profile, "VERSION", profile.VERSION + 1)
    found = read_profiled(value, lambda article: prepared._replace(article=article, search_terms="again"))
    assert (found.article, found.search_terms, found.may_replace) == (ARTICLE, "again", True)
    assert found.fingerprint == fingerprint(ARTICLE.record)


def test_a_frame_that_lacks_a_part_or_its_end_is_unreadable(prepared):
    with pytest.raises(UnreadableError, match="publish it again"):
        read_profiled(_frame({"namespace": ""}, _content(ARTICLE), prepared.profile.to_bytes()), pytest.fail)
    with pytest.raises(UnreadableError, match="its header says"):
        read_profiled(profiled_message(Topics.named("t"), prepared).value[:-1], pytest.fail)


def test_a_newer_frame_is_refused():
    with pytest.raises(NewsloomError, match="upgrade newsloom"):
        read_profiled(b"newsloom" + struct.pack("<HI", 99, 0), pytest.fail)
