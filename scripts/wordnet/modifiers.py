"""What a word says about the noun that it modifies."""

import re
from collections import Counter, defaultdict

from scripts.wordnet.hierarchy import ARTIFACT, FOOD, Hierarchy

_WORD = re.compile(r"[a-z]{3,}")
FEWEST_GLOSSES = 6
SHARE = 0.7


def cues(hierarchy: Hierarchy) -> dict[str, str]:
    """Word → the narrowest category of food or artifact in whose glosses it mostly stands: fried → food."""
    glosses: Counter[str] = Counter()
    within: dict[str, Counter[str]] = defaultdict(Counter)
    for concept, gloss in hierarchy.glosses.items():
        if kind := hierarchy.kind(concept):
            words = set(_WORD.findall(gloss.lower()))
            glosses.update(words)
            if kind in (FOOD, ARTIFACT):
                for word in words:
                    within[word].update(hierarchy.categories.intersection(hierarchy.paths[concept]))
    found = {}
    for word, counts in within.items():
        mostly = [category for category, count in counts.items() if count >= SHARE * glosses[word]]
        if mostly and glosses[word] >= FEWEST_GLOSSES:
            found[word] = max(mostly, key=lambda category: len(hierarchy.paths[category]))
    return found
