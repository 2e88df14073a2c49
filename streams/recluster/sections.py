"""Labels a window's sections again with TensorGCN, where it beats the arrival model on publishers' labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from matcher.article import Article
from matcher.neural.devices import choose_device, or_on_cpu
from matcher.optional.tensor_gcn import network
from matcher.optional.tensor_gcn.graphs import PARSERS, Parsed, load_parser, number_words, parse
from matcher.retrieval.indexes import UNDATED_REACH
from matcher.sections.baseline import svm_accuracy
from matcher.training.sections import accuracy, learnable, split
from storage import sections
from storage import window as stored
from storage.articles import PlacedArticle
from storage.changes import LogEntry
from storage.database import Connection
from storage.window import Window
from streams.recluster.parts import MOST_IN_A_PART
from streams.recluster.report import SectionReport
from streams.transaction import Writer

_LEAST_LABELLED = 50
_HELD_OUT_ONE_IN = 5
_MOST_IN_A_GRAPH = 30_000  # articles; a larger window is taken in parts
_ROWS_AT_ONCE = 1000


class Relabeller:
    def __init__(self, writer: Writer, window: Window, report: Callable[[str], None]) -> None:
        """A missing parser is reported here, before any work."""
        self._writer, self._window, self._report = writer, window, report
        with writer.database.reading() as connection:
            self._parsers = {each: load_parser(each) for each in stored.languages(connection) if each in PARSERS}

    def run(self, *, dry_run: bool) -> Iterator[SectionReport]:
        for language, parser in self._parsers.items():
            with self._writer.database.reading() as connection:
                pages = stored.placed_in(connection, language, self._window, UNDATED_REACH, MOST_IN_A_PART)
                originals = np.fromiter((each.key for page in pages for each in page if each.clustered), np.int64)[::-1]
            parts = -(-len(originals) // _MOST_IN_A_GRAPH)
            for part in range(parts):
                keys = originals[part::parts].tolist()
                with self._writer.database.reading() as connection:
                    placed = [each for each in stored.placed(connection, language, keys) if each.clustered]
                    placed += stored.reposts(connection, {each.event for each in placed})
                report, labels = self._label(language, parser, sorted(each.key for each in placed if each.clustered))
                wanted = [(each, labels[key]) for each in placed if (key := each.original or each.key) in labels]
                yield replace(report, relabelled=self._store(language, wanted, dry_run))

    def _label(self, language: str, parser: Any, keys: list[int]) -> tuple[SectionReport, dict[int, str]]:
        """Reposts stay out of the graph: one could give away the label of its held-out original."""
        models = self._writer.models
        with self._writer.database.reading() as connection:
            rows = sections.sections_of(connection, keys)
            texts = [replace(article, id=str(key)) for key, article in stored.texts(connection, language, keys)]
        given = ((each, rows[int(each.id)]) for each in texts)
        known = learnable([(each, row.listed_section) for each, row in given if row.section_by == sections.PUBLISHER])
        if len(known) < _LEAST_LABELLED:
            return SectionReport(language, len(texts), len(known)), {}
        taught, held_out = split(known, _HELD_OUT_ONE_IN)
        names = sorted({label for _, label in known})
        position = {each.id: at for at, each in enumerate(texts)}
        fit, tested = (np.array([position[each.id] for each, _ in part]) for part in (taught, held_out))
        labels = np.zeros(len(texts), np.int64)
        labels[fit] = [names.index(label) for _, label in taught]

        def report(message: str) -> None:
            self._report(f"{language} sections: {message}")

        device, corpus = choose_device(models.settings.device), number_words(self._parsed(parser, texts, report))
        graphs = or_on_cpu(device, lambda on: network.build_graphs(corpus, fit, labels, on, report))
        found = or_on_cpu(device, lambda on: network.classify(graphs, labels, fit, on, report))
        nightly = float(
            np.mean([names[found[at].argmax()] == label for at, (_, label) in zip(tested, held_out, strict=True)])
        )
        labeller = models.trained.labeller(language)
        arrival = accuracy(labeller, held_out, models.profiler) if labeller else 0.0
        result = SectionReport(
            language, len(texts), len(known), len(held_out), nightly, arrival, svm_accuracy(taught, held_out)
        )
        sure = np.flatnonzero(found.max(1) > models.settings.section_confidence) if nightly > arrival else ()
        return result, {int(texts[at].id): names[found[at].argmax()] for at in sure}

    @staticmethod
    def _parsed(parser: Any, texts: Sequence[Article], report: Callable[[str], None]) -> list[Parsed]:
        parsed = []
        for each in parse(parser, texts):
            parsed.append(each)
            report(f"parsed {len(parsed):,} of {len(texts):,} articles")
        return parsed

    def _store(self, language: str, wanted: list[tuple[PlacedArticle, str]], dry_run: bool) -> int:
        """Not for a publisher's own section, nor for an article that was updated meanwhile."""

        def changes(connection: Connection, chunk: list[tuple[PlacedArticle, str]]) -> list[tuple[int, int, str]]:
            now = sections.sections_of(connection, [each.key for each, _ in chunk])
            return [
                (each.key, row.story_id, label)
                for each, label in chunk
                if (row := now.get(each.key)) and row.arrival == each.arrival
                if row.section_by != sections.PUBLISHER and row.listed_section != label
            ]

        if dry_run:
            with self._writer.database.reading() as connection:
                return len(changes(connection, wanted))
        count = 0
        for start in range(0, len(wanted), _ROWS_AT_ONCE):
            with self._writer.transaction() as transaction:
                transaction.lock([language])
                found = changes(transaction.connection, wanted[start : start + _ROWS_AT_ONCE])
                sections.save_nightly(transaction.connection, {key: label for key, _, label in found})
                sections.take_majorities(transaction.connection, {story for _, story, _ in found})
                transaction.entries += [LogEntry("article.labelled", language, key) for key, _, _ in found]
            count += len(found)
        return count
