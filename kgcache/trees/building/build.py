"""Building a tree: link names to concepts, collapse the graph, make the user's corrections, and freeze it."""

import dataclasses
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH, Lexicon, wordnet
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.progress import Progress, silent
from kgcache.sources.conceptnet.source import ConceptNetSource
from kgcache.sources.encoder.stored import ENCODER
from kgcache.sources.registry import WORDNET
from kgcache.sources.source import Source
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.building.anchors import anchors
from kgcache.trees.building.collapse import collapse, extend, folded, steps
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, from_edges, is_own_tree, parent_of
from kgcache.trees.building.layers import lay_out
from kgcache.trees.building.level_cuts import cut_by_levels
from kgcache.trees.building.linking import link
from kgcache.trees.building.mining import by_trust
from kgcache.trees.editing.moves import Moves, release, repeat_moves
from kgcache.trees.formats.document import dumps
from kgcache.trees.placement import anchored
from kgcache.trees.spec import Move, TreeSpec, spellings
from kgcache.trees.tree import Entry, Node, Options, Tree

JOINT_ROOT = "kg:entity"
"""The root of a tree whose hierarchy is not WordNet's."""


def build_tree(
    spec: TreeSpec,
    sources: Mapping[str, Source] | None = None,
    base: Tree | None = None,
    progress: Progress = silent,
    lexicon: Lexicon = ENGLISH,
) -> Tree:
    """Build the tree that `spec` asks for. `base` is the tree that `spec.base` names.

    The caller finds the objects that `spec.texts` mention, and adds them to `spec.objects`.

    >>> tree = build_tree(TreeSpec(objects=["apple", "pear", "shirt", "skirt"], depth=2))
    >>> [found.label for found in tree.classes(tree.listed["skirt"].leaf)]
    ['clothing', 'entity']
    """
    sources = {WORDNET: WordNetSource(lexicon=lexicon)} if sources is None else sources
    options = options_of(spec, base)
    if _wants_sets(spec, base):
        sources = {name: _with_sets(source) for name, source in sources.items()}
    draft = _start(lexicon, spec, options, base)
    names = [*spec.objects, *release(draft, spec.release)]
    new = link(draft, names, spec.senses, options.sources, sources, progress)
    kept = spellings(spec.keep)
    for key, name in kept.items():
        draft.objects[key] = replace(draft.objects.get(key, Entry(name)), kept=True)
    if not (draft.objects or spec.parents or spec.moves):
        raise InvalidInput(
            "The texts name no objects. List some under objects, or set nouns to all."
            if spec.texts
            else "There is nothing to build a tree from. Give objects, texts, edges or a base."
        )

    progress("cutting layers", 0, None)
    own_tree = is_own_tree(options.sources)
    unplaced = _set_aside(draft, new) if own_tree else []
    earlier = {name: target for name, target in options.parents.items() if normalize(name) not in new}
    if base and options.cuts == base.options.cuts:
        shown, untouched = base, base.listed.keys() - new - kept.keys()
        if new and not own_tree:
            extend(draft, options, base.listed.keys() - new)
    else:
        # Nobody has seen these layers yet, so the moves refer to them as they are about to be cut.
        shown, untouched = None, draft.objects.keys() - kept.keys()
        if not cut_by_levels(draft, options):
            collapse(draft, options)
        repeat_moves(draft, earlier)

    edges = spec.edges if base else []
    parent_of(edges)  # refuses second parents and cycles
    asked = [*spec.all_moves(), *(Move(name=child, to=parent) for child, parent in edges)]
    moves = Moves(draft, asked, new_classes=[parent for _, parent in edges])
    _refuse_contradictions(spec, moves.names(), spec.senses if base else {})
    link(draft, moves.names(), {}, options.sources, sources, progress)
    made = moves.apply(lambda: shown or _freeze(draft, options), untouched, keep_folded=shown is not None)
    if own_tree:
        unplaced += _set_aside(draft, [normalize(name) for name, target in made.items() if not target])
    options = replace(options, parents=_latest(earlier, made))
    limits.check(len(draft.objects), limits.OBJECTS, "objects")

    progress("anchoring unlisted objects", 0, None)
    tree = _freeze(draft, options)
    return _exportable(_with_unplaced(tree, draft, unplaced) if unplaced else tree)


def options_of(spec: TreeSpec, base: Tree | None) -> Options:
    """The options that `spec` gives, and those of the base for the rest."""
    before = base.options if base else Options(sources=(USER,) if spec.edges else (WORDNET,))
    named = [spec.source] if isinstance(spec.source, str) else spec.source or []
    order: tuple[str, ...] = tuple(dict.fromkeys(named))
    if USER in before.sources and order:
        # WordNet places further objects among the user's classes; another source brings classes of its own.
        order = order[1:] if order in ((WORDNET,), (WORDNET, ENCODER)) else order
        order = (USER, *order) if (spec.objects or spec.texts) and order else before.sources
    folds = tuple(sorted(set(spec.collapse))) if isinstance(spec.collapse, list) else spec.collapse
    return Options(
        sources=order or before.sources,
        nouns=spec.nouns or before.nouns,
        collapse=before.collapse if folds is None else folds or "none",
        depth=spec.depth or (before.depth if folds in (None, before.collapse) else None),
        senses=_latest(before.senses, spec.senses),
        parents=before.parents,
    )


def _wants_sets(spec: TreeSpec, base: Tree | None) -> bool:
    """Whether ConceptNet's classes are to be sets. A base that has sets or clusters keeps that kind."""
    kinds = {bool(node.members) for node in base.nodes.values() if node.members or node.level} if base else ()
    if kinds and spec.sets is not None and spec.sets not in kinds:
        raise InvalidInput("A tree cannot change between sets and clusters. Build it again from its objects.")
    return bool(spec.sets) or True in kinds


def _with_sets(source: Source) -> Source:
    return dataclasses.replace(source, sets=True) if isinstance(source, ConceptNetSource) else source


def _latest(earlier: Mapping[str, str], later: Mapping[str, str | None]) -> dict[str, str]:
    """Each name's last correction, however the name was spelt each time. None takes a correction back."""
    last = {normalize(name): (name, value) for some in (earlier, later) for name, value in some.items()}
    return dict(sorted((name, value) for name, value in last.values() if value))


def _refuse_contradictions(spec: TreeSpec, moved: Collection[str], senses: Mapping[str, str]) -> None:
    """Refuse two corrections of one name if one of them would cancel the other."""
    kept = spellings(spec.keep)
    for done, names in ("moved", moved), ("released", spec.release):
        if both := [name for name in names if normalize(name) in kept]:
            raise InvalidInput(f"{both[0]!r} is both kept as it is and {done}. Leave out one of the two.")
    first: dict[str, str] = {}
    for name, sense in senses.items():
        if first.setdefault(normalize(name), sense).removeprefix("wn:") != sense.removeprefix("wn:"):
            raise InvalidInput(f"{name!r} is given two senses, and a name has one in a tree. Leave out one.")


def _start(lexicon: Lexicon, spec: TreeSpec, options: Options, base: Tree | None) -> Draft:
    if base:
        return Draft.of(lexicon, base)
    if spec.base:
        raise InvalidInput(f"The base {spec.base!r} is only named: pass the tree itself as `base`.")
    if spec.edges:
        return from_edges(lexicon, spec.edges)
    leading = by_trust(options.sources, options.sources)[0]
    root = wordnet.ROOT if leading == WORDNET and not spec.sets else JOINT_ROOT
    return Draft(lexicon, root, {root: Node("entity")})


def _set_aside(draft: Draft, new: Collection[str]) -> list[str]:
    """Put at the root the objects that a user's own edges lack, and return them for `_with_unplaced`."""
    unplaced = [key for key in new if draft.home(draft.objects[key]) in draft.lexicon.wordnet]
    for key in unplaced:
        draft.objects[key] = replace(draft.objects[key], under=draft.root)
    return unplaced


def _with_unplaced(tree: Tree, draft: Draft, unplaced: Collection[str]) -> Tree:
    """List the `unplaced` objects where unlisted ones would go. That needs the finished tree's anchors."""
    objects = dict(tree.listed)
    for key in unplaced:
        entry = objects[key]
        if entry.concept and entry.under == draft.root and not entry.kept:
            leaf = anchored(draft.lexicon.wordnet, tree, entry.concept)
            objects[key] = replace(entry, leaf=leaf, under=tree.layers[0][leaf].ids[0])
    return replace(tree, objects=tuple(objects.values()))


def _freeze(draft: Draft, options: Options) -> Tree:
    layers = lay_out(draft, steps(options, draft.depth))
    tree = Tree(
        layers=layers.classes,
        objects=tuple(replace(draft.objects[key], leaf=layers.objects[key]) for key in sorted(draft.objects)),
        anchors=anchors(draft, layers),
        nodes=dict(sorted(draft.nodes.items())),
        options=options,
        licences=tuple(sorted(draft.licences)),
    )
    return replace(tree, folded=folded(tree))


def _exportable(tree: Tree) -> Tree:
    """If the tree passes the size limit, drop its evidence and glosses, which are most of its bytes."""
    if len(dumps(tree)) <= limits.TREE_BYTES:
        return tree
    bare = (replace(entry, evidence=Evidence(guessed=entry.evidence.guessed)) for entry in tree.objects)
    nodes = {id: replace(node, gloss="") for id, node in tree.nodes.items()}
    return replace(tree, objects=tuple(bare), nodes=nodes)
