"""Chinese."""

from matcher.lang.base import Language

LANGUAGE = Language("zh", names=("Chinese", "中文"), space="", lead_tokens=120)
