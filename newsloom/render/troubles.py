"""What a failed health check means, and what to do about it."""

from collections.abc import Iterable

from matcher.errors import translatable
from newsloom.render.errors import worded
from newsloom.render.translation import SOURCE_LANGUAGE, language_name, translate
from storage.views import Trouble
from streams.settings import RECOMMENDED_ENCODER

_TROUBLES = {
    "run_stopped": translatable(
        "The last re-clustering stopped and changed nothing, because it would have moved too many articles. "
        "Look with `newsloom recluster --dry-run`, and apply it with `--force`."
    ),
    "run_failed": translatable("The last re-clustering did not finish. Run `newsloom recluster` to see why."),
    "night_missed": translatable(
        "Articles have waited over a day to be re-clustered. "
        "Keep `newsloom run` going, or schedule `newsloom recluster`."
    ),
    "polls_missed": translatable(
        "Feeds that have not been polled for over two days: {cause}. "
        "Start `newsloom run`, which polls them and re-clusters every night."
    ),
    "feed_failing": translatable("The feed {subject} fails: {cause}"),
    "feed_gone": translatable("The feed {subject} is gone, and no longer polled."),
    "delivery_failing": translatable("Alerts of {subject} cannot be sent: {cause}"),
    "alerts_dropped": translatable(
        "Messages of {subject} that were given up for a recipient: {cause}. `newsloom alerts` still lists the alerts. "
        "Mend the address; a `newsloom watch test` that gets through clears this count."
    ),
    "records_expired": translatable(
        "Kafka removed up to {cause} records before they were read ({subject}). "
        "Send them again, and raise the topic's retention."
    ),
    "brokers_away": translatable("Kafka does not answer."),
}
_UNDER_RUN = {
    "night_missed": translatable(
        "Articles have waited over a day to be re-clustered. "
        "`newsloom run` catches up by itself; if this stays, look at its log."
    ),
    "polls_missed": translatable(
        "Feeds that have not been polled for over two days: {cause}. "
        "`newsloom run` catches up by itself; if this stays, look at its log."
    ),
}
_ENCODER_HINT = translatable(
    "Linking stories in {languages} to other languages needs an encoder. "
    'In a clone, run `pip install ".[encoder]"`, then `newsloom recluster --encoder {name}` once. '
    "To do without it, and without this note, use `--encoder none`."
)


def encoder_hint(codes: Iterable[str], language: str = SOURCE_LANGUAGE) -> str:
    names = ", ".join(language_name(language, code) for code in codes)
    return translate(language, _ENCODER_HINT).format(languages=names, name=RECOMMENDED_ENCODER)


def describe(trouble: Trouble, language: str = SOURCE_LANGUAGE, under_run: bool = False) -> str:
    messages = _TROUBLES | _UNDER_RUN if under_run else _TROUBLES
    return translate(language, messages[trouble.kind]).format(
        subject=trouble.subject, cause=worded(language, trouble.cause)
    )
