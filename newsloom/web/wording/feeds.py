"""The Chinese of the pages for feeds."""

CHINESE = {
    "Feeds": "订阅源",
}
