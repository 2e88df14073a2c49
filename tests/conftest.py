import os
import uuid
from contextlib import closing

import pytest

from benchmarks.servers import LocalServer
from matcher.article import Article
from matcher.sections.parsing import PARSERS, load_parser
from newsloom import Newsloom, NewsloomError
from streams.models import Models
from streams.settings import Settings
from streams.sources.records import to_article
from tests.deployment import Deployment
from tests.support import TEST_MODEL, unavailable, write_tiny_encoder


@pytest.fixture(scope="session", autouse=True)
def _only_the_test_model():
    """In the environment, so that commands and workers in other processes have it too."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEWSLOOM_")]:
            patch.delenv(name)
        patch.setenv("NEWSLOOM_MODEL", str(TEST_MODEL))
        yield


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shipped(monkeypatch):
    """For the few tests of the shipped weights."""
    monkeypatch.delenv("NEWSLOOM_MODEL")
    return Models(Settings(device="cpu"))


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
def models():
    return Models(Settings(model=TEST_MODEL, device="cpu"))


@pytest.fixture(scope="session")
def vectorise(models):
    """From a record, or an article, to its document."""
    vectorisers = {language: models.vectoriser(language) for language in ("en", "zh")}

    def document(given):
        article = given if isinstance(given, Article) else to_article(given)
        return vectorisers[article.language](models.profiler(article), article.published_at)

    return document


@pytest.fixture(scope="session")
def kafka():
    yield from serve("kafka")


@pytest.fixture
def deployment(kafka, postgres_db, tmp_path):
    with closing(Deployment(kafka.address, postgres_db, tmp_path)) as opened:
        yield opened


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def parsers():
    try:
        return {language: load_parser(language) for language in PARSERS}
    except NewsloomError as error:
        unavailable(str(error))


@pytest.fixture
def narrow(monkeypatch):
    """Each article is a story of its own, whatever the model."""
    for level in ("EVENT", "STORY"):
        monkeypatch.setenv(f"NEWSLOOM_{level}_BREADTH", "-10")
