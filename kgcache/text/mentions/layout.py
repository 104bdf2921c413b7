"""Looking past what a terminal adds to a text: colour codes, and line breaks within a sentence."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

ESCAPE = "\x1b"
_CODE = re.compile(r"\x1b(?:\[[0-?]{0,60}[ -/]{0,4}[@-~]|[()][0-9A-Z])")

# A line break that only wraps prose. It follows a long line, and the next line goes on in lower case to the end
# of a sentence. A list has short lines, or no full stops.
_WRAP = re.compile(
    r"""\n (?<= [^\n\t]{28} \n )
    (?: (?<= [\w,] \n ) | (?<= [\w,] [ \r] \n ) )
    (?= [ ]{0,8} [a-z0-9] (?: [^\n\t]{28,200}+ \n ){0,8}? [^\n\t]{0,200}? [.!?] (?!\w) )""",
    re.VERBOSE,
)


def unwrapped(text: str) -> str:
    r"""Replace the line breaks in wrapped prose with spaces, which keeps every offset.

    >>> unwrapped("On the stove you can see the frying\npan.\nkey\nlamp")
    'On the stove you can see the frying pan.\nkey\nlamp'
    """
    if "\r" in text:
        text = text.replace("\r\n", " \n")
    return _WRAP.sub(" ", text)


def codes(text: str) -> str:
    """The colour codes in a text, joined together."""
    return "".join(_CODE.findall(text))


class Uncoloured:
    r"""A text without its colour codes.

    >>> plain = Uncoloured("an \x1b[31mapple\x1b[0m")
    >>> plain.text, plain.span(3, 8)
    ('an apple', (8, 13))
    """

    def __init__(self, text: str) -> None:
        pieces = _CODE.split(text)
        self.text = "".join(pieces)
        self._cuts = list(accumulate(map(len, pieces[:-1])))
        self._shifts = list(accumulate(map(len, _CODE.findall(text)), initial=0))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a part of `text` stood in the original, not counting the codes at its edges."""
        before, within = bisect_right(self._cuts, start), bisect_left(self._cuts, end)
        return start + self._shifts[before], end + self._shifts[within]
