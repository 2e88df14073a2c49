import os
import re
import uuid

import pytest

from benchmarks.servers import LocalServer
from matcher.article import Article
from matcher.sections.parsing import PARSERS, load_parser
from newsloom import Newsloom, NewsloomError
from streams.pipeline.engine import Engine
from streams.settings import Settings
from streams.sources.records import to_article
from tests.deployment import Deployment
from tests.support import SAMPLE, unavailable


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("NEWSLOOM_")]:
        monkeypatch.delenv(name)


def serve(name):
    server = LocalServer(name)
    if reason := server.missing():
        unavailable(reason)
    with server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    yield from serve("postgres")


@pytest.fixture
def postgres_db(postgres):
    return postgres.new_database(f"test_{uuid.uuid4().hex}")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    return str(tmp_path / "news.db") if request.param == "sqlite" else request.getfixturevalue("postgres_db")


@pytest.fixture
def loom(db):
    with Newsloom(db) as opened:
        yield opened


@pytest.fixture(scope="session")
def engine():
    return Engine(Settings(device="cpu"))


@pytest.fixture(scope="session")
def weigh(engine):
    """From a record, or an article, to its document."""
    weighers = {language: engine.weigher(language) for language in ("en", "zh")}

    def document(given):
        article = given if isinstance(given, Article) else to_article(given)
        return weighers[article.language](engine.profiler(article), article.published_at)

    return document


@pytest.fixture(scope="session")
def kafka():
    yield from serve("kafka")


@pytest.fixture
def live(kafka, postgres_db, tmp_path):
    deployment = Deployment(kafka.address, postgres_db, tmp_path)
    yield deployment
    deployment.close()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained encoder that knows the sample's words."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    words = re.findall(r"[a-z0-9]+|\w", " ".join(f"{each.get('title')} {each.get('text')}" for each in SAMPLE).lower())
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    transformers.BertTokenizer(vocab={word: at for at, word in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def parsers():
    try:
        return {language: load_parser(language) for language in PARSERS}
    except NewsloomError as error:
        unavailable(str(error))
