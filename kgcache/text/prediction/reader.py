"""Reading names: finding their words, their concepts in WordNet and their classes in a tree."""

from collections.abc import Iterable, Sequence

from kgcache.lexicon import Lexicon
from kgcache.names import normalize
from kgcache.pacing import paced
from kgcache.text.abstractor import Abstractor
from kgcache.text.prediction.features import WORD, Reading, singular
from kgcache.trees.placement import anchored
from kgcache.trees.tree import ROOT, Entry, Tree

# A reading with its features takes about 3 kB, and more for a long name, so those are not remembered.
_REMEMBERED_NAMES, _REMEMBERED_CHARS = 4_096, 80

_remembered: dict[tuple[str, str], Reading] = {}
"""By tree id and name. The id is a hash of the tree's content, so a tree that is built anew gets its own readings.

Threads share it with no lock, since at worst two of them read the same name.
"""


def are_read(tree: str, names: Iterable[str]) -> bool:
    """Whether all of `names` have been read lately with the tree of this id, so that they cost nothing now."""
    return all((tree, name) in _remembered for name in names)


def read_names(abstractor: Abstractor, lexicon: Lexicon, names: Sequence[str]) -> list[Reading]:
    """Read each name as a noun phrase. No name's reading depends on the others."""
    tree = abstractor.tree
    found = {name: reading for name in names if (reading := _remembered.get((tree.id, name)))}
    if new := [name for name in dict.fromkeys(names) if name not in found]:
        for name, entry in paced(zip(new, abstractor.entries(new), strict=True)):
            found[name] = reading = _read(tree, lexicon, name, entry)
            if len(_remembered) >= _REMEMBERED_NAMES:
                _remembered.clear()
            if max(len(name), len(reading.key)) <= _REMEMBERED_CHARS:
                _remembered[tree.id, name] = reading
    return [found[name] for name in names]


def _read(tree: Tree, lexicon: Lexicon, name: str, entry: Entry | None) -> Reading:
    """`entry` is the object that abstraction takes the name for. Where it has none, the name's head decides."""
    index, key = lexicon.wordnet, normalize(name)
    words, phrase = WORD.findall(key), lexicon.phrases.parse(name)
    noun = phrase.head.rpartition(" ")[2] if phrase else ""
    # A head that is not written in the name is only the nearest spelling, which is too weak to go by.
    head = phrase.head if phrase and (not phrase.guessed or noun in words) else ""
    concept = entry.concept if entry else None
    if concept is None or concept not in index:
        concept = index.everyday_sense(head)

    by_wordnet = anchored(index, tree, concept) if concept else ROOT
    leaf = by_wordnet if entry is None else ROOT if entry.kept else entry.leaf
    root = tree.layers[-1][ROOT].ids
    classes = tuple(class_ for class_ in tree.classes(leaf) if class_.ids != root)
    is_own = bool(classes) and (leaf != by_wordnet or classes[0].ids[0] not in index)

    noun_last = sorted(words, key=lambda word: word == noun)
    singulars = tuple(dict.fromkeys(singular(index, word) for word in noun_last))
    return Reading(index, key, head, singulars, concept, classes, is_own)
