"""Usage: check_library_example.py EXAMPLE KINESCOPE.

Gives the states that the example prints to `kinescope eval`, and compares the torques.
"""

import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

JOINTS = 6


def npy_of(numbers: list[float]) -> bytes:
    shape = (len(numbers) // JOINTS, JOINTS)
    header = str({"descr": "<f8", "fortran_order": False, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack(
        f"<H{len(header)}s{len(numbers)}d", len(header), header, *numbers
    )


def torques_by_eval(kinescope: str, arrays: dict[str, list[float]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "in.npz"), Path(folder, "out.npz")
        with zipfile.ZipFile(given, "w") as archive:
            for name in ("q", "v", "a"):
                archive.writestr(f"{name}.npy", npy_of(arrays[name]))
        words = ["eval", "ur5", "inverse-dynamics", "--payload", "2", "--device", "cpu"]
        subprocess.run([kinescope, *words, "--in", given, "-o", found], check=True)
        with zipfile.ZipFile(found) as archive:
            count = len(arrays["v"])
            return list(struct.unpack(f"<{count}d", archive.read("tau.npy")[-8 * count :]))


def main(example: str, kinescope: str) -> None:
    printed = subprocess.run([example], check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = (line.split(":") for line in printed.splitlines())
    arrays = {name: [float(word) for word in words.split()] for name, words in lines}
    wanted = torques_by_eval(kinescope, arrays)
    assert "tau" in arrays and max(map(abs, wanted)) > 1
    for name in arrays.keys() - {"q", "v", "a"}:
        assert arrays[name] == wanted, f"{name} is {arrays[name]}, and eval gives {wanted}"
        print(f"{name}: all {len(wanted)} numbers equal eval's")


if __name__ == "__main__":
    main(*sys.argv[1:])
