"""A name's concept, and why."""

from dataclasses import dataclass

from msgspec import Struct


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """Why a name was linked to its concept."""

    reason: str = ""
    guessed: bool = False
    """The source lacks the name, so it was placed by its parts or its nearest spelling."""
    confidence: float = 1.0
    runners_up: tuple[tuple[str, float], ...] = ()
    """Other concepts with their confidence, best first."""


@dataclass(frozen=True)
class Link:
    concept: str
    evidence: Evidence
