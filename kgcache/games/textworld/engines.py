"""Two ways to play a story, which give the same turns: TextWorld's own, and one that remembers replies."""

import re
from pathlib import Path
from typing import Any

from kgcache.games.textworld.interpreter import Reply, interpreter_at
from kgcache.games.textworld.replies import Replies
from kgcache.games.textworld.world import Rules, World
from kgcache.policy.game import Turn

_THE_END = "*** The End ***"
_QUESTION = re.compile(r"\?\s*\n>")  # the parser would read the next command as its answer
_TURNS_TAKEN = re.compile(r"(?<=, in )\d+ turns?(?=\.)")


class StockEngine:
    """TextWorld as it comes."""

    def __init__(self, story: Path, observe: bool, describe: bool) -> None:
        import textworld

        infos = textworld.EnvInfos(description=describe, inventory=describe, admissible_commands=True)
        self._env = textworld.start(str(story), infos)
        self._observe = observe
        self._score = 0

    def reset(self) -> Turn:
        state = self._env.reset()
        self._score = state.score
        return self._turn(state)

    def step(self, command: str) -> Turn:
        return self._turn(self._env.step(command)[0])

    def _turn(self, state: Any) -> Turn:
        reward, self._score = state.score - self._score, state.score
        done = bool(state.done)
        views = ("", "") if done else (state.description or "", state.inventory or "")
        observation = state.feedback if self._observe else ""
        commands = tuple(state.admissible_commands)
        return Turn(observation, *views, commands, reward, state.score, state.max_score, done)


class CachedEngine:
    """Asks the story for each reply once.

    Whole states seldom recur, so a reply is kept under just the facts that it can depend on. The interpreter
    lags behind, and catches up only when a reply is missing.
    """

    def __init__(self, story: Path, rules: Rules, observe: bool, describe: bool) -> None:
        self._story, self._rules = story, rules
        self._observe, self._describe = observe, describe
        self._replies = Replies(story)

    def reset(self) -> Turn:
        self._world = World.at_start(self._rules)
        self._changes: list[str] = []  # the commands that led here, less those that changed nothing
        if (opening := self._replies.get("opening")) is None:
            opening = interpreter_at(self._story, []).opening
            self._replies.put("opening", opening)
        self._score, self._moves = opening.reward, 0
        return self._turn(opening.text, 0, done=False)

    def step(self, command: str) -> Turn | None:
        """None if the command is not admissible, or the story took it for another: reset before going on."""
        before = self._world
        if (action := before.actions.get(command)) is None:
            return None
        after = before.after(action)
        completed = [quest for quest in before.open_quests if quest not in after.open_quests]
        listed = after.about(action.lists) if self._observe else None
        key = command, before.room, before.rivals(action), completed, not after.open_quests, listed
        if (reply := self._replies.get(key)) is None:
            interpreter = interpreter_at(self._story, self._changes)
            reply = interpreter.peek(command) if after is before else interpreter.send(command)
            refused = not reply.events and not _QUESTION.search(reply.text)
            if not refused and reply.events != (action.event,):
                return None
            self._replies.put(key, reply)
        if reply.events and after is not before:
            self._world = after
            self._changes.append(command)
        self._score += reply.reward
        self._moves += reply.moves
        done = _THE_END in reply.text
        return self._turn(self._renumbered(reply, done), reply.reward, done)

    def _turn(self, text: str, reward: int, done: bool) -> Turn:
        rules, world = self._rules, self._world
        views = "", ""
        if self._describe and not done:
            room = world.room, world.about(rules.rooms[world.room])
            views = self._view("look", room), self._view("inventory", world.about((rules.inventory,)))
        return Turn(
            text if self._observe else "", *views, world.commands, reward, self._score, rules.max_score, done
        )

    def _view(self, command: str, facts: object) -> str:
        if (reply := self._replies.get((command, facts))) is None:
            text = interpreter_at(self._story, self._changes).peek(command).text
            reply = Reply(text.rpartition("\n>")[0].strip())  # without the prompt
            self._replies.put((command, facts), reply)
        return reply.text

    def _renumbered(self, reply: Reply, done: bool) -> str:
        """Put this episode's score and move count in a reply that another episode got."""
        text = reply.text.rpartition("=-")[0]
        if not done:
            return f"{text}=-{self._score}/{self._moves + 1}"
        text = _TURNS_TAKEN.sub(f"{self._moves + 1} turns", text)
        return f"{text}=-{self._score - reply.reward}/{self._moves}"  # the last status line is not redrawn
