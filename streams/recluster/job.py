"""One run of the nightly job."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from itertools import groupby
from typing import Protocol

from matcher.article import DAY
from matcher.errors import ConflictError, NewsloomError
from matcher.text.snapshot import Snapshot
from storage import bounds, runs
from storage import window as stored
from storage.changes import last_seq
from storage.database import Connection
from storage.views import moment
from storage.window import Window
from streams.recluster.apply import Applier
from streams.recluster.parts import Part, parts
from streams.recluster.plan import Plan, make_plan
from streams.recluster.report import ReclusterReport, SectionReport
from streams.recluster.spool import Spool
from streams.recluster.window import LoadedWindow, Refreshed
from streams.transaction import Writer

DEFAULT_DAYS = 7
_TOO_FEW_TO_STOP_FOR = 10


class FinalStep(Protocol):
    """Work that follows the clustering, on the same window."""

    def run(self, *, dry_run: bool) -> Iterable[SectionReport]: ...


MakeStep = Callable[[Writer, Window, Callable[[str], None]], FinalStep]
Keep = Callable[[Plan, Refreshed], None]


def moves_too_much(report: ReclusterReport, allowed_share: float) -> bool:
    return report.moved > max(allowed_share * report.articles, _TOO_FEW_TO_STOP_FOR)


class Job:
    def __init__(
        self,
        writer: Writer,
        window: Window | None,
        progress: Callable[[str], None],
        *,
        steps: Sequence[MakeStep] = (),
    ) -> None:
        """With no window, it takes the last week of article time, and the stories that were active in it."""
        self._writer, self._database, self._progress = writer, writer.database, progress
        with self._database.reading() as connection:
            newest = stored.newest_time(connection)
        self._window = window or Window(None if newest is None else newest - DEFAULT_DAYS * DAY)
        self._whole_stories = window is None
        self._steps = [make(writer, self._window, progress) for make in steps]

    def dry_run(self) -> ReclusterReport:
        report = self._blank(dry_run=True)
        self._plan(report, lambda *_: None)
        report.sections += self._run_steps(dry_run=True)
        return report

    def run(self, *, force: bool) -> ReclusterReport:
        report, state = self._blank(dry_run=False), "failed"
        with self._database.sole_job():
            with self._database.writing() as connection:
                run_id = runs.start(connection, self._writer.models.model_id, *self._window)
                bounds.trim(connection)
            try:
                with closing(Spool(self._database.index_folder)) as spool:
                    seq = self._plan(report, spool.add)
                    if not force and (refusal := self._too_much(report)):
                        state = "stopped"
                        raise ConflictError(refusal)
                    self._apply(spool, seq, report)
                report.sections += self._run_steps(dry_run=False)
                state = "done"
            finally:
                # If the database is what failed, that error is the one to show.
                with suppress(*([] if state == "done" else [NewsloomError])), self._database.writing() as connection:
                    runs.finish(connection, run_id, state, report.counts())
        return report

    def _run_steps(self, *, dry_run: bool) -> list[SectionReport]:
        return [each for step in self._steps for each in step.run(dry_run=dry_run)]

    def _blank(self, *, dry_run: bool) -> ReclusterReport:
        return ReclusterReport(moment(self._window.since), moment(self._window.until), dry_run)

    def _plan(self, report: ReclusterReport, keep: Keep) -> int:
        """On one snapshot, with no lock. Returns the last change that it saw."""
        with self._database.reading() as connection:
            for language in stored.languages(connection):
                first_example, renewed = len(report.examples), None
                for part in parts(connection, language, self._window, self._progress):
                    renewed = self._plan_part(connection, language, part, renewed, report, keep) or renewed
                    report.keep_largest_examples(first_example)
            return last_seq(connection)

    def _plan_part(
        self,
        connection: Connection,
        language: str,
        part: Part,
        renewed: Snapshot | None,
        report: ReclusterReport,
        keep: Keep,
    ) -> Snapshot | None:
        """Returns the IDF snapshot if it took a new one, which the language's later parts then get as `renewed`."""
        models, progress = self._writer.models, self._progress
        loaded = LoadedWindow(
            connection, models, language, self._window, part, progress, whole_stories=self._whole_stories
        )
        if not loaded.inside:
            return None
        clustering, refreshed = loaded.measure(renewed)
        plan = make_plan(connection, models, loaded, clustering, progress)
        keep(plan, refreshed)
        report.add(connection, plan, loaded.inside, loaded.older)
        report.reprofiled += len(refreshed.profiles)
        report.pairs_scored += loaded.scored
        report.pairs_reused += loaded.reused
        return refreshed.snapshot

    def _apply(self, spool: Spool, seq: int, report: ReclusterReport) -> None:
        for language, plans in groupby(spool, lambda each: each[0].language):
            applier = Applier(self._writer, language, seq, self._progress)
            for plan, refreshed in plans:
                applier.store(refreshed)
                report.deferred += applier.move(plan)

    def _too_much(self, report: ReclusterReport) -> str | None:
        allowed = self._writer.models.settings.max_moved_share
        if not moves_too_much(report, allowed):
            return None
        refusal = (
            f"stopped, with nothing changed: this would move {report.moved:,} of {report.articles:,} articles, and "
            f"max_moved_share is {allowed:g}. Look at it with --dry-run, and apply it with --force"
        )
        if 2 * report.reprofiled > report.moved:
            refusal += (
                f". The model has changed since {report.reprofiled:,} articles were placed: "
                "`recluster --all --force` brings the whole database up to date, and keeps ids and corrections"
            )
        return refusal
