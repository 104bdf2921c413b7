"""The wrapper as a `gymnasium.Wrapper`, for stacks whose other wrappers insist on one."""

from typing import Any

import gymnasium

from kgclient import wrappers


class AbstractionWrapper(wrappers.AbstractionWrapper, gymnasium.Wrapper[str, Any, str, Any]):
    def __init__(
        self,
        env: gymnasium.Env[str, Any],
        abstractor: wrappers.Abstracts,
        tree: str = "default",
        only_listed: bool = False,
    ) -> None:
        gymnasium.Wrapper.__init__(self, env)
        super().__init__(env, abstractor, tree, only_listed)
