"""Entities: lists of them, a story's, and all about one."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    func,
    or_,
    select,
)

from matcher.article import DAY
from matcher.entities.mentions import KINDS, Kind, folded, spelling_id
from matcher.lang import DEFAULT, declared, language
from matcher.lang.inflection import declining, forms_of, stem_of, stems_of
from storage import lists
from storage.backends.sql import AnyRow, among, storable
from storage.schema import articles, mentions, spellings
from storage.views import DayCount, Entity, EntityProfile, Results, Spelling, moment

EntitySort = Literal["size", "trending"]
_VOTES_PER_MENTION = 0.1  # with fewer, a name has no kind, and is listed only when asked for
_USUAL_DAYS = 7
_COMPANIONS = 15
_TRENDING = 300
_ARTICLES_READ = 1000
_VOLUME_DAYS = 366
_NAMED = mentions.join(spellings, spellings.c.id == mentions.c.spelling)


def find(connection: Connection, spelling: int) -> int | None:
    return connection.scalar(select(spellings.c.entity).where(spellings.c.id == spelling))


def find_all(connection: Connection, names: Iterable[str], same_as: Callable[[int], int]) -> dict[str, int]:
    """The entity of each name that has one. `same_as` is the gazetteer, which knows spellings that no article has."""

    def known(ids: dict[str, int]) -> dict[str, int]:
        query = select(spellings.c.id, spellings.c.entity).where(among(connection, spellings.c.id, ids.values()))
        entity = {row.id: row.entity for row in connection.execute(query)} if ids else {}
        return {name: entity[each] for name, each in ids.items() if each in entity}

    ids = {name: spelling_id(folded(name)) for name in names}
    found = known(ids)
    found |= known({name: same_as(each) for name, each in ids.items() if name not in found})
    ending = language(DEFAULT).possessive
    found |= known({name: spelling_id(folded(name).removesuffix(ending)) for name in ids if name not in found})
    return found | {name: entity for name in ids if name not in found and (entity := _by_form(connection, name))}


def _by_form(connection: Connection, name: str) -> int | None:
    """A word may be asked for in the nominative, where articles have only its other cases."""
    forms = {(spelling_id(form), code) for form, code in forms_of(folded(name))}
    query = select(spellings).where(among(connection, spellings.c.id, {each for each, _ in forms}))
    rows = connection.execute(query.order_by(spellings.c.articles.desc()))
    return next((row.entity for row in rows if row.text and (row.id, declining(row.languages)) in forms), None)


def mentioned(connection: Connection, keys: Collection[int], among_these: Collection[int]) -> list[AnyRow]:
    """Rows of article and entity."""
    wanted = among(connection, mentions.c.article, keys), among(connection, spellings.c.entity, among_these)
    return list(connection.execute(select(mentions.c.article, spellings.c.entity).select_from(_NAMED).where(*wanted)))


def shared_names(connection: Connection, key: int, other: int) -> list[str]:
    """As the first article spells them, its main ones first."""
    named = select(spellings.c.entity).select_from(_NAMED).where(mentions.c.article == other).correlate(None)
    own = select(spellings.c.entity, spellings.c.text).select_from(_NAMED).where(mentions.c.article == key)
    rows = connection.execute(
        own.where(spellings.c.entity.in_(named)).order_by(mentions.c.weight.desc(), spellings.c.id)
    )
    return list({row.entity: row.text for row in rows if row.text}.values())


def articles_of(entity: int) -> Select[int]:
    own = select(spellings.c.id).where(spellings.c.entity == entity)
    return select(mentions.c.article).where(mentions.c.spelling.in_(own))


def _language_of(row: AnyRow) -> str:
    """Of the languages that had a spelling, the one that it belongs to. Latin letters in Chinese text are English."""
    unspaced = [each.code for each in declared() if not each.space]
    if max(row.text) >= "\u3400":
        return next((code for code in row.languages.split() if code != DEFAULT), unspaced[0])
    codes: list[str] = [code for code in row.languages.split() if code not in unspaced]
    return DEFAULT if DEFAULT in codes or not codes else codes[0]


def _nominatives(rows: Sequence[AnyRow]) -> dict[int, int]:
    """For the least inflected among each name's forms, the articles of them all."""
    forms = defaultdict(list)
    for row in rows:
        code = declining(row.languages)
        rank = sum(stem_of(word, code)[1] for word in row.text.split())
        forms[stems_of(row.text, code) if code else row.id].append((rank, row.id, row.articles))
    totals = ((own, sum(count for *_, count in own)) for own in forms.values())
    # A rare form may be a word that was cut short.
    return {min(each for each in own if 8 * len(own) * each[2] >= total)[1]: total for own, total in totals}


def _view(rows: Sequence[AnyRow]) -> Entity:
    total, votes = sum(row.articles for row in rows), [sum(getattr(row, kind) for row in rows) for kind in KINDS]
    kind = KINDS[votes.index(max(votes))] if max(votes) >= max(1, _VOTES_PER_MENTION * total) else None
    nominatives = _nominatives(rows)

    def fitness(row: AnyRow) -> tuple[float, int, str]:
        """A full name is preferred to a surname, a country to its adjective, and a nominative to other cases."""
        derived = row.translation and row.text.isascii() and not row.text.isupper()
        weight = 5 if row.surname and kind == "person" else 0.2 if derived else 1
        return nominatives.get(row.id, 0) * weight, row.articles, row.text

    named = sorted((row for row in rows if row.text), key=fitness, reverse=True)
    shown = [Spelling(row.written or row.text, _language_of(row), row.articles) for row in named]
    return Entity(shown[0].text if shown else "", kind, total, shown)


def entities_by_id(connection: Connection, ids: Collection[int]) -> dict[int, Entity]:
    rows = defaultdict(list)
    for row in connection.execute(select(spellings).where(among(connection, spellings.c.entity, ids))):
        rows[row.entity].append(row)
    return {entity: _view(own) for entity, own in rows.items()}


def _is_of(kind: Kind) -> ColumnElement[bool]:
    votes, at = [func.sum(spellings.c[each]) for each in KINDS], KINDS.index(kind)
    enough = votes[at] >= _VOTES_PER_MENTION * func.sum(spellings.c.articles)
    return and_(enough, *(votes[at] > each for each in votes[:at]), *(votes[at] >= each for each in votes[at + 1 :]))


def list_entities(
    connection: Connection,
    text: str,
    exact: int | None,
    kind: Kind | None,
    sort: EntitySort,
    limit: int,
    cursor: str | None,
) -> Results[Entity]:
    """`exact` is the entity of which `text` is a whole spelling."""
    total = func.sum(spellings.c.articles)
    query = select(total, spellings.c.entity).group_by(spellings.c.entity).having(total > 0)
    if text:
        holding = select(spellings.c.entity).where(spellings.c.text.icontains(storable(text), autoescape=True))
        query = query.where(or_(spellings.c.entity.in_(holding), spellings.c.entity == exact))
    if kind or not text:
        query = query.having(or_(*map(_is_of, [kind] if kind else KINDS)))
    after = tuple(lists.decode(cursor, sort, 2)) if cursor else None
    recent: dict[int, int] = {}
    if sort == "trending":
        recent, rise = _trending(connection)
        rows = connection.execute(query.where(among(connection, spellings.c.entity, rise)))
        ranked = sorted(((rise[entity], entity) for _, entity in rows), reverse=True)
        found_in_all = len(ranked)
        ranked = [each for each in ranked if after is None or each < after]
    else:
        found_in_all = connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()
        if after:
            query = query.having(or_(total < after[0], and_(total == after[0], spellings.c.entity < after[1])))
        query = query.order_by(total.desc(), spellings.c.entity.desc()).limit(limit + 1)
        ranked = [(int(count), entity) for count, entity in connection.execute(query)]
    page, following = lists.cut(ranked, limit, sort, lambda row: row)
    found = entities_by_id(connection, [entity for _, entity in page])
    shown = [replace(found[entity], recent_articles=recent.get(entity)) for _, entity in page]
    return Results(shown, following, found_in_all)


def _counts(chosen: Select[int]) -> Select[int, int]:
    """Entities, and how many of these articles name each."""
    count = func.count(mentions.c.article.distinct())
    query = select(spellings.c.entity, count).select_from(_NAMED).where(mentions.c.article.in_(chosen))
    return query.group_by(spellings.c.entity)


def _ranked(connection: Connection, counts: Select[int, int], limit: int, *order: Any) -> dict[int, int]:
    entity, count = counts.selected_columns
    return {each: n for each, n in connection.execute(counts.order_by(count.desc(), *order, entity).limit(limit))}  # noqa: C416


def _trending(connection: Connection) -> tuple[dict[int, int], dict[int, int]]:
    """Articles in the newest day, and how far that is above what a sample of the week before would lead to expect."""
    published = articles.c.published_at
    at = connection.scalar(select(func.max(published)).where(published <= int(time.time()) + DAY))
    if at is None:
        return {}, {}
    today = select(articles.c.key).where(published.between(at - DAY, at)).order_by(published.desc())
    week = select(articles.c.key).where(published.between(at - (1 + _USUAL_DAYS) * DAY, at - DAY - 1))
    today, week = today.limit(5 * _ARTICLES_READ), week.order_by(published).limit(5 * _ARTICLES_READ)
    recent, usual = (_ranked(connection, _counts(each), n) for each, n in ((today, _TRENDING), (week, 10 * _TRENDING)))
    sizes = [connection.scalar(select(func.count()).select_from(each.subquery())) or 1 for each in (today, week)]
    expected = {entity: usual.get(entity, 0) * sizes[0] / sizes[1] for entity in recent}
    return recent, {
        each: round(1000 * (n - expected[each]) / (expected[each] + 3) ** 0.5) for each, n in recent.items()
    }


def _main(connection: Connection, chosen: Select[int], limit: int, but: int | None = None) -> list[Entity]:
    counts = _ranked(connection, _counts(chosen), 4 * limit, func.sum(mentions.c.weight).desc())
    found = entities_by_id(connection, counts.keys() - {but})
    listed = (each for each in counts if each != but and found[each].kind)
    return [replace(found[each], shared_articles=counts[each]) for each in listed][:limit]


def of_story(connection: Connection, story_id: int, limit: int) -> list[Entity]:
    latest = select(articles.c.key).where(articles.c.story_id == story_id).order_by(articles.c.published_at.desc())
    return _main(connection, latest.limit(_ARTICLES_READ), limit)


def profile(connection: Connection, entity: int) -> EntityProfile:
    own, day = articles_of(entity), (articles.c.published_at // DAY).label("day")
    dated = select(day).where(articles.c.key.in_(own), articles.c.published_at >= 0).subquery()
    by_day = select(dated.c.day, func.count()).group_by(dated.c.day).order_by(dated.c.day.desc()).limit(_VOLUME_DAYS)
    volume = [DayCount(moment(int(each) * DAY, date_only=True), count) for each, count in connection.execute(by_day)]
    latest = own.order_by(mentions.c.article.desc()).limit(_ARTICLES_READ).correlate(None)
    beside = _main(connection, latest, _COMPANIONS, but=entity)
    return EntityProfile(entities_by_id(connection, [entity])[entity], volume[::-1], beside)
