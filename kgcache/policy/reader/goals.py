"""A learned model of which task a goal asks for, however it is worded.

A task is a kind of thing, a procedure that is applied to it, and the target of the command that ends the game:

    P(thing, procedure, target | goal) = P(thing | goal) P(procedure | thing, goal) P(target | thing, procedure, goal)

Each factor is a softmax. A kind's score has two terms. One comes from the goal's words, as in fastText, and learns
that "rag" means the cloth. The other comes from how the kind's name matches the goal, by spelling, concept or class.
Its weights are shared by all kinds, so it also serves a kind that no training goal asked for.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from kgcache.policy.reader.commands import LINKS, head_of, kind_of
from kgcache.policy.reader.memory import Attempt, Memory
from kgcache.policy.reader.texts import Clause, Facts, Mention, TextParser, top_layer
from kgcache.policy.softmax import softmax

Floats = NDArray[np.float32]

WIDTH = 48
MOST_PROCEDURES = 32
_LIKELIEST_THINGS, _LIKELIEST_TASKS = 12, 256
_SHORTEST_PART, _UNKNOWN_MENTIONS = 3, 8
_HIDDEN_TARGET = 0.01
"""The chance that a target of a new kind is out of sight. For known kinds, it is learned."""
_UNSEEN, _UNSEEN_DECAY = 0.6, 0.92
"""A thing that has not been seen may be absent. Its tasks lose some weight at once, and more with every step."""


class Procedure(Struct, frozen=True, array_like=True):
    verbs: tuple[str, ...]
    """What is done to the thing before the last command."""
    things: int
    """How many things of the kind it is done to."""


class Task(NamedTuple):
    thing: str
    procedure: Procedure
    target: str

    def done_to(self, attempts: Iterable[Attempt]) -> set[str]:
        """The things for which the whole task has been carried out."""
        return {
            attempt.thing
            for attempt in attempts
            if (kind_of(attempt.thing), attempt.target) == (self.thing, self.target)
            and all(verb in attempt.done for verb in self.procedure.verbs)
        }


class GoalVocabulary(Struct, frozen=True):
    """What the rows of the model's arrays stand for."""

    terms: list[str]
    matches: list[str]
    kinds: Annotated[list[str], Meta(min_length=1)]
    procedures: Annotated[list[Procedure], Meta(min_length=1, max_length=MOST_PROCEDURES)]
    last_verbs: list[str]
    """The verbs that ended a training game."""

    def shapes(self) -> dict[str, tuple[int, ...]]:
        kinds, procedures = len(self.kinds), len(self.procedures)
        return {
            "goal.terms": (len(self.terms), WIDTH),
            "goal.matches": (len(self.matches), 2),
            "goal.things": (kinds, WIDTH),
            "goal.procedures": (procedures, WIDTH),
            "goal.targets": (kinds, WIDTH),
            "goal.given_thing": (kinds, WIDTH),
            "goal.given_procedure": (procedures, WIDTH),
            "goal.hidden": (kinds,),
        }


class GoalFeatures:
    """A goal's terms, and how it matches each kind. Without `classes` it uses no class of any mention or name."""

    def __init__(self, parser: TextParser, classes: bool) -> None:
        self._parser, self._classes = parser, classes
        self._spelled = lru_cache(4_096)(_spelling_matches)
        self._meant = lru_cache(2_048)(self._meaning_matches)

    def terms(self, goal: str) -> list[str]:
        """Its words, pairs of words, each word with the last preposition before it, and its mentions' classes."""
        terms = ["always"]
        for clause in self._parser.text(goal).clauses:
            terms += [f"word {word}" for word in clause.words]
            terms += [f"pair {one} {other}" for one, other in pairwise(clause.words)]
            terms += [f"after {_link_before(clause, at)} {word}" for at, word in enumerate(clause.words)]
            terms += [f"concept {mention.entry.concept}" for mention in clause.mentions]
            if self._classes:
                terms += [f"class {fact}" for fact in clause.facts if top_layer(fact)]
        return list(dict.fromkeys(terms))

    def unmatched(self, goal: str, kinds: tuple[str, ...]) -> list[str]:
        """The goal's mentions that mean none of `kinds`, either by concept or by class."""
        return [
            " ".join(clause.words[start:end])
            for clause in self._parser.text(goal).clauses
            for start, end, entry in clause.mentions
            if not self._meant(entry.concept, None, kinds)
        ]

    def matches(self, goal: str, kinds: tuple[str, ...]) -> dict[int, list[str]]:
        """By a kind's number, each way in which the goal names it, alone and with the context of the match."""
        found: dict[int, dict[str, None]] = defaultdict(dict)
        for clause in self._parser.text(goal).clauses:
            for start, end, ways in self._spans(clause, kinds):
                before = clause.masked[start - 1] if start else "|"
                after = clause.masked[end] if end < len(clause.masked) else "|"
                context = f"<{before}", f">{after}", f"after {_link_before(clause, start)}"
                for kind, way in ways:
                    found[kind] |= dict.fromkeys([way, *context, *(f"{way} {each}" for each in context)])
        return {kind: list(features) for kind, features in found.items()}

    def _spans(
        self, clause: Clause, kinds: tuple[str, ...]
    ) -> Iterator[tuple[int, int, list[tuple[int, str]]]]:
        for start in range(len(clause.words)):
            for end in range(start + 1, min(start + 3, len(clause.words)) + 1):
                if ways := self._spelled(clause.words[start:end], kinds):
                    yield start, end, ways
        for mention in clause.mentions:
            if ways := self._meant(mention.entry.concept, self._finest_class(clause, mention), kinds):
                yield mention.start, mention.end, ways

    def _finest_class(self, clause: Clause, mention: Mention) -> str | None:
        return _finest(self._parser.name_facts(" ".join(clause.words[mention.start : mention.end]) or "it"))

    def _meaning_matches(
        self, concept: str | None, finest: str | None, kinds: tuple[str, ...]
    ) -> list[tuple[int, str]]:
        ways = []
        for number, meaning in enumerate(map(self._parser.meaning, kinds)):
            if concept and concept == meaning.concept:
                ways.append((number, "concept"))
            elif self._classes and concept in meaning.classes:
                ways.append((number, "class"))
            elif self._classes and finest and finest == _finest(meaning.facts):
                ways.append((number, "sibling"))
        return ways


class GoalModel:
    def __init__(
        self, vocabulary: GoalVocabulary, weights: Mapping[str, Floats], features: GoalFeatures
    ) -> None:
        self.vocabulary, self._features = vocabulary, features
        self._weights = {name.removeprefix("goal."): weights[name] for name in vocabulary.shapes()}
        self._terms, self._matches = _numbered(vocabulary.terms), _numbered(vocabulary.matches)
        self._hidden = dict(zip(vocabulary.kinds, self._weights["hidden"].tolist(), strict=True))
        self.tasks = lru_cache(32)(self._tasks)

    def guess(self, memory: Memory) -> Task | None:
        """The likeliest task that has not been carried out in vain, given which things have been seen."""
        seen = Counter(map(kind_of, memory.things))
        unseen = _UNSEEN * _UNSEEN_DECAY**memory.steps
        best, best_weight = None, 0.0
        for task, weight in self.tasks(memory.goal, tuple(sorted(seen.keys() - self._hidden.keys()))):
            if weight <= best_weight:
                break
            for kind, count, hidden in (
                (task.thing, task.procedure.things, 1.0),
                (task.target, 1, _HIDDEN_TARGET),
            ):
                if not seen[kind]:
                    weight *= self._hidden.get(kind, hidden) * unseen
                elif seen[kind] < count:
                    weight *= unseen**0.5
            if weight > best_weight and len(task.done_to(memory.attempts)) < task.procedure.things:
                best, best_weight = task, weight
        return best

    def _tasks(self, goal: str, new_kinds: tuple[str, ...] = ()) -> list[tuple[Task, float]]:
        """The likeliest tasks with their probabilities, in order. `new_kinds` are those that training never met."""
        weights, procedures = self._weights, self.vocabulary.procedures
        # A goal may ask for a new kind before any thing of that kind has been seen.
        kinds = (*self.vocabulary.kinds, *new_kinds)
        unknown = [
            name
            for name in self._features.unmatched(goal, kinds)
            if f"word {head_of(name)}" not in self._terms
        ]
        kinds = tuple(dict.fromkeys([*kinds, *unknown[-_UNKNOWN_MENTIONS:]]))
        new_kinds = kinds[len(self.vocabulary.kinds) :]
        things, targets, given_thing = (
            np.pad(weights[name], ((0, len(new_kinds)), (0, 0)))
            for name in ("things", "targets", "given_thing")
        )
        matched = np.zeros((len(kinds), 2), np.float32)
        for kind, features in self._features.matches(goal, kinds).items():
            matched[kind] = weights["matches"][_known(features, self._matches)].sum(0)

        text = weights["terms"][_known(self._features.terms(goal), self._terms)].sum(0)
        p_thing = softmax(things @ text + matched[:, 0])
        likeliest = np.argsort(-p_thing, kind="stable")[:_LIKELIEST_THINGS]
        with_thing = text + given_thing[likeliest]
        p_procedure = softmax(with_thing @ weights["procedures"].T)
        p_target = softmax((with_thing[:, None] + weights["given_procedure"]) @ targets.T + matched[:, 1])

        joint = p_thing[likeliest, None, None] * p_procedure[..., None] * p_target
        order = np.unravel_index(np.argsort(-joint, None, kind="stable")[:_LIKELIEST_TASKS], joint.shape)
        return [
            (Task(kinds[likeliest[thing]], procedures[procedure], kinds[target]), probability)
            for thing, procedure, target, probability in zip(*order, joint[order].tolist(), strict=True)
        ]


def _spelling_matches(words: tuple[str, ...], kinds: tuple[str, ...]) -> list[tuple[int, str]]:
    """Spaces and a plural's s do not count, and one word may match either end of a name such as "soapbar"."""
    written, ways = "".join(words).removesuffix("s"), []
    for number, kind in enumerate(kinds):
        name = kind.replace(" ", "").removesuffix("s")
        if name == written:
            ways.append((number, "spelling"))
        elif len(words) == 1 and len(written) >= _SHORTEST_PART and written in name:
            ways.append(
                (number, "end" if name.endswith(written) else "start" if name.startswith(written) else "part")
            )
    return ways


def _finest(facts: Facts) -> str | None:
    return next(filter(top_layer, facts), None)


def _link_before(clause: Clause, at: int) -> str:
    return next(
        (clause.words[i] for i in reversed(range(max(0, at - 8), at)) if clause.words[i] in LINKS), "|"
    )


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _known(names: Iterable[str], numbers: Mapping[str, int]) -> list[int]:
    return [numbers[name] for name in names if name in numbers]
