"""Keeping two listed names apart when they differ only in a capital letter."""

from collections.abc import Sequence

from kgcache.lexicon.wordnet import PERSON, WordNet
from kgcache.names import normalize

_BEINGS = {PERSON, "wn:imaginary_being.n.01"}


def told_apart(wordnet: WordNet, names: Sequence[str]) -> list[str]:
    """Add a hint to each capitalised name that is also listed in lower case and means something else.

    A tree looks its objects up without regard to case, so it would otherwise keep only one of the two. A hint
    is added only if WordNet itself spells another kind of thing with that capital.

    >>> told_apart(WordNet(), ["Cardigan", "cardigan", "Turkey", "turkey", "Jersey"])
    ['Cardigan (corgi)', 'cardigan', 'Turkey', 'turkey', 'Jersey']
    """
    lower = {normalize(name) for name in names if name.islower()}
    return [
        _hinted(wordnet, name) if not name.islower() and normalize(name) in lower else name for name in names
    ]


def _hinted(wordnet: WordNet, name: str) -> str:
    for sense in wordnet.senses(lemma := normalize(name)):
        # A named place or person has no breadth.
        is_kind = wordnet.is_tangible(sense) and wordnet.breadth(sense) > 0
        is_other = sense != wordnet.everyday_sense(lemma) and _BEINGS.isdisjoint(wordnet.ancestors(sense))
        if is_kind and is_other and name in wordnet.words(sense) and name.lower() not in wordnet.words(sense):
            return f"{name} ({wordnet.label(wordnet.parents(sense)[0])})"
    return name
