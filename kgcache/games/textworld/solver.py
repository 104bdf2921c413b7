"""Find a walkthrough for a TextWorld game that has none, by breadth-first search over its rules."""

from collections import deque
from collections.abc import Iterable

from kgcache.games.textworld.definition import Quest
from kgcache.games.textworld.world import INVENTORY, House, World

_MOST_STATES = 20_000


def solve(house: House) -> list[str]:
    """Complete the nearest quest each time, until all are done or none can be reached."""
    world, commands = house.start(), list[str]()
    quests = [quest for quest in house.definition.quests if quest.win_events]
    while quests := [quest for quest in quests if not _complete(world, quest)]:
        plans = [plan for quest in quests if (plan := _search(world, quest))]
        if not plans:
            break
        steps, world = min(plans, key=lambda plan: len(plan[0]))
        commands += steps
    return commands


def admissible_only(house: House, commands: Iterable[str]) -> list[str]:
    """Leave out the steps that only try to open what is already open, which `tw-cooking`'s walkthroughs have."""
    world, kept, remaining = house.start(), [], iter(commands)
    for command in remaining:
        if action := world.actions.get(command):
            world = world.after(action)
            kept.append(command)
        elif command.replace("open", "close", 1) not in world.actions:
            return [*kept, command, *remaining]  # only TextWorld can say what this one does
    return kept


def _complete(world: World, quest: Quest) -> bool:
    return any(map(world.happened, quest.win_events))


def _search(start: World, quest: Quest) -> tuple[list[str], World] | None:
    """The shortest way to complete a quest that moves only the things which the quest names, and keys."""
    needed = {id for event in quest.win_events for fact in event.facts for id in fact[1:]}
    needed |= start.house.related("match").keys()
    queue, seen = deque([(list[str](), start)]), set[object]()
    while queue and len(seen) < _MOST_STATES:
        steps, world = queue.popleft()
        full = len(world.contents(INVENTORY)) >= world.house.capacity
        for command, action in sorted(world.actions.items()):
            if (
                action.thing in needed
                or action.verb in ("go", "open", "unlock")
                or (full and action.verb == "drop")
            ):
                after = world.after(action)
                if _complete(after, quest):
                    return [*steps, command], after
                if (state := (after.room, after.states, frozenset(after.holders.items()))) not in seen:
                    seen.add(state)
                    queue.append(([*steps, command], after))
    return None
