"""What people type around names and between them: bullets, quotes, remarks, quantities, commas and arrows."""

import re
from collections.abc import Iterable, Sequence

from kgcache import limits
from kgcache.files.account import Reading
from kgcache.files.headings import Nouns
from kgcache.pacing import paced

REMARK = re.compile(r"^[ \t]*+(?:(?:#++|//)(?: .*)?|```\w*+|sep=.)$", re.MULTILINE)
ARROW = re.compile(r"(?<=[^\s>=-])\s*+(?:--?>|=>|>>|[>»›→]|::)")
"""Divides the steps of a path. At the start of a line it is a bullet."""

_SYMBOL = r"[·•‣⁃»›→>\u2500-\u27bf\uf0a7\uf0b7]"  # with boxes, shapes, dingbats and Word's bullets
ITEM = re.compile(
    rf"""( (?: \s
             | (?:{_SYMBOL}|[-=]>) (?!\d)
             | [-–—]++ (?=\s|[^\W\d])             # but no minus sign
             | [*+|]++ (?=\s)
             | [|`+\\]?--++                       # the branches of a tree in ASCII
             | o (?=\t) )*+ )
    (?: \[[ xX]\][ ] )?                           # a box to tick
    ( \(? (?: \d++ | [A-Za-z] | [ivx]{{2,4}} | [IVX]{{2,4}} ) [.)] \s++
    | \d{{3}}\. (?=[^\W\d]) )?                    # as in "001.apple"
    (.*)""",
    re.VERBOSE | re.DOTALL,
)
"""A line's indentation with its bullets, its number, and its name."""

_QUOTED, _OPENING_QUOTE = re.compile(r"['‘“\"](.+)['’”\"],?"), re.compile(r"\"|(?<!\w)'")
_EMOJI = r"(?:\d\ufe0f\u20e3|[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d])"
_NAME_START, _NAME_END = r"(?<![^\s,;|])", r"(?= *+(?:[,;:|#]|$))"
_LAST_ITEM = r"(?:^(?:[\s*•>-]|\d++[.)])*+|(?<=\w)[,;] *+)"  # its bullet, or the comma before it
_ASIDES = (
    rf"{_NAME_START}(?:{_EMOJI}{{1,30}}+ ?|(?<!\w )\d{{1,6}} ?[x×] )(?=[^\W\d]|\*\*|\d+x )",  # "🍎 ", "2x "
    rf"(?<=[^\W\d]) (?:(?P<count>x\d+)|×\d+|\([x×]\d+\)|\(\d+[x×]\)){_NAME_END}",  # " x2", " (2x)"
    r"(?<=\S) ++(?:#|//) ++[^\W\d](?:[^\t,;|]|[,;] ){0,200}+$",  # a remark that takes no cell with it
    r"^\s++\([^\W\d][^(),]*+\)\s*+$",  # an indented remark in brackets
    rf"{_LAST_ITEM}(?i:etc\b|and so on|\.\.\.|…)[.…, ]*+$",
    r"(?<=\w) etc\.$",
    r"\*\*(?P<bold>\w[^*]*+)\*\*",
    r"`(?P<code>\w[^`]*+)`",
    r"\[(?P<link>[^][]++)\]\([^()]*+\)",
)
ASIDE = re.compile("|".join(_ASIDES))


def without_asides(text: str, reading: Reading) -> str:
    """A line or cell without a leading emoji, a quantity, a remark, "etc." or Markdown, unless it is quoted."""

    def kept(found: re.Match[str]) -> str:
        before = text[max(found.start() - 2 * limits.NAME_CHARS, 0) : found.start()]
        if _OPENING_QUOTE.search(before) or (found["count"] and not reading.nouns.is_thing(before)):
            return found[0]  # "bmw x5" has no quantity
        return found["bold"] or found["code"] or found["link"] or ""

    if (plain := ASIDE.sub(kept, text)) != text:
        reading.note("Left out the marks, quantities or remarks in these", [text.strip()])
    return plain


def skip_remarks(lines: Iterable[str], reading: Reading) -> None:
    reading.skip("as remarks", [line.strip() for line in lines if REMARK.match(line) and " " in line.strip()])


def bare(text: str, lettered: bool = False) -> str:
    """A name without its bullet, number and quotes. Only in a `lettered` list is "E." a number."""
    number, name = ITEM.split(text)[2:4]
    is_initial = not lettered and re.match(r"[A-Za-z]\.", number or "")  # as in "E. coli"
    name = (number + name if is_initial else name).strip() or text
    return found[1].strip() if (found := _QUOTED.fullmatch(name)) else name


def parts_of(text: str, mark: str) -> list[str]:
    return [step for part in re.split(mark, text) if (step := part.strip()) not in ("", ".")]


def divided(cells: Sequence[str], mark: str, reading: Reading) -> list[list[str]]:
    """The parts of each cell, which take its place in the account."""
    limits.check(sum(1 for _ in re.finditer(mark, "\n".join(cells))), limits.FILE_VALUES, "names in cells")
    return [reading.divide(cell, parts_of(cell, mark)) for cell in paced(cells)]


def enumerated(parts: list[str], nouns: Nouns) -> list[str]:
    """The names in the parts of a sentence such as "apple, pear and plum.", whose last may hold two."""
    if not parts[1:]:
        return parts
    last = re.sub(r"^(?:and|or) |(?<=\w{3})\.$", "", parts[-1])
    both = last.split(" and ", 2)
    return parts[:-1] + (both if not nouns.wordnet.odds(last) and all(map(nouns.is_thing, both)) else [last])
