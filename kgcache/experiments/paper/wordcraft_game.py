"""Wordcraft at depth 1: given a goal and a table, pick the two things that combine into it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import gymnasium
import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kgcache.errors import InvalidInput

Observation = dict[str, Any]


class Recipe(NamedTuple):
    """Entities are numbered by their place in the book. `first` ≤ `second`, and they may be one entity."""

    goal: int
    first: int
    second: int


class _Entity(msgspec.Struct):
    recipes: list[tuple[str, str]] = []


class _File(msgspec.Struct):
    entities: dict[str, _Entity]


class RecipeBook:
    def __init__(self, recipes: Iterable[tuple[str, str, str]]) -> None:
        """From (goal, ingredient, ingredient) names."""
        named = list(recipes)
        self.entities = sorted({name for recipe in named for name in recipe})
        number = {name: index for index, name in enumerate(self.entities)}
        self.recipes = frozenset(
            Recipe(number[goal], *sorted((number[a], number[b]))) for goal, a, b in named
        )

    @classmethod
    def read(cls, path: Path) -> "RecipeBook":
        try:
            entities = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_File).entities
        except (OSError, ValueError) as error:
            raise InvalidInput(
                f"Cannot read recipes from {path}: {error}. "
                'Give UTF-8 JSON such as {"entities": {"mud": {"recipes": [["earth", "water"]]}}}.'
            ) from error
        return cls((goal, *pair) for goal, entity in entities.items() for pair in entity.recipes)

    def split(
        self, by: Literal["goal", "recipe"], share: float, seed: int
    ) -> tuple[list[Recipe], list[Recipe]]:
        """Training recipes, which are a `share` of the goals or of the recipes, and the rest."""
        recipes = sorted(self.recipes)
        units = [recipe.goal for recipe in recipes] if by == "goal" else list(range(len(recipes)))
        order = np.random.default_rng(seed).permutation(sorted(set(units))).tolist()
        chosen = set(order[: round(share * len(order))])
        train = [recipe for recipe, unit in zip(recipes, units, strict=True) if unit in chosen]
        test = [recipe for recipe, unit in zip(recipes, units, strict=True) if unit not in chosen]
        if not train or not test:
            raise InvalidInput(f"{len(order)} {by}s are too few to split {share:.0%} to {1 - share:.0%}.")
        return train, test


class WordcraftEnv(gymnasium.Env[Observation, int]):
    """Each of two steps picks a slot of the table; the second earns 1 if the pair makes the goal.

    A slot may be picked twice. `picked` is the first pick, or the table's size before it.
    `reset(options={"recipe": recipe})` lays the table for that recipe rather than a random one.

    >>> book = RecipeBook([("mud", "earth", "water"), ("steam", "fire", "water")])
    >>> env = WordcraftEnv(book, distractors=1)
    >>> state, _ = env.reset(seed=0)
    >>> book.entities[state["goal"]], sorted(book.entities[entity] for entity in state["table"])
    ('steam', ['earth', 'fire', 'water'])
    """

    def __init__(
        self, book: RecipeBook, recipes: Sequence[Recipe] | None = None, distractors: int = 1
    ) -> None:
        self.book, self.recipes = book, sorted(book.recipes) if recipes is None else recipes
        self.slots, entities = 2 + distractors, len(book.entities)
        if not self.recipes or not 2 <= self.slots < entities:
            raise InvalidInput(
                f"{len(self.recipes)} recipes of {entities} entities are too few for {distractors} distractors."
            )
        self.action_space = spaces.Discrete(self.slots)  # type: ignore[assignment]
        self.observation_space = spaces.Dict(
            goal=spaces.Discrete(entities),
            table=spaces.MultiDiscrete([entities] * self.slots),
            picked=spaces.Discrete(self.slots + 1),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        recipe = (options or {}).get("recipe") or self.recipes[
            int(self.np_random.integers(len(self.recipes)))
        ]
        self._goal, self._table, self._picked = recipe.goal, self._lay(recipe), self.slots
        return self._observe(), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self.slots:
            raise InvalidInput(f"There is no slot {action}: the table has {self.slots}.")
        if self._picked == self.slots:
            self._picked = action
            return self._observe(), 0.0, False, False, {}
        pair = sorted((self._table[self._picked], self._table[action]))
        return self._observe(), float(Recipe(self._goal, *pair) in self.book.recipes), True, False, {}

    def _lay(self, recipe: Recipe) -> NDArray[np.int64]:
        """A recipe that takes one thing twice leaves a slot for one more distractor."""
        table = list(dict.fromkeys(recipe[1:]))
        while len(table) < self.slots:
            entity = int(self.np_random.random() * len(self.book.entities))
            if entity != recipe.goal and entity not in table:
                table.append(entity)
        self.np_random.shuffle(table)
        return np.array(table)

    def _observe(self) -> Observation:
        return {"goal": self._goal, "table": self._table.copy(), "picked": self._picked}
