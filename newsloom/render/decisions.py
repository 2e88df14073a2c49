"""Why an article is where it is, in one sentence."""

from newsloom import Explanation

DIGEST = "It is a digest of several stories, so it is matched with nothing."
_WORDS = {
    "digest": (DIGEST[:-1], "这是多条新闻的汇编，不与其他报道匹配"),
    "repost": ("It is a near-verbatim copy of “{title}”, and follows it", "它与“{title}”几乎逐字相同，跟随原文归类"),
    "joined_event": ("On arrival it joined this event", "入库时加入了这个事件"),
    "joined_story": ("On arrival it started an event in this story", "入库时在这个专题中开启了新事件"),
    "new_story": ("On arrival no story fitted, so it started one", "入库时没有合适的专题，因此开启了新专题"),
    "reclustered": (
        "Re-clustering moved it here, on seeing all the articles at once",
        "重新聚类时综合全部报道，把它移到了这里",
    ),
    "corrected": ("An editor put it here, with correction {number}", "编辑通过第 {number} 号更正把它放在这里"),
    "sure": (" ({percent} sure)", "（把握 {percent}）"),
    "merged": (", which was later merged with another", "，后来与其他报道合并"),
    "moved": (", and an editor's correction {number} moved that", "，编辑的第 {number} 号更正又移动了它"),
    "closest": ("; it is closest to “{title}”", "；最接近的是“{title}”"),
    "names": (", which also names {names}", "，两篇都提到{names}"),
    "event": ("; the runner-up was the event “{title}”", "；其次考虑的是事件“{title}”"),
    "story": ("; the runner-up was the story “{title}”", "；其次考虑的是专题“{title}”"),
    "chance": (" ({percent})", "（{percent}）"),
    "end": (".", "。"),
}


def percent(value: float) -> str:
    return ">99%" if value > 0.99 else "<1%" if value < 0.01 else f"{value:.0%}"


def reason(why: Explanation, language: str = "en") -> str:
    """Its numbers are those of the classifier that decided."""
    chinese = language == "zh"

    def words(key: str, **values: object) -> str:
        return _WORDS[key][chinese].format(**values)

    if why.digest and why.decision == "new_story" and not why.correction_id:
        return words("digest") + words("end")
    parts = [words(why.decision, title=why.closest and why.closest.title, number=why.correction_id)]
    if why.decision not in ("repost", "corrected"):
        if chance := {"joined_event": why.event_probability, "joined_story": why.story_probability}.get(why.decision):
            parts.append(words("sure", percent=percent(chance)))
        if why.correction_id or why.merged_since:
            parts.append(words("moved" if why.correction_id else "merged", number=why.correction_id))
        if why.closest:
            parts.append(words("closest", title=why.closest.title))
        if why.shared_names:
            parts.append(words("names", names=("、" if chinese else ", ").join(why.shared_names)))
        if rival := why.runner_up:
            parts.append(words(rival.level, title=rival.title))
            parts += [] if rival.probability is None else [words("chance", percent=percent(rival.probability))]
    return "".join(parts) + words("end")
