"""An interpreter of the PDDL that ALFWorld's games are written in.

The stock engine grounds every action before a game starts, which takes seconds. This interpreter matches an
action against the facts only when it is asked to, which takes under a millisecond a step.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

Expression = Any
"""A word, or a list of expressions."""
Binding = dict[str, str]
Fact = tuple[str, ...]

_COMPOUND = frozenset({"and", "or", "not", "exists", "="})
_NO_FACTS = frozenset[Fact]()


class Action(NamedTuple):
    name: str
    parameters: dict[str, str]
    precondition: Expression
    effect: Expression
    reads: tuple[str, ...]
    """The predicates of its precondition that some action changes."""


def parse(text: str) -> Expression:
    """Read PDDL into nested lists of words. The words are in lower case, since PDDL ignores case.

    >>> parse("(On ?x (f Y)) ; a comment")
    ['on', '?x', ['f', 'y']]
    """
    stack: list[list[Expression]] = [[]]
    for token in re.sub(";.*", "", text.lower()).replace("(", " ( ").replace(")", " ) ").split():
        if token == "(":
            stack.append([])
        else:
            done = stack.pop() if token == ")" else token
            stack[-1].append(done)
    return stack[0][0]


def write(expression: Expression) -> str:
    return expression if isinstance(expression, str) else f"({' '.join(map(write, expression))})"


def section(document: Expression, name: str) -> list[Expression]:
    return list(next(part for part in document[1:] if part[0] == name)[1:])


def typed(words: Sequence[str]) -> dict[str, str]:
    """The type of each name in `a b - type c - other`."""
    groups = re.findall(r"(.+?) - (\S+)", " ".join(words))
    return {name: kind for names, kind in groups for name in names.split()}


def actions_of(domain: Expression) -> list[Action]:
    parts = [part for part in domain[1:] if part[0] == ":action"]
    changing = set(words([part[-1] for part in parts])) & {atom[0] for atom in section(domain, ":predicates")}
    return [
        Action(name, typed(named), pre, effect, tuple(sorted(changing.intersection(words(pre)))))
        for _, name, _, named, _, pre, _, effect in parts
    ]


def words(expression: Expression) -> Iterator[str]:
    if isinstance(expression, str):
        yield expression
    else:
        for part in expression:
            yield from words(part)


class World:
    """The facts that are true at one moment.

    Like the stock engine, it records a deleted fact `p` as the fact `not_p`, which the game's grammar asks about.
    The type of a thing is a fact too, with the predicate `- type`.
    """

    def __init__(self, index: dict[object, frozenset[Fact]]) -> None:
        self._index = index

    @classmethod
    def of(cls, types: dict[str, str], facts: Iterable[Fact]) -> "World":
        index = defaultdict(list)
        for fact in (*facts, *((f"- {kind}", name) for name, kind in types.items())):
            for key in _keys(fact):
                index[key].append(fact)
        return cls({key: frozenset(found) for key, found in index.items()})

    def copy(self) -> "World":
        return World(self._index.copy())

    def extent(self, predicate: str) -> frozenset[Fact]:
        """All the facts of one predicate."""
        return self._index.get(predicate, _NO_FACTS)

    def values(self, *atom: str) -> list[str]:
        """The values of the atom's one variable that make it true, in sorted order.

        >>> World.of({}, [("in", "saw", "box"), ("in", "awl", "box")]).values("in", "?tool", "box")
        ['awl', 'saw']
        """
        return [value for binding in self._match([list(atom)], {}) for value in binding.values()]

    def __contains__(self, fact: Fact) -> bool:
        return fact in self.extent(fact[0])

    def applicable(self, action: Action) -> Iterator[Binding]:
        for binding in self.match([["exists", action.parameters, action.precondition]], {}):
            changes = self._changes(action.effect, binding)
            # The stock engine leaves out an action that deletes just the facts that it adds.
            if any((fact, not true) not in changes for fact, true in changes):
                yield binding

    def apply(self, action: Action, binding: Binding) -> None:
        for (predicate, *arguments), true in self._changes(action.effect, binding):
            self._set((predicate, *arguments), true)
            self._set((f"not_{predicate}", *arguments), not true)

    def holds(self, condition: Expression, binding: Binding) -> bool:
        return next(self.match([condition], binding), None) is not None

    def match(self, conditions: list[Expression], binding: Binding) -> Iterator[Binding]:
        """Each extension of `binding` under which all the conditions hold."""
        conditions = [part for condition in conditions for part in conjuncts(condition)]
        return self._match(conditions, binding)

    def _match(self, conditions: list[Expression], binding: Binding) -> Iterator[Binding]:
        if not conditions:
            yield binding
            return
        # The atom with the fewest facts is matched first. Types and negations wait for their variables.
        facts, first = _NO_FACTS, next((n for n, c in enumerate(conditions) if c[0] == "or"), -1)
        for number, condition in enumerate(conditions):
            if condition[0] not in _COMPOUND and condition[0][0] != "-":
                if not (found := self._facts(condition, binding)):
                    return
                if not facts or len(found) < len(facts):
                    facts, first = found, number
        if first < 0:
            first = next((n for n, c in enumerate(conditions) if c[0][0] == "-"), 0)
            facts = facts if conditions[first][0] in _COMPOUND else self._facts(conditions[first], binding)
        (head, *terms), rest = conditions[first], conditions[:first] + conditions[first + 1 :]
        if head == "or":
            for option in terms:
                yield from self.match([option, *rest], binding)
        elif head in ("not", "="):
            same = head == "=" and len({binding.get(term, term) for term in terms}) == 1
            if same or (head == "not" and not self.holds(terms[0], binding)):
                yield from self._match(rest, binding)
        else:
            for fact in sorted(facts):
                wider = dict(binding)
                pairs = zip(terms, fact[1:], strict=True)
                if all((wider.setdefault(t, value) if t[0] == "?" else t) == value for t, value in pairs):
                    yield from self._match(rest, wider)

    def _facts(self, atom: Expression, binding: Binding) -> frozenset[Fact]:
        """The facts that might match an atom, looked up by its first known argument."""
        for place, term in enumerate(atom[1:]):
            if term[0] != "?" or term in binding:
                return self._index.get((atom[0], place, binding.get(term, term)), _NO_FACTS)
        return self.extent(atom[0])

    def _changes(self, effect: Expression, binding: Binding) -> list[tuple[Fact, bool]]:
        head, *terms = effect
        if head == "and":
            return [change for term in terms for change in self._changes(term, binding)]
        if head == "when":
            return self._changes(terms[1], binding) if self.holds(terms[0], binding) else []
        if head == "increase":
            return []
        atom = terms[0] if head == "not" else effect
        return [(tuple(binding.get(term, term) for term in atom), head != "not")]

    def _set(self, fact: Fact, true: bool) -> None:
        if (fact in self) != true:
            for key in _keys(fact):
                self._index[key] = self._index.get(key, _NO_FACTS) ^ {fact}


def _keys(fact: Fact) -> list[object]:
    """A fact is indexed under its predicate, and under each of its arguments with that argument's position."""
    return [fact[0], *((fact[0], place, value) for place, value in enumerate(fact[1:]))]


def conjuncts(condition: Expression) -> Iterator[Expression]:
    """The parts of a condition that must all hold. An `exists` gives its body, and a type for each variable."""
    if condition and condition[0] == "and":
        for part in condition[1:]:
            yield from conjuncts(part)
    elif condition and condition[0] == "exists":
        variables = condition[1] if isinstance(condition[1], dict) else typed(condition[1])
        yield from conjuncts(condition[2])
        yield from ([f"- {kind}", name] for name, kind in variables.items())
    elif condition:
        yield condition
