import gzip
import io
import json
import random
import tracemalloc
import zipfile

import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcher.article import Article
from newsloom import Newsloom, NewsloomError
from newsloom.render.tables import write_csv
from streams.sources import decoding
from streams.sources import text as text_module
from streams.sources.records import Reading
from streams.sources.refusals import MAX_RECORD_BYTES, Refusal
from streams.sources.source import Source
from tests.streams.sources import writers as w
from tests.streams.sources.writers import CLEAN
from tests.support import SAMPLE, groups

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
ENGLISH = [each | {"title": f"“{each['title']}” – café"} for each in CLEAN if each["title"].isascii()]
CHINESE = [each for each in CLEAN if each["title"][0] > "\u3000"]
LINES = "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in CLEAN)
IN_CHINESE = ["编号", "标题", "正文", "发布时间", "来源", "链接"]


def save(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def read(file, **reading):
    return [item for item in Source([file], reading=Reading(**reading)) if item is not None]


def facts(items):
    return [(each.title, each.text, each.published_at) if isinstance(each, Article) else each for each in items]


def expected(records):
    return [(each["title"], each["text"], w.moment(each).timestamp()) for each in records]


def dated(form):
    return [each | {"published_at": form(w.moment(each))} for each in CLEAN]


SAVED = {
    "newest-first.jsonl": "".join(LINES.splitlines(True)[::-1]),
    "mac.jsonl": LINES.replace("\n", "\r"),
    "powershell.jsonl": LINES.replace("\n", "\r\n").encode("utf-16"),
    "no-mark.jsonl": LINES.encode("utf-16-be"),
    "array.json": json.dumps(CLEAN),
    "indented.json": json.dumps(CLEAN, indent=2, ensure_ascii=False).encode("gb18030"),
    "one-after-another.json": "\n".join(json.dumps(each, indent=2) for each in CLEAN),
    "newsapi.json": json.dumps(w.news_api(CLEAN)),
    "deep.json": json.dumps({"response": {"meta": {}, "docs": CLEAN}}, indent=1),
    "pandas.json": json.dumps({name: {str(at): each[name] for at, each in enumerate(CLEAN)} for name in w.FIELDS}),
    "milliseconds.json": json.dumps(dated(lambda at: int(1000 * at.timestamp()))),
    "plain.csv": w.table(CLEAN),
    "excel.csv": ("sep=;\r\nPress review;;\r\n;;\r\n" + w.table(CLEAN, delimiter=";") + ";;;;;\r\n").encode(
        "utf-8-sig"
    ),
    "unicode-text.txt": w.table(CLEAN, delimiter="\t").encode("utf-16"),
    "chinese.csv": w.table(dated(lambda at: f"{at.year}年{at.month}月{at.day}日 {at:%H:%M}"), IN_CHINESE).encode(
        "gb18030"
    ),
    "day-first.csv.gz": gzip.compress(w.table(dated(lambda at: f"{at:%d/%m/%Y %H:%M}")).encode()),
    "month-first.csv": w.table(dated(lambda at: f"{at.month}/{at.day}/{at:%y %I:%M %p}")),
    "unquoted.tsv": "".join("\t".join(row) + "\n" for row in [w.FIELDS, *(each.values() for each in CLEAN)]),
    "book.xlsx": w.workbook(CLEAN),
    "book.xlsx.gz": gzip.compress(w.workbook(CLEAN)),
    "table.parquet": w.parquet(CLEAN),
    "feed.rss": w.rss(CLEAN[::-1]),
    "mislabelled.xml": w.rss(CLEAN).replace('"1.0"', '"1.0" encoding="utf-8"').encode("gb18030"),
    "feed.atom": w.atom(CLEAN),
    "feed.json": w.json_feed(CLEAN),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("chunk", [2**18, 4099])
def test_each_way_of_saving_gives_the_same_articles(tmp_path, monkeypatch, name, chunk):
    for module in (decoding, text_module):
        monkeypatch.setattr(module, "CHUNK", chunk)
    assert facts(read(save(tmp_path, name, SAVED[name]))) == expected(CLEAN)


def test_and_the_same_clusters(db, tmp_path):
    def clusters(loom):
        records = [each | {"id": each["title"] + str(w.moment(each))} for each in loom.export()]
        return groups(records, "event_id"), groups(records, "story_id")

    with Newsloom(tmp_path / "clean.db") as clean, Newsloom(db) as odd:
        clean.ingest(CLEAN)
        shuffled = random.Random(0).sample(CLEAN, len(CLEAN))
        odd.ingest(save(tmp_path, "a.xlsx", w.workbook(shuffled[:20])), save(tmp_path, "b.xml", w.rss(shuffled[20:])))
        assert clusters(odd) == clusters(clean)
        for name in ("excel.csv", "table.parquet", "array.json", "book.xlsx"):
            report = clean.ingest(save(tmp_path, name, SAVED[name]))
            assert (report.new, report.refused) == (0, 0)
            assert name not in ("excel.csv", "array.json") or report.repeated == len(CLEAN)


@pytest.mark.parametrize("count", [1, 99])
@pytest.mark.parametrize("encoding", ["gbk", "big5", "cp1252"])
def test_legacy_encodings(tmp_path, encoding, count):
    convert = opencc.OpenCC("s2tw").convert if encoding == "big5" else str
    records = [
        {name: convert(value) for name, value in each.items()}
        for each in (ENGLISH if encoding == "cp1252" else CHINESE)
    ]
    records = [
        each for each in records if w.table([each]).encode(encoding, "ignore").decode(encoding) == w.table([each])
    ][:count]
    assert records
    assert facts(read(save(tmp_path, "a.csv", w.table(records).encode(encoding)))) == expected(records)


@pytest.mark.slow
def test_the_first_accent_may_come_late_and_a_bad_byte_spoils_one_record(tmp_path):
    late = read(
        save(
            tmp_path,
            "a.csv",
            ("title\n" + "".join(f"plain {n}\n" for n in range(40_000)) + "it’s a café\n").encode("cp1252"),
        )
    )
    assert late[-1].title == "it’s a café"
    items = read(save(tmp_path, "a.jsonl", LINES.encode() + b'{"title": "\xff"}\n'))
    (refusal,) = [each for each in items if isinstance(each, Refusal)]
    assert (len(items), refusal.content, "--encoding" in refusal.reason) == (len(CLEAN) + 1, b'{"title": "\xff"}', True)


def test_folders_of_pages_and_text(tmp_path):
    for at, each in enumerate(CLEAN[:6]):
        save(tmp_path, f"{9 - at}.html", w.page(each))
    assert facts(read(tmp_path)) == expected(CLEAN[:6])
    (tmp_path / "notes").mkdir()
    save(tmp_path / "notes", "a.txt", "Tugs arrive\r\n\r\nThree came.\r\n".encode("utf-16"))
    save(tmp_path / "notes", "b.txt", "The ferry was towed to\nport on Monday.")
    save(tmp_path / "notes", "c.xlsx", b"PK\x03\x04 not a workbook")
    save(tmp_path / "notes", "~$c.xlsx", b"a lock")
    broken, *texts = read(tmp_path / "notes")
    assert facts(texts) == [("Tugs arrive", "Three came.", None), ("", "The ferry was towed to\nport on Monday.", None)]
    assert (broken.origin.endswith("notes/c.xlsx"), broken.reason.startswith("not a readable workbook")) == (True, True)


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ('title,text\n"a ""b""","c\r\nd"\n', [('a "b"', "c\nd")]),
        (
            'title\ttext\n"Yes," he says\tone\n"No\ttwo\nthree\t"four"\n',
            [('"Yes," he says', "one"), ('"No', "two"), ("three", "four")],
        ),
        ('title,text\n"a \\"b\\", c",d\n', [('a "b", c', "d")]),
        ('title, text\na, "b, c"\n', [("a", "b, c")]),
        ("title\nWell, well\n", [("Well, well", "")]),
        ("title,text\na,b\ntitle,text\nc,d\n", [("a", "b"), ("c", "d")]),
        ("title,text\na,b,c\nd,e\n", [":2", ("d", "e")]),
        ('title,text\na,"b\nc,d\ne,f\n', [":2", ("c", "d"), ("e", "f")]),
        (f"title,text\na,{'b' * 200_000}\n", [("a", "b" * 200_000)]),
    ],
    ids=range(9),
)
def test_quotes_and_ragged_rows(tmp_path, content, found):
    items = read(save(tmp_path, "a.csv", content))
    assert [each.origin[-2:] if isinstance(each, Refusal) else (each.title, each.text) for each in items] == found


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Kicker,Story\na,b\n", "'Kicker', 'Story'.*--map"),
        ("a.jsonl", '{"kicker": "a"}\n', "'kicker'.*--map"),
        ("a.csv", "title,date\na,01/02/2024\n", "a.csv:2 has '01/02/2024'.*--date-order"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        ("a.xml", "<?xml version='1.0'?><a/>", "not RSS"),
        ("a.parquet", SAVED["table.parquet"][:-99], "not readable as Parquet"),
    ],
    ids=range(6),
)
def test_what_cannot_be_settled_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(NewsloomError, match=message):
        read(save(tmp_path, name, content))


def test_flags_settle_it_and_the_columns_used_are_said(tmp_path):
    file = save(tmp_path, "a.csv", "Kicker,Story,date,Desk\na,b,01/02/2024 08:00,c\n")
    with Newsloom(timezone="Asia/Shanghai", date_order="dmy") as loom:
        with pytest.raises(NewsloomError, match="--map text=Body names no column"):
            loom.ingest(file, map={"title": "Kicker", "text": "Body"})
        report = loom.ingest(file, map={"title": "Kicker", "text": "story"})
        assert report.notes == [
            f"{file}: using 'Kicker' as title, 'Story' as text, 'date' as published_at; also keeping 'Desk'"
        ]
        assert next(loom.export())["published_at"] == "2024-02-01T00:00:00Z"


@pytest.mark.parametrize("name", ["array.json", "feed.rss"])
def test_a_file_that_is_cut_short_gives_its_whole_records_and_says_so(tmp_path, name):
    items = []
    with pytest.raises(NewsloomError, match="cut short"):
        items.extend(Source([save(tmp_path, name, SAVED[name][:-1000])]))
    articles = facts(each for each in items if isinstance(each, Article))
    assert len(articles) > 20
    assert set(articles) < set(expected(CLEAN))


def test_the_last_version_counts_whatever_its_date(tmp_path):
    dates = [("a", "2025-03-09"), ("b", "2025-03-02"), ("c", "2025-03-03"), ("d", "2025-03-04"), ("a", "2025-03-01")]
    file = save(
        tmp_path,
        "a.json",
        json.dumps([{"id": key, "title": f"{key}{at}", "date": day} for at, (key, day) in enumerate(dates)]),
    )
    assert [each.title for each in read(file)] == ["a0", "b1", "c2", "d3", "a4"]


def test_a_large_wrapped_array_is_streamed_and_a_huge_record_skipped(tmp_path):
    records = [{"id": at, "language": "en", "text": "word " * 20_000} for at in range(600)]
    records[7]["text"] = "x" * (MAX_RECORD_BYTES + 1)
    file = save(tmp_path, "a.json", json.dumps({"status": "ok", "data": {"articles": records}, "more": [1]}))
    del records
    tracemalloc.start()
    try:
        kinds = [type(each) for each in Source([file]) if each]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (kinds.count(Article), kinds.index(Refusal), len(kinds)) == (599, 7, 600)
    assert peak < 0.7 * file.stat().st_size


def test_bombs_are_refused_and_entities_not_expanded(tmp_path):
    with pytest.raises(NewsloomError, match="goes on for over 128 MiB"):
        read(save(tmp_path, "a.jsonl.gz", gzip.compress(b'{"text": "') + gzip.compress(b"a" * 2**24, 1) * 64))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 2**24)
    with pytest.raises(NewsloomError, match="unpacks to 16 MiB"):
        read(save(tmp_path, "a.xlsx", out.getvalue()))
    secret = save(tmp_path, "secret", "hidden")
    declared = f'<!DOCTYPE rss [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    (article,) = read(
        save(tmp_path, "a.xml", f"{declared}<rss><channel><item><title>x &a; &b;</title></item></channel></rss>")
    )
    assert article.title == "x &a; &b;"


def test_feeds_that_number_their_items_alike_do_not_collide(loom, tmp_path):
    for site, records in (("a", CLEAN[:5]), ("b", CLEAN[-5:])):
        save(
            tmp_path,
            f"{site}.rss",
            w.rss([each | {"id": at} for at, each in enumerate(records)], f"https://{site}.example/"),
        )
    assert loom.ingest(tmp_path / "a.rss", tmp_path / "b.rss").new == 10
    with pytest.raises(NewsloomError, match=r"try the namespace 'a\.example' or 'b\.example'"):
        loom.article("1")
    assert loom.ingest(list(loom.export())).repeated == 10


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_gives_the_same_articles_again(loom, tmp_path, form):
    odd = [
        {"Headline": "=SUM(A1) falls", "text": "'@desk\r\nsaid", "date": "soon", "updated": "2020-01-01", "n": [1]},
        {"title": "-5 degrees"},
    ]
    loom.ingest(SAMPLE, odd)
    out = io.StringIO()
    write_csv(loom.export(), out) if form == "csv" else out.writelines(
        f"{json.dumps(each)}\n" for each in loom.export()
    )
    report = loom.ingest(save(tmp_path, f"export.{form}", out.getvalue()))
    assert (report.repeated, report.new, report.updated, report.refused) == (len(SAMPLE) + 2, 0, 0, 0)


_TEXT = st.text(st.sampled_from(list("ab ,;\t\"'\\\n[]{}=é地震😀\u2028")), max_size=12).map(lambda text: f"x{text}")


@SEEDED
@given(st.lists(st.builds(dict, title=_TEXT, text=_TEXT), min_size=1, max_size=4), st.data())
def test_any_text_survives_any_way_of_saving(tmp_path_factory, records, data):
    delimiter, indent = data.draw(st.sampled_from(",;\t")), data.draw(st.sampled_from([None, 1]))
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    for content in (
        w.table(records, delimiter=delimiter),
        json.dumps({"items": records}, indent=indent, ensure_ascii=False),
    ):
        found = read(save(tmp_path_factory.getbasetemp(), "any", content.encode(encoding)))
        assert facts(found) == [(each["title"], each["text"], None) for each in records]


@SEEDED
@given(st.sampled_from(sorted(SAVED)), st.randoms(use_true_random=False))
def test_a_damaged_file_never_crashes_a_reader(tmp_path_factory, name, rng):
    content = bytearray(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
    for _ in range(3):
        at = rng.randrange(len(content))
        content[at : at + rng.randrange(9)] = rng.choice([b"", b'"', b"{", b"]", b"<", b"\n", b"\0", b"\xff", b"&#"])
    try:
        items = read(save(tmp_path_factory.getbasetemp(), name, content))
    except NewsloomError as error:
        assert name in str(error)
    else:
        assert all(name in each.origin if isinstance(each, Refusal) else each.title or each.text for each in items)
