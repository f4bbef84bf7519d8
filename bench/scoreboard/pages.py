"""Writes results into the docs, between `<!-- scoreboard NAME -->` and `<!-- end -->`."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from .cells import Cell
from .results import Result
from .rows import ROWS

BLOCK = re.compile(r"(<!-- scoreboard (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def number(value: float) -> str:
    """To three figures, or whole."""
    if isinstance(value, int) or value >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if value else "0"


def times(ratio: float) -> str:
    """Rounded down, so that a near miss does not read as a tie."""
    if math.isinf(ratio):
        return ""
    decimals = 3 if 0.99 <= ratio < 1 else 2 if ratio < 2 else 1 if ratio < 20 else 0
    return f"{math.floor(ratio * 10**decimals + 1e-9) / 10**decimals:,.{decimals}f}×"


def share(cell: Cell) -> str:
    return "" if cell.limit is None else f"{math.floor(100 * cell.lead_over(cell.limit))}%"


def table(heading: list[str], lines: Iterable[list[str]]) -> str:
    """Without the columns that are empty."""
    body = list(lines)
    kept = [i for i in range(len(heading)) if any(line[i] for line in body)]
    whole = [heading, ["---"] * len(heading), *body]
    return "".join(f"| {' | '.join(line[i] for i in kept)} |\n" for line in whole)


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


def verdict_text(cell: Cell) -> str:
    if not cell.is_judged:
        return ""
    if cell.fault:
        return f"**Wrong.** {cell.fault}"
    return f"**Missed, {times(cell.margin)}**" if cell.margin < 1 else "Met"


def list_of(cells: list[Cell]) -> str:
    """A line for each cell."""
    peers = distinct(name for cell in cells for name in cell.peers)

    def line(cell: Cell) -> list[str]:
        beside = {n: f"{number(x)} ({times(cell.lead_over(x))})" for n, x in cell.peers.items()}
        return [
            cell.case,
            f"{number(cell.ours)} {cell.unit}",
            *(beside.get(name, "") for name in peers),
            share(cell),
            "" if cell.target is None else number(cell.target),
            verdict_text(cell),
        ]

    return table(["Case", "Kinescope", *peers, "Of the limit", "Target", ""], map(line, cells))


def grid_of(cells: list[Cell]) -> str:
    """A line for each case. Those that miss are bold, and say what they would need."""

    def text(cell: Cell) -> str:
        beside = [times(cell.lead_over(figure)) for figure in cell.peers.values()] + [share(cell)]
        brackets = ", ".join(filter(None, beside))
        plain = number(cell.ours) + (f" ({brackets})" if brackets else "")
        if cell.fault:
            return verdict_text(cell)
        return f"**{plain}, needs {number(cell.target or 0)}**" if cell.margin < 1 else plain

    texts = {(cell.case, cell.column): text(cell) for cell in cells}
    columns, cases = distinct(c.column for c in cells), distinct(c.case for c in cells)
    peers = distinct(name for cell in cells for name in cell.peers)
    corner = f"{cells[0].unit}, beside {', '.join(peers)}"
    lines = ([case, *(texts.get((case, column), "") for column in columns)] for case in cases)
    return table([corner, *columns], lines)


def details(result: Result) -> str:
    parts = [f"**Not measured in full.** {result.problem}\n"] if result.problem else []
    for title in distinct(cell.table for cell in result.cells):
        cells = [cell for cell in result.cells if cell.table == title]
        parts += [f"### {title}\n"] if title else []
        parts.append(grid_of(cells) if cells[0].column else list_of(cells))
    return "\n".join(parts)


def worst_text(result: Result) -> str:
    if not result.judged:
        return result.problem
    cell = result.judged[0]
    name = ", ".join(filter(None, [cell.table, cell.case, cell.column]))
    ours, target = number(cell.ours), number(cell.target or 0)
    figures = f"{ours} {cell.unit}, " + ("a tie." if ours == target else f"against {target}.")
    return f"{name}: {cell.fault or figures} {result.problem}".strip()


def summary(results: dict[str, Result], links: dict[str, str]) -> str:
    def line(name: str) -> list[str]:
        row, result = ROWS[name], results[name]
        judged, behind = len(result.judged), sum(cell.is_behind for cell in result.cells)
        counts = f"{judged - len(result.missed)} of {judged}" if judged else ""
        return [
            f"[{row.work}]({links[name]})",
            row.target,
            result.verdict if result.verdict == "Met" else f"**{result.verdict}**",
            counts + (f"; {behind} behind a peer" if behind else ""),
            times(result.judged[0].margin) if judged else "",
            worst_text(result),
        ]

    heading = ["Work", "Target", "Verdict", "Cells met", "Least margin", "Worst cell"]
    return table(heading, map(line, ROWS))


def machines(results: dict[str, Result]) -> str:
    def line(hardware: str) -> list[str]:
        names = [f"`{name}`" for name, each in results.items() if each.hardware == hardware]
        return [hardware, ", ".join(names)]

    used = distinct(result.hardware for result in results.values() if result.cells)
    return table(["Hardware", "Rows"], map(line, used))


def links_in(texts: dict[Path, str], docs: Path) -> dict[str, str]:
    """For each block, the heading that it stands under."""
    links = {}
    for path, text in texts.items():
        for block in BLOCK.finditer(text):
            heading = re.findall(r"^##? (.+)", text[: block.start()], re.MULTILINE)[-1]
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            links[block[2]] = f"{path.relative_to(docs)}#{anchor}"
    return links


def write(docs: Path, results: dict[str, Result]) -> None:
    from . import charts  # Measuring alone needs no Matplotlib.

    folder = docs / "performance"
    paths = [docs / "performance.md", *sorted(folder.glob("*.md"))]
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    blocks = {name: details(result) for name, result in results.items()}
    blocks |= {"summary": summary(results, links_in(texts, docs)), "machines": machines(results)}
    for path, text in texts.items():
        filled = BLOCK.sub(lambda block: f"{block[1]}\n{blocks[block[2]]}\n{block[3]}", text)
        path.write_text(filled, encoding="utf-8")
    charts.draw_all(folder, results)
