"""Ask the sources, in order of preference, and join their answers under one root."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.lexicon.links import Link
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.source import Mined, Source
from kgcache.trees.draft import Draft
from kgcache.trees.tree import Entry, Node

JOINED = "kgcache"
"""The origin of an edge that joins one source's classes to another's, or to the root."""

_SOURCE_OF = {"wn": "wordnet", "kg": "wordnet", "cn": "conceptnet", "dbo": "dbpedia", "dbr": "dbpedia"}


def mine(
    draft: Draft,
    names: Sequence[str],
    senses: Mapping[str, str],
    order: Sequence[str],
    sources: Mapping[str, Source],
    progress: Progress,
) -> None:
    """Add `names` to `draft`. What one source lacks, or only guesses, the next is asked for.

    `senses` may also hold names that are listed already, as context for the new ones.
    """
    owners = {name: _source_of(concept) for name, concept in senses.items()}
    answers: dict[str, Mined] = {}
    best: dict[str, tuple[str, Link]] = {}
    for source in dict.fromkeys([*order, *sorted(owners.values())]):
        pinned = {name: senses[name] for name in senses if owners[name] == source}
        lacking = [n for n in names if n not in senses and (n not in best or best[n][1].evidence.guessed)]
        asked = sorted({*pinned, *(lacking if source in order else ())})
        if not asked:
            continue
        if source not in sources:
            raise InvalidInput(f"The source {source!r} is not open. Open: {', '.join(sources)}.")
        answers[source] = sources[source].mine(asked, pinned, progress)
        for name, link in answers[source].links.items():
            if name not in best or not link.evidence.guessed:
                best[name] = source, link

    for source, mined in answers.items():
        if concepts := [best[name][1].concept for name in names if name in best and best[name][0] == source]:
            _graft(draft, mined, concepts)
            draft.licences.add(sources[source].licence)
    for name in names:
        draft.objects[normalize(name)] = Entry(name)
        if name in best:
            link = best[name][1]
            draft.objects[normalize(name)] = Entry(name, link.concept, evidence=link.evidence)


def is_id(name: str) -> bool:
    """Whether `name` is written like `wn:apple.n.01` or `user:snack`."""
    prefix, colon, _ = name.partition(":")
    return bool(colon) and prefix in (*_SOURCE_OF, "user")


def _source_of(concept: str) -> str:
    source = _SOURCE_OF.get(concept.partition(":")[0])
    if source is None:
        raise InvalidInput(
            f"{concept!r} is no concept of this tree or of a source. "
            "A concept's id looks like wn:apple.n.01, cn:apple or dbr:Apple."
        )
    return source


def add_from_wordnet(draft: Draft, concept: str) -> None:
    """Bring in a concept that no object has led to, with all above it."""
    index = draft.lexicon.wordnet
    for id in index.ancestors(concept):
        parents = tuple(index.parents(id))
        origins = ("wordnet",) * len(parents) or (JOINED,)
        draft.nodes.setdefault(id, Node(index.label(id), parents or (draft.root,), origins))


def _graft(draft: Draft, mined: Mined, concepts: Sequence[str]) -> None:
    """Add `concepts` and what is above them. Nodes that the draft already has stay as they are.

    A source lists first the parent that suits the names best, and that is the one followed.
    """
    graph = mined.graph
    namesakes = _namesakes(draft, mined)
    waiting = list(concepts)
    while waiting:
        id = waiting.pop()
        if id in draft.nodes:
            continue
        data, parents = graph.nodes[id], tuple(graph.successors(id))
        origins = tuple(graph.edges[id, parent]["origin"] for parent in parents)
        gloss = "" if id in draft.lexicon.wordnet else data.get("gloss", "")
        node = Node(data["label"], parents, origins, gloss, tuple(data.get("members", ())))
        draft.nodes[id] = node if node.parents else replace(node, parents=(draft.root,), origins=(JOINED,))
        if id in namesakes:
            draft.follow(id, namesakes[id], JOINED)
        waiting += parents


def _namesakes(draft: Draft, mined: Mined) -> dict[str, str]:
    """Classes that an earlier source has under the same label: WordNet's food belongs with DBpedia's."""
    index = draft.lexicon.wordnet
    inner = {node.parents[0] for node in draft.nodes.values() if node.parents} - {draft.root}
    earlier = {draft.nodes[id].label: id for id in sorted(inner) if not draft.nodes[id].members}
    namesakes = {}
    for id, data in mined.graph.nodes(data=True):
        other = earlier.get(data["label"])
        if other is None or data.get("members") or (id in index) == (other in index):
            continue
        # Of a word's senses, only the everyday one is what another source means by it.
        concept = id if id in index else other
        if index.is_category(concept) or concept == index.everyday_sense(normalize(data["label"])):
            namesakes[id] = other
    return namesakes
