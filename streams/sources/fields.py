"""Gives a record's fields newsloom's names."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from matcher.errors import BadQueryError
from streams.sources.dates import is_time_of_day

# The usual names of each field, best first, without case, spaces or punctuation.
_USUAL = {
    "id": "id articleid newsid docid guid uuid 编号 文章id 新闻id",
    "title": "title headline articletitle newstitle webtitle heading 标题 標題 新闻标题 文章标题 题目",
    "text": "text fulltext content body articletext articlebody bodytext maintext articlecontent newscontent "
    "contenttext contenthtml contentencoded article 正文 内容 內容 內文 新闻内容 新闻正文 文章内容 "
    "description summary abstract snippet shortdescription 摘要",
    "published_at": "publishedat pubdate published publishdate publisheddate datepublished datepublish publicationdate "
    "publishtime publishedtime pubtime webpublicationdate 发布时间 发布日期 发表时间 發布時間 發佈時間 發布日期 "
    "date datetime 日期 timestamp time 时间 時間 createdat created seendate updatedat updated",
    "source": "source sourcename publisher publication outlet sitename 来源 來源 新闻来源 媒体 媒體",
    "url": "url link weburl articleurl permalink 链接 鏈接 連結 网址 網址 原文链接 新闻链接",
    "language": "language lang 语言 語言",
    "section": "section sectionname category 栏目 欄目 分类 分類 类别 频道 版块",
}
FIELDS = tuple(_USUAL)
_MAPPED = (*FIELDS, "image")  # a picture is found under its usual names, and is renamed only by a map
_RANKS = {name: (field, rank) for field, names in _USUAL.items() for rank, name in enumerate(names.split())}
REVISION_NAMES = frozenset(
    "revisedat updatedat updated updatetime dateupdated lastupdated modifiedat modified modifiedtime datemodified "
    "datemodify lastmodified 更新时间 更新時間 修改时间".split()
)
_INNER_NAMES = ("name", "title", "main", "rendered", "text", "value", "href", "$date", "$oid")
_TEXT_NAME = re.compile(
    rf"(?:own|raw|full|clean|meta|og)*(?:{'|'.join(_USUAL['text'].split())}|desc|teaser|excerpt|html|paragraphs"
    r"|lead|leadparagraph|standfirst|trailtext)(?:html|text|raw|content|snippet|placeholder)?"
)
_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]$")

FieldMap = Mapping[str, str]  # from a field to the column that holds it, or to "" for none


def parse_map(pairs: Mapping[str, str]) -> dict[str, str]:
    """COLUMN=FIELD is understood too."""
    mapping = {}
    for left, right in pairs.items():
        field, column = (right, left) if left not in _MAPPED and right in _MAPPED else (left, right)
        if field not in _MAPPED:
            raise BadQueryError(
                "cannot map {left}={right}: give FIELD=COLUMN, with a field of {fields}",
                left=left,
                right=right,
                fields=", ".join(_MAPPED),
            )
        mapping[field] = column
    return mapping


def plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, _REMARK.sub("", unicodedata.normalize("NFKC", name[:100]).strip()).casefold()))


def is_text_name(name: str) -> bool:
    """Whether a field of this name usually holds the body, or a part of it."""
    return bool(_TEXT_NAME.fullmatch(plain_name(name)))


@lru_cache(256)
def _usual_columns(names: tuple[str, ...]) -> dict[str, list[str]]:
    ranked = sorted((found, name != found[0], name) for name in names if (found := _RANKS.get(plain_name(name))))
    columns: dict[str, list[str]] = {}
    for (field, _), _, name in ranked:
        columns.setdefault(field, []).append(name)
    return columns


def columns_for(names: tuple[str, ...], mapping: FieldMap) -> dict[str, list[str]]:
    """For each field that these names could give, the candidates, best first."""
    if not mapping:
        return _usual_columns(names)
    chosen = {field: _named(names, column) for field, column in mapping.items()}
    taken = {name for found in chosen.values() for name in found}
    return {
        field: found
        for field, found in (_usual_columns(tuple(n for n in names if n not in taken)) | chosen).items()
        if found
    }


def _named(names: tuple[str, ...], column: str) -> list[str]:
    if column in names or not column:
        return [column] if column else []
    alike = [name for name in names if plain_name(name) == plain_name(column) != ""]
    return alike[:1] or ([column] if column.partition(".")[0] in names else [])


def _at(record: dict[str, Any], column: str) -> Any:
    if column in record:
        return record[column]
    value: Any = record
    for step in column.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _scalar(field: str, value: Any) -> tuple[Any, str | None]:
    """The text inside a nested value, and the name that it had there."""
    if isinstance(value, dict):
        inner = next((name for name in _INNER_NAMES if isinstance(value.get(name), str | int)), None)
        return (value[inner], inner) if inner else (value, None)
    if isinstance(value, list) and field == "text" and all(isinstance(each, str) for each in value):
        return "\n".join(value), None
    if isinstance(value, list) and field == "section" and len(value) == 1:
        return value[0], None
    return int(value) if isinstance(value, float) and value.is_integer() else value, None


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def rename(record: dict[str, Any], mapping: FieldMap) -> tuple[dict[str, Any], dict[str, str]]:
    """The record under newsloom's names, and the column that gave each field. Nothing in it is dropped."""
    used: dict[str, str] = {}
    replacements: dict[str, dict[str, Any]] = {}
    for field, columns in columns_for(tuple(record), mapping).items():
        values = {column: _scalar(field, _at(record, column)) for column in columns}
        filled = [c for c, (value, _) in values.items() if not is_blank(value) and type(value) in (str, int, float)]
        if field == "published_at":
            filled.sort(key=lambda column: is_time_of_day(str(values[column][0])) if len(values) > 1 else False)
        if not filled:
            if field in ("title", "text") and not is_blank(values[columns[0]][0]):
                filled = columns  # so that it is refused by name
            else:
                continue
        column, (value, inner) = filled[0], values[filled[0]]
        used[field] = f"{column}.{inner}" if inner else column
        if field == "published_at" and len(filled) > 1 and ":" not in str(value):
            clock = str(values[filled[-1]][0])
            if is_time_of_day(clock):
                value, used[field] = f"{value} {clock}", f"{column} and {filled[-1]}"
        rest = (
            {f"{column}.{name}": each for name, each in _at(record, column).items() if name != inner} if inner else {}
        )
        replacements.setdefault(column, {}).update({field: value} | rest)
    renamed: dict[str, Any] = {}
    for name, value in record.items():
        if name in replacements:
            renamed |= replacements.pop(name)
        elif (name in FIELDS or name in mapping) and not is_blank(value):
            renamed[f"own_{name}"] = value
        elif name not in used:
            renamed[name] = value
    for fields in replacements.values():
        renamed |= fields
    return renamed, used


def is_article(value: Any, mapping: FieldMap) -> bool:
    return isinstance(value, dict) and not {"title", "text"}.isdisjoint(columns_for(tuple(value), mapping))
