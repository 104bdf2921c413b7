"""kgcache in-process: the store, and the same answers as the service gives."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from kgcache import limits, shipped
from kgcache.lexicon import ENGLISH
from kgcache.policy.stored import StoredPolicies
from kgcache.progress import Progress, silent
from kgcache.settings import Settings
from kgcache.store.folder import open_store
from kgcache.store.loaded import Loaded
from kgcache.store.trees import DEFAULT, BuiltTree, TreeSummary
from kgcache.text.abstractor import Abstractor
from kgcache.text.results import CachingAbstractor, result_cache
from kgcache.text.wording import reword
from kgcache.trees.spec import Corrections, TreeSpec
from kgcache.trees.stored import StoredTrees
from kgcache.trees.tree import Tree
from kgcache.validation import validated

if TYPE_CHECKING:
    from kgcache.policy.agent import Agent
    from kgcache.trees.editing.effects import Effects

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
    ) -> BuiltTree:
        """Build and store a tree. `spec` holds the fields of `POST /trees`, such as `objects` or `base`."""
        return self.store(name, validated(TreeSpec, spec), replace, progress)

    def store(
        self,
        name: str,
        spec: TreeSpec,
        replace: bool = False,
        progress: Progress = silent,
        base: str | None = None,
        on_stored: Callable[[BuiltTree], None] = lambda _: None,
    ) -> BuiltTree:
        """As `build`, for a spec that may have waited in a queue.

        `base` is the digest that the spec's base had when the build was asked for. `on_stored` is called within the
        transaction that stores the tree.
        """
        notes: list[str] = []

        def make(current: str | None) -> Tree:
            # An edit of a name must start from what the name holds by now, or it would undo the edits before it.
            asked = spec.model_copy(update={"base": current if spec.base == name else base or current})
            tree = self.mine(asked, progress, None if replace else name)
            # If the layers were cut again, the moves did not refer to those of the base.
            is_corrected = asked.base and self.tree(asked.base).options.cuts == tree.options.cuts
            is_moved = is_corrected and (asked.senses or asked.edges or asked.all_moves())
            notes[:] = (note.text for note in self._effects(asked, tree).notes) if is_moved else ()
            return tree

        def with_notes(summary: TreeSummary) -> BuiltTree:
            return cast(BuiltTree, {**summary, "notes": notes} if notes else summary)

        is_copy = not spec.model_dump(include=TreeSpec.model_fields.keys() - {"base"}, exclude_defaults=True)
        summary = self.trees.derive(
            name,
            spec.base,
            make,
            replace=replace,
            is_copy=is_copy,
            on_stored=lambda stored: on_stored(with_notes(stored)),
        )
        return with_notes(summary)

    def preview(self, tree: str, **corrections: Any) -> dict[str, Any]:
        """What corrections would do to a tree, as `POST /trees/{tree}/preview` says it. Nothing is stored."""
        spec = TreeSpec(base=self.trees.digest(tree), **dict(validated(Corrections, corrections)))
        return self._effects(spec, self.mine(spec)).model_dump(mode="json")

    def _effects(self, spec: TreeSpec, corrected: Tree) -> "Effects":
        from kgcache.text.objects import object_named
        from kgcache.trees.editing.effects import preview

        base = self.abstractor(spec.base or DEFAULT)
        return preview(base.tree, spec, corrected, partial(object_named, base))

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

    def predict(
        self, tree: str, samples: Sequence[Sequence[str]], objects: Sequence[str], *, encoder: bool = False
    ) -> dict[str, Any]:
        """Learn from (object, label) pairs, and predict a label for each of `objects`.

        >>> answer = KGCache().predict("default", [("apple", "fridge"), ("shirt", "wardrobe")], ["jeans"])
        >>> answer["predictions"][0]["label"]
        'wardrobe'
        """
        from msgspec import to_builtins

        from kgcache.sources.encoder.stored import StoredEncoder
        from kgcache.text.prediction import predict
        from kgcache.text.prediction.question import Question

        asked = validated(Question, {"samples": samples, "objects": objects, "encoder": encoder})
        abstractor = self.abstractor(tree)
        model = StoredEncoder(self.settings.home).open() if asked.encoder else None
        return dict(to_builtins(predict(abstractor, asked.samples, asked.objects, model, self.lexicon)))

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
