"""What the goal and the notes say of each name."""

from functools import lru_cache

from kgcache.policy.reader.commands import kind_of, parse
from kgcache.policy.reader.prose import Facts, Prose

_CROSSED = 3


class Briefing:
    def __init__(self, prose: Prose, goal: str, notes: tuple[tuple[str, str], ...]) -> None:
        self.goal = tuple(dict.fromkeys(f for c in prose.read(goal).clauses for f in c.facts))
        self.texts = [("goal", prose.read(goal)), *((parse(c).verb, prose.read(text)) for c, text in notes)]
        self.about = lru_cache(512)(self._about)

    def _about(self, name: str) -> tuple[Facts, frozenset[tuple[int, int]]]:
        """The words on either side of it, such as "goal <clean" and "goal >in", and the clauses that name it."""
        roles, clauses = set[str](), set[tuple[int, int]]()
        for number, (source, text) in enumerate(self.texts):
            for clause, before, after in text.find(name) or text.find(kind_of(name)):
                roles.update((f"{source} <{before}", f"{source} >{after[0]}"))
                clauses.add((number, clause))
        return tuple(sorted(roles)[:12]), frozenset(clauses)


@lru_cache(1_024)
def status_of(roles: Facts, done: tuple[str, ...], held: bool) -> Facts:
    """How a thing is spoken of, joined with how it stands: "read <slice, held, did take"."""
    stands = "held" if held else "not held"
    ways = {f"last {done[-1]}", f"did {'+'.join(sorted(done))}"} if done else {"untouched"}
    return tuple(f"{role}, {stands}, {way}" for role in roles for way in sorted(ways))


@lru_cache(1_024)
def crossed(roles: Facts, facts: Facts, source: str) -> Facts:
    """A network is slow to learn that "fry" goes with the stove and "roast" with the oven, unless given the pairs."""
    finest = [fact for fact in facts if "@" in fact][:_CROSSED] or facts[-1:]
    return tuple(
        f"{role} & {fact}" for role in roles if "<" in role and role.startswith(source) for fact in finest
    )
