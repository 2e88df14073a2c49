"""One-page reports."""

from matcher.errors import BadQueryError
from matcher.search.query import entity_names
from newsloom.api import arguments
from newsloom.api.cards import Summarising
from newsloom.api.watches import Texts, language_codes
from storage import entities, stories
from storage.days import Cutoff
from storage.reports import Report
from streams.times import When, seconds


class Reports(Summarising):
    def report(
        self,
        query: str | None = None,
        *,
        story: int | None = None,
        since: When = None,
        until: When = None,
        timezone: str | None = None,
        languages: Texts = (),
    ) -> Report:
        """At most 600 words on a query or on a story; see docs/reports.md. What began before `since` is background.

        Dates are days in `timezone`. With `languages`, only articles in those are read.
        """
        from newsloom.render.reports import fits_a_page
        from streams.query_parser import parse
        from streams.timelines.report import Reporter, Scope

        if bool(query := (query or "").strip()) == (story is not None):
            raise BadQueryError("a report takes either a query or a story")
        zone = arguments.zone(timezone := timezone or self._settings.timezone)
        start, end = seconds("since", since, zone=zone), seconds("until", until, end=True, zone=zone)
        if start is not None and end is not None and start > end:
            raise BadQueryError("since must not be later than until")
        scope = Scope(start, end, timezone, language_codes(languages))
        with self._database.reading() as connection:
            reporter = Reporter(connection, self._summariser, scope)
            if story is None:
                named = entities.find_all(connection, entity_names(parsed := parse(query)), self._same_as)
                return reporter.on_query(query, parsed, named, fits_a_page)
            story = stories.resolve(connection, "story", story)
            now = stories.stories_by_id(connection, [story])[story]
            if end is not None and now.first_at and now.first_at.astimezone(zone).timestamp() <= end:
                now = stories.stories_by_id(connection, [story], Cutoff(end, zone))[story]
            return reporter.on_story(now, fits_a_page)
