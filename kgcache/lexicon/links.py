"""The concept that a name was linked to, with the evidence for that choice."""

from dataclasses import dataclass

from msgspec import Struct

# In the development halves of the gold sets, most wrong senses and a seventh of the right ones have less
# confidence than this.
_SURE = 0.9


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """Why a name was linked to its concept."""

    reason: str = ""
    guessed: bool = False
    """The source does not know the name for certain, so it was placed by its parts or its nearest spelling."""
    confidence: float = 1.0
    runners_up: tuple[tuple[str, float], ...] = ()
    """Other concepts with their confidence, best first."""

    @property
    def is_close_call(self) -> bool:
        """Whether another sense was likely enough for someone to review the choice."""
        return bool(self.runners_up) and self.confidence < _SURE


@dataclass(frozen=True)
class Link:
    concept: str
    evidence: Evidence
