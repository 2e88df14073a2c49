"""Links by an encoder. The news is fictional, and the encoder is a table of a few words in five languages."""

import shutil
import sys
from itertools import pairwise

import numpy as np
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from newsloom import Newsloom, NewsloomError
from newsloom.web.app import create_app
from storage import links, schema
from storage.vectors import chosen_encoder
from streams import vectors
from streams.settings import Settings
from tests.bilingual import story_of
from tests.invariants import check
from tests.support import command, invoke, write_jsonl

pytestmark = [pytest.mark.usefixtures("narrow"), pytest.mark.slow]
LANGUAGES = "pl", "fr", "de", "ru", "en"
HEADLINES = {
    "ferry": ("Prom zatonął", "Le traversier coule", "Fähre gesunken", "Паром затонул", "Ferry sinks"),
    "volcano": ("Wulkan wybuchł", "Le volcan gronde", "Vulkan ausgebrochen", "Вулкан проснулся", "Volcano erupts"),
    "chess": ("Szachy wracają",),
    "tea": (None, "Thé hors prix"),
}
NEWS = {
    f"{affair}-{code}": {
        "id": f"{affair}-{code}",
        "title": title,
        "language": code,
        "published_at": f"2019-05-03T0{hour}:30+00:00",
    }
    for affair, titles in HEADLINES.items()
    for hour, (code, title) in enumerate(zip(LANGUAGES, titles, strict=False))
    if title
}


def write_encoder(folder, meanings=tuple(HEADLINES)):
    """Each affair's words get the vector of its place in `meanings`."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = {word: at for at, name in enumerate(meanings) for each in HEADLINES[name] for word in (each or "").split()}
    words = {"?": -1, "Le": -1} | {word: at for word, at in words.items() if word != "Le"}
    tokeniser = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "?"))
    tokeniser.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    table = np.diag([1, 1, 1, 1, 0.01]).astype(np.float32)[list(words.values())]
    SentenceTransformer(modules=[StaticEmbedding(tokeniser, table)]).save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def encoder(tmp_path):
    return write_encoder(tmp_path / "encoder")


def affairs(loom):
    """Each article's id with those of the articles that its story is linked to."""
    rows = list(loom.export())
    return {a["id"]: {b["id"] for b in rows if b["story_id"] in a["linked_story_ids"]} for a in rows}


def expected(ids):
    return {a: {b for b in ids if b != a and b.split("-")[0] == a.split("-")[0]} for a in ids}


def stored(loom):
    with loom._database.reading() as connection:
        return dict(connection.execute(select(*schema.article_vectors.c["key", "encoder"])).all())


@pytest.mark.both_databases
def test_the_database_remembers_its_encoder_and_encodes_each_version_once(loom, db, encoder, monkeypatch):
    from matcher.neural.encoder import Encoder

    encoded, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts))
    *earlier, last = NEWS.values()
    loom.ingest(earlier)
    assert not any(affairs(loom).values()) and loom.status().needing_encoder == sorted(LANGUAGES)
    with Newsloom(db, encoder="encoder") as turning_on:
        turning_on.ingest([])
    monkeypatch.chdir(encoder)
    loom.ingest(last)
    loom.rebuild_entities()
    assert affairs(loom) == expected(NEWS) and sorted(encoded) == sorted(each["title"] for each in NEWS.values())
    assert (loom.status().encoder, loom.status().needing_encoder) == (str(encoder), [])

    loom.ingest(NEWS["ferry-de"] | {"title": "Szachy im Park"}, replace=True)
    assert encoded[len(NEWS) :] == ["Szachy im Park"] and "ferry-de" not in affairs(loom)["ferry-en"]
    loom.delete("ferry-de")
    assert len(stored(loom)) == len(NEWS) - 1
    with Newsloom(db, encoder="none") as turning_off:
        turning_off.ingest([])
    assert not any(affairs(loom).values()) and not stored(loom)
    assert (loom.status().encoder, loom.status().needing_encoder) == (None, [])
    check(db)


def test_a_process_without_the_encoder_leaves_the_links_and_other_weights_start_afresh(encoder, caplog, monkeypatch):
    *earlier, last = (each for name, each in NEWS.items() if name != "tea-fr" and name != "chess-pl")
    with Newsloom(encoder=encoder) as loom:
        loom.ingest(earlier)
        before, first_vectors = affairs(loom), stored(loom)
    shutil.rmtree(encoder)
    vectors._loaded.clear()  # as in a new process
    with Newsloom() as loom:
        assert loom.ingest(last).new == 1
        assert affairs(loom) == before | {last["id"]: set()} and f"cannot load the encoder {encoder}" in caplog.text
    with Newsloom(encoder=encoder.parent) as loom, monkeypatch.context() as patch:
        with pytest.raises(NewsloomError, match="cannot load the encoder"):
            loom.ingest(NEWS["tea-fr"])
        patch.setitem(sys.modules, "sentence_transformers", None)
        with pytest.raises(NewsloomError, match=r'pip install "\.\[encoder\]"'):
            loom.ingest(NEWS["tea-fr"])
        assert (loom.status().encoder, loom.status().articles) == (str(encoder), len(earlier) + 1)
    write_encoder(encoder, tuple(reversed(HEADLINES)))
    with Newsloom() as loom:
        loom.ingest([])
        assert affairs(loom) == expected([*before, last["id"]])
        assert len(ids := set(stored(loom).values())) == 1 and ids.isdisjoint(first_vectors.values())
        with loom._database.reading() as connection:
            reader = vectors.Vectors.of(loom._database, chosen_encoder(connection), "cpu")
            rows = links.live_stories(connection, [story_of(loom, last)])
            (centroid,) = reader.centroids(connection, reader.samples(connection, rows)).values()
        assert centroid.tolist() == [0, 0, 1, 0, 0]


@pytest.mark.both_databases
def test_five_languages_fold_into_one_row_and_one_timeline_even_by_a_chain_of_links(loom, db):
    loom.ingest(NEWS.values())
    ferry = {code: story_of(loom, NEWS[f"ferry-{code}"]) for code in LANGUAGES}
    for pair in pairwise(LANGUAGES):
        loom.link(*map(ferry.get, pair))
    for sort in ("trending", "latest", "size"):
        plain, preferred = (loom.stories(sort=sort, fold=True, prefer=each).items for each in ("", "xx,pl,en"))
        (place,) = (at for at, each in enumerate(plain) if each.id in ferry.values())
        assert [each.id for each in preferred] == [ferry["pl"] if s is plain[place] else s.id for s in plain]
    loom.link(ferry["de"], tea := story_of(loom, NEWS["tea-fr"]))
    timeline = loom.timeline(ferry["en"], linked=True)
    assert ([each.language for each in timeline.events], timeline.first_language) == (list(LANGUAGES), "pl")
    assert tea not in {each.story_id for each in timeline.events}  # a second French story, and not linked directly
    site = TestClient(create_app(loom, Settings(db=db)), base_url="http://127.0.0.1")
    page = site.get("/?fold=1", headers={"Accept-Language": "ru-RU, pl;q=0.8"}).text
    row = page.partition(f'data-story="{ferry["ru"]}"')[2].partition("</li>")[0]
    assert sorted(HEADLINES["ferry"], key=row.index)[:2] == ["Паром затонул", "Prom zatonął"] and "Polish ·" in row
    assert all("recluster --encoder sentence-transformers/" in each for each in (page, site.get("/status").text))


def test_commands_give_the_hint_show_progress_and_train(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "_WORTH_REPORTING", 1)
    labels = {name: {"story": name, "world": name[:3] if "ferry" in name else name} for name in NEWS}
    copies = [each | labels[name] | {"id": f"{name} again"} for name, each in NEWS.items()]
    news = write_jsonl(tmp_path / "news.jsonl", [each | labels[name] for name, each in NEWS.items()] + copies)
    command("ingest", news)
    assert 'pip install ".[encoder]"' in " ".join(command("status").split())
    assert f"encoding articles: 0 of {len(NEWS)}" in invoke("recluster", "--encoder", encoder).stderr
    assert command("stories", "--fold", "--prefer", "de").count("Fähre") == 1
    command("train", "links", news, "--encoder", encoder, "--out", "model")
    assert [each.name for each in (tmp_path / "model").glob("*links*")] == ["encoder-links.safetensors"]
