"""The docs' charts. Colours are Okabe and Ito's, and each also has a shape of its own."""

import math
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from .cells import Cell
from .results import Result
from .robots import ALL
from .rows import ROWS

BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#555555"
SERIES = [(BLUE, "o"), (VERMILION, "s"), (GREEN, "^")]
# Text stays text, and the same results give the same file.
STYLE: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "kinescope", "font.size": 9}


def lay_out(axes: Any, labels: list[str], meaning: str) -> None:
    """Ratios across, on a log scale with a line at 1, and a label for each line down."""
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(lambda ratio, _: f"{ratio:,g}×")
    axes.xaxis.set_minor_formatter("")
    axes.set_yticks(range(len(labels)), [label.replace("`", "") for label in labels])
    axes.set(xlabel=meaning, ylim=(max(len(labels), 1) - 0.5, -0.5))
    axes.axvline(1, color=GREY, linewidth=1)
    axes.grid(color="#E6E6E6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def margins(results: dict[str, Result]) -> Figure:
    figure = Figure((9, 6), layout="constrained")
    axes = figure.subplots()
    points = [
        (cell.margin, line)
        for line, name in enumerate(ROWS)
        for cell in results[name].judged
        if 0 < cell.margin < math.inf
    ]
    for is_met, label, colour, shape in [(1, "Met", BLUE, "o"), (0, "Missed", VERMILION, "X")]:
        chosen = [point for point in points if (point[0] >= 1) == is_met]
        across, down = [x for x, _ in chosen], [y for _, y in chosen]
        axes.scatter(across, down, 32, colour, marker=shape, label=label, alpha=0.7, linewidths=0)
    labels = [
        row.work + ("" if results[name].cells else " (not measured)") for name, row in ROWS.items()
    ]
    lay_out(axes, labels, "Each cell's margin over its target")
    axes.legend(loc="lower right")
    return figure


def leads(peer: str, panels: dict[str, dict[str, list[Cell]]]) -> Figure:
    """Each panel has up to three named series of cells."""
    every = [cell for series in panels.values() for cells in series.values() for cell in cells]
    cases = list(dict.fromkeys(cell.case for cell in every))
    figure = Figure((10, 1.5 + 0.21 * len(cases)), layout="constrained")
    row = figure.subplots(1, len(panels), sharex=True, sharey=True)
    for axes, (title, series) in zip(row, panels.items(), strict=True):
        for (label, cells), (colour, shape) in zip(series.items(), SERIES, strict=False):
            across = [cell.lead_over(cell.peers[peer]) for cell in cells]
            down = [cases.index(cell.case) for cell in cells]
            axes.scatter(across, down, 22, colour, marker=shape, label=label)
        axes.set_title(title)
        lay_out(axes, cases, f"Times {peer}'s speed")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def draw_all(folder: Path, results: dict[str, Result]) -> None:
    def cells(row: str, table: str, column: str) -> list[Cell]:
        return [cell for cell in results[row].cells if (cell.table, cell.column) == (table, column)]

    on_gpu, on_cpu = {}, {}
    for robot in (robot.title for robot in ALL):
        on_gpu[robot] = {
            "Batch of 16": cells("small-batches", robot, "16"),
            "1,024": cells("small-batches", robot, "1,024"),
            "Large": [c for c in results["large-batches"].cells if c.column.startswith(robot)],
        }
        on_cpu[robot] = {p: cells("cpu-dynamics", "", f"{robot}, {p}") for p in ["f64", "f32"]}
    with rc_context(STYLE):
        for name, figure in [
            ("margins", margins(results)),
            ("grid", leads("GRiD", on_gpu)),
            ("pinocchio", leads("Pinocchio", on_cpu)),
        ]:
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})
