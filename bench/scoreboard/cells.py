"""What a row of the scoreboard is, and how its cells are judged."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cell:
    """One measurement. Its figures are in its unit, and less is better unless that is a rate."""

    case: str
    ours: float
    unit: str
    target: float | None = None
    peers: dict[str, float] = field(default_factory=dict)
    limit: float | None = None  # The figure that the hardware's measured ceiling allows.
    fault: str = ""  # What the check of its results found wrong.
    table: str = ""
    column: str = ""  # Cells that have one share their case's line.

    def lead_over(self, figure: float) -> float:
        """How many times better ours is."""
        better, worse = (self.ours, figure) if self.unit.endswith("/s") else (figure, self.ours)
        return better / worse if worse > 0 else math.inf

    @property
    def is_judged(self) -> bool:
        return self.target is not None or bool(self.fault)

    @property
    def margin(self) -> float:
        """At least 1 where the target is met. Wrong results meet none."""
        if self.fault:
            return 0
        return math.inf if self.target is None else self.lead_over(self.target)

    @property
    def is_behind(self) -> bool:
        return any(self.lead_over(figure) < 1 for figure in self.peers.values())


Cells = Iterator[Cell]


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    target: str
    measure: Callable[[], Cells]
    needs_gpu: bool = True


def published(peer: str, hardware: str) -> str:
    """The name of a figure that was not measured in this run."""
    return f"{peer} (published, {hardware})"
