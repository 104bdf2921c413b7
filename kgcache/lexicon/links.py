"""A name's concept, and why."""

from dataclasses import dataclass

from msgspec import Struct

_SURE = 0.9  # below it lie most wrong senses of the gold sets' development halves, and a seventh of the right


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """Why a name was linked to its concept."""

    reason: str = ""
    guessed: bool = False
    """The source lacks the name, so it was placed by its parts or its nearest spelling."""
    confidence: float = 1.0
    runners_up: tuple[tuple[str, float], ...] = ()
    """Other concepts with their confidence, best first."""

    @property
    def is_close_call(self) -> bool:
        """Was another sense likely enough that someone should look?"""
        return bool(self.runners_up) and self.confidence < _SURE


@dataclass(frozen=True)
class Link:
    concept: str
    evidence: Evidence
