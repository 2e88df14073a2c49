"""Trains the link classifier."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise, product
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from matcher.article import DAY, Article
from matcher.entities.resolution import Resolver
from matcher.errors import NewsloomError
from matcher.links.linker import ENCODER_LINKS_FILE, LINKS_FILE, Features, Linker, save_weights
from storage.changes import changed_stories, last_seq
from storage.database import Database
from storage.export import export
from storage.links import languages_of
from storage.vectors import chosen_encoder
from streams.entities.consumer import EntityConsumer
from streams.ingest.loop import ingest
from streams.links.candidates import PairFinder
from streams.models import Models
from streams.settings import NO_ENCODER, Settings
from streams.sources.labelled import read_corpus
from streams.transaction import Writer
from streams.vectors import Vectors, remember_encoder

_INVERSE_PENALTY = 0.3
_DAYS_BETWEEN_SLICES = 5
# F1 is highest if pairs are linked from a chance of about a third, which a score of a half then stands for.
_ENCODER_BIAS = log(2)


class Example(NamedTuple):
    """A found story may hold several labelled ones, so a candidate may stand for several pairs."""

    features: Features
    same: int  # the pairs that are one affair
    different: int


class Affair(NamedTuple):
    """A labelled story."""

    language: str
    world: str | None  # the same for the stories of one affair in all languages
    found: int  # the story that holds most of it


def affairs(exported: Iterable[Mapping[str, Any]], language_of: Callable[[int], str], least: int = 2) -> list[Affair]:
    """Those of `least` articles or more. Labellers tend to give a `world` to few of the single articles."""
    members = defaultdict(list)
    for record in exported:
        if record.get("story"):
            members[record["story"], language_of(record["story_id"])].append(record)
    return [
        Affair(language, own[0].get("world"), Counter(each["story_id"] for each in own).most_common(1)[0][0])
        for (_, language), own in members.items()
        if len(own) >= least
    ]


def multilingual_slices(articles: Iterable[Article]) -> list[list[Article]]:
    """The separate stretches of time that have several languages. Labels say nothing across them."""
    dated = sorted((each for each in articles if each.published_at), key=lambda each: each.published_at or 0)
    times = (each.published_at or 0 for each in dated)
    cuts = [at for at, (a, b) in enumerate(pairwise(times), 1) if b - a > _DAYS_BETWEEN_SLICES * DAY]
    slices = (dated[a:b] for a, b in pairwise([0, *cuts, len(dated)]))
    return [own for own in slices if len({each.language for each in own}) > 1]


@contextmanager
def clustered(models: Models, articles: Sequence[Article]) -> Iterator[Database]:
    """A temporary database with their stories and entities, and no links yet."""
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "news.db"))) as database:
        ingest(Writer(database, models), articles, replace=True)
        with database.reading() as connection:
            goal = last_seq(connection)
        entities = EntityConsumer(database, Resolver(models.trained.gazetteer), models.mentions)
        while entities.step() < goal:
            pass
        yield database


def examples(database: Database, models: Models) -> list[Example]:
    """The candidates whose two stories each stand for a labelled one: clusters as they really come out."""
    remember_encoder(database, models.settings)
    with database.reading() as connection:
        vectors = Vectors.of(database, chosen_encoder(connection), models.settings.device)
        linker = Linker(None if vectors else models.trained.link_table, {})
        finder = PairFinder(linker, Resolver(models.trained.gazetteer), models.profiler, vectors)
        everything = changed_stories(connection, 0, last_seq(connection))
        keys = finder.to_encode(connection, everything, ())
    if vectors:
        vectors.fill(keys)
    with database.reading() as connection:
        languages = languages_of(connection, everything)
        worlds = defaultdict(list)
        for each in affairs(export(connection), languages.__getitem__):
            worlds[each.found].append(each.world)
        pairs = {each.ids: each for each in finder(connection, everything, ()) if worlds.keys() >= set(each.ids)}
    judged = {(a, b): [bool(own) and own == other for own, other in product(worlds[a], worlds[b])] for a, b in pairs}
    return [Example(pairs[ids].features, own.count(True), own.count(False)) for ids, own in judged.items()]


def fit(labelled: Sequence[Example]) -> dict[str, float]:
    """A candidate's label is the share of its pairs that are one affair."""
    from sklearn.linear_model import LogisticRegression

    counts = np.array([(each.same, each.different) for each in labelled]).reshape(-1, 2)
    if not counts.sum(0).all():
        raise NewsloomError("this needs dated articles with `story` labels, and `world` labels that span two languages")
    rows = np.array([each.features for each in labelled])[:, :-1]
    mean, scale = rows.mean(0), rows.std(0) + 1e-6
    model = LogisticRegression(C=_INVERSE_PENALTY)
    shares = counts / counts.sum(1, keepdims=True)
    model.fit(np.repeat((rows - mean) / scale, 2, 0), [True, False] * len(rows), shares.ravel())
    weights = model.coef_[0] / scale
    return dict(zip(Features._fields, map(float, (*weights, model.intercept_[0] - weights @ mean)), strict=True))


def fit_for_encoder(labelled: Sequence[Example]) -> dict[str, float]:
    """It sees each candidate without its names too, since these weights also serve languages where none are found."""
    nameless = (each._replace(features=each.features._replace(places=0, other_names=0)) for each in labelled)
    weights = fit([*labelled, *nameless])
    return weights | {"bias": weights["bias"] + _ENCODER_BIAS}


def train_links(files: Sequence[Path], settings: Settings, out: Path, report: Callable[[str], None]) -> None:
    models, labelled = Models(settings), []
    for articles in multilingual_slices(item.article for file in files for item in read_corpus(file).articles):
        with clustered(models, articles) as database:
            labelled += examples(database, models)
        report(f"{len(labelled):,} labelled candidates, of which {sum(each.same > 0 for each in labelled):,} are links")
    encoded = settings.encoder not in ("", NO_ENCODER)
    weights = fit_for_encoder(labelled) if encoded else fit(labelled)
    models.trained.copy_into(out)
    save_weights(out / (ENCODER_LINKS_FILE if encoded else LINKS_FILE), weights)
