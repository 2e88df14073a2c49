"""A list of feeds as OPML 2.0, which feed readers import."""

from collections.abc import Iterable
from xml.etree import ElementTree

from storage.feeds import Feed


def opml(feeds: Iterable[Feed]) -> str:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "newsloom"
    body = ElementTree.SubElement(root, "body")
    for feed in feeds:
        title = "".join(filter(str.isprintable, feed.title)) or feed.url
        ElementTree.SubElement(body, "outline", type="rss", text=title, title=title, xmlUrl=feed.url)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
