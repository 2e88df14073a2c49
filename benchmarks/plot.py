"""Draws docs/speed-and-accuracy.png from the table beside it in docs/performance.md."""

from pathlib import Path

from matplotlib.figure import Figure

_DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    section = (_DOCS / "performance.md").read_text("utf-8").partition("## Beside other methods")[2]
    lines = section.partition("|---")[2].partition("\n\n")[0].splitlines()[1:]
    figure = Figure((9, 3.6), layout="constrained")
    for axes, (feed, column) in zip(figure.subplots(1, 2, sharey=True), (("zh-feed", 1), ("en-feed", 2)), strict=True):
        for cells in ([cell.strip(" *") for cell in line.strip("|").split("|")] for line in lines):
            place = float(cells[column].replace(",", "")), (float(cells[-2]) + float(cells[-1])) / 2
            axes.scatter(*place, color="#b5442e" if cells[0].startswith("newsloom") else "#556")
            axes.annotate(cells[0], place, (0, 6), textcoords="offset points", ha="center", fontsize=8)
        axes.set(xscale="log", xlabel=f"articles a second on {feed}")
        axes.margins(0.35, 0.15)
        axes.grid(alpha=0.2)
    figure.axes[0].set_ylabel("mean of the event and story scores")
    figure.savefig(_DOCS / "speed-and-accuracy.png", dpi=110)


if __name__ == "__main__":
    main()
