"""Adding names to a draft, or changing their senses, without asking the sources about any other name."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kgcache import limits
from kgcache.lexicon.capitals import told_apart
from kgcache.lexicon.links import Evidence
from kgcache.names import normalize
from kgcache.progress import Progress
from kgcache.sources.source import Source
from kgcache.trees.building.draft import Draft
from kgcache.trees.building.edges import USER, user_id
from kgcache.trees.building.mining import mine
from kgcache.trees.spec import spellings
from kgcache.trees.tree import Entry

_CONTEXT = 2_000  # a longer list has no one theme to tell a new name's sense by
_GIVEN = Evidence("given")


def link(
    draft: Draft,
    names: Sequence[str],
    senses: Mapping[str, str],
    order: Sequence[str],
    sources: Mapping[str, Source],
    progress: Progress,
) -> set[str]:
    """Link the `names` that are new and those in `senses`. Returns the normalized names whose concept is new."""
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

    order = [source for source in order if source != USER] or ["wordnet"]
    pinned = {name: sense for name, sense in asked.items() if sense}
    if len(pinned) < len(asked) and "wordnet" in order and len(before) <= _CONTEXT:
        listed = (entry for key, entry in before.items() if key not in written)
        pinned |= {entry.name: entry.concept for entry in listed if entry.concept and entry.concept in index}
    mine(draft, list(asked), pinned, order, sources, progress)

    changed = set()
    for key in written:
        old, new = before.get(key), draft.objects[key]
        if old and old.concept == new.concept:  # confirmed, so it stays where it is
            draft.objects[key] = replace(new, under=old.under)
        elif old and draft.home(old).startswith(f"{USER}:") and draft.root.startswith(f"{USER}:"):
            # In a user's own tree a sense says what the name means, and the edges say where it goes.
            draft.objects[key] = (
                new if draft.home(new).startswith(f"{USER}:") else replace(new, under=draft.home(old))
            )
        else:
            changed.add(key)
    return changed
