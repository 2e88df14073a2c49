"""`Newsloom.feeds`."""

from typing import TYPE_CHECKING

from storage.database import Database
from streams.settings import Settings

if TYPE_CHECKING:
    from newsloom.api import Newsloom


class Feeds:
    def __init__(self, loom: "Newsloom", database: Database, settings: Settings) -> None:
        self._loom, self._database, self._settings = loom, database, settings
