"""Runs the examples of one page of the manual, in order: `python manual.py PAGE`, from an empty folder.

`sh` and `python` blocks are run, and a `python` block with `>>>` is checked as a doctest. A block whose fence has
`title="NAME"` is saved as that file. Any other block shows output or a format.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(
    r'^(?:<!-- not run: (?P<excuse>[^\n]+) -->\n)?```(?P<language>\w*)(?: title="(?P<file>[^"\n]+)")?\n'
    r"(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


class Example(NamedTuple):
    language: str
    file: str | None
    code: str
    excuse: str | None
    """Why no test can run it, such as that it needs the internet or a container engine."""


def examples(page):
    return [Example(**found.groupdict()) for found in FENCE.finditer(page.read_text(encoding="utf-8"))]


def run(page):
    names = {"__name__": "__main__"}
    sys.path[0] = str(Path.cwd())
    address = os.environ["KGCACHE_URL"].removeprefix("http://")
    for language, file, code, excuse in examples(page):
        code = re.sub(r"(localhost|127\.0\.0\.1):8000", address, code)
        if excuse:
            continue
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(code, encoding="utf-8")
        elif language == "sh":
            strict = 'curl() { command curl --silent --show-error --fail-with-body "$@"; }\n'
            subprocess.run(["bash", "-euo", "pipefail", "-c", strict + code], check=True)
        elif language == "python" and ">>>" in code:
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed
            names |= test.globs
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)


if __name__ == "__main__":
    run(Path(sys.argv[1]))
