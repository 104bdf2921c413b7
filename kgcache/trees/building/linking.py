"""Adding names to a draft, or changing their senses, without asking the sources about any other name."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.lexicon.capitals import told_apart
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.encoder.source import NOT_LAST, EncoderSource
from kgcache.sources.encoder.stored import ENCODER
from kgcache.sources.registry import WORDNET
from kgcache.sources.source import Source
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.guessing import place_doubtful
from kgcache.trees.building.mining import mine
from kgcache.trees.spec import spellings
from kgcache.trees.tree import Entry

_CONTEXT = 2_000  # A longer list has no single theme by which to choose a new name's sense.
_GIVEN = Evidence("given")


def link(
    draft: Draft,
    names: Sequence[str],
    senses: Mapping[str, str],
    order: Sequence[str],
    sources: Mapping[str, Source],
    progress: Progress,
) -> set[str]:
    """Link those of `names` that are new, and all in `senses`. Returns the normalized names whose concept changed."""
    index, before = draft.lexicon.wordnet, dict(draft.objects)
    given = {normalize(name): sense for name, sense in sorted(senses.items())}
    given = {key: f"wn:{sense}" if f"wn:{sense}" in index else sense for key, sense in given.items()}
    written = {
        key: before[key].name if key in before else name
        for key, name in spellings([*told_apart(index, names), *senses]).items()
        if key in given or key not in before
    }
    limits.check(len(before.keys() | written.keys()), limits.OBJECTS, "objects")

    asked = {}
    for key, name in written.items():
        if key in given and given[key] in draft.nodes:
            draft.objects[key] = Entry(name, given[key], evidence=_GIVEN)
        elif key not in given and user_id(key) in draft.nodes:
            draft.objects[key] = Entry(name, user_id(key), evidence=_GIVEN)
        else:
            asked[name] = given.get(key)

    pinned = {name: sense for name, sense in asked.items() if sense}
    is_open = len(pinned) < len(asked)  # Some name has no given sense, so the sources must choose one.
    last = sources.get(ENCODER) if ENCODER in order else None
    if isinstance(last, EncoderSource) and (order[-1] != ENCODER or len(order) == 1):
        raise InvalidInput(NOT_LAST)
    # The encoder is opened before the other sources are mined, so that its absence is reported at once.
    encoder = last.stored.open() if isinstance(last, EncoderSource) and is_open else None
    graphs = [name for name in order if name != USER and not isinstance(sources.get(name), EncoderSource)]
    graphs = graphs or [WORDNET]
    if is_open and WORDNET in graphs and len(before) <= _CONTEXT:
        listed = (entry for key, entry in before.items() if key not in written)
        pinned |= {entry.name: entry.concept for entry in listed if entry.concept and entry.concept in index}
    earlier_nodes = set(draft.nodes)
    mine(draft, list(asked), pinned, graphs, sources, progress)
    if encoder and place_doubtful(draft, list(map(normalize, asked)), encoder, progress):
        draft.licences.add(sources[ENCODER].licence)
        _drop_unused(draft, keep=earlier_nodes)
    return _changed(draft, before, written)


def _drop_unused(draft: Draft, keep: Collection[str]) -> None:
    """Take out the concepts that came in only with a guess that the encoder has overruled."""
    used, waiting = set(), [*keep, *(entry.concept for entry in draft.objects.values() if entry.concept)]
    while waiting:
        if (id := waiting.pop()) in draft.nodes and id not in used:
            used.add(id)
            waiting += draft.nodes[id].parents
    for id in draft.nodes.keys() - used:
        del draft.nodes[id]


def _changed(draft: Draft, before: Mapping[str, Entry], linked: Collection[str]) -> set[str]:
    """Those of the names just `linked` that need a new place. The others are put back where they were."""
    changed = set()
    for key in linked:
        old, new = before.get(key), draft.objects[key]
        if old and old.concept == new.concept:
            draft.objects[key] = replace(new, under=old.under)
        elif old and draft.home(old).startswith(f"{USER}:") and draft.root.startswith(f"{USER}:"):
            # In a user's own tree a sense says what the name means, and the edges say where it goes.
            draft.objects[key] = (
                new if draft.home(new).startswith(f"{USER}:") else replace(new, under=draft.home(old))
            )
        else:
            changed.add(key)
    return changed
