"""A walkthrough for an ALFWorld game, from the engine's own planner."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from kgcache.errors import MissingExtra
from kgcache.games.alfworld.pddl import Expression, section, typed, words, write


def plan(domain: str, problem: Expression) -> list[list[str]]:
    """Each step's action and its arguments."""
    try:
        import fast_downward
    except ImportError:
        raise MissingExtra.named("alfworld") from None
    with keeping_arguments():
        _, task = fast_downward.pddl2sas(domain, write(_pruned(problem)), optimize=True)
    planner = _planner()
    if not planner.solve_sas(task.encode(), False):
        return []
    steps = (fast_downward.Operator * planner.get_last_plan_length())()
    planner.get_last_plan(steps)
    return [step.name.split() for step in steps]


@contextmanager
def keeping_arguments() -> Iterator[None]:
    """The planner's translator overwrites `sys.argv`."""
    arguments = sys.argv
    try:
        yield
    finally:
        sys.argv = arguments


@cache
def _planner() -> Any:
    import fast_downward

    return fast_downward.load_lib()


def _pruned(problem: Expression) -> Expression:
    """Without the objects that no fact ties to a word of the goal, which take most of the planner's time."""
    types, facts = typed(section(problem, ":objects")), section(problem, ":init")
    named = set(words(section(problem, ":goal"))) & types.keys()
    wanted = {word for fact in facts if not named.isdisjoint(words(fact)) for word in words(fact)}
    idle = {name for name, kind in types.items() if kind == "object"} - wanted
    kept = {
        ":objects": [f"{name} - {kind}" for name, kind in types.items() if name not in idle],
        ":init": [fact for fact in facts if idle.isdisjoint(words(fact))],
    }
    return [[part[0], *kept[part[0]]] if part[0] in kept else part for part in problem]
