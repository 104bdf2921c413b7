"""Telling the form of plain text from its first lines."""

import re
from collections.abc import Callable, Sequence

from kgcache import limits
from kgcache.files import headings, outlines
from kgcache.files.headings import CODE, IDENTIFIER
from kgcache.files.hierarchies import ARROW
from kgcache.files.tables import cells_of
from kgcache.lexicon.wordnet import WordNet

FORMS = ("list", "numbered", "cells", "table", "pairs", "outline")
"""In a `list` each line is one name, and `cells` takes every cell for one."""

_DASH = r"[-*+–—]\s+(?:\[[ xX]\]\s+)?|-(?=[^\W\d])"
_SYMBOL = r"[·•‣⁃\u25a0-\u27bf]\s*"  # Unicode's shapes, symbols and dingbats
_NUMBER = r"(?:\d+[.)]|\(?[a-z\d]\))\s+|\d{3}\.(?=[^\W\d])"
BULLET = re.compile(f"(?:{_DASH}|{_SYMBOL}|{_NUMBER})(.+)")
LEADING_ID = re.compile(rf"\[?({IDENTIFIER.pattern})(?:\s*+[:=.)\]](?!\d)\s*+|\s++(?:[-–]\s++)?)(\S.*)")
IS_A = re.compile(r" (?i:is[ _-]?an?|<) ")
_GAP = re.compile(rf"[-=]>|→|{IS_A.pattern}| [-=] |\t| {{2,}}")


def likeliest(
    lines: list[str], sample: list[str], separator: str, pairs: bool, wordnet: WordNet
) -> str | None:
    """One of `FORMS`, or None if only the user can tell. `sample` has the first lines that are not empty."""

    def share(test: Callable[[str], object]) -> float:
        return sum(map(bool, map(test, sample))) / len(sample)

    rows = [cells_of(text, separator or ",") for text in sample]
    split = sum(sum(map(bool, row)) > 1 for row in rows) / len(rows)
    # Names and sentences have commas too, but with a space after them. A program writes none.
    tight = min(split, share(re.compile(f"{re.escape(separator)}[^ ]").search)) > 1 / 2
    headed = any(len({*map(headings.role, row)} - {None}) > 1 for row in rows[:10])
    merged_cells = separator == "\t" and any(line.startswith("\t") for line in lines[:200])
    quoted = separator and sample[1:] and any(text[0] == '"' for text in sample[:3])
    if headed or merged_cells or quoted or (pairs and tight):
        return "table"

    bulleted = share(BULLET.match) > 1 / 2
    if not tight:
        numbered = _is_numbered(sample)
        if share(ARROW.search) >= 1 / 4:  # one arrow on each line is a pair, and more are a path
            if pairs and share(lambda text: len(re.findall("[-=]>|→", text)) == 1) == 1:
                return "pairs"
            return "numbered" if numbered else "list"
        spaced = (
            pairs and share(lambda text: len(words_of(text)) in (2, 3) and not BULLET.match(text)) >= 4 / 5
        )
        if outlines.is_outline(lines, not pairs or spaced or split > 1 / 2, wordnet):
            return "outline"
        if not (bulleted and split):
            if numbered and (not spaced or share(LEADING_ID.fullmatch) > 1 / 2):
                return "numbered"
            if numbered or (spaced and split < 1 / 2):
                return "pairs"

    if not split or pairs or (not bulleted and rows[1:] and _are_columns(rows, tight, wordnet)):
        return "table" if separator else "list"
    if len(rows) == 1 or _are_several_names(rows, wordnet):
        return "cells"
    return "list" if bulleted else None


def _are_several_names(rows: list[list[str]], wordnet: WordNet) -> bool:
    """A line with a comma may also be one name, as "salt, coarse" and "tench, Tinca tinca" are."""
    nouns = [[headings.noun(wordnet, cell) for cell in row[:2]] for row in rows if any(row[1:])]
    qualified = sum(wordnet.is_adjective(b) and not wordnet.is_object(b) for _, b in nouns)
    synonyms = sum(not wordnet.odds(a).keys().isdisjoint(wordnet.odds(b)) for a, b in nouns)
    return 2 * (qualified + synonyms) < len(nouns)


def _are_columns(rows: list[list[str]], tight: bool, wordnet: WordNet) -> bool:
    """Whether cells mean something by their place, and are not just several names to a line."""
    wide = rows[next(at for at, row in enumerate(rows) if any(row[1:])) :]
    cells = [(at, cell) for row in wide for at, cell in enumerate(row) if any(row[at:])]
    if any(not cell or CODE.fullmatch(cell) for _, cell in cells) or len(set(cells)) < 0.9 * len(cells):
        return True
    capitals = [all(cell[:1].isupper() for cell in row if cell) for row in wide]
    if wide[1:] and wide[1][1:] and capitals[0] and not any(capitals[1:]):
        return True
    regular = tight and len(set(map(len, wide))) == 1
    return regular and not all(headings.is_peer(wordnet, row[1], row[:1]) for row in wide)


def _is_numbered(texts: Sequence[str]) -> bool:
    """Whether nearly every line has an id of its own, before or after the name."""

    def count_up(ids: Sequence[str]) -> bool:
        return len(ids) > 1 and any([*ids] == [str(first + n) for n in range(len(ids))] for first in (0, 1))

    ids = [found[1] for text in texts if (found := LEADING_ID.fullmatch(text))]
    titled = len(ids) == len(texts) - 1 and count_up(ids) and not LEADING_ID.fullmatch(texts[0])
    if len(ids) < 0.8 * len(texts) and not titled:
        names, _, ends = zip(*(text.rpartition(" ") for text in texts), strict=True)
        return count_up(ends) and all(names) and len(set(names)) == len(names)
    # A few numbers may belong to the names, as in "7 up", unless they count from 0 or 1.
    numbers = [int(m[1]) for text in texts if (m := re.match(r"(\d{1,9}) +\w", text))]
    return (min(numbers, default=0) <= 1 or len(ids) >= 5) and len(set(ids)) >= 0.9 * len(ids)


def words_of(text: str) -> list[str]:
    """A line is cut at every space only if nothing plainer divides it."""
    parts = _GAP.split(text, limits.FILE_COLUMNS)
    return [part.strip() for part in parts if part.strip()] if parts[1:] else cells_of(text, " ")
