"""From bytes to text, and from text to numbered lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.files.account import Ambiguous, Choice, Reading

ENCODINGS = ["utf-8", "utf-16", "cp1252", "mac-roman", "cp1250", "cp1251", "shift_jis", "gb18030", "euc-kr"]
"""Those that are offered. Any other that Python knows may be named."""

REMARK = re.compile(r"^[ \t]*+(?:(?:#++|//)(?: .*)?|```\w*+|sep=.)$", re.MULTILINE)
TITLE_LINES = 3

_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


class Line(NamedTuple):
    number: int
    text: str


def unpack(data: bytes) -> bytes:
    """The file itself, or what it holds if it is gzipped."""
    limits.check(len(data), limits.TREE_BYTES, "bytes in a file")
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.TREE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"The gzipped file is damaged: {error}.") from error
    if len(data) > limits.TREE_BYTES:
        raise TooLarge(f"Unpacked, the file is past the limit of {limits.TREE_BYTES:,} bytes.")
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, in UTF-8 unless told otherwise. No encoding is guessed."""
    name, ask = (encoding or "UTF-8")[:40], Choice("encoding", None, ENCODINGS)
    try:
        if "\0" in name or codecs.lookup(name).name in _NOT_FOR_FILES:
            raise LookupError(name)
        text = data.decode(name).removeprefix("\ufeff")
    except LookupError as error:
        raise Ambiguous(f"There is no text encoding {name!r}.", ask) from error
    except UnicodeError as error:
        place = f" (byte {error.start:,})" if isinstance(error, UnicodeDecodeError) else ""
        raise Ambiguous(f"The file is not {name} text{place}. Save it as UTF-8.", ask) from error
    if re.search("[\0\ud800-\udfff]", text):
        raise Ambiguous(f"The file is not {name} text: it holds NULs or surrogates. Save it as UTF-8.", ask)
    return text


def skip_remarks(lines: Sequence[str], reading: Reading) -> None:
    reading.skip("as remarks", [line.strip() for line in lines if REMARK.match(line) and " " in line.strip()])


def skip_title(lines: Sequence[Line], is_entry: Callable[[int], object], reading: Reading) -> int:
    """How many of the first lines are a title: a few that are no entries, with an empty line under them."""
    for index, (line, below) in enumerate(pairwise(lines[: TITLE_LINES + 1])):
        if is_entry(index):
            break
        if below.number > line.number + 1:
            reading.skip("as a title", [line.text for line in lines[: index + 1]])
            return index + 1
    return 0
