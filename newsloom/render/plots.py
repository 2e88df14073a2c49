"""Plots of a clustering, on matplotlib. Each function draws on the axes that it is given."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from matcher.arrays import Array
from matcher.errors import NewsloomError

try:
    from matplotlib import dates, font_manager, pyplot, rcParams, ticker
except ImportError:
    raise NewsloomError('plots are an optional extra: in a clone, run pip install ".[plots]"') from None

_LABEL_CELLS = 56
_LARGEST_DOT = 500  # square points
_NAMED_ON_MAP = 30


class Dot(NamedTuple):
    """A story or an event."""

    name: str  # such as "story 5", for a title that no installed font can show
    title: str
    size: int
    group: str | int  # dots of one group have one colour


def new_axes(rows: int) -> Any:
    return pyplot.subplots(figsize=(10, 1.2 + 0.32 * rows), layout="constrained")[1]


def over_time(axes: Any, stories: Sequence[Dot], days: Sequence[Counter[date]]) -> None:
    """A row for each story, with a dot for each day that had articles."""
    colours, most = _colours(stories), max(max(own.values()) for own in days)
    for row, (story, own) in enumerate(zip(stories, days, strict=True)):
        axes.plot([min(own), max(own)], [row, row], color=colours[story.group], linewidth=1, alpha=0.5)
        axes.scatter(list(own), [row] * len(own), _areas(list(own.values()), most), colours[story.group], alpha=0.8)
    _rows(axes, stories)
    _time_axis(axes)
    axes.set_title("Stories over time (area: articles a day)", loc="left")


def tree(axes: Any, story: Dot, events: Sequence[Dot], parents: Sequence[int | None], times: Sequence[Any]) -> None:
    """A row for each event, joined to the row of its parent. Unless all have times, they are spaced evenly."""
    places, colours = times if all(times) else range(len(events)), _colours(events)
    for row, parent in enumerate(parents):
        if parent is not None:
            corner = [places[parent], places[parent], places[row]], [parent, row, row]
            axes.plot(*corner, color=colours[events[row].group], linewidth=1.2, zorder=1)
    sizes = [event.size for event in events]
    axes.scatter(places, range(len(events)), _areas(sizes, max(sizes)), [colours[event.group] for event in events])
    _rows(axes, events)
    if all(times):
        _time_axis(axes)
    else:
        axes.set_xticks([])
    axes.set_title(**_text(story, "label"), loc="left")


def story_map(axes: Any, stories: Sequence[Dot], cosines: Array) -> None:
    """The largest come first, and are named as long as their labels do not overlap."""
    places, colours, sizes = _layout(cosines), _colours(stories), [story.size for story in stories]
    axes.scatter(*places.T, areas := _areas(sizes, max(sizes)), [colours[story.group] for story in stories], alpha=0.6)
    axes.margins(0.15, 0.08)
    axes.set_axis_off()
    axes.set_title("Stories that are alike lie close together (area: articles)", loc="left")
    if len(colours) > 1:
        axes.legend(handles=[axes.plot([], [], "o", color=own, label=str(group))[0] for group, own in colours.items()])
    axes.figure.draw_without_rendering()
    taken: list[Any] = []
    for story, place, area in zip(stories[:_NAMED_ON_MAP], places, areas, strict=False):
        text, above = _text(story, "text", _LABEL_CELLS * 2 // 3), (0, 3 + area**0.5 / 2)
        label = axes.annotate(xy=place, xytext=above, textcoords="offset points", ha="center", fontsize=8, **text)
        if (box := label.get_window_extent().padded(2)).count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)


def _layout(cosines: Array) -> Array:
    from sklearn.manifold import TSNE

    if (count := len(cosines)) < 3:
        return np.eye(count, 2)
    distances = np.sqrt((1 - cosines).clip(0)) * (1 - np.eye(count))
    tsne = TSNE(metric="precomputed", init="random", perplexity=min(15, max(1, count / 4)), random_state=0)
    return np.asarray(tsne.fit_transform(distances))


def _areas(sizes: Sequence[int], most: int) -> list[float]:
    return [_LARGEST_DOT * size / max(most, 12) for size in sizes]


def _colours(dots: Sequence[Dot]) -> Mapping[str | int, str]:
    return {group: f"C{at}" for at, group in enumerate(dict.fromkeys(dot.group for dot in dots))}


def _rows(axes: Any, dots: Sequence[Dot]) -> None:
    texts = [_text(dot, "text") for dot in dots]
    axes.yaxis.set_major_locator(ticker.FixedLocator(range(len(dots))))
    for label, text in zip(axes.set_yticklabels([each["text"] for each in texts]), texts, strict=True):
        label.set(**text)
    axes.set_ylim(len(dots) - 0.3, -0.7)
    axes.tick_params("y", length=0)
    axes.grid(axis="y", alpha=0.2)
    axes.spines[["left", "top", "right"]].set_visible(False)


def _time_axis(axes: Any) -> None:
    axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=8))
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))


def _text(dot: Dot, keyword: str, cells: int = _LABEL_CELLS) -> dict[str, Any]:
    """Arguments for a text with fonts that have all its characters. Dollar signs in it make no formula."""
    title = dot.title if cell_len(dot.title) <= cells else f"{set_cell_size(dot.title, cells - 1).rstrip()}…"
    families = [*rcParams["font.family"]]
    missing = set(map(ord, title)) - _characters(font_manager.findfont(font_manager.FontProperties()))
    for font in font_manager.fontManager.ttflist if missing else ():
        # Matplotlib's last resort has every character, but only as a box.
        usable = font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
        if missing and usable and not missing.isdisjoint(own := _characters(font.fname)):
            families.append(font.name)
            missing -= own
    if missing:
        warnings.warn(
            "no installed font can show some titles, so ids stand for them: install one that can", stacklevel=1
        )
    return {keyword: dot.name if missing else title, "fontfamily": families, "parse_math": False}


@cache
def _characters(font_file: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(font_file).get_charmap())
