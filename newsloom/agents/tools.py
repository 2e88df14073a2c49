"""The tools. An agent reads their docstrings, and the descriptions of their arguments."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from importlib.metadata import version
from typing import Annotated, Any, Literal, cast

from fastapi import HTTPException, Request
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from matcher.errors import BadQueryError, ConflictError, NewsloomError, NotFoundError
from newsloom.agents import compact
from newsloom.api.client import Client
from newsloom.web.access import Access
from newsloom.web.pages import MAX_MATCHES
from newsloom.web.read_limits import AT_ONCE
from storage import deadlines
from storage.correction_log import Correction
from storage.errors import ReadTimeoutError
from storage.story_lists import Sort
from streams.corrections.signature import MAX_EDITOR_CHARS

log = logging.getLogger(__name__)

Time = Annotated[str | None, Field(description="An ISO 8601 date or time, in UTC.")]
Language = Annotated[str | None, Field(description="Only articles in this language, such as en or zh.")]
Limit = Annotated[int, Field(ge=1, le=20)]
Query = Field(description='Words that must all occur, "phrases", OR, NOT, title:, source: and entity:.')
Note = Annotated[str, Field(description="The reason, for the editors.")]
Action = Literal["merge_stories", "merge_events", "split_story", "move_event", "keep", "rename_story", "undo"]
_INSTRUCTIONS = (
    "An archive of news, sorted into events, and stories of events. Start with `ask` for a question, or with "
    f"`top_stories`, and pass a story_id on to `story` or `report`. {compact.NOTICE}"
)
_REPEAT_SECONDS = 0.1


class Reading:
    def __init__(self, loom: Client) -> None:
        self._loom = loom

    def top_stories(
        self,
        sort: Sort = "trending",
        since: Time = None,
        until: Time = None,
        language: Language = None,
        section: Annotated[str | None, Field(description="Such as politics, sport or finance.")] = None,
        limit: Limit = 10,
    ) -> str:
        """The main stories, each with a cited sentence. Trending is by the sources in the archive's newest day."""
        asked: dict[str, Any] = {"since": since, "until": until, "language": language, "section": section}
        page = self._loom.stories(sort=sort, fold=True, limit=limit, **asked)
        return compact.answer({"stories": [compact.card(each) for each in page]})

    def ask(
        self,
        question: Annotated[str, Field(description="In plain words and any language; 200 characters at most.")],
        since: Time = None,
        until: Time = None,
        language: Language = None,
        limit: Limit = 5,
    ) -> str:
        """The stories that best answer a question, each with cited passages."""
        page = self._loom.ask(question, since=since, until=until, language=language, limit=limit)
        found = [compact.story(each.story) | {"passages": list(map(compact.quoted, each.passages))} for each in page]
        return compact.answer({"stories": found})

    def search(
        self,
        query: Annotated[str, Query],
        since: Time = None,
        until: Time = None,
        language: Language = None,
        limit: Limit = 10,
    ) -> str:
        """The stories with articles that match a query exactly, each with its best match. For a question, use ask."""
        asked: dict[str, Any] = {"since": since, "until": until, "language": language}
        page = self._loom.search(query, advanced=True, limit=limit, max_matches=MAX_MATCHES, cards=False, **asked)
        found = [
            compact.story(each.story)
            | {"matches": each.match_count, "best": {"text": hit.excerpt or hit.title} | compact.citation(hit)}
            for each in page
            for hit in each.hits[:1]
        ]
        return compact.answer({"stories": found}, total=page.total, more_than_counted=page.capped or None)

    def story(self, story_id: int, key_events: Limit = 10) -> str:
        """A story's key events, the newest first, each with a cited sentence; and its main entities."""
        told = self._loom.timeline(story_id, key_events=key_events, order="newest")
        parts = {"entities": [each.name for each in told.entities], "key_events": list(map(compact.event, told.events))}
        return compact.answer(compact.story(told.story) | parts)

    def report(
        self,
        query: Annotated[str | None, Query] = None,
        story_id: int | None = None,
        since: Time = None,
        until: Time = None,
    ) -> str:
        """One page on a query or else a story: the gist, developments, how figures moved, and who reported it."""
        return compact.answer(compact.report(self._loom.report(query, story=story_id, since=since, until=until)))

    def entity(self, name: Annotated[str, Field(description="Any spelling, in any language.")]) -> str:
        """A person, organisation or place: its spellings, who is named with it, and its latest stories."""
        profile = self._loom.entity(name)
        return compact.answer(
            {
                "name": profile.entity.name,
                "kind": profile.entity.kind,
                "mentions": profile.entity.mention_count,
                "spellings": [each.text for each in profile.entity.spellings[:10]],
                "appears_with": [each.name for each in profile.appears_with[:10]],
                "stories": list(map(compact.card, self._loom.stories(entity=name, sort="latest", limit=8))),
            }
        )


class Editing:
    def __init__(self, loom: Client, access: Access | None) -> None:
        self._loom, self._access = loom, access

    def review(self, limit: Limit = 5) -> str:
        """Stories and events that may be two (kinds split, split_event), and pairs that may be one. See `settle`."""
        page = self._loom.review(limit=limit)
        return compact.answer({"doubts": list(map(compact.doubt, page))}, total=page.total)

    def settle(self, context: Context, doubt_id: str, accept: bool, note: Note) -> str:
        """Answer a doubt from `review`: make its merge or split, or else keep its clusters as they are."""
        return _done(self._loom.settle(doubt_id, accept=accept, **self._signed(context, note)))

    def correct(
        self,
        context: Context,
        action: Action,
        ids: Annotated[list[int], Field(min_length=1, max_length=1000)],
        note: Note,
        title: Annotated[str | None, Field(description="For rename_story, or a merge.")] = None,
    ) -> str:
        """Correct the clusters, under your client's name. It outranks the model until it is undone.

        The ids are, for merge_stories or merge_events: two or more; split_story: the story, then the events to take
        out; move_event: the event, then its new story; keep: a story that is rightly one, or two that are rightly
        two; rename_story: the story; undo: the correction.
        """
        return _done(self._apply(action, ids, title, self._signed(context, note)))

    def _signed(self, context: Context, note: str) -> dict[str, Any]:
        """The signature of a client that may write."""
        if self._access:
            self._access.require_write(cast(Request, context.request_context.request))
        client = context.session.client_params
        name = client.client_info.name[: MAX_EDITOR_CHARS - 10] if client else "unnamed"
        return {"note": note, "editor": f"{name} (agent)"}

    def _apply(self, action: Action, ids: list[int], title: str | None, signed: dict[str, Any]) -> Correction:
        match action, ids:
            case "merge_stories" | "merge_events", _:
                return self._loom.merge("story" if action == "merge_stories" else "event", ids, title=title, **signed)
            case "split_story", [story, *events] if events:
                return self._loom.split_story(story, events, **signed)
            case "move_event", [event, story]:
                return self._loom.move_event(event, story, **signed)
            case "keep", [_] | [_, _]:
                return self._loom.keep(*ids, **signed)
            case "rename_story", [story]:
                return self._loom.rename("story", story, title or "", **signed)
            case "undo", [correction]:
                # A person's correction outranks an agent, as it does the model.
                if self._loom.correction(correction).editor != signed["editor"]:
                    raise BadQueryError("an agent may undo only its own corrections")
                return self._loom.undo(correction, editor=signed["editor"])
        raise BadQueryError("{action} does not take that many ids; see the tool's description", action=action)


def _done(made: Correction) -> str:
    done = {"correction_id": made.id, "did": made.describe(), "editor": made.editor, "undone": made.undone_at}
    return compact.answer(done)


def create_server(loom: Client, read_seconds: float, *, allow_edits: bool, access: Access | None = None) -> MCPServer:
    """`access` is for HTTP. Over stdio, the client has the rights of the user who started the server."""
    server = MCPServer("newsloom", instructions=_INSTRUCTIONS, version=version("newsloom"), log_level="WARNING")
    slots, reading, editing = threading.Semaphore(AT_ONCE), Reading(loom), Editing(loom, access)

    def add(tool: Callable[..., str], *, writes: bool = False) -> None:
        @wraps(tool)
        def guarded(**arguments: Any) -> str:
            try:
                with nullcontext() if writes else _limited(slots, read_seconds):
                    return tool(**arguments)
            except HTTPException as error:
                raise ToolError(str(error.detail)) from None
            except NewsloomError as error:
                if access and not isinstance(error, BadQueryError | ConflictError | NotFoundError | ReadTimeoutError):
                    log.error("%s", error)  # it names hosts and paths, which are for the operator
                    raise ToolError("the database or the model cannot be used now; the server's log says why") from None
                raise ToolError(str(error)) from None

        hints = ToolAnnotations(read_only_hint=not writes, open_world_hint=False)
        server.add_tool(guarded, annotations=hints, structured_output=False)

    for tool in (reading.top_stories, reading.ask, reading.search, reading.story, reading.report, reading.entity):
        add(tool)
    if allow_edits:
        add(editing.review)
        add(editing.settle, writes=True)
        add(editing.correct, writes=True)
    return server


@contextmanager
def _limited(slots: threading.Semaphore, seconds: float) -> Iterator[None]:
    """As in the HTTP API, only a few reads run at once, and each ends at the time limit."""
    if not slots.acquire(timeout=seconds):
        raise ReadTimeoutError("the server is busy with other reads: try again shortly")
    deadline, done = deadlines.Deadline(seconds), threading.Event()

    def enforce() -> None:
        done.wait(seconds)
        while not done.is_set():  # an interrupt that arrives just before its statement is lost
            deadline.expire()
            done.wait(_REPEAT_SECONDS)

    threading.Thread(target=enforce, daemon=True).start()
    try:
        with deadlines.applying(deadline):
            yield
    finally:
        done.set()
        slots.release()
