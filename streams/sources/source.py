"""All that one call was given to read, as one stream."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import count, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matcher.article import Article
from matcher.errors import NewsloomError
from storage.feed_addresses import public_url
from streams.settings import Settings
from streams.sources.batching import PAUSE, Item, bursts
from streams.sources.dates import AmbiguousDateError
from streams.sources.dicts import read_dicts
from streams.sources.files import STANDARD_INPUT, SeenFiles, display_name, files_in, require
from streams.sources.formats.detection import file_rows
from streams.sources.formats.rows import Row, Rows, Subscription
from streams.sources.ordering import Spool
from streams.sources.records import Reading
from streams.sources.refusals import BrokenFileError, NoSpaceError, Refusal

if TYPE_CHECKING:
    from streams.feeds.feed_reader import Poll
    from streams.feeds.polling import ListPoller

_ROWS_PER_REPORT = 5000
_LARGE_BYTES = 2**20
_TICK_SECONDS = 0.25


def _is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


class Source:
    """From files, folders, URLs, dicts and iterables of dicts. One that fails stops no other."""

    def __init__(
        self,
        sources: Iterable[Any],
        settings: Settings | None = None,
        reading: Reading | None = None,
        *,
        full_text: bool = False,
        watch: threading.Event | None = None,
    ) -> None:
        """With `watch`, it goes on until that is set."""
        self._settings = settings or Settings()
        self._reading, self._full_text, self._watch = reading or Reading(), full_text, watch
        self._parts: list[str | Iterable[Any]] = [
            os.fspath(each) if isinstance(each, str | os.PathLike) else [each] if isinstance(each, Mapping) else each
            for each in sources
        ]
        named = [part for part in self._parts if isinstance(part, str)]
        self._urls = list(filter(_is_url, named))
        self._paths = [name for name in named if not _is_url(name) and name != STANDARD_INPUT]
        if len(self._paths) == len(self._parts) and not any(map(os.path.exists, self._paths)):
            for path in self._paths:
                require(path)
        self._seen = SeenFiles()
        self._broken: list[NewsloomError] = []
        self._numbers = count(1)  # of dicts
        self.notes: deque[str] = deque()  # for the user; whoever reads the source takes them out
        self.read = 0
        self.share_done: float | None = None
        self.is_polling = False
        self.has_more_at_hand = False  # asking for the next item would keep nothing waiting

    def __iter__(self) -> Iterator[Item]:
        try:
            for url in self._urls:
                self._poller.subscribe(url, by_user=True)
            for are_paths, parts in groupby(self._parts, lambda part: isinstance(part, str) and part in self._paths):
                if are_paths:
                    yield from self._of_paths(map(str, parts))
                    continue
                for part in parts:
                    if not isinstance(part, str):
                        yield from self._of_dicts(part)
                    elif part == STANDARD_INPUT:
                        yield from self._of_pipe()
            if self._watch is not None:
                yield from self._watched(self._watch)
            elif "_poller" in vars(self):
                yield from self._fetched_once()
        finally:
            if "_poller" in vars(self):
                self._poller.close()
        if self._broken:
            self.notes.extend(map(str, self._broken[:-1]))
            raise self._broken[-1]

    @property
    def is_large(self) -> bool:
        """Whether a second process would earn its start."""
        paths = map(Path, filter(os.path.exists, self._paths))
        return any(path.is_dir() or path.stat().st_size > _LARGE_BYTES for path in paths)

    @property
    def stop(self) -> threading.Event | None:
        """What ends a watch."""
        return self._watch

    @property
    def is_watched(self) -> bool:
        return self._watch is not None

    @cached_property
    def _poller(self) -> "ListPoller":
        from streams.feeds.polling import ListPoller

        watch = self._watch is not None
        return ListPoller(self._settings, self._reading, self.notes.append, full_text=self._full_text, watch=watch)

    def _of_paths(self, paths: Iterable[str]) -> Iterator[Item]:
        """All in one time order. A bad file in a folder is refused; one that was named fails the call, at its end."""
        spool = Spool(self._reading, self.notes.append)
        for path in paths:
            for file in self._seen.unread(self._files_of(path), again=self.is_polling):
                try:
                    require(file)
                    yield from self._spooled(spool, file, file_rows(file, self._reading, self.notes.append))
                except NoSpaceError:
                    raise
                except NewsloomError as error:
                    if self._watch is None and (file == path or isinstance(error, AmbiguousDateError)):
                        self._broken.append(error)
                    else:
                        yield Refusal(file, str(error).removeprefix(f"{file}: "), b"")
        yield from self._sorted(spool)

    def _files_of(self, path: str) -> list[str]:
        if not os.path.isdir(path):  # noqa: PTH112, since Path("") is this folder
            return [path]
        files, others = files_in(Path(path))
        if not files and self._watch is None:
            self._broken.append(NewsloomError(f"{path}: the folder holds no file of a kind that newsloom reads"))
        if others and not self.is_polling:
            self.notes.append(f"{path}: skipped {len(others):,} of other kinds, such as {others[0]}")
        return files

    def _of_dicts(self, records: Iterable[Any]) -> Iterator[Item]:
        for item in self._completed(read_dicts(records, self._numbers, self._reading, self.notes.append)):
            self.read += 1
            yield item

    def _of_pipe(self) -> Iterator[Item]:
        note_once = lru_cache(64)(self.notes.append)
        for burst in bursts(file_rows(STANDARD_INPUT, self._reading, self.notes.append)):
            spool = Spool(self._reading, note_once)
            try:
                yield from self._spooled(spool, display_name(STANDARD_INPUT), burst)
            except NoSpaceError:
                raise
            except NewsloomError as error:
                self._broken.append(error)
            yield from self._sorted(spool)
            yield PAUSE

    def _spooled(self, spool: Spool, name: str, rows: Rows) -> Iterator[Item]:
        def records() -> Iterator[Row | Refusal]:
            row = None
            for row in rows:
                if isinstance(row, Subscription):
                    self._poller.subscribe(row.url, by_user=True)
                else:
                    yield row
            if row is None and name != display_name(STANDARD_INPUT):
                self.notes.append(f"{name}: it holds no records")

        for _ in spool.add(name, records()):
            self.read += 1
            if len(spool) % _ROWS_PER_REPORT == 0:
                yield PAUSE

    def _sorted(self, spool: Spool) -> Iterator[Article | Refusal]:
        for done, item in enumerate(self._completed(spool), 1):
            self.share_done = done / len(spool) if self._watch is None else None
            self.has_more_at_hand = done < len(spool) and not self._full_text
            yield item

    def _completed(self, items: Iterable[Article | Refusal]) -> Iterable[Article | Refusal]:
        if not self._full_text:
            return items
        from streams.feeds.full_text import with_full_text

        return with_full_text(items, self._settings, self.notes.append)

    def _fetched_once(self) -> Iterator[Item]:
        polls: list[Poll] = []
        while self._poller.is_busy:
            polls += self._poller.polls(0.05)
            yield PAUSE
        if all(poll.failure and not poll.items for poll in polls) and not self.read:
            self._broken += [BrokenFileError(f"{public_url(poll.url)}: {poll.failure}") for poll in polls]
        else:
            yield from _in_time_order(polls)

    def _watched(self, stop: threading.Event) -> Iterator[Item]:
        yield PAUSE
        self.is_polling, looked_at = True, time.monotonic()
        while not stop.is_set():
            yield from _in_time_order(list(self._poller.polls(_TICK_SECONDS)))
            yield PAUSE
            if time.monotonic() - looked_at >= min(self._settings.poll_seconds, 10):
                yield from self._of_paths(self._paths)
                looked_at = time.monotonic()


def _in_time_order(polls: list["Poll"]) -> Iterator[Article | Refusal]:
    polls.sort(key=lambda poll: poll.url)
    items = [item for poll in polls for item in poll.items]
    yield from sorted(items, key=lambda item: getattr(item, "published_at", None) or 0)
    yield from (Refusal(public_url(poll.url), poll.failure, b"") for poll in polls if poll.failure)
