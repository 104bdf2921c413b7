"""The names of `supplement.toml`, which WordNet lacks."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from kgcache.names import normalize
from scripts.wordnet.hierarchy import Hierarchy
from scripts.wordnet.lexicon import Lexicon


def supplement(lexicon: Lexicon, hierarchy: Hierarchy) -> Iterator[tuple[str, str, bool]]:
    """Each name, its concept, and whether that is only its nearest class."""
    tables = tomllib.loads(Path(__file__).with_name("supplement.toml").read_text(encoding="utf-8"))
    # Spaces aside, since "nightlight" already finds WordNet's "night light".
    known = {lemma.replace(" ", "") for lemma in lexicon.senses} | lexicon.adjectives
    seen = set()
    for title, table in tables.items():
        for key, names in table.items():
            concept = key if key.startswith("kg:") else f"wn:{key}"
            if concept not in hierarchy.paths or not hierarchy.kind(concept):
                raise ValueError(f"supplement.toml: {key} is no tangible concept")
            for name in map(normalize, names.split(",")):
                if name in seen or name.replace(" ", "") in known:
                    raise ValueError(f"supplement.toml: {name!r} is there twice, or is in WordNet")
                seen.add(name)
                yield name, concept, title == "kinds"
