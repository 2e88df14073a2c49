"""The catalogues agree with the source, and a new one is all that a new language needs."""

import json
import pickle
import re
import shutil
import subprocess
import sys
from string import Formatter

import pytest
from babel.messages import pofile
from fastapi.testclient import TestClient
from sqlalchemy import select

from newsloom import BadQueryError, Newsloom, QuerySyntaxError
from newsloom.render import catalogues
from newsloom.render.errors import worded
from newsloom.render.translation import LANGUAGES, LOCALE, NOUNS, count, preferred_language, term
from newsloom.render.troubles import describe
from newsloom.web.app import create_app
from storage import feeds, schema
from streams.feeds.feed_reader import FeedReader
from streams.serialising import to_json
from streams.settings import Settings
from streams.sources.records import Reading
from tests.streams.sources.writers import CLEAN, page
from tests.support import ROOT
from tests.web_server import web_server

each_catalogue = pytest.mark.parametrize("language", LANGUAGES[1:])


@pytest.fixture(scope="module")
def template():
    return catalogues.extracted()


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def entries(language):
    return [each for each in read(LOCALE / language / "messages.po") if each.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    names = [name for _, name, _, _ in Formatter().parse(text) if name is not None]
    return {name or str(at) for at, name in enumerate(names)}


@each_catalogue
def test_a_catalogue_has_all_that_the_source_says_and_no_more(template, language):
    wanted = {(each.context, each.id) for each in template if each.id}
    assert {(each.context, each.id) for each in entries(language)} == wanted, "run `make catalogues`"
    assert [each.id for each in entries(language) if each.fuzzy or not all(forms(each.string))] == []


@each_catalogue
def test_a_translation_has_the_placeholders_of_its_key(language):
    for each in entries(language):
        left_out = re.findall(r"\w+", " ".join(each.user_comments).partition("Leaves out:")[2])
        for text in filter(None, forms(each.string)):
            assert placeholders(text) == placeholders(forms(each.id)[0]) - set(left_out), each.id


def test_every_noun_that_is_counted_has_its_plural():
    sources = [*ROOT.glob("newsloom/web/templates/*"), *ROOT.glob("newsloom/render/*.py")]
    counting = r"""(?:\b(?:n|count)\([^{}\n]*?|noun = .*), ["'](\w+)["'](?:\)|, language| %})"""
    assert {noun for path in sources for noun in re.findall(counting, path.read_text("utf-8"))} == set(NOUNS)


@pytest.mark.parametrize(
    ("header", "language"),
    [("", "en"), ("ZH-Hans-CN", "zh"), ("xx, zh;q=0.8, en;q=0.7", "zh"), ("zh;q=0.5, en-GB", "en"), ("zh;q=0", "en")],
)
def test_the_browser_chooses_the_language(header, language):
    assert preferred_language(header) == language


@pytest.mark.parametrize(
    ("path", "sentence"),
    [
        ("/stories/7", "没有编号为 7 的专题。"),
        ("/events/7", "没有编号为 7 的事件。"),
        ("/article?id=a&namespace=b", "没有编号为 &#39;a&#39; 的报道。"),
        ("/watch?name=story", "没有名为 &#39;story&#39; 的关注。"),
        ("/entity?name={x}", "没有名为 &#39;{x}&#39; 的实体。"),
        ("/nowhere", "网址可能有误。"),
        ("/?sort=x", "网址中 sort 的值无效。"),
        ("/?since=x", "日期无效，请按 2025-03-01 的格式填写。"),
        ("/?since=2025-03-01&timezone=x", "时区无效，请填写 Asia/Shanghai 或 +08:00 这样的值。"),
        ("/?cursor=x", "这个翻页链接已失效，请回到第一页。"),
        ("/stories/7/edit", "编辑功能未开启。"),
        ("/search?q=(a", "查询的第 1 个字符处有误：括号没有闭合：▶(a"),
    ],
)
def test_a_page_gives_its_error_in_the_readers_language(client, path, sentence):
    assert sentence in client.get(path, headers={"Accept-Language": "zh"}).text


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    database = str(tmp_path_factory.mktemp("empty") / "news.db")
    with Newsloom(database) as loom:
        loom._database.prepare()
        with TestClient(create_app(loom, Settings.load(db=database)), base_url="http://localhost") as client:
            yield client


@pytest.mark.both_databases
def test_a_feeds_failure_is_stored_with_its_key_and_without_its_secrets(loom):
    with web_server() as web:
        web.routes["/page"] = '<!doctype html><link rel="alternate" type="text/xml" href="/rss?token=k7Qx92mZp4">'
        loom.feeds.add(f"{web.url}/down?token=k7Qx92mZp4")
        with pytest.raises(BadQueryError) as caught:
            loom.feeds.add(f"{web.url}/page")
    assert worded("zh", caught.value) == f"{web.url}/page: 无法获取它的订阅源 /rss?token=…：服务器返回 404"
    (feed,), (trouble,) = loom.feeds.list(), loom.status().troubles
    assert json.loads(to_json(feed))["last_error"] == trouble.cause == "the server answered 404"
    assert worded("zh", pickle.loads(pickle.dumps(feed)).last_error) == "服务器返回 404"
    assert describe(trouble, "zh").endswith("服务器返回 404")

    with loom._database.writing() as connection:
        feeds.note_failure(connection, feed.id, caught.value.keyed_text())
        assert "k7Qx92mZp4" not in connection.scalar(select(schema.feeds.c.last_error_keyed))
    assert worded("zh", loom.feeds.list().items[0].last_error) == worded("zh", caught.value)

    with loom._database.writing() as connection:
        feeds.note_failure(connection, feed.id, "the server answered 500")
    assert worded("zh", loom.feeds.list().items[0].last_error) == "the server answered 500"


def test_failures_that_travel_as_text_are_translated(loom):
    (refusal,) = loom.feeds.import_opml(b'<opml><body><outline xmlUrl="gopher://a.example/"/></body></opml>').refusals
    assert worded("zh", refusal) == "gopher://a.example/: 只支持 http 和 https 网址"
    with web_server() as web:
        web.routes["/"] = page(CLEAN[0])
        settings = Settings.load()
        reader = FeedReader(web.url, web.url, lambda _: True, settings, Reading.of(settings), print, full_text=False)
        assert worded("zh", reader.poll(is_last=True).failure) == "这是网页，不是订阅源"
    assert worded("zh", reader.poll(is_last=True).failure) == "连接被拒绝"


def test_a_users_word_is_not_taken_for_the_interfaces():
    assert [term("zh", "section", each) for each in ("sport", "new", "")] == ["体育", "new", ""]


def test_a_malformed_query_crosses_processes():
    error = QuerySyntaxError("deep", "((a", 1, 10)
    assert worded("zh", pickle.loads(pickle.dumps(error))) == "查询的第 2 个字符处有误：查询最多嵌套 10 层：(▶(a"


def test_a_new_catalogue_adds_a_language_with_its_own_plurals(tmp_path, template):
    shutil.copytree(ROOT / "newsloom", tmp_path / "newsloom", ignore=shutil.ignore_patterns("__pycache__"))
    for package in ("matcher", "storage", "streams"):
        (tmp_path / package).symlink_to(ROOT / package)
    catalogues.update(path := tmp_path / "newsloom/locale/pl/messages.po", template)
    polish = read(path)
    polish["{:,} article"].string = "{:,} artykuł", "{:,} artykuły", "{:,} artykułów"
    with path.open("wb") as file:
        pofile.write_po(file, polish)
    script = """if True:
        import sys
        from newsloom.render.translation import count, preferred_language
        assert count(2, "story") == "2 stories" and "babel" not in sys.modules
        said = [count(number, "article", preferred_language("pl-PL")) for number in (1, 22, 5)]
        assert said == ["1 artykuł", "22 artykuły", "5 artykułów"], said
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert count(1200, "article", "zh") == "1,200 篇报道"
