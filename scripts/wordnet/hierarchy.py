"""WordNet's hierarchy with the mends of `mends.toml` applied."""

import tomllib
from collections import Counter
from pathlib import Path

import networkx as nx

from scripts.wordnet.nouns import Nouns

ARTIFACT, ANIMAL, FOOD = "wn:artifact.n.01", "wn:animal.n.01", "wn:food.n.01"
PERSON, PLANT, BODY_PART = "wn:person.n.01", "wn:plant.n.02", "wn:body_part.n.01"
IMAGINARY = "wn:imaginary_being.n.01"
TANGIBLE = [FOOD, ANIMAL, ARTIFACT, BODY_PART, PLANT, "wn:natural_object.n.01", "wn:matter.n.03", PERSON]
TANGIBLE += [IMAGINARY, "wn:organism.n.01", "wn:whole.n.02", "wn:part.n.02", "wn:part.n.03", "wn:unit.n.05"]
"""The kinds of tangible thing. A concept under two of them belongs to the earlier, so lager is a drink and no
drug.
"""


def concept_id(key: str) -> str:
    """The id of a concept, given as the tables write it, without WordNet's prefix."""
    return key if key.startswith("kg:") else f"wn:{key}"


class Hierarchy:
    def __init__(self, nouns: Nouns) -> None:
        self.parents = {concept: list(synset.hypernyms) for concept, synset in nouns.synsets.items()}
        self.labels = {concept: synset.words[0] for concept, synset in nouns.synsets.items()}
        self.glosses = {concept: synset.gloss for concept, synset in nouns.synsets.items()}
        self.categories = self._mend()
        """The classes that a person would sort things into."""
        graph = nx.DiGraph((up, concept) for concept, parents in self.parents.items() for up in parents)
        self.paths: dict[str, list[str]] = {}
        """From each concept to the root, by preferred parents."""
        for concept in nx.topological_sort(graph):
            parents = self.parents[concept]
            parents.sort(key=self._preference)
            self.paths[concept] = [concept, *(self.paths[parents[0]] if parents else [])]
        named = {concept for concept, synset in nouns.synsets.items() if synset.named}
        self.breadth = Counter(
            up for concept, path in self.paths.items() if concept not in named for up in path
        )

    def kind(self, concept: str) -> str | None:
        """The kind of tangible thing that `concept` is, if any."""
        path = self.paths[concept]
        loose = "wn:object.n.01" in path[1:2] and concept != "wn:location.n.01"
        return next((above for above in path if above in TANGIBLE), "wn:whole.n.02" if loose else None)

    def _mend(self) -> set[str]:
        mends = tomllib.loads(Path(__file__).with_name("mends.toml").read_text(encoding="utf-8"))
        also = mends.pop("categories").split()
        ids = {name: concept_id(name) for name in mends}
        for name, mend in mends.items():
            if "label" in mend:
                self.labels[ids[name]] = mend["label"]
            if "gloss" in mend:
                self.glosses[ids[name]] = mend["gloss"]
            alone = mend.get("holds_alone", "").split()
            for held in alone:
                self._leave_kinds_behind(f"wn:{held}")
            for held in (*mend["holds"].split(), *alone):
                self.parents[ids.get(held, f"wn:{held}")] = [ids[name]]
        if unknown := (set(self.parents) ^ set(self.glosses)) | (
            {*ids.values(), *(f"wn:{name}" for name in also)} - set(self.parents)
        ):
            raise ValueError(f"mends.toml names concepts that do not exist or have no parent: {unknown}")
        categories = {ids[name] for name, mend in mends.items() if mend.get("category", True)}
        return categories | {f"wn:{name}" for name in also}

    def _leave_kinds_behind(self, concept: str) -> None:
        """Hand the concept's children to its parents."""
        for parents in self.parents.values():
            if concept in parents:
                parents.remove(concept)
                parents += [parent for parent in self.parents[concept] if parent not in parents]

    def _preference(self, parent: str) -> tuple[int, int, int, str]:
        """Prefer the earlier kind, then the path through more everyday classes, then the longer one."""
        kind, path = self.kind(parent), self.paths[parent]
        rank = TANGIBLE.index(kind) if kind else len(TANGIBLE)
        return rank, -len(self.categories.intersection(path)), -len(path), parent
