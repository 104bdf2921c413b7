"""An ALFWorld game's text, from the grammar in its file."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from kgcache.games.alfworld.pddl import Binding, Expression, World

_RULES = re.compile(r'"""(.*?)"""', re.DOTALL)
_ACTION = re.compile(r'action (\w+) \{\s*template :: "(.*?)";\s*feedback :: "(.*?)";')
_SLOT = re.compile(r"#([^#]+)#|\[\{([^|]+)\|([^}]+)\}\]|\{([^}]+)\}")
_TERM = re.compile(r"'([^']*)'|(\w+)(?:\.(\w+))?")


class Narrator:
    """Words a game's commands and replies. `commands` and `replies` hold the template for each action."""

    def __init__(self, grammar: str, ids: Iterable[str]) -> None:
        self._rules = {name: r for block in _RULES.findall(grammar) for name, r in json.loads(block).items()}
        self.commands = {name.lower(): command for name, command, _ in _ACTION.findall(grammar)}
        self.replies = {name.lower(): reply for name, _, reply in _ACTION.findall(grammar)}
        self._names = _names(ids)

    def expand(self, text: str, world: World, binding: Binding) -> str:
        """Fill in each #rule#, {variable} and [{item | condition}] of `text`."""

        def fill(slot: re.Match[str]) -> str:
            symbol, item, condition, value = slot.groups()
            if symbol:
                rules = self._rules[symbol]
                rule = next(r for r in rules if world.holds(_query(r.get("condition", "")), binding))
                return self.expand(rule["rhs"], world, binding)
            if value:
                return self._value(value, binding)
            item = item.strip() if "#" in item else f"{{{item}}}"
            items = [self.expand(item, world, each) for each in world.match([_query(condition)], binding)]
            return ", and ".join(filter(None, (", ".join(items[:-1]), *items[-1:]))) or "nothing"

        return _SLOT.sub(fill, text)

    def _value(self, expression: str, binding: Binding) -> str:
        terms = _TERM.findall(expression.partition(" or ")[0])
        return "".join(
            text or ("a" if field == "indefinite" else self._names[binding[f"?{variable}"]])
            for text, variable, field in terms
        )


@lru_cache(256)
def _query(condition: str) -> Expression:
    """Turn a condition of the grammar, such as `in(o:object, r:receptacle) & …`, into PDDL."""
    atoms = re.findall(r"(\w+)\((.*?)\)", condition)
    return ["and", *([name, *(f"?{v}" for v in re.findall(r"(\w+):", terms))] for name, terms in atoms)]


def _names(ids: Iterable[str]) -> dict[str, str]:
    """Number the things of each kind as ALFWorld does, which gives the number 1 to the last id."""
    names, counts = {}, Counter[str]()
    for id in sorted(ids, reverse=True):
        kind = id.partition("_bar_")[0] + "basin" * ("basin" in id)
        counts[kind] += "_bar_" in id
        names[id] = f"{kind} {counts[kind]}"
    return names
