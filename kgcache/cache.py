"""kgcache in-process: the store, and the same answers as the service gives."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgcache import limits, shipped
from kgcache.lexicon import ENGLISH
from kgcache.policy.stored import StoredPolicies
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.store.folder import open_store
from kgcache.store.loaded import Loaded
from kgcache.store.trees import DEFAULT, TreeSummary
from kgcache.text.abstractor import Abstractor
from kgcache.text.results import CachingAbstractor, result_cache
from kgcache.text.wording import reword
from kgcache.trees.spec import TreeSpec
from kgcache.trees.stored import StoredTrees
from kgcache.trees.tree import Tree
from kgcache.validation import validated

if TYPE_CHECKING:
    from kgcache.policy.agent import Agent

# Roughly what a loaded tree holds in memory: its abstractor's tables, and each object, node and anchor.
_TREE_BYTES, _ROW_BYTES = 2_000_000, 300
_AGENT_BYTES = 32 * limits.MIB  # the most that its tables of texts and words grow to


class KGCache:
    """The trees and policies under `home` (default: `KGCACHE_HOME`). Safe to share between threads.

    Opening reads the whole store to find damage, unless `verify` is off.

    >>> KGCache().abstract("put apple in fridge")["phi"][-1]
    'put entity in entity'
    """

    def __init__(self, home: str | os.PathLike[str] | None = None, *, verify: bool = True) -> None:
        self.settings = validated(Settings, {} if home is None else {"home": Path(home)})
        self.lexicon = ENGLISH
        self.database = open_store(self.settings.home, verify=verify)
        self.trees = StoredTrees(self.database)
        self.policies = StoredPolicies(self.database, self.trees)
        budget = self.settings.cache_mib * limits.MIB
        self.abstractors = Loaded(self._load_tree, budget)
        self.agents = Loaded(self._load_policy, budget)
        self._results = result_cache(budget // 8)
        if not self.trees.find(DEFAULT):
            with self.database.write():
                if not self.trees.find(DEFAULT):  # another process may have been first
                    shipped.take(self.trees, self.policies)

    def __reduce__(self) -> tuple[type["KGCache"], tuple[Path]]:
        """A copy sent to another process, as with a vector environment's wrappers, opens the same folder."""
        return type(self), (self.settings.home,)

    def abstract(
        self,
        text: str,
        tree: str = DEFAULT,
        only_listed: bool = False,
        *,
        modifiers: bool = False,
        annotate: Sequence[int] = (),
        articles: bool = False,
    ) -> dict[str, Any]:
        """φ₁…φₙ of `text` and its mentions. The options are those of `POST /abstract`."""
        answer = self.abstract_batch(
            [text], tree, only_listed, modifiers=modifiers, annotate=annotate, articles=articles
        )
        (state,) = answer.pop("states")
        return {**answer, **state}

    def abstract_batch(
        self,
        texts: Sequence[str],
        tree: str = DEFAULT,
        only_listed: bool = False,
        *,
        modifiers: bool = False,
        annotate: Sequence[int] = (),
        articles: bool = False,
        originals: bool = False,
    ) -> dict[str, Any]:
        """The `states` of several texts, all by one tree."""
        abstractor = self.abstractor(tree)
        states = abstractor.abstract_batch(texts, only_listed, modifiers=modifiers)
        answer = {"tree": abstractor.tree.id, "linker": self.lexicon.version, "states": states}
        if annotate or articles or originals:
            answer |= reword(self.lexicon, abstractor.tree, texts, states, annotate, articles, originals)
        return answer

    def abstract_entities(
        self,
        entities: Sequence[str],
        triples: Sequence[tuple[str, str, str]] = (),
        tree: str = DEFAULT,
        *,
        modifiers: bool = False,
    ) -> dict[str, Any]:
        """φ₁…φₙ of a set, sequence or graph of names."""
        abstractor = self.abstractor(tree)
        return {
            "tree": abstractor.tree.id,
            "linker": self.lexicon.version,
            **abstractor.entities(entities, triples, modifiers=modifiers),
        }

    def build(
        self, name: str, *, replace: bool = False, progress: Progress = silent, **spec: Any
    ) -> TreeSummary:
        """Build and store a tree. `spec` holds the fields of `POST /trees`, such as `objects` or `base`."""
        asked = validated(TreeSpec, spec)

        def make(base: str | None) -> Tree:
            return self.mine(asked.model_copy(update={"base": base}), progress, None if replace else name)

        return self.trees.derive(name, asked.base, make, replace=replace)

    def mine(self, spec: TreeSpec, progress: Progress = silent, name: str | None = None) -> Tree:
        """Build a tree without storing it. If `name` is another tree's, that is refused before the work."""
        from kgcache.sources.registry import open_sources
        from kgcache.text.harvest import harvested
        from kgcache.trees.building.build import build_tree, options_of

        base = self.tree(spec.base) if spec.base else None
        options, sources = options_of(spec, base), open_sources(self.settings, lexicon=self.lexicon)
        if spec.texts:
            spec = harvested(spec, options, base, sources, self.lexicon, progress)
        if name:
            self.trees.check_free(name, spec.model_copy(update={"texts": []}), replace=False)
        return build_tree(spec, sources, base, progress, self.lexicon)

    def tree(self, tree: str = DEFAULT) -> Tree:
        """A tree by name or id."""
        return self.abstractor(tree).tree

    def vocabulary(self, tree: str = DEFAULT) -> dict[str, Any]:
        """Each layer's class ids and labels in a fixed order, for embedding tables."""
        from kgcache.trees.browse.classes import vocabulary

        return vocabulary(self.tree(tree)).model_dump()

    def abstractor(self, tree: str = DEFAULT) -> Abstractor:
        return self.abstractors.get(self.trees.digest(tree))

    def agent(self, policy: str) -> "Agent":
        """A policy by name or id, ready to act."""
        return self.agents.get(self.policies.resolve(policy))

    def _load_tree(self, digest: str) -> tuple[Abstractor, int]:
        tree = self.trees.get(digest)
        return CachingAbstractor(tree, self.lexicon, self._results, digest), _footprint(tree)

    def _load_policy(self, id: str) -> tuple["Agent", int]:
        from kgcache.policy.agent import Agent

        bundle = self.policies.bundle(id)
        return Agent(bundle), _AGENT_BYTES + 3 * sum(array.nbytes for array in bundle.arrays.values())


def _footprint(tree: Tree) -> int:
    return _TREE_BYTES + _ROW_BYTES * (len(tree.objects) + len(tree.nodes) + len(tree.anchors))
