"""Names that only a capital tells apart."""

from collections.abc import Sequence

from kgcache.lexicon.wordnet import PERSON, WordNet
from kgcache.names import normalize

_BEINGS = {PERSON, "wn:imaginary_being.n.01"}


def told_apart(wordnet: WordNet, names: Sequence[str]) -> list[str]:
    """`names`, with a hint after each that is also there in lower case, if WordNet spells another thing so.

    A tree keys its objects by names without capitals, so it would otherwise hold only one of the two.

    >>> told_apart(WordNet(), ["Cardigan", "cardigan", "Turkey", "turkey", "Jersey"])
    ['Cardigan (corgi)', 'cardigan', 'Turkey', 'turkey', 'Jersey']
    """
    lower = {normalize(name) for name in names if name.islower()}
    return [
        _hinted(wordnet, name) if not name.islower() and normalize(name) in lower else name for name in names
    ]


def _hinted(wordnet: WordNet, name: str) -> str:
    for sense in wordnet.senses(lemma := normalize(name)):
        is_kind = wordnet.is_tangible(sense) and wordnet.breadth(sense) > 0  # a country or a river has none
        is_other = sense != wordnet.everyday_sense(lemma) and _BEINGS.isdisjoint(wordnet.ancestors(sense))
        if is_kind and is_other and name in wordnet.words(sense) and name.lower() not in wordnet.words(sense):
            return f"{name} ({wordnet.label(wordnet.parents(sense)[0])})"
    return name
