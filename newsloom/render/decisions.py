"""Why an article is where it is, in one sentence."""

from functools import partial

from matcher.errors import translatable
from newsloom.render.translation import SOURCE_LANGUAGE, translate
from storage.views import Explanation

DIGEST = translatable("It is a digest of several stories, so it is matched with nothing.")
_DECISIONS = {
    "repost": translatable("It is a near-verbatim copy of “{title}”, and follows it"),
    "joined_event": translatable("On arrival it joined this event"),
    "joined_story": translatable("On arrival it started an event in this story"),
    "new_story": translatable("On arrival no story fitted, so it started one"),
    "reclustered": translatable("Re-clustering moved it here, on seeing all the articles at once"),
    "regrouped": translatable("The articles that it first followed are no longer here, and it stayed with these"),
    "own_event": translatable(
        "No other article now reports the same happening, so it is an event of its own in this story"
    ),
    "own_story": translatable("No other article now belongs with it, so it is a story of its own"),
    "corrected": translatable("An editor put it here, with correction {number}"),
}
_RUNNERS_UP = {
    "event": translatable("; the runner-up was the event “{title}”"),
    "story": translatable("; the runner-up was the story “{title}”"),
}


def percent(value: float) -> str:
    return ">99%" if value > 0.99 else "<1%" if value < 0.01 else f"{value:.0%}"


def reason(why: Explanation, language: str = SOURCE_LANGUAGE) -> str:
    """Its numbers are those of the classifier that decided."""
    t = partial(translate, language)
    if why.digest and why.decision == "new_story" and not why.correction_id:
        return t(DIGEST)
    parts = [t(_DECISIONS[why.decision]).format(title=why.closest and why.closest.title, number=why.correction_id)]
    if why.decision not in ("repost", "corrected"):
        if chance := {"joined_event": why.event_probability, "joined_story": why.story_probability}.get(why.decision):
            parts.append(t(" ({percent} sure)").format(percent=percent(chance)))
        if why.correction_id:
            parts.append(t(", and an editor's correction {number} moved that").format(number=why.correction_id))
        elif why.merged_since:
            parts.append(t(", which was later merged with another"))
        if why.closest:
            parts.append(t("; it is closest to “{title}”").format(title=why.closest.title))
        if why.shared_names:
            parts.append(t(", which also names {names}").format(names=t(", ").join(why.shared_names)))
        if rival := why.runner_up:
            parts.append(t(_RUNNERS_UP[rival.level]).format(title=rival.title))
            if rival.probability is not None:
                parts.append(t(" ({percent})").format(percent=percent(rival.probability)))
    return t("{sentence}.").format(sentence="".join(parts))
