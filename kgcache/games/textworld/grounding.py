"""Instantiate a TextWorld game's rules for every state that it can reach."""

import re
from typing import Any

from kgcache.games.textworld.world import Action, Rules

# Verbs whose replies are known to depend on nothing but the command, and those that also list contents.
_TERSE = {"take", "drop", "put", "insert", "close", "lock", "unlock", "eat"}
_LISTING = {"go", "look", "inventory", "examine", "open"}
_WORD_CHARS = 9  # all that the Z-machine reads of a word
# Inform text or code that differs from one turn to the next.
_VARYING = re.compile(r"\[one of\]|random|turn count|time of day|first time|every turn", re.IGNORECASE)


def ground(game: Any) -> Rules | None:
    """The rules of a household game, or None for one whose replies could depend on more than they tell."""
    script = game.kb.inform7_addons_code + "".join(info.desc or "" for info in game.infos.values())
    if (
        _VARYING.search(script)
        or any(quest.fail_events or quest.optional or quest.repeatable for quest in game.quests)
        or any(_verb(rule) not in _TERSE | _LISTING for rule in game.kb.rules.values())
    ):
        return None
    return _Grounding(game).rules()


def _verb(rule: Any) -> str:
    return str(rule.name.split("/")[0])


class _Grounding:
    def __init__(self, game: Any) -> None:
        self.game = game
        self.entities = {entity: number for number, entity in enumerate(game.infos)}
        self.words = {
            entity: {
                word[:_WORD_CHARS] for word in " ".join([info.name, *(info.synonyms or ())]).lower().split()
            }
            for entity, info in game.infos.items()
            if info.name and info.type != "r"
        }
        # Inform lists things in the order that they were declared, and puts a newcomer first.
        declared = {entity.id: place for place, entity in enumerate(game.world.objects)}
        self.start = sorted(game.world.state.facts, key=lambda fact: (-declared.get(fact.names[0], 0), fact))
        self.facts = {fact: number for number, fact in enumerate(self.start)}

    def rules(self) -> Rules:
        actions = [self._action(rule, action) for rule, action in self._reachable()]
        quests = [
            [frozenset(self._numbers(event.condition.preconditions)) for event in quest.win_events]
            for quest in self.game.quests
            if quest.win_events
        ]
        return Rules(
            start=tuple(range(len(self.start))),
            actions=actions,
            subjects=[self._entity(fact.names[0]) for fact in self.facts],
            holders=[self._entity(fact.names[-1]) for fact in self.facts],
            rooms={n: self._on_show(fact.names[1]) for fact, n in self.facts.items() if _places_player(fact)},
            inventory=self._entity("I"),
            quests=quests,
            max_score=self.game.max_score,
        )

    def _reachable(self) -> list[tuple[Any, Any]]:
        """Apply every rule without ever removing a fact, until no new fact comes."""
        kb, state = self.game.kb, self.game.world.state.copy()
        while True:
            found = [
                (rule, action)
                for rule in kb.rules.values()
                for action in state.all_instantiations(rule, kb.types.constants_mapping)
            ]
            new = {fact for _, action in found for fact in action.added if not state.is_fact(fact)}
            if not new:
                return found
            state.add_facts(new)

    def _action(self, rule: Any, action: Any) -> Action:
        infos = self.game.infos
        variables = {variable.name for variable in action.variables}
        command = action.format_command({variable: infos[variable].name for variable in variables})
        names = {slot.name: infos[variable.name].name for slot, variable in rule.match(action).items()}
        named = set(re.findall(r"{(\w+)}", action.command_template))
        rivals = {e for e, own in self.words.items() if any(e != n and self.words[n] <= own for n in named)}
        return Action(
            command=command,
            event=self.game.kb.inform7_events[rule.name].format(**names).lower(),
            needs=self._numbers(action.preconditions),
            removes=self._numbers(action.removed),
            adds=self._numbers(action.added),
            entities=tuple(map(self._entity, named)),
            rivals=tuple(map(self._entity, rivals)),
            lists=self._listed(_verb(rule), action, named),
        )

    def _listed(self, verb: str, action: Any, named: set[str]) -> tuple[int, ...]:
        if verb in _TERSE:
            return ()
        if verb in ("go", "look"):
            named = {fact.names[1] for fact in action.postconditions if _places_player(fact)}
        elif verb == "inventory":
            named = {"I"}
        return tuple({shown for entity in named for shown in self._on_show(entity)})

    def _on_show(self, entity: str) -> frozenset[int]:
        """The entity, the furniture that stands in it, and whatever its description asks about."""
        asked = set(re.findall(r"\w+", self.game.infos[entity].desc or "")) & self.words.keys()
        standing = {
            fact.names[0] for fact in self.start if fact.name == "at" and fact.names[1] == entity
        } & self.words.keys()
        return frozenset(map(self._entity, {entity} | asked | standing))

    def _entity(self, entity: str) -> int:
        return self.entities.setdefault(entity, len(self.entities))

    def _numbers(self, facts: Any) -> tuple[int, ...]:
        return tuple(self.facts.setdefault(fact, len(self.facts)) for fact in sorted(facts))


def _places_player(fact: Any) -> bool:
    return bool(fact.name == "at" and fact.names[0] == "P")
