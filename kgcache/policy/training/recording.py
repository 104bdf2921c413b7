"""A recorded episode as a game that can be played in only one way."""

import hashlib

import msgspec

from kgcache.caching import cached_property
from kgcache.errors import InvalidInput
from kgcache.policy.game import Turn
from kgcache.policy.transcripts import Transcript


class Recording:
    def __init__(self, transcript: Transcript) -> None:
        for number, move in enumerate(transcript.moves, 1):
            if move.command not in move.commands:
                raise InvalidInput(
                    f"Step {number} of the episode {transcript.game[:100]!r} plays {move.command[:100]!r}, "
                    "which is not among its admissible commands. Add it to them, or leave the episode out."
                )
        self.name, self._transcript, self._at = transcript.game, transcript, 0
        self._max_score = sum(move.reward for move in transcript.moves if move.reward > 0) or 1

    def reset(self) -> Turn:
        self._at, self._score = 0, 0.0
        return self._turn(0.0)

    def step(self, command: str) -> Turn:
        """Go on as the recording does, whatever the command."""
        reward = self._transcript.moves[self._at].reward
        self._at, self._score = self._at + 1, self._score + reward
        return self._turn(reward)

    def walkthrough(self) -> list[str]:
        return [move.command for move in self._transcript.moves]

    @cached_property
    def content(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self._transcript)).hexdigest()

    def _turn(self, reward: float) -> Turn:
        moves, scores = self._transcript.moves, (reward, self._score, self._max_score)
        if self._at == len(moves):
            return Turn("", "", "", (), *scores, True)
        move = moves[self._at]
        return Turn(
            move.observation,
            move.description,
            move.inventory,
            move.commands,
            *scores,
            False,
            self._transcript.goal,
        )
