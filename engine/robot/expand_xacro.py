"""Expands a xacro file with no ROS. Its arguments are the file, then NAME=VALUE pairs.

It says things to xacro.cpp as a kind and a text, each ended by a zero byte. A "find" is answered
with a line: the path, or nothing.
"""

import codecs
import glob
import importlib
import io
import os
import re
import resource
import signal
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

MOST_SECONDS = 30
MOST_BYTES = 2 << 30
PACKAGE = "package://"


def say(kind: str, text: str) -> None:
    with open(1, "wb", closefd=False) as out:
        out.write(os.fsencode(f"{kind}\0{text}\0"))


class Arguments(dict[str, str]):
    """Tells of each name that the file declares or uses."""

    def __contains__(self, name: object) -> bool:
        say("argument", str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        if name not in self:
            raise MissingArgumentError(name)
        return super().__getitem__(name)


class MissingArgumentError(Exception):
    pass


def located(name: str) -> str:
    """A package:// name as a path. Only the part before any wildcard is looked for."""
    parts = name[name.index(PACKAGE) :].split("/")
    plain = list(takewhile(lambda part: not glob.has_magic(part), parts))
    rest = parts[len(plain) :]
    say("find", "/".join(plain + [""] * bool(rest)))
    found = os.fsdecode(sys.stdin.buffer.readline().rstrip(b"\n"))
    return os.path.join(found, *rest) if found else "/".join(parts)


def exists(name: str) -> bool:
    return os.path.exists(located(name) if PACKAGE in name else name)


def adapt(xacro: Any) -> None:
    """$(find) gives package:// names, which are looked for only when a file is needed."""
    substitutions: Any = importlib.import_module("xacro.substitution_args")
    substitutions._eval_find = substitutions._eval_dict["find"] = lambda name: PACKAGE + name
    absolute, parse = xacro.abs_filename_spec, xacro.parse

    def parse_leniently(source: Any, filename: str) -> Any:
        if source is None and os.path.isfile(filename):
            text = Path(filename).read_bytes().removeprefix(codecs.BOM_UTF8)
            # Expat wants the declaration first, and people put a licence or a blank line there.
            with io.BytesIO(re.sub(rb"(?s)\A(.*?)(<\?xml\s.*?\?>)", rb"\2\1", text)) as tidied:
                document = parse(tidied)
        else:
            document = parse(source, filename)
        for argument in document.getElementsByTagName("xacro:arg"):
            if not argument.hasAttribute("default"):
                argument.parentNode.removeChild(argument)
        return document

    xacro.parse = parse_leniently
    xacro.abs_filename_spec = lambda name: located(name) if PACKAGE in name else absolute(name)


def declare_early(root: Any, arguments: Arguments) -> None:
    """<robot name="$(arg name)"> is read before the default that is declared inside it."""
    for argument in root.getElementsByTagName("xacro:arg"):
        name, default = argument.getAttribute("name"), argument.getAttribute("default")
        if f"$(arg {name})" in root.getAttribute("name") and "$" not in default:
            arguments.setdefault(name, default)


def explain(error: BaseException, defaults: dict[str, str], place: str) -> None:
    cause: Any = error
    while isinstance(getattr(cause, "exc", None), BaseException):
        cause = cause.exc
    if isinstance(cause, MissingArgumentError):
        return say("missing", str(cause))
    if isinstance(cause, FileNotFoundError) and isinstance(cause.filename, str):
        # Universal Robots' way to demand a value is a default that names no folder.
        absent = cause.filename.removeprefix("./")
        for name, value in defaults.items():
            before, found, _ = absent.partition(f"/{value}/")
            if value and found and exists(before + "/") and not exists(before + found):
                return say("missing", name)
        say("absent", absent)
    if isinstance(cause, ExpatError):
        return say("error", f"{place}:{cause.lineno}: this is not well-formed XML: {cause}")
    if isinstance(cause, MemoryError):
        return say("error", f"{place}: expanding it takes over {MOST_BYTES >> 30} GB of memory")
    if isinstance(cause, RecursionError):
        return say("error", f"{place}: a macro or an include uses itself without end")
    return say("error", f"{place}: {' '.join(str(error).split())[:1000] or type(cause).__name__}")


def main(path: str, *pairs: str) -> None:
    signal.alarm(MOST_SECONDS)
    if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < MOST_BYTES:
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    sys.stdout = sys.stderr
    try:
        xacro = importlib.import_module("xacro")
    except ImportError:
        return say("error", f"{path}: {sys.executable} lacks the xacro package. Install it")
    adapt(xacro)
    given = dict(pair.split("=", 1) for pair in pairs)
    arguments = Arguments(given)
    try:
        xacro.init_stacks(path)
        document = xacro.parse(None, path)
        declare_early(document.documentElement, arguments)
        xacro.process_doc(document, mappings=arguments)
        urdf = document.toprettyxml(indent="  ")
    except Exception as error:
        defaults = {name: value for name, value in arguments.items() if name not in given}
        return explain(error, defaults, (xacro.filestack or [path])[-1])
    for name in filter(os.path.exists, xacro.all_includes):
        say("file", name)
    return say("urdf", urdf.replace("file://" + PACKAGE, PACKAGE))


if __name__ == "__main__":
    main(*sys.argv[1:])
