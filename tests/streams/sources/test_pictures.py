"""Pictures are found wherever feeds, pages and records keep them."""

import pytest

from streams.sources.formats.feeds import json_feed_rows, xml_feed_rows
from streams.sources.formats.pages import page_record
from streams.sources.records import Reading, fingerprint, to_article

PHOTO = "https://news.example/img/ferry.jpg"


def of_item(inside):
    feed = f"""<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><title>Herald</title><item>
    <title>Ferry aground</title><link>https://news.example/a/1</link>{inside}</item></channel></rss>"""
    [row] = xml_feed_rows(feed, "feed.xml", None)
    return to_article(row.record)


@pytest.mark.parametrize(
    ("inside", "found"),
    [
        (f'<media:content url="{PHOTO}?w=140" width="140"/><media:content url="{PHOTO}" width="900"/>', PHOTO),
        (f'<media:content url="https://news.example/v" type="video/mp4"/><media:thumbnail url="{PHOTO}"/>', PHOTO),
        (f'<enclosure url="{PHOTO}" type="image/jpeg" length="1"/>', PHOTO),
        ('<description><![CDATA[<img src="/t.gif" width="1"><img src="/img/ferry.jpg">]]></description>', PHOTO),
        ('<enclosure url="https://news.example/show" type="audio/mpeg" length="1"/>', None),
        (
            '<media:thumbnail url="javascript:alert(1)//a.png"/><media:thumbnail url="https://a:b@x.example/a.png"/>',
            None,
        ),
    ],
)
def test_in_a_feed(inside, found):
    assert of_item(inside).image == found
    assert fingerprint(of_item(inside).record) == fingerprint(of_item("").record)  # or stored items would be updates


def test_in_records_pages_and_json_feeds():
    title = {"title": "Ferry aground", "url": "https://news.example/a/1"}
    page = '<html><head><title>Ferry</title><meta property="og:image" content="/img/ferry.jpg"></head></html>'
    [row] = json_feed_rows({"items": [title | {"image": PHOTO}]}, "feed.json", None)
    records = [{"image": PHOTO}, {"urlToImage": PHOTO}, {"images": [{"url": PHOTO}]}, {"text": f"<img src={PHOTO}>"}]
    for record in [*records, row.record, page_record(page, title["url"])]:
        assert to_article(title | record).image == PHOTO
    assert to_article(title | {"shot": PHOTO}, Reading(mapping={"image": "shot"})).image == PHOTO
    for written in ("Coast Radio / J. Smith", "none", "N/A", "https://news.example/logo.png", "http://[", 7):
        assert to_article(title | {"photo": written}).image is None
