"""Learn what the training games' goals ask for, from the goals and the commands that won them."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag

from kgcache.policy.bundle import Arrays
from kgcache.policy.game import Playable, Turn, close, walkthrough_of
from kgcache.policy.reader.batches import Bags, Ints
from kgcache.policy.reader.commands import kind_of, parse, words
from kgcache.policy.reader.goals import (
    MOST_PROCEDURES,
    GoalFeatures,
    GoalModel,
    GoalVocabulary,
    Procedure,
    Task,
)

_SURVEYED, _FEW_GOALS = 40, 4
_CUE_WORDS, _CUES = 4, 8
_LEAST_GOALS, _MOST_KINDS, _MOST_TERMS = 20, 2_000, 30_000
_HELD_OUT, _LEAST_ACCURACY = 0.1, 0.5
"""The model is used only if it names the task of most goals that it was not fitted to."""
_USUAL_ENDING = 0.02
"""A verb that ended a smaller share of the games than this did so by accident."""

BATCH, EPOCHS, LEAST_STEPS = 128, 6, 200
LEARNING_RATE, WEIGHT_DECAY = 0.015, 0.3
TERM_DROPOUT = 0.2
KIND_DROPOUT = 0.2
"""The chance that a goal's kinds are scored by their matches alone, as a kind that is new will be."""


class Example(NamedTuple):
    goal: str
    task: Task
    last_verb: str
    visible: frozenset[str]
    """The kinds that the game's first commands name."""
    complete: bool
    """Whether the task says all that the goal does. It does not if the goal also names a place to go to."""


def task_of(walkthrough: Sequence[str]) -> Task | None:
    """The task that a list of winning commands carries out, if any of them handles a thing."""
    commands = list(map(parse, walkthrough))
    handling = [command for command in commands if len(command.names) > 1]
    if not handling:
        return None
    last, thing = commands[-1], handling[-1].first
    verbs = {command.verb for command in handling if command.first == thing} - {last.verb}
    things = {
        c.first
        for c in handling
        if (c.verb, c.last) == (last.verb, last.last) and kind_of(c.first) == kind_of(thing)
    }
    return Task(kind_of(thing), Procedure(tuple(sorted(verbs)), max(1, len(things))), kind_of(last.last))


def first_turns(games: Sequence[Playable]) -> list[Turn]:
    """The first turns of a sample of the games, which show whether their goals differ."""
    return [_first_turn(game) for game in random.Random(0).sample(games, min(len(games), _SURVEYED))]


def goals_matter(turns: Iterable[Turn]) -> bool:
    """Do the goals tell the games apart? They do if there are many, or if two are worded alike but for a few words.

    A mixture of a few engines, each with one goal of its own for all its games, has neither.
    """
    goals = {frozenset(words(turn.goal)) for turn in turns if turn.goal}
    alike = (2 * len(one & other) >= max(len(one), len(other)) for one, other in combinations(goals, 2))
    return len(goals) > _FEW_GOALS or any(alike)


def cues_of(turns: Iterable[Turn]) -> tuple[str, ...]:
    """The commonest phrases that lead up to the goal, on the same line, in a first observation."""
    cues = Counter[str]()
    for turn in turns:
        if turn.goal and (at := turn.observation.rfind(turn.goal)) > 0:
            cues[" ".join(words(turn.observation[:at].rpartition("\n")[2])[-_CUE_WORDS:])] += 1
    return tuple(cue for cue, count in cues.most_common(_CUES) if count > 1 and 0 < len(cue) <= 100)


def learn_goals(
    games: Sequence[Playable], features: GoalFeatures, seed: int
) -> tuple[GoalVocabulary, Arrays] | None:
    """Fit a goal model, unless the games have too few goals or their goals do not tell their tasks."""
    examples = list(_examples(games)) if len(games) >= _LEAST_GOALS else []
    goals = sorted({example.goal for example in examples})
    if len(goals) < _LEAST_GOALS:
        return None
    held_out = set(random.Random(seed).sample(goals, max(_LEAST_GOALS // 2, round(_HELD_OUT * len(goals)))))
    trial = GoalModel(
        *fit([each for each in examples if each.goal not in held_out], features, seed), features
    )
    if accuracy(trial, [each for each in examples if each.goal in held_out]) < _LEAST_ACCURACY:
        return None
    return fit(examples, features, seed)


def accuracy(model: GoalModel, examples: Sequence[Example]) -> float:
    """The share of the examples whose task is complete and is the model's likeliest."""
    known = set(model.vocabulary.kinds)
    return fmean(
        complete and model.tasks(goal, tuple(sorted({task.thing, task.target} - known)))[0][0] == task
        for goal, task, *_, complete in examples
    )


def fit(examples: Sequence[Example], features: GoalFeatures, seed: int) -> tuple[GoalVocabulary, Arrays]:
    """Maximise the likelihood of each example's task, by AdamW."""
    asked = Counter(kind for each in examples for kind in (each.task.thing, each.task.target))
    visible = Counter(kind for each in examples for kind in each.visible)
    kinds = tuple(sorted([*dict.fromkeys([*_commonest(asked), *_commonest(visible)])][:_MOST_KINDS]))
    procedures = [
        each for each, _ in Counter(e.task.procedure for e in examples).most_common(MOST_PROCEDURES)
    ]
    kind_ids = {kind: id for id, kind in enumerate(kinds)}
    examples = [
        e
        for e in examples
        if e.task.procedure in procedures and {e.task.thing, e.task.target} <= kind_ids.keys()
    ]
    labels = torch.tensor(
        [[kind_ids[t.thing], procedures.index(t.procedure), kind_ids[t.target]] for _, t, *_ in examples]
    )

    terms, term_bags = _numbered([features.terms(example.goal) for example in examples])
    found = [features.matches(example.goal, kinds) for example in examples]
    matches, match_bags = _numbered([names for each in found for names in each.values()])
    matched_kinds = Bags.of([list(each) for each in found])
    endings = Counter(example.last_verb for example in examples)
    last_verbs = sorted(verb for verb, count in endings.items() if count >= _USUAL_ENDING * len(examples))
    vocabulary = GoalVocabulary(terms, matches, list(kinds), procedures, last_verbs)

    generator, rng = torch.Generator().manual_seed(seed), np.random.default_rng(seed)
    shapes = {
        name.removeprefix("goal."): shape for name, shape in vocabulary.shapes().items() if len(shape) > 1
    }
    scales = {name: 0.1 * (name in ("things", "procedures", "targets")) for name in shapes}
    w = {
        name: nn.Parameter(torch.randn(shape, generator=generator) * scales[name])
        for name, shape in shapes.items()
    }
    groups: list[dict[str, Any]] = [
        {"params": [w[name] for name in w if name != "matches"]},
        {"params": [w["matches"]], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, eps=1e-4, fused=True)
    steps = max(LEAST_STEPS, EPOCHS * len(examples) // BATCH)
    for step in range(steps):
        for group in optimizer.param_groups:
            group["lr"] = LEARNING_RATE * (1 - step / steps)
        batch = rng.choice(len(examples), min(BATCH, len(examples)), replace=False)
        thing, procedure, target = labels[batch].T

        pairs, counts = Bags(np.arange(len(matched_kinds.items)), matched_kinds.sizes).take(batch)
        cells = torch.from_numpy(
            np.arange(len(batch)).repeat(counts) * len(kinds) + matched_kinds.items[pairs]
        )
        matched = torch.zeros(len(batch) * len(kinds), 2).index_add(
            0, cells, _sums(match_bags, pairs, w["matches"])
        )
        matched = matched.view(len(batch), len(kinds), 2)
        text = _sums(term_bags, batch, w["terms"], TERM_DROPOUT, generator)
        known = torch.rand(len(batch), 1, generator=generator) >= KIND_DROPOUT
        with_thing = text + known * w["given_thing"][thing]
        with_both = with_thing + w["given_procedure"][procedure]
        loss = (
            cross_entropy(known * (text @ w["things"].T) + matched[..., 0], thing)
            + cross_entropy(with_thing @ w["procedures"].T, procedure)
            + cross_entropy(known * (with_both @ w["targets"].T) + matched[..., 1], target)
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()

    # How often a kind that a task asked for was out of sight at the start says how much its absence means.
    unseen = Counter(k for e in examples for k in (e.task.thing, e.task.target) if k not in e.visible)
    hidden = np.array([(unseen[kind] + 0.1) / (asked[kind] + 1) for kind in kinds])
    arrays = {name: weight.detach().numpy() for name, weight in w.items()} | {"hidden": hidden}
    return vocabulary, {f"goal.{name}": array.astype(np.float16) for name, array in arrays.items()}


def _first_turn(game: Playable) -> Turn:
    turn = game.reset()
    close(game)
    return turn


def _examples(games: Sequence[Playable]) -> Iterator[Example]:
    for game in games:
        if task := task_of(walkthrough := walkthrough_of(game)):
            turn = _first_turn(game)
            visible = frozenset(
                kind_of(name) for command in map(parse, turn.commands) for name in command.names
            )
            if turn.goal:
                complete = not _names_a_place(turn.goal, walkthrough)
                yield Example(turn.goal, task, parse(walkthrough[-1]).verb, visible, complete)


def _names_a_place(goal: str, walkthrough: Sequence[str]) -> bool:
    """Does the goal spell out something that the walkthrough visits, but neither handles nor aims a thing at?"""
    *commands, last = map(parse, walkthrough)
    handled = {kind_of(name) for c in (*commands, last) if len(c.names) > 1 or c is last for name in c.names}
    visited = {kind_of(command.first) for command in commands if command.names} - handled
    line = f" {' '.join(words(goal))} "
    return any(f" {name} " in line for name in visited)


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))


def _numbered(bags: list[list[str]]) -> tuple[list[str], Bags]:
    """The names that occur more than once, and each bag as their numbers."""
    counts = Counter(name for bag in bags for name in bag)
    names = [name for name in _commonest(counts)[:_MOST_TERMS] if counts[name] > 1]
    ids = {name: id for id, name in enumerate(names)}
    return names, Bags.of([[ids[name] for name in bag if name in ids] for bag in bags])


def _sums(
    bags: Bags, which: Ints, vectors: Tensor, dropout: float = 0.0, generator: torch.Generator | None = None
) -> Tensor:
    taken = bags.take(which)
    items, starts = (torch.from_numpy(array).long() for array in (taken.items, taken.starts))
    kept = (torch.rand(len(items), generator=generator) >= dropout) / (1 - dropout) if dropout else None
    return embedding_bag(items, vectors, starts, mode="sum", per_sample_weights=kept)
