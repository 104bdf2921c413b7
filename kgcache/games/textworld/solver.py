"""A walkthrough for a TextWorld game that has none, by breadth-first search over its rules."""

from collections import deque

from kgcache.games.textworld.world import Rules, World

_MOST_STATES = 20_000


def solve(rules: Rules) -> list[str]:
    """The nearest quest each time, until all are done or none is in reach."""
    world, commands = World.at_start(rules), list[str]()
    while found := [plan for quest in world.open_quests if (plan := _complete(rules, world, quest))]:
        steps, world = min(found, key=lambda plan: len(plan[0]))
        commands += steps
    return commands


def _complete(rules: Rules, start: World, quest: int) -> tuple[list[str], World] | None:
    """It leaves alone whatever can be carried and has no part in the quest."""
    portable = {
        thing
        for thing, holder in zip(rules.subjects, rules.holders, strict=True)
        if holder == rules.inventory
    }
    idle = portable - {rules.subjects[fact] for way in rules.quests[quest] for fact in way}
    queue, seen = deque([(list[str](), start)]), {frozenset(start.facts)}
    while queue and len(seen) < _MOST_STATES:
        steps, world = queue.popleft()
        for command, action in sorted(world.actions.items()):
            if idle.isdisjoint(rules.subjects[fact] for fact in action.removes):
                after = world.after(action)
                if quest not in after.open_quests:
                    return [*steps, command], after
                if (facts := frozenset(after.facts)) not in seen:
                    seen.add(facts)
                    queue.append(([*steps, command], after))
    return None
