"""From bytes to text."""

import codecs
import gzip
import io
import re
import zlib

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.files.account import Ambiguous, Choice

ENCODINGS = ["utf-8", "utf-16", "cp1252", "mac-roman", "cp1250", "cp1251", "shift_jis", "gb18030", "euc-kr"]
"""Those that are offered. Any other that Python knows may be named."""

_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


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
