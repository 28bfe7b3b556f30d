"""The rows as Markdown and as a plot."""

import re
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

from benchmarks.timing import Row

_PAGE, _PLOT = Path("docs/performance.md"), Path("docs/figures/speed.png")
_HEADER = "| Case | pyhclust | Peak memory | Fastest peer | Ratio | Others |\n" + "| --- " * 6 + "|"
_PLOTTED = ("Points to tree", "Ready matrix to tree", "All distances")


def line(row: Row) -> str:
    peer = min(row.peers, key=row.peers.__getitem__)
    peak = "" if row.peak_bytes is None else f"{row.peak_bytes / 2**20:,.1f} MiB"
    others = ", ".join(f"{name} {_time(seconds)}" for name, seconds in row.others.items())
    cells = [row.case, _time(row.ours), peak, f"{peer} {_time(row.peers[peer])}"]
    return f"| {' | '.join(cells)} | {_figures(row.ratio)} | {others} |"


def summary(rows: list[Row]) -> str:
    ratios = [row.ratio for row in rows]
    return (
        f"{len(rows)} cases. Ratio: least {_figures(min(ratios))}, geometric mean "
        f"{_figures(geometric_mean(ratios))}, most {_figures(max(ratios))}."
    )


def grouped(rows: list[Row]) -> dict[str, list[Row]]:
    return {group: list(members) for group, members in groupby(rows, lambda row: row.group)}


def write(rows: list[Row]) -> None:
    """Replace the table under each heading of the page that names a group."""
    page, groups = _PAGE.read_text(), grouped(rows)
    for group, members in groups.items():
        table = "\n".join([_HEADER, *map(line, members)])
        details = f"<details><summary>{summary(members)}</summary>\n\n{table}\n\n</details>"
        section = rf"(### {re.escape(group)}\n.*?)<details>.*?</details>"
        page = re.sub(section, rf"\g<1>{details}", page, count=1, flags=re.DOTALL)
    _PAGE.write_text(page)
    if all(group in groups for group in _PLOTTED):
        _plot({group: groups[group] for group in _PLOTTED})


def _plot(groups: dict[str, list[Row]]) -> None:
    figure = Figure(figsize=(5.5, 5), layout="constrained")
    ax = figure.subplots()
    for (group, rows), marker in zip(groups.items(), "os^", strict=True):
        peers = [min(row.peers.values()) for row in rows]
        ax.loglog(peers, [row.ours for row in rows], marker, markersize=4, alpha=0.7, label=group)
    low, high = ax.get_xlim()
    for ratio in (1, 2, 4, 10):
        ax.loglog([low, high], [low / ratio, high / ratio], color="0.6", linewidth=0.7, zorder=0)
        ax.annotate(f" {ratio}x", (high, high / ratio), va="center", color="0.3")
    ax.set(xlim=(low, high), xlabel="Fastest peer, seconds", ylabel="pyhclust, seconds")
    ax.legend(frameon=False)
    figure.savefig(_PLOT, dpi=110)


def _time(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{_figures(seconds * scale)} {unit}"


def _figures(number: float) -> str:
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"
