"""The tree and the policies that ship with the package.

A new data folder gets all of them. An older folder keeps what it has until the user runs `kgcache update`, so that
an upgrade does not change its answers.
"""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from kgcache.policy.stored import StoredPolicies
from kgcache.store.trees import DEFAULT
from kgcache.trees.default import default_tree, default_tree_id
from kgcache.trees.stored import StoredTrees

POLICIES = {file.stem: file for file in sorted((Path(__file__).parent / "policy").rglob("*.safetensors"))}
NAMES = (DEFAULT, *POLICIES)


def includes(ref: str) -> bool:
    """Whether `ref` is the name of something that ships, or the id (or its start) of that or of a policy's tree."""
    from kgcache.policy.bundle import check

    if ref in NAMES or default_tree_id().startswith(ref):
        return True
    return any(id.startswith(ref) for each in map(check, POLICIES.values()) for id in (each.id, each.tree.id))


def outdated(trees: StoredTrees, policies: StoredPolicies) -> dict[str, str | None]:
    """The shipped names that do not point at what ships, each with the id that it has here, or None."""
    from kgcache.policy.bundle import check

    ids = {DEFAULT: (trees.find(DEFAULT), default_tree_id())}
    ids |= {name: (policies.find(name), check(file).id) for name, file in POLICIES.items()}
    return {name: here for name, (here, shipped) in ids.items() if here != shipped}


def take(trees: StoredTrees, policies: StoredPolicies, names: Collection[str] = NAMES) -> None:
    """Point `names` at what ships. What they pointed at before is kept under its id."""
    if DEFAULT in names:
        trees.preload(DEFAULT, partial(trees.put, DEFAULT, default_tree(), replace=True))
    for name, file in POLICIES.items():
        if name in names:
            policies.preload(name, partial(policies.put, name, file, replace=True))
