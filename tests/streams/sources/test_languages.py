"""The language of items that do not state one."""

import json
import subprocess
import sys

from matcher.lang.detection import LANGUAGE_FIELD, detect_language
from streams.sources.labelled import read_corpus
from streams.sources.records import Reading, fingerprint, read_message, to_article
from streams.sources.source import Source

POLISH = ["Prom utknął na mieliźnie", "Radni odrzucili plan budowy mostu", "Ceny chleba znowu rosną"]
ODD = ["Nova 15 Pro: test", "Corvane Open 2026", "12:0"]
HEADLINES = {
    "Bundestag stoppt Hafenausbau": "de",
    "Gobierno aprueba nuevas ayudas": "es",
    "Governo anuncia novo imposto": "pt",
    "Incendio distrugge capannone": "it",
    "Kabinet schrapt nieuwe brug": "nl",
    "Polisi tangkap pencuri motor di pasar": "id",
    "Corvane покупает Brightwell Foods": "ru",
    "Зонд «Синьхэ» (星河) вышел на орбиту": "ru",
    "Corvane buys Brightwell Foods": "en",
    "Crane falls": "en",
    "云溪县茶叶减产三成": "zh",
}


def saved(tmp_path, records):
    path = tmp_path / "news.jsonl"
    path.write_text("\n".join(json.dumps({"title": each} if isinstance(each, str) else each) for each in records))
    return path


def languages(source):
    return [article.language for article in Source([source])]


def test_a_headline_alone():
    assert {title: detect_language(title, "") for title in HEADLINES} == HEADLINES


def test_odd_items_take_the_language_of_their_file(tmp_path):
    path = saved(tmp_path, [*ODD, *POLISH * 5])
    assert {detect_language(title, "") for title in ODD} == {"en"}
    assert set(languages(path)) == {each.article.language for each in read_corpus(path).articles} == {"pl"}


def test_a_mixed_file_keeps_its_languages(tmp_path):
    path = saved(tmp_path, [*HEADLINES, *POLISH, {"title": POLISH[0], "language": "cs"}])
    assert languages(path) == [*HEADLINES.values(), "pl", "pl", "pl", "cs"]


def test_id_and_fingerprint_do_not_depend_on_the_prior():
    record = {"title": "東京株式市場 続落", "published_at": "Mon, 21 Dec 2026 10:00:00 CST"}
    first, second = (to_article(record, Reading(prior={code: 1})) for code in ("zh", "ja"))
    assert (first.language, second.language) == ("zh", "ja")
    assert (first.id, fingerprint(first.record)) == (second.id, fingerprint(second.record))


def test_plain_english_and_chinese_load_no_model(tmp_path):
    titles = ["Crane falls", "Corvane buys Brightwell Foods", "云溪县茶叶减产三成"]
    program = (
        "import sys; from streams.sources.source import Source\n"
        "print(*(each.language for each in Source(sys.argv[1:])), 'py3langid' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", program, saved(tmp_path, titles)], text=True)
    assert said.split() == ["en", "en", "zh", "False"]


def test_the_language_goes_through_kafka_and_is_not_stored(loom):
    records = [{"title": title} for title in (ODD[0], *POLISH * 3)]
    first = next(iter(Source([records])))
    assert read_message(json.dumps(first.record).encode(), "topic").language == first.language == "pl"
    assert fingerprint(first.record) == fingerprint(records[0])
    loom.ingest(records)
    assert not any(LANGUAGE_FIELD in each for each in loom.export())


def test_an_exported_article_that_is_given_a_language_moves_to_it(loom):
    loom.ingest({"title": ODD[0]})
    (record,) = loom.export()
    assert loom.ingest(record | {"language": "pl"}).updated == 1
    assert loom.article(record["id"]).language == "pl"
