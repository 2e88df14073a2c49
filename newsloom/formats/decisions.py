"""What each placement decision means, in words."""

DECISIONS = {
    "repost": "It is a repost, and follows its original.",
    "joined_event": "On arrival it joined an event.",
    "joined_story": "On arrival it started an event, in an existing story.",
    "new_story": "On arrival it started an event and a story.",
    "reclustered": "Re-clustering moved it here, with hindsight.",
    "corrected": "An editor put it here.",
}
DIGEST = "It is a digest of several stories, so it is matched with nothing."
