"""What the reader does at one step. Training and the service share this code."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from kgcache import limits
from kgcache.policy.architectures import READER, network_of
from kgcache.policy.bundle import Bundle, ReaderSettings
from kgcache.policy.familiarity import Familiarity
from kgcache.policy.memory import unseal
from kgcache.policy.reader.commands import parse, words
from kgcache.policy.reader.features import Context, Scene, View
from kgcache.policy.reader.goals import GoalFeatures, GoalModel
from kgcache.policy.reader.instructions import Instructions
from kgcache.policy.reader.memory import Memory
from kgcache.policy.reader.scorer import Floats, Scorer
from kgcache.policy.reader.texts import Facts, TextParser
from kgcache.policy.step import Step
from kgcache.text.abstractor import Abstractor

if TYPE_CHECKING:
    from kgcache.policy.reader.network import TorchScorer

OPTIONAL = ("goal", "description", "inventory")
_CACHED_INSTRUCTION_CHARS = 4_000


def penalise_repeats(outputs: Floats, view: View, penalty: float) -> Floats:
    """Lower each repeated command's logit in place, which ends loops. The top layer takes it, as it names no object."""
    for command, repeats in enumerate(view.repeats):
        if repeats:
            outputs[-1, command, 0] -= penalty * repeats
    return outputs


def stated_goal(observation: str, cues: Sequence[str]) -> str:
    """The rest of the paragraph after a cue, which is the phrase that led up to the goal in the training games.

    >>> stated_goal("A den.\\n\\nYour task is to: feed the cat.\\n\\n>", ["your task is to"])
    'feed the cat.'
    """
    for cue in cues:
        pattern = r"\s+".join(map(re.escape, cue.split()))
        if found := re.search(
            rf"\b{pattern}\b\W*(.*?)(?:\n\s*\n|\Z)", observation, re.IGNORECASE | re.DOTALL
        ):
            return found[1].strip()
    return ""


class Featurizer:
    """`settings` is None for a bundle of format 2. Without `classes`, no goal is matched by class."""

    def __init__(
        self, parser: TextParser, settings: ReaderSettings | None, classes: bool, goals: GoalModel | None
    ) -> None:
        self.parser, self.goals, self._settings = parser, goals, settings
        by_class = bool(classes and settings and settings.needs_goal)
        self._instructions = partial(Instructions, parser, settings is not None, by_class)
        self._cached = lru_cache(64)(self._instructions)

    def view(
        self, memory: Memory, step: Step, played: bool, name_facts: Callable[[str], Facts] | None = None
    ) -> View:
        """Bring `memory` up to `step`, which follows its last command if that was `played`."""
        commands = list(map(parse, step.commands))
        memory.advance(step, commands, played)
        if (
            not memory.goal
            and self._settings
            and (goal := stated_goal(step.observation, self._settings.goal_cues))
        ):
            limits.check(len(goal), limits.GOAL_CHARS, "characters in the observation's goal")
            memory.goal = goal

        goal, task, last_verbs = memory.goal, None, list[str]()
        if self.goals:  # The networks then see the task, and none of the goal's words.
            last_verbs = self.goals.vocabulary.last_verbs
            if played and parse(memory.last).verb in last_verbs:
                memory.note_attempt()
            goal, task = "", self.goals.guess(memory) if goal else None
        short = len(goal) + sum(map(len, memory.notes.values())) <= _CACHED_INSTRUCTION_CHARS
        instructions = (self._cached if short else self._instructions)(goal, tuple(memory.notes.items()))
        name_facts = name_facts or self.parser.name_facts
        context = Context(self.parser, instructions, name_facts, task, last_verbs, self._settings is None)
        return Scene(context, memory, step, commands).view()


class ReaderPolicy:
    def __init__(self, bundle: Bundle, scorer: "Scorer | TorchScorer | None" = None) -> None:
        settings, vocabulary = bundle.settings, bundle.words
        weights = {name: array.astype(np.float32) for name, array in bundle.arrays.items()}
        parser, classes = TextParser(Abstractor(bundle.tree)), settings.layers > 1
        goals = (
            GoalModel(vocabulary.goals, weights, GoalFeatures(parser, classes)) if vocabulary.goals else None
        )
        self._featurizer = Featurizer(parser, settings.reader, classes, goals)
        self._scorer = scorer or _scorer_of(bundle, weights)
        # A text that the policy never read in training could only mislead it.
        self._ignored = [name for name in OPTIONAL if name not in settings.reads]
        self._scale = np.array([1 / settings.temperature, 1], np.float32)
        # A bundle of format 2 does not say whether it needs a goal. It does if it never played without one.
        always_told = "goal" in settings.reads and not settings.hyperparameters.get("text_dropout")
        self._settings = settings.reader or ReaderSettings(needs_goal=always_told)

        features = [*vocabulary.met, *(vocabulary.goals.terms if vocabulary.goals else ())]
        verbs = [name.removeprefix("verb: ") for name in features if name.startswith("verb: ")]
        known = {word for name in features for word in re.split(r"[ <>,@]", name.partition(" ")[2])}
        self._familiarity = Familiarity(
            verbs, known, lambda word: (f.partition("@")[0] for f in parser.name_facts(word))
        )

    def observe(self, id: str, step: Step) -> tuple[Memory, View]:
        memory = Memory(id) if step.memory is None else unseal(step.memory, Memory)
        if step.last_command is not None:
            memory.last = step.last_command
        if ignored := {name: None for name in self._ignored if getattr(step, name)}:
            step = step.model_copy(update=ignored)
        played = step.memory is not None or step.last_command is not None
        return memory, self._featurizer.view(memory, step, played)

    def score(self, view: View) -> Floats:
        return penalise_repeats(self._scorer.score(view), view, self._settings.repeat_penalty) * self._scale

    def hidden(self, view: View) -> Floats:
        return self._scorer.hidden(view)

    def remember(self, memory: Memory, command: str) -> str:
        memory.last = command
        return memory.encode()

    def warnings(self, memory: Memory, step: Step) -> Iterator[str]:
        if self._settings.needs_goal and not words(memory.goal):
            yield "This policy needs a goal and has none, so it is acting blindly. Send the task as `goal`."
        yield from self._familiarity.warnings(step.commands, memory.goal if self._settings.needs_goal else "")
        if memory.overflowed:
            yield "This episode has outgrown `memory`, so the policy has forgotten its oldest notes, things and places."


def _scorer_of(bundle: Bundle, weights: dict[str, Floats]) -> "Scorer | TorchScorer":
    settings, features = bundle.settings, bundle.words.met
    if settings.architecture == READER:
        return Scorer(features, weights)
    import torch

    from kgcache.policy.reader.network import TorchScorer

    network = network_of(settings.architecture)(len(features), settings.layers, settings.hidden)
    network.load_state_dict({name: torch.from_numpy(weights[name]) for name in network.state_dict()})
    return TorchScorer(features, network.eval())
