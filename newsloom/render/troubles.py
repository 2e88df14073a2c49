"""What is wrong, and what to do about it."""

from newsloom import Trouble

_WORDS = {
    "run_stopped": (
        "The last re-clustering stopped and changed nothing, because it would have moved too many articles. "
        "Look with `newsloom recluster --dry-run`, and apply it with `--force`.",
        "上次重新聚类因为要移动的报道过多而中止，未作任何改动。"
        "请先用 `newsloom recluster --dry-run` 查看，再用 `--force` 执行。",
    ),
    "run_failed": (
        "The last re-clustering did not finish. Run `newsloom recluster` to see why.",
        "上次重新聚类没有完成。请运行 `newsloom recluster` 查看原因。",
    ),
    "night_missed": (
        "Articles have waited over a day to be re-clustered. "
        "Keep `newsloom run` going, or schedule `newsloom recluster`.",
        "有报道等待重新聚类已超过一天。请保持 `newsloom run` 运行，或定时执行 `newsloom recluster`。",
    ),
    "feed_failing": ("The feed {subject} fails: {cause}", "订阅源 {subject} 出错：{cause}"),
    "feed_gone": ("The feed {subject} is gone, and no longer polled.", "订阅源 {subject} 已下线，不再抓取。"),
    "delivery_failing": ("Alerts of {subject} cannot be sent: {cause}", "“{subject}”的提醒无法发送：{cause}"),
    "alerts_dropped": (
        "Messages of {subject} that were given up for a recipient: {cause}. `newsloom alerts` still lists the alerts. "
        "Mend the address; a `newsloom watch test` that gets through clears this count.",
        "“{subject}”有 {cause} 条消息未能送达，已放弃发送。`newsloom alerts` 仍会列出这些提醒。"
        "请修复接收地址；`newsloom watch test` 发送成功后，此计数清零。",
    ),
    "records_expired": (
        "Kafka removed up to {cause} records before they were read ({subject}). "
        "Send them again, and raise the topic's retention.",
        "Kafka 在读取之前删除了最多 {cause} 条记录（{subject}）。请重新发送，并延长该主题的保留时间。",
    ),
    "brokers_away": ("Kafka does not answer.", "Kafka 没有响应。"),
}


def describe(trouble: Trouble, language: str = "en") -> str:
    return _WORDS[trouble.kind][language == "zh"].format(subject=trouble.subject, cause=trouble.cause)
