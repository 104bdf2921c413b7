"""The part of a listed name that its class replaces. Modifiers and labels stay."""

from kgcache.sources.wordnet.index import wordnet
from kgcache.names import fold
from kgcache.text import lexicon
from kgcache.text.tokens import split
from kgcache.trees.tree import Entry

_LONGEST_COMPOUND = 6


def head_of(entry: Entry) -> tuple[int, int]:
    """How many tokens of the name come before its head noun or lexical compound, and how many after.

    >>> head_of(Entry("dirty washing machine 2", "wn:washer.n.03"))
    (1, 1)
    >>> head_of(Entry("block of cheese", "wn:cheese.n.01")), head_of(Entry("rusty Zorb-Blaster"))
    ((2, 0), (1, 0))
    """
    tokens = split(entry.name.strip())
    if entry.kept or len(tokens) == 1:
        return 0, 0
    words = [fold(token) for token, _ in tokens]
    tags = [lexicon.closed_tag(word) for word in words]
    index = wordnet()

    def senses(start: int, end: int) -> list[str]:
        written = fold("".join(token + gap for token, gap in tokens[start:end]))
        return [sense for lemma in index.lemmas(written) for sense in index.senses(lemma)]

    # A head ends the name, or comes before a preposition, a label or a bracket.
    ends = [
        end for end in range(1, len(words)) if tags[end] not in (None, "'", "c", "w") and not tags[end - 1]
    ]
    spans = [
        (start, end) for end in (len(words), *ends) for start in range(max(0, end - _LONGEST_COMPOUND), end)
    ]
    nouns = [
        (start, end)
        for start, end in spans
        if (end - start > 1 or tags[start] in (None, "c", "w")) and senses(start, end)
    ]
    linked = [span for span in nouns if entry.concept in senses(*span)]
    if linked:
        start, end = linked[0]
    elif (0, len(words)) in nouns:
        start, end = 0, len(words)
    else:
        prepositions = [end for end in ends if tags[end] in ("f", "P", "t")]
        end = prepositions[0] if prepositions else len(words)
        if (
            end > 1
            and tags[end - 1] == "#"
            and not tags[end - 2]
            and (tokens[end - 2][1].isspace() or senses(end - 2, end - 1))
        ):
            end -= 1
        starts = [
            start for start, stop in nouns if stop == end and not (start and tokens[start - 1][1] == "-")
        ]
        start = starts[0] if starts else _after_adjectives(tokens[:end])
    return start, len(words) - end


def _after_adjectives(tokens: list[tuple[str, str]]) -> int:
    """An unknown name is replaced whole, but for the English adjectives that lead it."""
    start = 0
    while (
        start < len(tokens) - 1
        and tokens[start][1].isspace()
        and lexicon.is_adjective(fold(tokens[start][0]))
    ):
        start += 1
    return start
