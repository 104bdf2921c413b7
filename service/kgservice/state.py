"""What one server process holds, and how routes reach it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Annotated, TypeVar, TypeVarTuple

from fastapi import Depends, Path, Request

from kgcache import limits
from kgcache.cache import KGCache
from kgcache.errors import Busy
from kgcache.store.jobs import JobStore
from kgcache.store.loaded import Loaded
from kgcache.store.presence import Presence
from kgcache.store.receipts import Receipts
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree
from kgservice.budget import Budget
from kgservice.jobs import Builds
from kgservice.metrics import Metrics
from kgservice.pacing import run_paced
from kgservice.settings import ServerSettings

if TYPE_CHECKING:
    from kgcache.policy.agent import Agent

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Service:
    def __init__(self, cache: KGCache, settings: ServerSettings) -> None:
        self.cache, self.settings = cache, settings
        jobs = JobStore(cache.database)
        with cache.database.explained():
            self.presence = Presence(cache.settings.home)
            self.metrics = Metrics(self.presence, jobs)
        self.receipts = Receipts(cache.database)
        self.builds = Builds(cache, jobs, self.receipts, self.presence)
        self.memory = Budget(limits.HELD_BYTES, largest=limits.TREE_BYTES)
        self.disk = Budget(limits.SAVED_BYTES, largest=limits.BUNDLE_BYTES)
        self._long_tasks = 0
        # Each kind of work gets one thread. More would only take the GIL from the event loop more often.
        self._loader, self._large, self._long = (ThreadPoolExecutor(1, n) for n in ("load", "large", "long"))

    async def abstractor(self, tree: str) -> Abstractor:
        loaded, digest = self.cache.abstractors, self.cache.trees.digest(tree)
        return self._in_memory("tree", loaded, digest) or await self._load(loaded, digest)

    async def agent(self, id: str) -> "Agent":
        return self._in_memory("policy", self.cache.agents, id) or await self._load(self.cache.agents, id)

    def _in_memory(self, kind: str, loaded: Loaded[T], key: str) -> T | None:
        value = loaded.peek(key)
        self.metrics.count("cache_lookups", kind, "miss" if value is None else "hit")
        return value

    async def _load(self, loaded: Loaded[T], key: str) -> T:
        return await asyncio.wrap_future(self._loader.submit(loaded.get, key))

    async def run(self, large: bool, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Small work runs on the event loop, since handing it to a thread would cost more than it does."""
        if large:
            return await run_paced(self._large, work, *arguments)
        return work(*arguments)

    async def run_long(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run work that may take seconds. It has its own thread, so that an agent's large step never waits for it."""
        if self._long_tasks >= limits.LARGE_REQUESTS:
            raise Busy(
                f"{limits.LARGE_REQUESTS} large requests are under way, which is the limit. Try again shortly."
            )
        self._long_tasks += 1
        try:
            return await run_paced(self._long, work, *arguments)
        finally:
            self._long_tasks -= 1


def service_of(request: Request) -> Service:
    service: Service = request.scope["app"].service
    return service


async def _service(request: Request) -> Service:
    return service_of(request)


TreeRef = Annotated[str, Path(description="A tree's name or id.", examples=["default"])]
TheService = Annotated[Service, Depends(_service)]


async def _tree(service: TheService, tree: TreeRef) -> Tree:
    return (await service.abstractor(tree)).tree


TheTree = Annotated[Tree, Depends(_tree)]
"""The tree that the path names."""
