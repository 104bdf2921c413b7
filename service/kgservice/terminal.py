"""Keeping users' text from acting on the terminal.

A name, a label or a file can hold control characters such as ESC, which a terminal would obey. Commands need not
think of that: the standard streams themselves escape whatever is written to them.
"""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

# Every control character but tabs and line ends, and the marks that reorder the text around them.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def escape(text: str) -> str:
    r"""Spell out control characters as JSON does, so that printed JSON keeps its meaning.

    >>> print(escape("red\x1b[2J"))
    red\u001b[2J
    """
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _EscapingStream:
    def __init__(self, stream: TextIO) -> None:
        self.unescaped = stream

    def write(self, text: str) -> int:
        self.unescaped.write(escape(text))
        return len(text)

    def writelines(self, lines: Iterator[str]) -> None:
        self.unescaped.writelines(map(escape, lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unescaped, name)


def escaping(stream: TextIO) -> TextIO:
    return cast(TextIO, _EscapingStream(unescaped(stream)))


def unescaped(stream: TextIO) -> TextIO:
    """The stream itself, for a progress bar that has to move the cursor."""
    return stream.unescaped if isinstance(stream, _EscapingStream) else stream


@contextmanager
def escaped_output() -> Iterator[None]:
    with redirect_stdout(escaping(sys.stdout)), redirect_stderr(escaping(sys.stderr)):
        yield


class LogHandler(logging.StreamHandler[TextIO]):
    """Logs with the same escapes in a server's workers, which are processes with streams of their own."""

    def format(self, record: logging.LogRecord) -> str:
        return escape(super().format(record))
