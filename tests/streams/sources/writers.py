"""The sample, saved in each format. Everything in it is fictional."""

import csv
import io
import json
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape

import openpyxl
import pyarrow
import pyarrow.parquet

from tests.support import SAMPLE

FIELDS = ("id", "title", "text", "published_at", "source", "url")


def moment(record):
    return datetime.fromisoformat(record["published_at"]).astimezone(UTC)


CLEAN = sorted(({name: r[name] for name in FIELDS} for r in SAMPLE if r.keys() >= set(FIELDS)), key=moment)


def table(records, header=None, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header or records[0], *(each.values() for each in records)])
    return out.getvalue()


def workbook(records):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About this export"])
    sheet = book.create_sheet("News")
    for row in (["Press review"], [], list(records[0])):
        sheet.append(row)
    for each in records:
        sheet.append(list((each | {"published_at": moment(each).replace(tzinfo=None)}).values()))
    book.save(out)
    return out.getvalue()


def parquet(records):
    out = io.BytesIO()
    rows = [each | {"published_at": moment(each)} for each in records]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out)
    return out.getvalue()


def news_api(records):
    articles = [
        {"source": {"id": None, "name": r["source"]}, "title": r["title"], "description": r["text"][:40]}
        | {"url": r["url"], "publishedAt": r["published_at"], "content": r["text"]}
        for r in records
    ]
    return {"status": "ok", "totalResults": len(articles), "articles": articles}


def rss(records, site="https://news.example/"):
    items = "".join(
        f"<item><guid isPermaLink='false'>{r['id']}</guid><title>{escape(r['title'])}</title><link>{r['url']}</link>"
        f"<description>{escape('<p>' + escape(r['text']) + '</p>')}</description>"
        f"<source url='x'>{escape(r['source'])}</source>"
        f"<pubDate>{format_datetime(moment(r))}</pubDate></item>\n"
        for r in records
    )
    channel = f"<channel><title>Wire</title><link>{site}</link>{items}</channel>"
    return f'<?xml version="1.0"?>\n<rss version="2.0">{channel}</rss>'


def atom(records):
    entries = "".join(
        f"<entry><id>urn:x:{r['id']}</id><title>{escape(r['title'])}</title><link href='{r['url']}'/>"
        f"<content>{escape(r['text'])}</content><updated>{r['published_at']}</updated></entry>"
        for r in records
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title>{entries}</feed>'


def json_feed(records):
    items = [
        {"id": r["id"], "title": r["title"], "content_html": f"<p>{escape(r['text'])}</p>"}
        | {"url": r["url"], "date_published": r["published_at"]}
        for r in records
    ]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "Wire", "items": items}, indent=1)


def page(record):
    return (
        f"<!DOCTYPE html><html><head><title>{escape(record['title'])} | Wire</title>"
        f'<meta property="article:published_time" content="{record["published_at"]}">'
        f'<link rel="canonical" href="{record["url"]}"></head><body><nav><a href="/">Home</a></nav>'
        f"<article><h1>{escape(record['title'])}</h1><p>{escape(record['text'])}</p></article>"
        "<footer>All rights reserved</footer></body></html>"
    )
