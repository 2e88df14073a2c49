"""The words of a story's coverage."""

UNNAMED = "(no source)"
_UNITS = ((86_400, "d", "天"), (3600, "h", "小时"), (60, "min", "分"), (1, "s", "秒"))


def delay(seconds: int | None, language: str = "en", *, sole: bool = True) -> str:
    """In its two largest units. `sole` says that one outlet was first."""
    if not seconds:
        words = ("first", "首发") if sole else ("tie", "并列")
        return "–" if seconds is None else words[language == "zh"]
    parts = []
    for size, english, chinese in [unit for unit in _UNITS if unit[0] <= seconds][: 2 if seconds >= 3600 else 1]:
        number, seconds = divmod(seconds, size)
        parts += [f"{number} {chinese if language == 'zh' else english}"] if number else []
    return f"+{' '.join(parts)}"
