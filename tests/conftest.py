import gc
import os
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from itertools import islice

import pytest

from benchmarks.servers import LocalServer
from matcher.article import Article
from newsloom import Newsloom, NewsloomError
from streams.models import Models
from streams.settings import Settings
from streams.sources.records import to_article
from tests import shortcuts, support
from tests.deployment import Deployment
from tests.support import SAMPLE, TEST_MODEL, unavailable, write_tiny_encoder

MARKER_OF_FIXTURE = {"kafka": "kafka", "browser": "browser", "corpus_file": "corpus", "packager": "build"}
MARKER_OF_FIXTURE |= {"tiny_encoder": "slow", "parsers": "slow"}
RUN_OF_MARKER = {"kafka": 0, "build": 1, "browser": 1, "corpus": 2}


def pytest_configure():
    """Through the environment, which pytest's workers, the servers and the commands under test all inherit."""
    # Several tests run at once, so a library's further threads would only spin on another test's core.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Tests kill processes and never the machine, so nothing has to reach the disk.
    os.environ.setdefault("POSTGRES_OPTIONS", "-c fsync=off -c full_page_writes=off")
    # Each of hundreds of processes would otherwise compile the same modules again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.set_threshold(100_000, 20, 20)  # as the command does
    shortcuts.take()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """xdist gives each worker an equal run of this list, and an idle worker takes from the end of another's run.

    So the long tests go to the starts of the runs. One worker gets all those on Kafka, and only it starts a broker.
    """
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    runs, short = [[] for _ in range(workers)], []
    for item in items:
        run = next((at for marker, at in RUN_OF_MARKER.items() if item.get_closest_marker(marker)), None)
        (short if run is None else runs[run % workers]).append(item)
    count, rest = len(items), iter(short)
    items.clear()
    for at, run in enumerate(runs):
        share = (count - len(items)) // (workers - at)
        items += [*run, *islice(rest, max(share - len(run), 0))]


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk all of torch


def pytest_unconfigure():
    gc.unfreeze()  # or torch's bindings report leaks as Python exits


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames and metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("backend", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])


def pytest_itemcollected(item):
    """A marker follows from a fixture, so that it cannot be forgotten."""
    for fixture in MARKER_OF_FIXTURE.keys() & item.fixturenames:
        item.add_marker(MARKER_OF_FIXTURE[fixture])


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
    name = f"test_{uuid.uuid4().hex}"
    yield postgres.new_database(name)
    postgres.execute(f"DROP DATABASE {name} (FORCE)")  # quick now, and slow once its files have reached the disk


@pytest.fixture
def backend():
    """A test marked `both_databases` runs a second time, with "postgres", which `make quick` leaves out."""
    return "sqlite"


@pytest.fixture
def db(backend, request, tmp_path):
    return str(tmp_path / "news.db") if backend == "sqlite" else request.getfixturevalue("postgres_db")


@pytest.fixture
def loom(db):
    with Newsloom(db) as opened:
        yield opened


@pytest.fixture(scope="session")
def sqlite_sample(tmp_path_factory):
    return with_the_sample(str(tmp_path_factory.mktemp("sample") / "news.db"))


@pytest.fixture(scope="session")
def postgres_sample(postgres):
    return with_the_sample(postgres.new_database("sample"))


def with_the_sample(db):
    with Newsloom(db, model=TEST_MODEL) as loom:
        loom.ingest(SAMPLE)
    return db


@pytest.fixture
def filled(loom, db, backend, request):
    """`loom`, on a copy of a database that holds the sample, since copying is much quicker than ingesting."""
    template = request.getfixturevalue(f"{backend}_sample")
    if backend == "sqlite":
        with closing(sqlite3.connect(template)) as source, closing(sqlite3.connect(db)) as copy:
            source.backup(copy)
    else:
        name = db.rpartition("/")[2]
        request.getfixturevalue("postgres").execute(f"DROP DATABASE {name}", f"CREATE DATABASE {name} TEMPLATE sample")
    return loom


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
def corpus_file():
    """From a corpus's name and split to its file."""
    return support.corpus_file


@pytest.fixture(scope="session")
def packager():
    """Runs `pip` or `build`, which fetch from the package index, and returns whether that succeeded."""
    return lambda *arguments: subprocess.run([sys.executable, "-m", *arguments]).returncode == 0


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def parsers():
    from matcher.optional.tensor_gcn.graphs import PARSERS, load_parser  # which takes seconds, for scikit-learn

    try:
        return {language: load_parser(language) for language in PARSERS}
    except NewsloomError as error:
        unavailable(str(error))


@pytest.fixture
def narrow(monkeypatch):
    """Each article is a story of its own, whatever the model."""
    for level in ("EVENT", "STORY"):
        monkeypatch.setenv(f"NEWSLOOM_{level}_BREADTH", "-10")
