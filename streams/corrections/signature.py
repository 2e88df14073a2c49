"""Who made a correction, and why."""

from matcher.errors import BadQueryError

MAX_NOTE_CHARS = 1000
MAX_EDITOR_CHARS = 100
Signature = dict[str, str | None]


def signature(note: str | None, editor: str | None) -> Signature:
    for what, text, most in (("a note", note, MAX_NOTE_CHARS), ("an editor's name", editor, MAX_EDITOR_CHARS)):
        if text and len(text) > most:
            raise BadQueryError("{what} may have {most} characters", what=what, most=most)
    return {"note": note or None, "editor": " ".join((editor or "").split()) or None}
