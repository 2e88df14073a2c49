"""The nightly job."""

from collections.abc import Callable

from matcher.errors import BadQueryError
from newsloom.api.base import Base
from streams.recluster.report import ReclusterReport
from streams.times import When, seconds


class Recluster(Base):
    def recluster(
        self,
        *,
        since: When = None,
        until: When = None,
        all: bool = False,
        dry_run: bool = False,
        force: bool = False,
        sections: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> ReclusterReport:
        """Cluster a window again, all at once; by default the last week of article time, and its stories.

        Raises ConflictError if another run is under way, or if this one would move too much and is not forced.
        """
        from streams.change_log import Follower
        from streams.models import Models
        from streams.recluster.job import Job, MakeStep, Window
        from streams.transaction import Writer

        first, last = seconds("since", since), seconds("until", until, end=True)
        bounded = first is not None or last is not None
        if all and bounded:
            raise BadQueryError("all cannot go with since or until")
        if first is not None and last is not None and first > last:
            raise BadQueryError("since is after until")
        steps: list[MakeStep] = []
        if sections:
            from streams.recluster.sections import Relabeller

            steps.append(Relabeller)
        # With a writer of its own, so that other threads can go on ingesting through this object.
        writer = Writer(self._database, Models(self._settings))
        job = Job(writer, Window(first, last) if all or bounded else None, progress, steps=steps)
        if dry_run:
            return job.dry_run()
        report = job.run(force=force)
        progress("bringing entities and links up to date")
        Follower(self._database, writer.models).catch_up()
        return report
