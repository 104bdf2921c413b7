"""The names and senses of `supplement.toml`, which WordNet lacks."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from kgcache.names import normalize
from scripts.wordnet.hierarchy import Hierarchy, concept_id
from scripts.wordnet.nouns import Nouns


def new_names(nouns: Nouns, hierarchy: Hierarchy) -> Iterator[tuple[str, str, bool]]:
    """Each name, its concept, and whether that is only its nearest class."""
    # Spaces aside, since "nightlight" already finds WordNet's "night light".
    known = {lemma.replace(" ", "") for lemma in nouns.senses} | nouns.adjectives
    seen = set()
    for title in ("synonyms", "kinds"):
        for name, concept in _rows(title, hierarchy):
            if name in seen or name.replace(" ", "") in known:
                raise ValueError(f"supplement.toml: {name!r} is there twice, or is in WordNet")
            seen.add(name)
            yield name, concept, title == "kinds"


def supplied(title: Literal["senses", "everyday", "plurals"], hierarchy: Hierarchy) -> dict[str, str]:
    """One of the tables that give a further sense to a word that WordNet has."""
    return dict(_rows(title, hierarchy))


def _rows(title: str, hierarchy: Hierarchy) -> Iterator[tuple[str, str]]:
    tables = tomllib.loads(Path(__file__).with_name("supplement.toml").read_text(encoding="utf-8"))
    for key, names in tables[title].items():
        if (concept := concept_id(key)) not in hierarchy.paths or not hierarchy.kind(concept):
            raise ValueError(f"supplement.toml: {key} is no tangible concept")
        yield from ((normalize(name), concept) for name in names.split(","))
