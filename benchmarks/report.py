"""The rows as Markdown and as a plot."""

import re
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

from benchmarks.timing import Row

_PAGE, _PLOT = Path("docs/performance.md"), Path("docs/figures/speed.png")
_HEADER = "| Case | pyhclust | Peak memory | Fastest peer | Ratio | Others |\n" + "| --- " * 6 + "|"
_UNITS = {"s": 1, "ms": 1e3, "µs": 1e6}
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
    page = _PAGE.read_text()
    for group, members in grouped(rows).items():
        table = "\n".join([_HEADER, *map(line, members)])
        details = f"<details><summary>{summary(members)}</summary>\n\n{table}\n\n</details>"
        section = rf"(### {re.escape(group)}\n.*?)<details>.*?</details>"
        page = re.sub(section, rf"\g<1>{details}", page, count=1, flags=re.DOTALL)
    _PAGE.write_text(page)
    _plot(page)


def _plot(page: str) -> None:
    """From the page, so that the plot agrees with it after a run of some suites."""
    figure = Figure(figsize=(5.5, 5), layout="constrained")
    ax = figure.subplots()
    for group, marker in zip(_PLOTTED, "os^", strict=True):
        table = page.partition(f"### {group}\n")[2].partition("</details>")[0]
        times = [re.findall(r"([\d.]+) (s|ms|µs)\b", row)[:2] for row in table.splitlines()]
        pairs = [[float(number) / _UNITS[unit] for number, unit in row] for row in times if row]
        ours, peers = zip(*pairs, strict=True)
        ax.loglog(peers, ours, marker, markersize=4, alpha=0.7, label=group)
    low, high = ax.get_xlim()
    for ratio in (1, 2, 4, 10):
        ax.loglog([low, high], [low / ratio, high / ratio], color="0.6", linewidth=0.7, zorder=0)
        ax.annotate(f" {ratio}x", (high, high / ratio), va="center", color="0.3")
    ax.set(xlim=(low, high), xlabel="Fastest peer, seconds", ylabel="pyhclust, seconds")
    ax.legend(frameon=False)
    figure.savefig(_PLOT, dpi=110)


def _time(seconds: float) -> str:
    unit = next((unit for unit, scale in _UNITS.items() if seconds * scale >= 1), "µs")
    return f"{_figures(seconds * _UNITS[unit])} {unit}"


def _figures(number: float) -> str:
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"
