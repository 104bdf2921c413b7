"""Print what kgcache requires with the given extras, so that an image can install that before the package."""

import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

PROJECT = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]


def requirements(extras: Iterable[str]) -> Iterator[str]:
    for extra in extras:
        for requirement in PROJECT["optional-dependencies"][extra]:
            if requirement.startswith("kgcache["):
                yield from requirements(requirement.removeprefix("kgcache[").removesuffix("]").split(","))
            else:
                yield requirement


if __name__ == "__main__":
    print(*PROJECT["dependencies"], *requirements(sys.argv[1:]), sep="\n")
