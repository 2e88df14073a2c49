from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.sources.dates import AmbiguousDateError, BadDateError, OrderEvidence, iso_date, read_date
from streams.sources.formats.feeds import xml_feed_rows

SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("2023-05-01T10:30:00Z", "2023-05-01 10:30"),
        ("2023-05-01 10:30:00.250+02:00", "2023-05-01 08:30"),
        ("2023-05-01 10:30:00 +0200", "2023-05-01 08:30"),
        ("2023-05-01 10:30:00 UTC", "2023-05-01 10:30"),
        ("2023-05-01", "2023-05-01 00:00"),
        ("20230501T103000Z", "2023-05-01 10:30"),
        ("Mon, 01 May 2023 10:30:00 GMT", "2023-05-01 10:30"),
        ("Mon, 1 May 23 10:30 -0400", "2023-05-01 14:30"),
        ("Mon, 01 May 2023 10:30:00 EDT", "2023-05-01 14:30"),
        ("SAT, 07 OCT 2023 10:30:00 GMT", "2023-10-07 10:30"),
        ("Mon May 01 10:30:00 CST 2023", "2023-05-01 02:30"),
        ("Mon May 01 10:30:00 +0000 2023", "2023-05-01 10:30"),
        ("Mon May 01 2023 10:30:00 GMT+0900 (Japan Standard Time)", "2023-05-01 01:30"),
        ("1682937000", "2023-05-01 10:30"),
        ("1682937000123", "2023-05-01 10:30"),
        ("541036800", "1987-02-23 00:00"),
        ("45047.4375", "2023-05-01 02:30"),
        ("20230501", "2023-05-01 00:00"),
        ("202305011030", "2023-05-01 02:30"),
        ("2016/6/29 15:07:41", "2016-06-29 07:07:41"),
        ("2023.5.1", "2023-05-01 00:00"),
        ("2023年5月1日 10:30", "2023-05-01 02:30"),
        ("２０２３年05月01日 星期一 下午3点05分", "2023-05-01 07:05"),
        ("May 1, 2023", "2023-05-01 00:00"),
        ("Monday, May 1st, 2023 at 3:05 p.m. ET", "2023-05-01 19:05"),
        ("1 Sept. 2023", "2023-09-01 00:00"),
        ("01-May-23", "2023-05-01 00:00"),
        ("5/13/2023 12:05:00 AM", "2023-05-12 16:05"),
        ("13/5/2023 12:05", "2023-05-13 04:05"),
        ("01.05.2023", "2023-05-01 00:00"),
        ("星期一, 01 五月 2023 10:30:00 +0800", "2023-05-01 02:30"),
        ("週三, 22 十一月 2023 10:30:00 GMT", "2023-11-22 10:30"),
        ("周一, 1 5月 2023 10:30:00 +0000", "2023-05-01 10:30"),
        ("星期一 五月 01 10:30:00 CST 2023", "2023-05-01 02:30"),
        ("十二月 5, 2023", "2023-12-05 00:00"),
        ("二〇二三年十月二十一日", "2023-10-21 00:00"),
        ("Mo, 01 May 2023 10:30:00 MESZ", "2023-05-01 08:30"),
        ("mar., 02 May 2023 10:30:00 MEST", "2023-05-02 08:30"),
        ("Mon, 01 May 2023 10:30:00 -0000", "2023-05-01 10:30"),
        ("1970-01-03", "1970-01-03 00:00"),
    ],
)
def test_each_form_has_its_value(written, utc):
    assert read_date(written, SHANGHAI) == datetime.fromisoformat(utc).replace(tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written",
    [
        "soon",
        "0",
        "2023",
        "May 2023",
        "May 1",
        "10:30",
        "2023-02-30",
        "0001-01-01",
        "Mon, 01 Jan 0001 00:00:00 +0000",
        "Mon, 30 Nov -0001 00:00:00 +0000",
        "1/1/0001 12:00:00 AM",
        "Thu, 01 Jan 1970 00:00:00 GMT",
        "Wed, 31 Dec 1969 19:00:00 -0500",
        "1970-01-01 08:00:00",
        "1899-12-30",
        "0000-00-00 00:00:00",
        "1.68E+09",
    ],
)
def test_nothing_is_made_up(written):
    with pytest.raises(BadDateError):
        read_date(written)


def test_the_machines_zone_is_never_used(monkeypatch):
    import time

    monkeypatch.setenv("TZ", "Asia/Tokyo")
    time.tzset()
    try:
        assert {read_date(each) for each in ("2023-05-01", "May 1, 2023", "45047")} == {1682899200}
    finally:
        monkeypatch.undo()
        time.tzset()


def settled(*dates):
    evidence = OrderEvidence()
    for line, written in enumerate(dates, 1):
        evidence.see(written, f"f:{line}")
    return evidence.settle()


def test_the_order_is_settled_over_all_dates():
    assert settled("01/02/2024", "13/02/2024") == "dmy"
    assert settled("1/2/24 10:00", "2/13/24 11:00") == "mdy"
    assert settled("01/02/24", "13/02/24") == "dmy"
    assert settled("2024-01-02") is None
    with pytest.raises(AmbiguousDateError, match=r"f:2 has '01/02/2024'.*--date-order dmy or --date-order mdy"):
        settled("02/02/2024", "01/02/2024")
    with pytest.raises(AmbiguousDateError, match="disagree"):
        settled("13/02/2024", "02/13/2024", "01/02/2024")
    with pytest.raises(AmbiguousDateError, match="ymd"):
        settled("23/05/01", "23/05/14")


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.text("0123456789 -/.:+,TZ年月日pmMayGE", max_size=30))
def test_any_text_is_a_date_or_a_clear_error(written):
    try:
        seconds = read_date(written)
    except (BadDateError, AmbiguousDateError):
        return
    assert 1600 <= datetime.fromtimestamp(seconds, UTC).year <= datetime.now(UTC).year + 1


@pytest.mark.parametrize(("code", "hour"), [("zh", 2), ("en", 16), ("pl", 16)])
def test_the_language_tells_whose_cst_is_meant(code, hour):
    assert (
        read_date("Mon May 01 10:30:00 CST 2023", code=code) == datetime(2023, 5, 1, hour, 30, tzinfo=UTC).timestamp()
    )


@pytest.mark.parametrize(
    ("written", "tag", "iso"),
    [
        ("Thu, 21 Dec 2023 14:30:00 IST", "en-in", "2023-12-21T09:00:00Z"),
        ("Thu, 21 Dec 2023 14:30:00 IST", "he", "2023-12-21T12:30:00Z"),
        ("Thu, 21 Dec 2023 14:30:00 PST", "en-PH", "2023-12-21T06:30:00Z"),
        ("Thu, 21 Dec 2023 14:30:00 IST", "en", "2023-12-21"),
        ("jue., 21 dic. 2023 13:00:00 +0100", "es", "2023-12-21T12:00:00Z"),
        ("mar. 11 abr. 2023 1:05 p. m.", "", "2023-04-11T13:05:00Z"),
        ("quinta-feira, 21 de dezembro de 2023 às 13h05", "", "2023-12-21T13:05:00Z"),
        ("1er aout 2023", "", "2023-08-01"),
        ("21. März 2023 um 13:05 Uhr MEZ", "de", "2023-03-21T12:05:00Z"),
        ("21 декабря 2023 г., 13:05", "", "2023-12-21T13:05:00Z"),
        ("21 listopada 2023", "pl", "2023-11-21"),
        ("21 listopada 2023", "hr", "2023-10-21"),
    ],
)
def test_local_names_of_months_and_zones(written, tag, iso):
    item = f"<item><title>Ferry</title><pubDate>{written}</pubDate></item>"
    [row] = xml_feed_rows(f"<rss><channel><language>{tag}</language>{item}</channel></rss>", "feed", None)
    assert iso_date("", read_date(row[1]["published_at"])) == iso
