"""Keeping users' text from acting on the terminal.

A name, a label or a file can hold control characters such as ESC, which a terminal would obey. Commands need not
think of that: the standard streams themselves escape whatever is written to them.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from kgcache.names import escape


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
