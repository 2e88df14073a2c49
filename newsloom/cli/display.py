"""How each result looks in the terminal."""

from typing import TYPE_CHECKING, Any

from matcher.metrics import LARGEST
from newsloom import (
    Calibration,
    Comparison,
    Correction,
    Coverage,
    Doubt,
    Entity,
    Evaluation,
    Explanation,
    Hit,
    Match,
    Page,
    Preview,
    ReclusterReport,
    Related,
    Results,
    Run,
    SearchResult,
    Status,
    StoredRefusal,
    Story,
    Timeline,
)
from newsloom.cli.terminal import day, line, minute, say, table
from newsloom.render.counts import count
from newsloom.render.coverage import UNNAMED, delay
from newsloom.render.decisions import DIGEST, reason
from newsloom.render.languages import LANGUAGES, language_mark
from newsloom.render.troubles import describe

if TYPE_CHECKING:
    from matcher.training.sections import SectionScores

_CONCEPTS_SHOWN = 6
_SENTENCE_CHARS = 160


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}%"


def stories(page: Page[Story]) -> None:
    if not page.items:
        say("No stories. Add articles with `newsloom ingest FILE`, or widen the filters.")
        return
    rows = (
        (s.id, s.event_count, s.article_count, day(s.first_at), day(s.last_at), s.section, _linked(s)) for s in page
    )
    table([">story", ">events", ">articles", ">from", ">to", "section", "title"], rows)
    _more(page.next)


def _linked(story: Story) -> str:
    ids = ", ".join(map(str, story.linked_story_ids))
    title, latest = f"{story.title}  [linked: {ids}]" if ids else story.title, story.latest_development
    return f"{title}  [latest: {latest.title}]" if latest and latest.title != story.title else title


def entities(page: Page[Entity]) -> None:
    if not page.items:
        say("No entities. In a database from an earlier release, `newsloom entities --rebuild` finds them.")
        return
    rows = ((e.mention_count, e.kind, e.name, ", ".join(each.text for each in e.spellings[1:9])) for e in page)
    table([">mentions", "kind", "name", "other spellings"], rows)
    _more(page.next)


def _more(cursor: str | None) -> None:
    if cursor:
        say(f"More: add --cursor {cursor}")


def _total(page: Results[Any], noun: str) -> None:
    if page.total:
        say(f"{len(page.items):,} of {count(page.total, noun)}.")
    else:
        say("Nothing matches. Try fewer words, or wider filters.")
    _more(page.next)


def articles(page: Results[Hit]) -> None:
    for hit in page:
        facts = (hit.source, "repost" if hit.repost else None, f"story {hit.story_id}", f"id {hit.id}")
        line(
            (minute(hit.published_at), "cyan"),
            "  ",
            (hit.title, "bold"),
            (f"  {', '.join(filter(None, facts))}", "dim"),
        )
        if hit.excerpt:
            line(f"{'':18}{hit.excerpt}")
    _total(page, "article")


def search(page: Results[SearchResult]) -> None:
    for result in page:
        story = result.story
        facts = (
            f"  story {story.id}, {day(story.last_at)}, {result.match_count} of {count(story.article_count, 'article')}"
        )
        line((story.title, "bold"), (facts, "dim"))
        line(f"    {result.hits[0].excerpt or result.hits[0].title}")
    _total(page, "story")


def coverage(result: Coverage) -> None:
    line((result.story.title, "bold"))
    if result.first_source:
        line(f"First reported by {result.first_source}, {minute(result.story.first_at).strip()} (UTC).")
    line()
    rows = (
        (
            each.source or UNNAMED,
            delay(each.delay_seconds, sole=bool(result.first_source)),
            each.original_count,
            each.repost_count,
            each.headlines[0].title,
        )
        for each in result.outlets
    )
    table(["source", ">delay", ">originals", ">reposts", "first headline"], rows)
    if result.silent:
        line()
        line(("Usually active, but silent: ", "bold"), ", ".join(each.source for each in result.silent))


def related(page: Page[Related]) -> None:
    rows = ((each.story.id, f"{each.cosine:.2f}", day(each.story.last_at), each.story.title) for each in page)
    table([">story", ">cosine", ">to", "title"], rows)


def timeline(result: Timeline) -> None:
    story = result.story
    line((story.title, "bold"))
    facts = f"{count(story.event_count, 'event')}, {count(story.article_count, 'article')}"
    facts = f"story {story.id}, {facts}" if story.id else facts
    line((f"{facts}, {day(story.first_at)} to {day(story.last_at)} (UTC)" if story.first_at else facts, "dim"))
    if result.entities:
        line(", ".join(each.name for each in result.entities))
    for link in result.links:
        why = ", ".join([*link.shared_names, *link.shared_numbers])
        by = f"correction {link.correction_id}" if link.correction_id else _percent(link.score)
        line(f"Linked to story {link.story.id}: {link.story.title}", (f"  {by}; {why}".removesuffix("; "), "dim"))
    if result.first_language:
        line(f"First reported in {LANGUAGES[result.first_language]}.")
    previous = None
    for event in result.events:
        line()
        of_story = "" if story.id else f" of story {event.story_id}"
        facts = f"  event {event.id}{of_story}, {count(event.article_count, 'article')}"
        line(
            (minute(event.first_at), "cyan"), "  ", language_mark(result, event), (event.title, "bold"), (facts, "dim")
        )
        if event.parent_id not in (None, previous):
            line((f"{'':18}follows from event {event.parent_id}", "dim"))
        previous = event.id
        for sentence in event.summary:
            line(f"{'':18}{sentence.text}", (f" [{sentence.article.source}]" if sentence.article.source else "", "dim"))
        first = event.first_source
        line((f"{'':18}{', '.join(event.keywords)}" + (f"; first reported by {first}" if first else ""), "dim"))
        for article in event.articles:
            reposts = count(len(article.reposts), "repost") if article.reposts else None
            facts = ", ".join(filter(None, (article.source, reposts, f"id {article.id}")))
            line(f"{'':18}- {article.title}", (f"  {facts}", "dim"))


def explanation(result: Explanation) -> None:
    line((result.article.title, "bold"))
    line(f"Article {result.article.id} is in event {result.event_id} of story {result.story_id}.")
    line(reason(result))
    line((f"model {result.model}, IDF snapshot {result.idf_snapshot}", "dim"))
    if result.comparisons or not result.digest:
        _comparisons(result.comparisons)


def preview(result: Preview) -> None:
    if result.story is None:
        line(("It would start a story.", "bold"))
    else:
        what = {"repost": "be a repost in event", "joined_event": "join event"}.get(result.decision)
        where = f"{what} {result.event_id} of" if what else "start an event in"
        line((f"It would {where} story {result.story.id}: ", "bold"), result.story.title)
    if result.digest:
        line(DIGEST)
    else:
        _comparisons(result.comparisons)


def _comparisons(comparisons: list[Comparison]) -> None:
    line()
    if not comparisons:
        line("No earlier article was alike enough to compare.")
    elif comparisons[0].cosine is not None:
        line(("Each pair's own scores, which were weighed with the clusters as wholes:", "dim"))
    for other in comparisons:
        line(other.article.title, (f"  id {other.article.id}, event {other.event_id}, story {other.story_id}", "dim"))
        if other.cosine is not None:
            scores = f"same event {_percent(other.same_event)}, same story {_percent(other.same_story)}"
            line(f"    {scores}, cosine {other.cosine:.2f}")
        if other.graph_same_event is not None:
            line(f"    {_before_headlines(other)}")
        line(f"    shared: {', '.join(other.shared_keywords) or 'no keyword'}")


def _before_headlines(pair: Comparison | Match) -> str:
    scores = f"{_percent(pair.graph_same_event)} and {_percent(pair.graph_same_story)}"
    return f"the headline model was asked; the graph alone gave {scores}"


def status(result: Status, lag: dict[str, int] | None) -> None:
    for trouble in result.troubles:
        line((describe(trouble), "bold red"))
    line((result.database, "bold"), f"  schema {result.schema}, {count(result.last_change, 'change')}")
    table(
        ["language", ">articles", ">reposts", ">events", ">stories", ">from", ">to"],
        (
            (
                each.language,
                each.articles,
                each.reposts,
                each.events,
                each.stories,
                day(each.first_at),
                day(each.last_at),
            )
            for each in result.languages
        ),
    )
    line(f"{count(result.refused, 'record')} refused" + ("; see `newsloom status --refused`" if result.refused else ""))
    for topic, waiting in (lag or {}).items():
        line(f"{topic}: {count(waiting, 'message')} waiting")
    if result.runs:
        line()
        rows = (
            (run.id, minute(run.started_at), run.state, _window(run), run.articles, _moved(run)) for run in result.runs
        )
        table([">recluster", "started", "state", "window", ">articles", ">moved"], rows)


def _moved(run: Run) -> str:
    return (
        f"none; {run.moved:,} would have" if run.state == "stopped" else str(run.moved) if run.state == "done" else "-"
    )


def _window(run: Run | ReclusterReport) -> str:
    ends = (f"{word} {day(end)}" for word, end in (("from", run.since), ("to", run.until)) if end)
    return " ".join(ends) or "all"


def reclustering(report: ReclusterReport) -> None:
    moved = f"{report.moved:,} {'would move' if report.dry_run else 'moved'}"
    older = f", with {report.older:,} from before" if report.older else ""
    line((f"{count(report.articles, 'article')} ({_window(report)}{older}): {moved}", "bold"))
    kinds = ("merges", "splits", "moves")
    rows = ((level, *(getattr(report, f"{level}_{kind}") for kind in kinds)) for level in ("event", "story"))
    table(["", *(f">{kind}" for kind in kinds)], rows)
    work = f"{count(report.pairs_scored, 'pair')} scored, {report.pairs_reused:,} reused"
    line((work + (f", {count(report.reprofiled, 'article')} profiled again" if report.reprofiled else ""), "dim"))
    if report.deferred:
        line(f"{count(report.deferred, 'article')} in clusters that changed meanwhile wait for the next run.")
    for labelling in report.sections:
        line(f"Sections, {labelling.language}: {labelling.describe(report.dry_run)}")
    for each in report.examples:
        line()
        line((f"{each.level} {each.kind}: {count(each.article_count, 'article')}", "bold"))
        old = each.from_title, (f"  {each.level} {each.from_id}", "dim")
        if each.kind == "merge":
            line("    ", *old)
        else:
            line(f"    {each.article.title}")
            line(("    leaves ", "dim"), *old)
        if each.to_title:
            line(("    joins ", "dim"), each.to_title, (f"  {each.level} {each.to_id}", "dim"))


def corrections(page: Page[Correction]) -> None:
    rows = (
        (
            c.id,
            minute(c.made_at),
            c.editor,
            c.describe() + (" (undone)" if c.undone_at else ""),
            c.cluster_title,
            c.note,
        )
        for c in page
    )
    table([">correction", "made", "by", "what", "title", "note"], rows)
    _more(page.next)


def doubts(page: Results[Doubt]) -> None:
    for each in page:
        ids = " ".join(str(story.id) for story in each.stories)
        question = "Two stories?" if each.kind == "split" else "One story?"
        line(
            (question, "bold"), (f"  {count(each.article_count, 'article')}, {count(each.links, 'link')} across", "dim")
        )
        sides = [each.staying[0], each.leaving[0]] if each.leaving else each.stories
        for side in sides:
            line(f"    {side.title}")
        leaving = " ".join(str(event.event_id) for event in each.leaving)
        line((f"    yes: newsloom correct {each.kind} story {ids} {leaving}".rstrip(), "cyan"))
        line((f"    no:  newsloom correct keep {ids}", "cyan"))
    say(f"{len(page.items):,} of {page.total:,}." if page.total else "Nothing to review.")


def correction(made: Correction) -> None:
    line(f"Correction {made.id}{' is undone' if made.undone_at else ''}: {made.describe()}")


def refused(records: list[StoredRefusal]) -> None:
    table(["origin", "reason", "content"], ((each.origin, each.reason, each.content[:60]) for each in records))


def match(result: Match) -> None:
    for name, value in (("Same event", result.same_event), ("Same story", result.same_story)):
        line((f"{name}: {'yes' if value > 0.5 or result.repost else 'no'}", "bold"), f" ({_percent(value)})")
    gap = "dates unknown" if result.days_apart is None else f"{result.days_apart:.1f} days apart"
    line(f"{'A repost. ' if result.repost else ''}Cosine {result.cosine:.2f}, {gap}, model {result.model}")
    if result.graph_same_event is not None:
        line(_before_headlines(result).capitalize())
    shared = [concept for concept in result.concepts if concept.sentences_a and concept.sentences_b]
    for concept in shared[:_CONCEPTS_SHOWN]:
        line()
        line((concept.name, "bold"), (f"  similarity {concept.similarity:.2f}", "dim"))
        for side, sentences in (("A", concept.sentences_a), ("B", concept.sentences_b)):
            line(f"  {side}: {' '.join(sentences)[:_SENTENCE_CHARS]}")
    line()
    line("Only in A: ", ", ".join(each.name for each in result.concepts if not each.sentences_b) or "-")
    line("Only in B: ", ", ".join(each.name for each in result.concepts if not each.sentences_a) or "-")


def calibrations(results: list[Calibration]) -> None:
    rows = ((each.setting, each.value, _percent(each.f1_before), _percent(each.f1_after)) for each in results)
    table(["setting", ">value", ">F1 at 0", ">F1 now"], rows)


def evaluations(results: list[Evaluation]) -> None:
    table(
        ["level", ">labelled", "measure", ">precision", ">recall", ">F1", ">accuracy"],
        (
            (
                result.level,
                result.count,
                name,
                *map(_percent, (score.precision, score.recall, score.f1, result.accuracy)),
            )
            for result in results
            for name, score in (
                ("B-cubed", result.b_cubed),
                (f"pairwise, {result.scorer}" if result.scorer else "pairwise", result.pairwise),
                ("LEA without singletons", result.lea),
            )
            if score
        ),
    )
    for result in results:
        if result.purity is not None:
            line(f"Purity of the {LARGEST} largest stories: {_percent(result.purity)}")


def section_scores(results: list["SectionScores"]) -> None:
    rows = (
        (
            each.language,
            each.trained_on,
            each.tested_on,
            _percent(each.accuracy),
            _percent(each.svm_accuracy),
            ", ".join(each.sections),
        )
        for each in results
    )
    table(["language", ">trained on", ">tested on", ">accuracy", ">linear SVM", "sections"], rows)
