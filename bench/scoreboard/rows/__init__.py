"""Each module states its targets, and measures them."""

from . import (
    collision,
    cpu_dynamics,
    dynamics,
    field,
    first_result,
    ik,
    planning,
    sensors,
    simulation,
    vectors,
    window,
)

TOPICS = [
    dynamics,
    simulation,
    cpu_dynamics,
    first_result,
    vectors,
    sensors,
    field,
    collision,
    ik,
    planning,
    window,
]
ROWS = {row.name: row for topic in TOPICS for row in topic.ROWS}
