"""What a failed health check means, and what to do about it."""

from matcher.errors import translatable
from newsloom.render.errors import worded
from newsloom.render.translation import SOURCE_LANGUAGE, translate
from storage.views import Trouble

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


def describe(trouble: Trouble, language: str = SOURCE_LANGUAGE) -> str:
    return translate(language, _TROUBLES[trouble.kind]).format(
        subject=trouble.subject, cause=worded(language, trouble.cause)
    )
