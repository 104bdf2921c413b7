"""Wrappers that follow Gymnasium's conventions: for one environment, for a vector of them, and for a network."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs

from kgclient import wrappers
from kgclient.batches import Game
from kgclient.fields import key_of
from kgclient.indices import PADDING, ClassIndices, Shapes


class AbstractionWrapper(
    wrappers.AbstractionWrapper, gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs
):
    """`kgclient.AbstractionWrapper`, with the same arguments, as a `gymnasium.Wrapper`."""

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        abstractor: wrappers.Abstracts | str | None = None,
        tree: str = "default",
        only_listed: bool = False,
        **options: Any,
    ) -> None:
        if not isinstance(env, gymnasium.Env):
            raise TypeError(
                f"{type(env).__name__} is no `gymnasium.Env`. Use `VectorAbstractionWrapper` for a vector of "
                "them, and `kgclient.AbstractionWrapper` for other engines."
            )
        # The abstractor is shared, since a copy would open the store or its connections again.
        RecordConstructorArgs.__init__(
            self, _disable_deepcopy=True, abstractor=abstractor, tree=tree, only_listed=only_listed, **options
        )
        gymnasium.Wrapper.__init__(self, env)
        super().__init__(env, abstractor, tree, only_listed, **options)

    def set_wrapper_attr(self, name: str, value: Any, **options: Any) -> bool:
        # `__getattr__` exposes the game's attributes, so Gymnasium would set them on the wrapper instead.
        if name not in dir(self) and self.env.has_wrapper_attr(name):
            return bool(self.env.set_wrapper_attr(name, value, **options))
        return super().set_wrapper_attr(name, value, **options)


class ClassObservation(AbstractionWrapper):
    """Also adds the arrays of `ClassIndices` to the observation, and their spaces to its space.

    An observation that is a dictionary gains their keys. Any other is put beside them, under `observation`.
    The tree never changes, even at `reset`, because a network's embedding tables are made for one vocabulary.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        abstractor: wrappers.Abstracts | str | None = None,
        tree: str = "default",
        *,
        shapes: Shapes,
        **options: Any,
    ) -> None:
        RecordConstructorArgs.__init__(
            self, _disable_deepcopy=True, abstractor=abstractor, tree=tree, shapes=shapes, **options
        )
        super().__init__(env, abstractor, tree, **options)
        self.indices = ClassIndices(self._abstractor.vocabulary(tree), shapes)
        self._tree = self._pinned = self.indices.tree
        self._blank: dict[str, Any] = {key_of("mentions", field): [] for field in shapes}
        self.observation_space = spaces.Dict(self._beside(env.observation_space) | _spaces(self.indices))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observation, info = super().reset(seed=seed, options=options)
        return self._beside(observation) | self.indices(info), info

    def step(self, action: Any) -> Any:
        observation, *outcome, info = super().step(action)
        # A game that has ended may list no commands.
        return self._beside(observation) | self.indices(self._blank | info), *outcome, info

    def _beside(self, value: Any) -> dict[str, Any]:
        return dict(value) if isinstance(self.env.observation_space, spaces.Dict) else {"observation": value}


class VectorAbstractionWrapper(wrappers.AbstractionWrapper, gymnasium.vector.VectorWrapper):
    """Abstracts all the games of a vector in one call, and a game's `final_obs` into its `final_info`.

    Each key that it adds is an array with a mask beside it, as Gymnasium's own are.
    """

    def __init__(self, env: gymnasium.vector.VectorEnv, *arguments: Any, **options: Any) -> None:
        gymnasium.vector.VectorWrapper.__init__(self, env)
        super().__init__(env, *arguments, **options)

    def _put(self, game: Game, added: dict[str, Any]) -> None:
        if game.row is None:
            return super()._put(game, added)
        for key, value in {**added, "tree": self._pinned}.items():
            game.target.setdefault(key, np.full(game.rows, None))[game.row] = value
            game.target.setdefault(f"_{key}", np.zeros(game.rows, bool))[game.row] = True
        return None


def _spaces(indices: ClassIndices) -> dict[str, gymnasium.Space[Any]]:
    added: dict[str, gymnasium.Space[Any]] = {}
    for field, shape in indices.shapes.items():
        highest = np.full((*shape, len(indices.sizes)), indices.sizes) - 1
        added[key_of("classes", field)] = spaces.Box(PADDING, highest, dtype=np.int64)
    if "commands" in indices.shapes:
        added["command_mask"] = spaces.MultiBinary(indices.shapes["commands"][0])
    return added
