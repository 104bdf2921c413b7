"""Games of TextWorld's cooking challenge, made from a name such as `textworld:cooking,recipe=3,go=12`.

They are the games that `tw-make tw-cooking` makes with the same settings and seed. Each is kept under the data
folder once it has been made.
"""

from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import msgspec

from kgcache.errors import InvalidInput
from kgcache.games.options import FIRST_SEEDS, Options
from kgcache.games.textworld.compiler import textworld_version
from kgcache.games.textworld.game import Game
from kgcache.settings import Settings
from kgcache.store.atomic import atomic_write

_SPLITS = {"train": "train", "dev": "valid", "test": "test"}
_SKILLS = "open", "cook", "cut", "drop"
_MOST_INGREDIENTS = 5


def named_games(task: str, options: Options) -> list[Game]:
    if task != "cooking":
        raise InvalidInput(
            f"There is no TextWorld task {task!r}. Use textworld:cooking, or name a folder of games."
        )
    recipe = options.number("recipe", 3)
    take, go = options.number("take", recipe), int(options.choice("go", "12", "1", "6", "9"))
    if not 1 <= recipe <= _MOST_INGREDIENTS or take > recipe:
        raise InvalidInput(f"recipe must be from 1 to {_MOST_INGREDIENTS}, and take must be at most recipe.")
    skills = {skill: options.choice(skill, "1", "0") == "1" for skill in _SKILLS}
    fold, numbers = options.fold(), options.span()
    options.refuse_others()

    settings = {"recipe": recipe, "take": take, "go": go, **skills, "recipe_seed": 0, "split": _SPLITS[fold]}
    label = "+".join([f"recipe{recipe}", f"take{take}", f"go{go}", *filter(skills.get, _SKILLS)])
    folder = Settings().home / "games" / f"cooking-{textworld_version()}"
    folder.mkdir(parents=True, exist_ok=True)
    games = []
    for seed in (FIRST_SEEDS[fold] + number for number in numbers):
        path = folder / f"cooking-{label}-{fold}-{seed}.json"
        if not path.exists():
            with atomic_write(path) as file:
                file.write(_make(settings, seed))
        games.append(Game(path, cache=not options.stock))
    return games


def _make(settings: dict[str, Any], seed: int) -> bytes:
    import textworld
    from textworld.challenges.tw_cooking import cooking

    options = textworld.GameOptions()
    options.seeds = seed
    # The challenge parses its rules again for every game, which takes far longer than making the game.
    with patch.object(cooking, "KnowledgeBase", _ParsedOnce):
        game = cooking.make(settings, options)
    return msgspec.json.encode(game.serialize(), enc_hook=int)  # its seeds are NumPy's integers


class _ParsedOnce:
    @staticmethod
    @cache
    def load(logic_path: Path, grammar_path: Path) -> Any:
        from textworld.generator.data import KnowledgeBase

        return KnowledgeBase.load(logic_path=logic_path, grammar_path=grammar_path)
