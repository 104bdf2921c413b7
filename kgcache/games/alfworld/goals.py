"""Give ALFWorld's games other goals: the sentences that people wrote, or any task that a room allows."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from kgcache.errors import InvalidInput
from kgcache.files.decoding import decode, unpack
from kgcache.games.alfworld.game import AlfworldGame
from kgcache.games.alfworld.tasks import LOOK, TEMPLATES, Task, allowed_tasks, allows

log = logging.getLogger(__name__)

_DESK_LAMP = "desklamp"


class Trial(msgspec.Struct):
    """One line of a goals file: a trial of ALFRED, and the sentences in which people described its task.

    The fields other than `goals` pair the sentences with games. An agent never sees them.
    """

    game: str
    """The last two folders of the game's path."""
    goals: list[str]
    split: str = ""
    task: str = ""
    object: str = ""
    place: str = ""

    def __post_init__(self) -> None:
        self.game = self.game.strip()
        self.split, self.task = self.split.strip().lower(), self.task.strip().lower()
        self.object, self.place = self.object.strip().lower(), self.place.strip().lower()


def read_trials(path: Path) -> list[Trial]:
    """Read a file with one trial on each line, as JSON. It may be gzipped."""
    try:
        text = decode(unpack(path.read_bytes()))
    except (OSError, InvalidInput) as error:
        raise InvalidInput(f"The goals in {path} cannot be read: {error}") from None
    trials = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            trials += [msgspec.json.decode(line, type=Trial)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise InvalidInput(f"Line {number} of {path} is not a game with its goals: {error}.") from None
    return trials


def with_own_goals(games: Sequence[AlfworldGame], trials: Iterable[Trial]) -> list[AlfworldGame]:
    """Each game once for every sentence that people wrote for it."""
    goals: dict[str, list[str]] = {}
    for trial in trials:
        goals.setdefault(trial.game, []).extend(trial.goals)
    if missing := [game.name for game in games if not goals.get(game.name)]:
        raise InvalidInput(
            f"The goals file has no goal for {len(missing)} of the games, such as {missing[0]}."
        )
    return [game.with_goal(goal, n) for game in games for n, goal in enumerate(goals[game.name], 1)]


def with_training_goals(
    games: Sequence[AlfworldGame], trials: Iterable[Trial], seed: int = 0
) -> list[AlfworldGame]:
    """One game for each sentence of the `train` split, in a room chosen at random from those that allow its task.

    A floor lamp cannot be reached in ALFWorld, so a desk lamp stands in for it. Sentences whose task no room allows
    are left out, with a warning.
    """

    @cache
    def hosts(task: Task) -> list[AlfworldGame]:
        return [game for game in games if allows(game.room, task)]

    rng, paired, left_out = Random(seed), list[AlfworldGame](), 0
    for trial in (trial for trial in trials if trial.split == "train"):
        if trial.task not in TEMPLATES:
            raise InvalidInput(
                f"The task of {trial.game} is {trial.task!r}. Use one of: {', '.join(TEMPLATES)}."
            )
        task = Task(trial.task, trial.object, _DESK_LAMP if trial.task == LOOK else trial.place)
        if not hosts(task):
            left_out += len(trial.goals)
            continue
        for goal in trial.goals:
            paired.append(rng.choice(hosts(task)).with_goal(goal, len(paired) + 1, task))
    if left_out:
        log.warning(
            "%d of %d goals are left out: no room allows their task.", left_out, left_out + len(paired)
        )
    return paired


def with_template_goals(games: Sequence[AlfworldGame], seed: int = 0) -> list[AlfworldGame]:
    """Two games for each task that any room allows, one in each of ALFWorld's own sentences for it."""
    hosts: dict[Task, list[AlfworldGame]] = {}
    for game in games:
        for task in allowed_tasks(game.room):
            hosts.setdefault(task, []).append(game)
    rng = Random(seed)
    goals = [(task, sentence) for task in sorted(hosts) for sentence in task.sentences()]
    return [rng.choice(hosts[task]).with_goal(goal, n, task) for n, (task, goal) in enumerate(goals, 1)]
