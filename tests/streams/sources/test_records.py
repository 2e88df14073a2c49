import bz2
import gzip
import lzma
from datetime import UTC, datetime

import pytest

from matcher.errors import NewsloomError
from streams.sources.labelled import read_corpus
from streams.sources.records import Reading, read_message, to_article
from streams.sources.refusals import MAX_RECORD_BYTES, Refusal
from streams.sources.source import Source
from tests.support import SAMPLE, SAMPLE_FILE, write_jsonl


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_compression_is_told_by_content(tmp_path, compress):
    (tmp_path / "news").write_bytes(compress(b"\xef\xbb\xbf" + SAMPLE_FILE.read_bytes().replace(b"\n", b"\r\n\r\n")))
    assert sorted((article.record for article in Source([tmp_path / "news"])), key=lambda each: each["id"]) == SAMPLE


def test_unicode_line_separators_do_not_end_a_record(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "one\u2028two\x85three"}', "utf-8")
    assert [article.text for article in Source([tmp_path])] == ["one\u2028two\x85three"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"title": ', "not valid JSON at column 11"),
        (b"[1]", "expected an object"),
        (b'{"id": 1}', "neither a title nor a text"),
        (b'{"title": ["a"]}', "title must be text"),
        (b'{"title": "a", "id": "\\u0000"}', "printable"),
        (b'{"title": "\xff"}', "not UTF-8 at byte 12"),
        (b"[" * 100_000, "too deep"),
        (b'{"title": "a", "x": ' + b"[" * 100 + b"]" * 100 + b"}", "nested more than"),
    ],
    ids=range(8),
)
def test_a_bad_record_is_refused_with_its_cause(line, reason):
    refusal = read_message(line, "here:1")
    assert refusal.origin == "here:1"
    assert reason in refusal.reason


def test_an_oversized_line_is_skipped_and_the_next_is_read(tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [{"text": "x" * 3 * MAX_RECORD_BYTES}, SAMPLE[0], 7])
    too_long, article, number = Source([file])
    assert isinstance(too_long, Refusal)
    assert ("8 MiB" in too_long.reason, article.id, number.origin) == (True, SAMPLE[0]["id"], f"{file}:3")


def test_what_comes_before_the_damage_in_a_file_is_kept(loom, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(SAMPLE_FILE.read_bytes())[:-500])
    with pytest.raises(NewsloomError, match=r"cut.gz: damaged or cut short after line \d+"):
        loom.ingest(tmp_path / "cut.gz")
    assert 0 < loom.status().articles < len(SAMPLE)


def test_identity_comes_from_the_id_then_the_url_then_the_content():
    url = "https://news.example/1"
    assert to_article({"id": 7, "title": "a", "url": url}).id == "7"
    assert to_article({"title": "a", "url": url}).id == to_article({"title": "b", "url": url}).id
    assert to_article({"title": "a"}).id == to_article({"title": "a"}).id != to_article({"title": "b"}).id


def test_times_without_a_zone_are_utc_and_datetimes_are_taken():
    given = ["2025-03-05", "2025-03-05T08:00:00+08:00", datetime(2025, 3, 5, tzinfo=UTC)]
    found = {article.published_at for article in Source([[{"title": "a", "published_at": each} for each in given]])}
    assert found == {datetime(2025, 3, 5, tzinfo=UTC).timestamp()}


def test_pairs_as_json_lines(tmp_path):
    file = write_jsonl(tmp_path / "p.jsonl", [{"a": "one", "b": SAMPLE[0], "same_story": 0}, {"a": "x", "b": "y"}])
    with pytest.raises(NewsloomError, match=r"p.jsonl:2: a pair needs same_event or same_story"):
        read_corpus(file)
    (pair,) = read_corpus(write_jsonl(file, [{"a": "one", "b": SAMPLE[0], "same_story": 0}])).pairs
    assert (pair.a.text, pair.b.title, pair.event, pair.story) == ("one", SAMPLE[0]["title"], None, False)


def test_pairs_in_the_papers_layout(tmp_path):
    file = tmp_path / "pairs.txt"
    header = "label|doc_id1|doc_id2|title1|title2|content1|content2|keywords1|keywords2|time1|time2"
    file.write_text(f"{header}\n1|1|2|青岚 地震|标题|房屋 倒塌 。|New York 发生 地震|a,b|c|2025-03-05|\n", "utf-8")
    with pytest.raises(NewsloomError, match="--level"):
        read_corpus(file)
    (pair,) = read_corpus(file, "event").pairs
    assert (pair.a.title, pair.a.text, pair.b.text, pair.event) == ("青岚地震", "房屋倒塌。", "New York发生地震", True)
    assert (pair.a.published_at is None, pair.b.published_at is None) == (False, True)


def test_usual_names_nested_sources_and_other_fields():
    given = {
        "ID": 7.0,
        "Headline": "a",
        "description": "short",
        "content": "long",
        "source": {"id": "c", "name": "Coast"},
    }
    article = to_article(given | {"Pub Date": "2025-03-05", "Time": "10:30", "event_id": 9})
    assert article.record == {
        **{"id": 7, "title": "a", "description": "short", "text": "long", "source": "Coast", "source.id": "c"},
        **{"published_at": "2025-03-05 10:30", "Time": "10:30", "own_event_id": 9},
    }
    assert to_article(article.record) == article
    assert to_article(given | {"content": None}).text == "short"
    chinese = to_article(
        {"标题": "地震", "正文": "房屋倒塌", "发布时间": "2023年5月1日", "来源": "晚报", "链接": "http://a.example/1"}
    )
    assert (chinese.title, chinese.text, chinese.source, chinese.published_at) == (
        "地震",
        "房屋倒塌",
        "晚报",
        1682899200,
    )


def test_a_map_outranks_the_usual_names_and_loses_nothing():
    reading = Reading(mapping={"text": "story.words", "title": "kicker", "id": ""})
    article = to_article({"id": 1, "title": "x", "Kicker": "y", "story": {"words": "z"}}, reading)
    assert article.record == {"own_id": 1, "own_title": "x", "title": "y", "story": {"words": "z"}, "text": "z"}


@pytest.mark.parametrize(("date", "fault"), [("soon", "cannot be read"), ("2999-01-01", "far in the future")])
@pytest.mark.both_databases
def test_a_bad_date_is_reported_and_the_article_kept(loom, date, fault):
    report = loom.ingest({"id": "a", "title": "Tugs refloat the ferry", "date": date})
    assert (report.new, report.refused, loom.article("a").published_at) == (1, 0, None)
    assert report.notes == [
        f"record 1: the date {date!r} {'is ' * ('far' in fault)}{fault}, so the article is kept as undated"
    ]
    assert next(loom.export())["own_published_at"] == date


def test_tracking_parameters_make_no_other_article(loom):
    urls = [
        "https://a.example/n?id=1",
        "http://A.example/n/?utm_source=x&id=1&fbclid=y#top",
        "https://a.example/n?id=2",
    ]
    report = loom.ingest({"title": "Tugs refloat the ferry", "url": url} for url in urls)
    assert (report.new, report.repeated, report.updated) == (2, 1, 0)
    assert len({to_article({"title": title, "url": "https://a.example/"}).id for title in "ab"}) == 2
