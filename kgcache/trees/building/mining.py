"""Ask the sources about names, and weigh their answers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.lexicon.links import Link
from kgcache.lexicon.wordnet import WordNet
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.registry import OWNERS, WORDNET, declaration
from kgcache.sources.source import Mined, Source
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER
from kgcache.trees.building.merging import add_mined, kinds, support
from kgcache.trees.tree import Entry

# Another source can overturn WordNet's choice only for a sense that has this share of its confidence.
_RIVAL = 0.5


def mine(
    draft: Draft,
    names: Sequence[str],
    senses: Mapping[str, str],
    order: Sequence[str],
    sources: Mapping[str, Source],
    progress: Progress,
) -> None:
    """Add `names` to `draft`. Each source is asked only about the names that no more trusted one is sure of.

    `senses` may also hold names that are listed already, as context for the new ones.
    """
    owners = {name: _owner(concept, sources) for name, concept in senses.items()}
    answers = _Answers(draft, names, order)
    for source in dict.fromkeys([*order, *sorted(owners.values())]):
        pinned = {name: senses[name] for name in senses if owners[name] == source}
        unsettled = (name for name in names if name not in senses and not answers.is_settled(name, source))
        if asked := sorted({*pinned, *(unsettled if source in order else ())}):
            if source not in sources:
                raise InvalidInput(
                    f"The source {source!r} is not open. Open: {', '.join(sources)}. "
                    "An ontology becomes one by: kgcache sources import NAME FILE"
                )
            answers.mined[source] = sources[source].mine(asked, pinned, progress)

    chosen = {name: choice for name in names if (choice := answers.choose(name, owners.get(name)))}
    for source in by_trust(list(answers.mined), order):
        if concepts := [link.concept for by, link in chosen.values() if by == source]:
            add_mined(draft, answers.mined[source], concepts)
            draft.licences.add(sources[source].licence)
    for name in names:
        link = chosen[name][1] if name in chosen else None
        draft.objects[normalize(name)] = (
            Entry(name, link.concept, evidence=link.evidence) if link else Entry(name)
        )


def by_trust(sources: Iterable[str], order: Collection[str], proper: bool = False) -> list[str]:
    """The sources in the user's order, except that if WordNet is among them, noisier ones come after it."""
    return sorted(sources, key=lambda source: declaration(source).noise[proper] if WORDNET in order else 0)


def is_id(name: str) -> bool:
    """Whether `name` is written like `wn:apple.n.01` or `user:snack`."""
    prefix, colon, _ = name.partition(":")
    return bool(colon) and prefix in (*OWNERS, USER)


def _owner(concept: str, sources: Collection[str]) -> str:
    prefix, colon, _ = concept.partition(":")
    if not colon or (prefix not in OWNERS and (prefix not in sources or prefix in OWNERS.values())):
        raise InvalidInput(
            f"{concept!r} is no concept of this tree or of a source. "
            "A concept's id looks like wn:apple.n.01, cn:apple or dbr:Apple."
        )
    return OWNERS.get(prefix, prefix)


class _Answers:
    """What the sources have said so far."""

    def __init__(self, draft: Draft, names: Sequence[str], order: Sequence[str]) -> None:
        self.mined: dict[str, Mined] = {}
        self._index = draft.lexicon.wordnet
        self._trust = [by_trust(order, order, proper) for proper in (False, True)]
        listed = [*names, *(entry.name for entry in draft.objects.values())]
        self._capitals_mark_names = len(order) > 1 and _capitals_mark_names(self._index, listed)

    def is_settled(self, name: str, source: str) -> bool:
        """Is a source that is trusted above this one sure of the name?"""
        ranked = self._trust[self._is_proper(name)]
        return any(self._is_sure(name, other) for other in ranked[: ranked.index(source)])

    def choose(self, name: str, owner: str | None) -> tuple[str, Link] | None:
        """The link of the most trusted source that is sure of the name, or else the best of the doubtful links."""
        ranked = [owner] if owner else self._trust[self._is_proper(name)]
        knowing = [source for source in ranked if source in self.mined and name in self.mined[source].links]
        if not knowing:
            return None
        sure = [source for source in knowing if self._is_sure(name, source)]
        informative = [s for s in knowing if self.mined[s].links[name].concept not in self.mined[s].vague]
        best = next(chain(sure, informative, knowing))
        if knowing[0] == WORDNET and (second := next((s for s in sure if s != WORDNET), None)):
            return self._cross_checked(name, second, best)
        return best, self.mined[best].links[name]

    def _cross_checked(self, name: str, second: str, best: str) -> tuple[str, Link]:
        """Keep WordNet's sense if the other source supports it, or else take a close runner-up that it supports."""
        link, mined = self.mined[WORDNET].links[name], self.mined[second]
        said, why = kinds(mined, mined.links[name].concept), link.evidence
        if support(self._index, link.concept, said) and not (self._is_proper(name) and best == second):
            return WORDNET, link
        for sense, confidence in why.runners_up:
            if (
                best == WORDNET
                and confidence >= _RIVAL * why.confidence
                and support(self._index, sense, said)
            ):
                others = ((link.concept, why.confidence), *(up for up in why.runners_up if up[0] != sense))
                reason = f"the sense that {declaration(second).title} bears out"
                return WORDNET, Link(
                    sense, replace(why, reason=reason, confidence=confidence, runners_up=others)
                )
        return best, self.mined[best].links[name]

    def _is_proper(self, name: str) -> bool:
        return self._capitals_mark_names and name != name.lower()

    def _is_sure(self, name: str, source: str) -> bool:
        link = self.mined[source].links.get(name) if source in self.mined else None
        if link is None or link.evidence.guessed or link.concept in self.mined[source].vague:
            return False
        # WordNet finds a head noun in any name, but the Red Hot Chili Peppers are no vegetable.
        return source != WORDNET or not self._is_proper(name) or bool(self._index.lemmas(normalize(name)))


def _capitals_mark_names(index: WordNet, names: Sequence[str]) -> bool:
    """Whether capitals mark proper names. They do not in a list of everyday objects that are all capitalised."""
    return any(map(str.islower, names)) or 2 * sum(index.is_object(normalize(n)) for n in names) < len(names)
