"""A source cache in a temporary folder, and short ways to fill it and mine from it."""

import dataclasses
import json

from kgcache.progress import silent
from kgcache.settings import Settings
from kgcache.sources.cache.edges import EdgeCache
from kgcache.sources.cache.importing import import_files
from kgcache.sources.registry import open_sources
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec


class Cache:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.options = {"source_backoff": 0, "source_retries": 2}

    @property
    def settings(self):
        return Settings(home=self.home, **self.options)

    def file(self, content, name="edges"):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.folder / name

    def add(self, source, content, name="edges"):
        return import_files(self.settings, source, [self.file(content, name)])[0]

    def mine(self, source, names, senses=None, progress=silent, **options):
        opened = dataclasses.replace(open_sources(self.settings)[source], **options)
        return opened.mine(names, senses or {}, progress)

    def build(self, base=None, **spec):
        return build_tree(TreeSpec(**spec), open_sources(self.settings), base)

    def parents(self, source, subject):
        """None if the cache has no answer about it."""
        edges = EdgeCache(self.home, source).edges([subject]).get(subject)
        return None if edges is None else {edge.target: edge.weight for edge in edges}


def assertions(edges, relation="IsA"):
    """Rows of ConceptNet's dump."""
    rows = []
    for child, parent, weight in edges:
        start, end = (node if node.startswith("/") else f"/c/en/{node}" for node in (child, parent))
        details = json.dumps({"dataset": "/d/test", "weight": weight})
        rows.append(f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n")
    return "".join(rows)


def chain(mined, name):
    """The concept of a name and all above it."""
    found = [mined.links[name].concept]
    while parents := list(mined.graph[found[-1]]):
        found.append(parents[0])
    return found


def chains(mined):
    return {name: chain(mined, name) for name in mined.links}
