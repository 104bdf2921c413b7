"""The options that follow a folder in a name such as `alfworld:valid_unseen,wording=current`."""

from pathlib import Path
from random import Random

from kgcache.errors import InvalidInput
from kgcache.games.alfworld.game import AlfworldGame, load_games
from kgcache.games.alfworld.generated import generated_games
from kgcache.games.alfworld.goals import read_trials, with_own_goals, with_template_goals, with_training_goals
from kgcache.games.options import Options

_GENERATED, _GENERATED_GAMES = "generated", 100


def named_games(folder: str, options: Options) -> list[AlfworldGame]:
    current = options.choice("wording", "file", "current") == "current"
    hide_goal = options.choice("goal", "shown", "hidden") == "hidden"
    tasks = options.choice("tasks", "own", "any")
    goals_file, seed, count = options.text("goals"), options.number("seed", 0), options.number("games", 0)
    without, only = options.words("without"), options.words("only")
    options.refuse_others()

    if folder == _GENERATED:
        games = generated_games(count or _GENERATED_GAMES, seed, options.stock, hide_goal)
    elif Path(folder).exists():
        games = load_games(Path(folder), stock=options.stock, current_wording=current, hide_goal=hide_goal)
    else:
        raise InvalidInput(f"There is no folder {folder}. Name one with ALFWorld's games, or {_GENERATED}.")
    if goals_file:
        trials = read_trials(Path(goals_file))
        games = with_training_goals(games, trials, seed) if tasks == "any" else with_own_goals(games, trials)
    elif tasks == "any":
        games = with_template_goals(games, seed)
    if without or only:
        games = _by_object(games, without, only)
    if 0 < count < len(games):
        games = [games[index] for index in sorted(Random(seed).sample(range(len(games)), count))]
    return games


def _by_object(games: list[AlfworldGame], without: set[str], only: set[str]) -> list[AlfworldGame]:
    """Choose games by the type of object that their task is about."""
    objects = [task.object if (task := game.task) else "" for game in games]
    if unknown := (without | only) - set(objects):
        known = ", ".join(sorted(set(objects) - {""}))
        raise InvalidInput(f"No task of these games is about {min(unknown)!r}. Choose from: {known}.")
    wanted = (only or set(objects)) - without
    return [game for game, kind in zip(games, objects, strict=True) if kind in wanted]
