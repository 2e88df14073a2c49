"""A timeline in each of its text formats."""

import io
from datetime import tzinfo
from typing import Literal

from newsloom import Timeline
from newsloom.render.atom import Asked, timeline_feed
from newsloom.render.markdown import timeline_markdown
from newsloom.render.tables import timeline_rows, write_csv

Format = Literal["markdown", "csv", "atom"]


def timeline_as(form: Format, timeline: Timeline, site: str, asked: Asked, zone: tzinfo) -> str:
    if form == "csv":
        table = io.StringIO()
        write_csv(timeline_rows(timeline), table)
        return table.getvalue()
    return timeline_markdown(timeline, zone) if form == "markdown" else timeline_feed(timeline, site, asked)
