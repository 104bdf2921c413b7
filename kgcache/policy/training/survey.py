"""Walk through the games before training, to find their objects and the words that need vectors."""

import random
from collections import Counter
from collections.abc import Sequence

from kgcache.errors import InvalidInput
from kgcache.lexicon import ENGLISH
from kgcache.names import normalize
from kgcache.policy.game import Playable, close, over
from kgcache.policy.history.commands import members
from kgcache.progress import Progress, silent
from kgcache.text.mentions.finder import object_names
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Tree

_WALK, _GAMES = 20, 200


def survey(games: Sequence[Playable], progress: Progress = silent) -> list[str]:
    """The commands that a short walk meets in `games`, or in an even sample of very many.

    The walk always plays the verb that it has played least, so that it goes through doors. It ignores rewards.
    """
    met: set[str] = set()
    games = games[:: max(1, len(games) // _GAMES)]
    for done, game in enumerate(games, 1):
        rng, verbs, turn = random.Random(0), Counter[str](), game.reset()
        met.update(turn.commands)
        for _ in range(_WALK):
            if over(turn):
                break
            command = min(turn.commands, key=lambda text: (verbs[text.partition(" ")[0]], rng.random()))
            verbs[command.partition(" ")[0]] += 1
            turn = game.step(command)
            met.update(turn.commands)
        close(game)
        progress("surveying games", done, len(games))
    return sorted(met)


def tree_of(commands: Sequence[str], depth: int | None = None) -> Tree:
    """The automatic WordNet tree of the objects that `commands` name."""
    objects = object_names(commands)
    if not objects:
        raise InvalidInput(
            "These games' commands name no object that WordNet knows. Give a tree of your own."
        )
    return build_tree(TreeSpec(objects=objects, depth=depth))


def words_of(commands: Sequence[str], tree: Tree) -> set[str]:
    """The words of `commands` and `tree`, and the name of any object that another game may hold."""
    labels = (members(node.label, len(node.ids)) for layer in tree.layers for node in layer)
    names = set(tree.listed).union(ENGLISH.wordnet.object_names(), *labels)
    return names.union(*(normalize(text).split() for text in (*commands, *names)))
