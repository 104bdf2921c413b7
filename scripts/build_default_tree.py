"""Build the `default` tree that ships in the package. Run it after WordNet's index or tree building changes."""

import lzma

from kgcache.store.atomic import atomic_write
from kgcache.trees.default import SHIPPED, build_default_tree
from kgcache.trees.formats.document import dumps


def main() -> None:
    tree = build_default_tree()
    document = dumps(tree)
    with atomic_write(SHIPPED) as file:
        file.write(lzma.compress(document))
    print(f"{tree.id}: {len(tree.objects):,} objects in {[len(layer) for layer in tree.layers]} classes")
    print(f"{len(document):,} bytes, {SHIPPED.stat().st_size:,} compressed")


if __name__ == "__main__":
    main()
