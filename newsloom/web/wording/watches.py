"""The Chinese of the pages for watches."""

CHINESE = {
    "Watches": "关注",
}
