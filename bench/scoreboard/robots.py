"""The robots that the targets name. Those outside the gallery are found as the tests find them."""

import os
from dataclasses import dataclass
from pathlib import Path

from programs import kinescope


def data(name: str) -> Path:
    path = Path(os.environ.get("KINESCOPE_TEST_DATA", ""), name)
    if not path.exists():
        raise FileNotFoundError(f"KINESCOPE_TEST_DATA does not name a folder that has {name}.")
    return path


@dataclass(frozen=True)
class Robot:
    name: str
    title: str
    file: str = ""  # Unless it is in the gallery.
    floats: bool = False

    def words(self) -> list[str]:
        """Its URDF and its base, as commands and peers take them."""
        urdf = str(data(self.file)) if self.file else kinescope("inspect", self.name)["path"]
        return [urdf, "--floating"] if self.floats else [urdf]


IIWA = Robot("iiwa", "iiwa14", "drake_models/iiwa_description/urdf/iiwa14_primitive_collision.urdf")
GO2 = Robot("go2", "Floating Go2", floats=True)
G1 = Robot("g1", "Floating G1", "g1_description/g1_29dof_rev_1_0.urdf", floats=True)
ALL = [IIWA, GO2, G1]


def sphere_panda() -> list[str]:
    """VAMP's, of 59 spheres."""
    return [str(data("panda/panda_spherized.urdf")), "--srdf", str(data("panda/panda.srdf"))]
