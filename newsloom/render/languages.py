"""How a timeline of linked stories tells its two languages apart."""

from newsloom import Event, Timeline

LANGUAGES = {"en": "English", "zh": "Chinese"}


def is_bilingual(timeline: Timeline) -> bool:
    return bool(timeline.links) and any(each.language != timeline.story.language for each in timeline.events)


def language_mark(timeline: Timeline, event: Event) -> str:
    return f"({event.language}) " if is_bilingual(timeline) else ""
