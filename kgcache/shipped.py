"""The tree and the policies that ship with the package.

A new data folder gets them all. An older one keeps what it has until it is asked to take newer ones, so that
an upgrade does not change its answers.
"""

from collections.abc import Collection
from pathlib import Path

from kgcache.policy.stored import StoredPolicies
from kgcache.store.trees import DEFAULT
from kgcache.trees.default import default_tree, default_tree_id
from kgcache.trees.stored import StoredTrees

POLICIES = {file.stem: file for file in sorted((Path(__file__).parent / "policy").rglob("*.safetensors"))}
NAMES = (DEFAULT, *POLICIES)


def outdated(trees: StoredTrees, policies: StoredPolicies) -> dict[str, str | None]:
    """The shipped names that point at something else here, with its id, or at nothing."""
    from kgcache.policy.bundle import check

    ids = {DEFAULT: (trees.find(DEFAULT), default_tree_id())}
    ids |= {name: (policies.find(name), check(file).id) for name, file in POLICIES.items()}
    return {name: here for name, (here, shipped) in ids.items() if here != shipped}


def take(trees: StoredTrees, policies: StoredPolicies, names: Collection[str] = NAMES) -> None:
    """Point `names` at what ships. What they pointed at stays under its id."""
    if DEFAULT in names:
        trees.put(DEFAULT, default_tree(), replace=True)
    for name, file in POLICIES.items():
        if name in names:
            policies.put(name, file, replace=True)
