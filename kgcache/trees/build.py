"""Building a tree: link names to concepts, correct, collapse, and freeze."""

from collections.abc import Mapping

from msgspec.structs import replace

from kgcache.progress import Progress, silent
from kgcache.sources.source import Source
from kgcache.sources.wordnet import index
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.collapse import collapse, folded, steps
from kgcache.trees.draft import Draft
from kgcache.trees.edges import from_edges
from kgcache.trees.layers import lay_out
from kgcache.trees.mining import mine
from kgcache.trees.spec import TreeSpec, spellings
from kgcache.trees.tree import Entry, Node, Options, Tree


def build_tree(
    spec: TreeSpec,
    sources: Mapping[str, Source] | None = None,
    base: Tree | None = None,
    progress: Progress = silent,
) -> Tree:
    sources = {"wordnet": WordNetSource()} if sources is None else sources
    order = (spec.source,) if isinstance(spec.source, str) else tuple(spec.source or ["user" if spec.edges else "wordnet"])
    options = Options(order, spec.nouns or "objects", tuple(spec.collapse) if isinstance(spec.collapse, list) else spec.collapse or "auto", spec.depth)
    root = index.ROOT if order == ("wordnet",) else "kg:entity"
    draft = from_edges(spec.edges) if spec.edges else Draft(root, {root: Node("entity")})
    names = list(spec.objects)
    if spec.texts:
        from kgcache.text.mentions import object_names
        names += object_names(spec.texts, options.nouns)
    if not spec.edges:
        mine(draft, list(spellings([*names, *spec.senses]).values()), spec.senses, order, sources, progress)
    for key, name in spellings(spec.keep).items():
        draft.objects[key] = Entry(name, kept=True)
    for id, top in collapse(draft, options).items():
        draft.set_top(id, top)
    layers = lay_out(draft, steps(options, draft.nodes[draft.root].top), {})
    objects = tuple(replace(e, leaf=layers.objects[k]) for k, e in sorted(draft.objects.items()))
    anchors = {id: leaf for id, leaf in layers.leaves.items() if draft.nodes[id].top and leaf and id in index.wordnet()}
    return Tree(layers.classes, objects, anchors, dict(sorted(draft.nodes.items())), options, folded(draft, options), tuple(sorted(draft.licences)))
