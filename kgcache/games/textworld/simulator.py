"""Play a TextWorld game in Python, with no compiling, and give the turns that TextWorld would."""

from kgcache.caching import cached_property
from kgcache.games.textworld import narrator
from kgcache.games.textworld.definition import Definition
from kgcache.games.textworld.parser import Parser
from kgcache.games.textworld.world import INVENTORY, Action, House, World
from kgcache.policy.game import Turn

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_STATUS_COLUMN = 128
_RESTART = "Would you like to RESTART, RESTORE a saved game, QUIT or UNDO the last command?"


def house_of(definition: Definition) -> House | None:
    """The game's fixed parts, or None if it has rules, quests or text that only TextWorld itself can play."""
    entities = definition.entities.values()
    if (
        (rules := definition.rules) is None
        or any(quest.optional or quest.repeatable for quest in definition.quests)
        or any(not 0 <= quest.reward <= len(_NUMBERS) for quest in definition.quests)
        or any(entity.definite or not narrator.can_narrate(entity.desc or "") for entity in entities)
        or "[" in definition.goal
    ):
        return None
    house = House(definition, rules)
    return house if len(house.start().contents(INVENTORY)) <= house.capacity else None


class Simulator:
    """Keeps an episode's score and quests, and frames each reply with the prompt and the status line."""

    def __init__(self, house: House, observe: bool, describe: bool) -> None:
        self._house, self._observe, self._describe = house, observe, describe
        self._parser = Parser(house)
        self._max_score = sum(quest.reward for quest in house.definition.quests)

    def reset(self) -> Turn:
        self._world, self._open_quests = self._start, self._house.definition.quests
        self._score = self._moves = 0
        goal = narrator.quoted(self._house.definition.goal)
        room = narrator.room_text(self._world)
        opening = f"\n\n\n\n{narrator.banner()}\n{goal}\n\n{room}\n\n{self._prompt()}"
        self._check_quests()  # a quest that is complete at the start scores at once
        return self._turn(opening, 0, done=False)

    def step(self, command: str) -> Turn | None:
        """Play a command. The result is None, and nothing changes, if only TextWorld can say what it does."""
        before, score = self._world, self._score
        if (action := before.actions.get(command)) is None:
            return None
        if (remark := self._parser.remark(before, command, action)) is None:
            return None
        self._world = before.after(action)
        self._moves += 1
        lost = self._world is not before and self._check_quests()
        won = self._score > score and not any(quest.win_events for quest in self._open_quests)
        reward = self._score - score
        reply = self._reply(before, action, reward, won, lost) if self._observe else ""
        return self._turn(f"\n{remark}{reply}", reward, won or lost)

    @cached_property
    def _start(self) -> World:
        return self._house.start()

    def _check_quests(self) -> bool:
        """Score the quests that have just been completed, and say whether any has failed."""
        world, still_open, failed = self._world, [], False
        for quest in self._open_quests:
            if any(map(world.happened, quest.fail_events)):
                failed = True
            elif any(map(world.happened, quest.win_events)):
                self._score += quest.reward
            else:
                still_open.append(quest)
        self._open_quests = still_open
        return failed

    def _turn(self, observation: str, reward: int, done: bool) -> Turn:
        views = "", ""
        if self._describe and not done:
            views = narrator.room_text(self._world), narrator.inventory_text(self._world)
        commands = tuple(sorted(self._world.actions))
        observation = observation if self._observe else ""
        return Turn(observation, *views, commands, reward, self._score, self._max_score, done)

    def _reply(self, before: World, action: Action, reward: int, won: bool, lost: bool) -> str:
        if action.verb in ("go", "look"):
            paragraphs = [narrator.room_text(self._world)]
        else:
            paragraphs = [narrator.reply(before, action, self._world).rstrip()]
        if reward and not lost:
            points = _NUMBERS[reward - 1] if reward <= len(_NUMBERS) else reward
            paragraphs.append(f"Your score has just gone up by {points} point{'s' * (reward > 1)}.")
        if not (won or lost):
            return "\n\n".join([*paragraphs, self._prompt()])
        ending = "*** You lost! ***" if lost else "*** The End ***"
        turns = self._moves + (not lost)
        status = f"{narrator.heading(before)}{self._score - reward}/{self._moves}"  # it is not drawn again
        paragraphs += [
            ending.center(_STATUS_COLUMN - 3).rstrip(),
            f"You scored {self._score} out of a possible {self._max_score}, in {turns} turn{'s' * (turns > 1)}.",
            f"{_RESTART}\n>{' ' * (_STATUS_COLUMN + 1)}{status}",
        ]
        return "\n\n".join(paragraphs)

    def _prompt(self) -> str:
        return f">{' ' * _STATUS_COLUMN}{narrator.heading(self._world)}{self._score}/{self._moves + 1}"
