"""A report as a document."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from matcher.text.search_terms import IDEOGRAPHS
from newsloom.render.blocks import Block, Format, Span, as_document, as_markdown
from newsloom.render.translation import SOURCE_LANGUAGE, count, language_name, translate
from storage.days import CalendarDay, day_of
from storage.reports import Figure, Report
from storage.views import ArticleSummary
from streams.settings import zone_named

MAX_WORDS = 600
_SPARE_WORDS = 20  # for headings in another language
_WORDS_PER_IDEOGRAPH = 0.6
_TITLE_CHARS, _ID_CHARS = 200, 64


def report_as(form: Format, report: Report, language: str) -> str:
    return as_document(form, report_blocks(report, language), report_title(report, language), language)


def report_title(report: Report, language: str) -> str:
    return translate(language, "Report: {}").format(report.title[:_TITLE_CHARS])


def file_name(report: Report) -> str:
    """Without its extension."""
    subject = report.story_id or "-".join(re.findall(r"\w+", report.title.lower()))[:60]
    return f"report-{subject}".rstrip("-")


def words_in(text: str) -> float:
    ideographs = sum(map(len, IDEOGRAPHS.findall(text)))
    return len(IDEOGRAPHS.sub(" ", text).split()) + _WORDS_PER_IDEOGRAPH * ideographs


def fits_a_page(report: Report) -> bool:
    return words_in(as_markdown(report_blocks(report, SOURCE_LANGUAGE))) <= MAX_WORDS - _SPARE_WORDS


def report_blocks(report: Report, language: str) -> list[Block]:
    t = partial(translate, language)
    blocks = [Block("title", [Span(report_title(report, language))]), Block("note", [Span(_span(report, language))])]
    if not report.article_count:
        blocks.append(Block("text", [Span(t("No news in this time."))]))
    new = t("New since {}").format(_when(report, report.since)) if report.since else t("Developments")
    parts = (
        (t("In short"), [Block("cited", [Span(each.text), *_cited(each.article, language)]) for each in report.gist]),
        (t("Earlier"), list(_developments(report, language, new=False))),
        (new, list(_developments(report, language, new=True))),
        (t("How the figures moved"), [block for each in report.figures for block in _figure(report, each, language)]),
        (t("Who reported it"), list(_coverage(report, language))),
    )
    for heading, own in parts:
        blocks += [Block("part", [Span(heading)]), *own] if own else []
    return blocks


def _span(report: Report, language: str) -> str:
    t = partial(translate, language)
    ends = ((t("From {}"), report.since), (t("Up to {}"), report.until))
    facts = [words.format(_when(report, at)) for words, at in ends if at]
    return " · ".join([*facts, t("Time zone: {}").format(report.timezone)])


def _when(report: Report, at: datetime | None, *, clock: bool = True) -> str:
    """The first and the last second of a day stand for the day."""
    if at is None:
        return ""
    zone = zone_named(report.timezone)
    hour = f"{at.astimezone(zone):%H:%M:%S}"
    timed = clock and not isinstance(at, CalendarDay) and hour not in ("00:00:00", "23:59:59")
    return f"{day_of(at, zone)}{f' {hour[:5]}' * timed}"


def _cited(article: ArticleSummary, language: str) -> list[Span]:
    name = article.source or translate(language, "article {}").format(article.id[:_ID_CHARS])
    return [Span(" ("), Span(name[:_TITLE_CHARS], article.url), Span(")")]


def _developments(report: Report, language: str, *, new: bool) -> Iterator[Block]:
    t = partial(translate, language)
    for each in (each for each in report.developments if each.is_new == new):
        day = Span(f"{_when(report, each.first_at, clock=False)} ", muted=True)
        cited = _cited(each.article, language)
        if each.source_count > 1:
            cited.insert(-1, Span(f", {count(each.source_count, 'source', language)}"))
        facts = [t("revised on {}").format(_when(report, each.revised_at, clock=False))] if each.revised_at else []
        if not new and each.article_count:
            facts.append(t("{} since").format(count(each.article_count, "article", language)))
        yield Block("item", [day, Span(each.title), *cited, *(Span(f" · {fact}") for fact in facts)])


def _figure(report: Report, figure: Figure, language: str) -> Iterator[Block]:
    t = partial(translate, language)
    names = {
        "dead": t("Dead"),
        "injured": t("Injured"),
        "missing": t("Missing"),
        "trapped": t("Trapped"),
        "rescued": t("Rescued"),
        "evacuated": t("Evacuated"),
        "displaced": t("Displaced"),
        "arrested": t("Arrested"),
        "ill": t("Cases of illness"),
        "signatories": t("Signatories"),
        "on strike": t("On strike"),
        "jobs cut": t("Jobs cut"),
        "recalled": t("Vehicles recalled"),
        "without power": t("Without power"),
        "flights cancelled": t("Flights cancelled"),
    }
    name = names[figure.quantity] + (f" ({figure.of})" if figure.of else "")
    yield Block("headline", [Span(f"{name}: {' → '.join(row.written for row in figure.rows)}")])
    for row in figure.rows:
        yield Block(
            "item", [Span(f"{_when(report, row.at)} ", muted=True), Span(row.sentence), *_cited(row.article, language)]
        )


def _coverage(report: Report, language: str) -> Iterator[Block]:
    t, n = partial(translate, language), partial(count, language=language)
    if not report.article_count:
        return
    articles = n(report.article_count, "article")
    facts = [t("the newest {}").format(articles) if report.capped else articles, n(report.event_count, "event")]
    facts += [n(report.source_count, "source")] if report.source_count else []
    facts.append(", ".join(f"{language_name(language, code)} {own:,}" for code, own in [*report.languages.items()][:8]))
    yield Block("text", [Span(" · ".join(facts))])
    if report.sources:
        listed = ", ".join(f"{name[:_TITLE_CHARS]} {own:,}" for name, own in report.sources.items())
        yield Block("text", [Span(t("Sources: ") + listed)])
    if first := report.first_report:
        words = t("First: {}").format(report.first_source) if report.first_source else t("Among the first")
        when = f", {_when(report, first.published_at)}" if first.published_at else ""
        yield Block("cited", [Span(f"{words}{when} · "), Span(first.title, first.url)])
