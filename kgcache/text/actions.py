"""A command as an object and what is done with it."""

from kgcache.names import normalize
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Entry


def object_and_action(abstractor: Abstractor, command: str) -> tuple[Entry, str] | None:
    """Split a command into its first object and its action.

    The action is the verb and all that follows the object, without numbers.

    >>> from kgcache.trees.default import default_tree
    >>> entry, action = object_and_action(Abstractor(default_tree()), "Put the ripe apple 2 in fridge 1")
    >>> entry.name, action
    ('apple', 'put in fridge')
    """
    for start, end, entry in abstractor.find(command):
        words = [*normalize(command[:start]).split()[:1], *normalize(command[end:]).split()]
        return entry, " ".join(word for word in words if not word.isdigit())
    return None
