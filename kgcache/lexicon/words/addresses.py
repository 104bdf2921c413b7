"""Web addresses, mail addresses, paths and file names, whose words name no objects."""

import re
from collections.abc import Iterator

from kgcache.lexicon.words.function_words import FUNCTION_WORDS

_REST = r"""[^\s"<>]*[\w/\\=]"""  # up to the last character that is no punctuation of the sentence
_ADDRESS = re.compile(
    rf"""(?<![\w@/\\.~$%+-]) (?:
        (?: [a-z][a-z0-9+.-]{{1,20}}:// | www\. | mailto: | urn: ) {_REST}
    |   (?: localhost | \d{{1,3}} (?: \.\d{{1,3}} ){{3}} | [\w-]{{1,64}} (?= :\d{{2,5}}/ ) ) [:/] {_REST}
    |   [\w.+-]{{0,64}} @ \w (?:{_REST})?                         # a mail address or a handle
    |   (?: [a-z]: | ~\w{{0,32}} | \.{{1,2}} | \$\w{{1,32}} | %\w{{1,32}}% )? [/\\]{{1,2}} [\w.] (?:{_REST})?
    |   [\w.-]{{1,64}} \\ \w (?:{_REST})?
    |   (?: [\w.-]{{1,64}} / ){{1,16}} (?![\w.-])                 # a folder
    |   (?: [\w.-]{{1,64}} / ){{0,16}} [\w-]{{1,64}} (?: \.[\w-]{{1,64}} ){{0,8}}
        \. (?P<suffix> (?-i: [a-z][a-z0-9]{{0,4}} | [A-Z][A-Z0-9]{{2,3}} ) ) (?![\w'’-]) (?: [/:?\#] {_REST} )?
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = re.compile(r"[@/\\]|\.\w")
_VERBS = {"drop", "eat", "get", "go", "look", "open", "put", "take"}


def addresses(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each address in a text.

    A slash between words only parts them, and a full stop before a common word lacks its space.

    >>> text = "see (example.org/apple-pie), ~/cat.png and knife/fork.then eat"
    >>> [text[start:end] for start, end in addresses(text)]
    ['example.org/apple-pie', '~/cat.png']
    """
    for match in _ADDRESS.finditer(text) if _MARKS.search(text) else ():
        suffix = (match["suffix"] or "").lower()
        if match.end("suffix") < match.end() or not (suffix in FUNCTION_WORDS or suffix in _VERBS):
            yield match.span()
