"""Writes seeded random robots beside this file: slanted axes, turned inertias and any branching."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
SPINE = 7  # The first links form a chain, so that link_7 can move every way.


def write(name: str, seed: int, links: int, kinds: list[str]) -> None:
    random = np.random.default_rng(seed)

    def triple(size: float) -> str:
        return " ".join(f"{x:.3f}" for x in random.uniform(-size, size, 3))

    def origin() -> str:
        return f'<origin xyz="{triple(0.3)}" rpy="{triple(3)}"/>'

    lines = [f'<robot name="{name}">']
    for i in range(links):
        x, y, z = random.uniform(0.01, 0.05, 3)
        lines.append(
            f'  <link name="link_{i}"><inertial>{origin()}'
            f'<mass value="{random.uniform(1, 3):.3f}"/>'
            f'<inertia ixx="{y + z:.4f}" iyy="{x + z:.4f}" izz="{x + y:.4f}" '
            'ixy="0" ixz="0" iyz="0"/></inertial></link>'
        )
        if i == 0:
            continue
        kind = kinds[i % 3] if i <= SPINE else kinds[i % len(kinds)]
        mimic = '<mimic joint="joint_3" multiplier="-0.7" offset="0.2"/>' * (kind == "mimic")
        lines.append(
            f'  <joint name="joint_{i}" type="{"revolute" if mimic else kind}">'
            f'<parent link="link_{i - 1 if i <= SPINE else random.integers(i)}"/>'
            f'<child link="link_{i}"/>{origin()}<axis xyz="{triple(1)}"/>{mimic}'
            '<limit lower="-3" upper="3" effort="1000" velocity="10"/></joint>'
        )
    (HERE / f"random_{name}.urdf").write_text("\n".join([*lines, "</robot>\n"]))


if __name__ == "__main__":
    plain = ["revolute", "continuous", "prismatic", "fixed"]
    write("fixed", 1, 15, [*plain, "floating"])
    write("floating", 2, 12, plain)
    write("mimic", 3, 16, [*plain, "mimic", "mimic"])
