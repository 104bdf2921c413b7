"""Look inside a tree. These are plain functions, so FastAPI runs them off the event loop.

Names and ids come in the query, because a browser or a proxy would give meaning to some characters in a path.
"""

from functools import partial
from typing import Annotated

from fastapi import Path, Query, Request, Response

from kgcache import limits
from kgcache.text.objects import object_mentioned, object_named
from kgcache.trees.browse import classes, concepts, layers, objects, search
from kgcache.trees.browse.page import PAGE_SIZE, Page
from kgcache.trees.editing import effects
from kgcache.trees.spec import ID_CHARS, Corrections
from kgcache.trees.tree import ROOT
from kgservice.routes.paging import Limit, Offset
from kgservice.routing import WRITE, new_router, reply
from kgservice.state import TheService, TheTree, TreeRef, service_of

Layer = Annotated[int, Path(ge=1, le=limits.LAYERS, description="1 for φ₁.", examples=[1])]
Index = Annotated[int, Path(ge=0, description="The class's place in the layer's vocabulary.", examples=[0])]

router = new_router("browse")


@router.get("/trees/{tree}/layers", summary="Measure the layers")
def get_layers(tree: TheTree) -> layers.Layers:
    """Classes and entropy at each layer and at each depth before collapse, and how names were linked."""
    return layers.describe_layers(tree)


@router.get("/trees/{tree}/layers/{layer}", summary="List a layer's classes")
def list_classes(
    tree: TheTree,
    layer: Layer,
    parent: Annotated[
        int | None, Query(ge=0, description="Only those under this class of the next layer.")
    ] = None,
    offset: Offset = 0,
    limit: Limit = PAGE_SIZE,
) -> Page[classes.LayerClass]:
    """The classes that hold a listed object, largest first."""
    return classes.list_classes(tree, layer, parent, offset, limit)


@router.get("/trees/{tree}/layers/{layer}/{index}", summary="Describe a class")
def get_class(tree: TheTree, layer: Layer, index: Index) -> classes.ClassDetail:
    """Its glosses and its path to the root. The root is class 0 of every layer."""
    return classes.describe_class(tree, layer, index)


@router.get("/trees/{tree}/layers/{layer}/{index}/branch", summary="Get a class with all below it")
def get_branch(
    tree: TheTree,
    layer: Layer,
    index: Index,
    resolution: Annotated[
        int, Query(ge=1, le=1_000, description="Leave out classes with under 1/this of its objects.")
    ] = PAGE_SIZE,
) -> classes.Branch:
    """A nested outline for drawing, with at most `resolution` classes a layer."""
    return classes.branch(tree, layer, index, resolution)


@router.get("/trees/{tree}/vocabulary", summary="Get the vocabulary", response_model=classes.Vocabulary)
def get_vocabulary(tree: TheTree) -> Response:
    """Each layer's class ids and labels, for embedding tables. Their order is fixed for a tree id."""
    return reply(classes.vocabulary(tree).model_dump_json().encode())


@router.get("/trees/{tree}/objects", summary="List the objects")
def list_objects(
    tree: TheTree,
    layer: Annotated[int | None, Query(ge=1, description="Only those under a class of this layer.")] = None,
    index: Annotated[int, Query(ge=0, description="That class's place in the layer.")] = ROOT,
    offset: Offset = 0,
    limit: Limit = PAGE_SIZE,
) -> Page[objects.ListedObject]:
    """The listed objects, by name."""
    return objects.list_objects(tree, layer, index, offset, limit)


@router.get("/trees/{tree}/object", summary="Describe an object")
def get_object(
    service: TheService,
    tree: TreeRef,
    name: Annotated[str, Query(max_length=limits.NAME_CHARS, examples=["plate"])],
    concept: Annotated[
        str | None,
        Query(max_length=ID_CHARS, description="If `name` is the text of an unlisted mention, its sense."),
    ] = None,
    before: Annotated[
        str, Query(max_length=limits.NAME_CHARS, description="The text before that mention.")
    ] = "",
    after: Annotated[str, Query(max_length=limits.NAME_CHARS, description="The text after it.")] = "",
) -> objects.ObjectDetail:
    """Its classes, why it took its sense, and the senses that it could take. It need not be listed.

    The reply's `name` is the one to correct it by. For the egg of "a dove egg", that is "dove egg".
    """
    abstractor = service.cache.abstractor(tree)
    if concept:
        entry = object_mentioned(abstractor, service.cache.lexicon, name, concept, before, after)
    else:
        entry = object_named(abstractor, name)
    return objects.describe_object(abstractor.tree, entry or name)


@router.get("/trees/{tree}/review", summary="List the doubtful names")
def review_objects(
    tree: TheTree,
    status: Annotated[
        objects.Reviewed | None, Query(description="Only this kind of doubt, or the kept names.")
    ] = None,
    offset: Offset = 0,
    limit: Limit = PAGE_SIZE,
) -> Page[objects.ObjectDetail]:
    """Unknown names, then guessed ones, then contested ones, the closest calls first."""
    return objects.review(tree, status, offset, limit)


@router.get("/trees/{tree}/nodes", summary="List the mined concepts")
def list_nodes(
    tree: TheTree,
    parent: Annotated[
        str | None, Query(max_length=ID_CHARS, description="Only those right below this id.")
    ] = None,
    offset: Offset = 0,
    limit: Limit = PAGE_SIZE,
) -> Page[concepts.Concept]:
    """The nodes of the graph as it was before collapse, by id."""
    return concepts.list_nodes(tree, parent, offset, limit)


@router.get("/trees/{tree}/node", summary="Describe a concept")
def get_node(
    tree: TheTree, id: Annotated[str, Query(max_length=ID_CHARS, examples=["wn:apple.n.01"])]
) -> concepts.NodeDetail:
    """Its gloss, all its parents, and its path to the root before collapse."""
    return concepts.describe_node(tree, id)


@router.get("/trees/{tree}/search", summary="Search for objects and classes")
def search_tree(
    tree: TheTree,
    q: Annotated[
        str, Query(max_length=ID_CHARS, description="A name, part of one or an id.", examples=["sock"])
    ],
    kind: Annotated[search.Kind | None, Query(description="Only objects, or only classes.")] = None,
    unlisted: Annotated[
        bool, Query(description="Put `q` first if it is a thing that the tree does not list.")
    ] = False,
    offset: Offset = 0,
    limit: Limit = PAGE_SIZE,
) -> Page[search.Hit]:
    """The best match comes first. Case, accents, hyphens and plurals are ignored.

    If nothing matches, near spellings are listed.
    """
    return search.search(tree, q, kind, offset, limit, unlisted)


@router.post(
    "/trees/{tree}/preview",
    summary="Preview corrections",
    response_model=effects.Effects,
    openapi_extra=WRITE,
)
async def preview_corrections(request: Request, tree: TreeRef, body: Corrections) -> Response:
    """Which objects would change class. No tree is stored, but it may ask the sources, so it counts as a write."""
    service = service_of(request)
    return reply(await service.run_long(partial(service.cache.preview, tree, **dict(body))))
