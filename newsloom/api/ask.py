"""Questions in plain words."""

from dataclasses import replace

from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.api.cards import Summarising
from storage.ask import Answer
from storage.views import Results
from streams.times import When


class Asking(Summarising):
    def ask(
        self,
        question: str,
        *,
        since: When = None,
        until: When = None,
        language: arguments.Languages = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        limit: int = 5,
        cursor: str | None = None,
    ) -> Results[Answer]:
        """The stories that best answer a question, each with its publishers' sentences. No word of it must occur."""
        from streams.ask import Ranking, encode_question

        if not arguments.short("the question", question).strip():
            raise BadQueryError("the question is empty")
        timezone = arguments.readers_zone(timezone, self._settings)
        filters = arguments.filters(since, until, language, source, section, timezone)
        limit = arguments.within("limit", limit)
        vector = encode_question(self._database, question, self._settings.device)
        with self._database.reading() as connection:
            page = Ranking(connection, question, vector, filters, self._same_as).page(limit, cursor)
            return replace(page, items=self._holding_cards(connection, page.items))
