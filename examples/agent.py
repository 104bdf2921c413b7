"""Play a TextWorld game with a served policy: python examples/agent.py GAME.json [POLICY]

The service is at KGCACHE_URL, by default http://127.0.0.1:8000.
"""

import sys

from kgcache.games.textworld import Game
from kgclient import Client


def play(path: str, policy: str = "tidy") -> None:
    client, game = Client(), Game(path)
    turn, memory = game.reset(), None
    for _ in range(50):
        decision = client.act(
            policy,
            turn.observation,
            turn.commands,
            goal=turn.goal,
            description=turn.description,
            inventory=turn.inventory,
            reward=turn.reward,
            memory=memory,
        )
        turn, memory = game.step(decision["command"]), decision["memory"]
        print(f"> {decision['command']}  (p = {decision['probabilities'][decision['index']]:.2f})")
        if turn.done:
            break
    print(f"Scored {turn.score} of {turn.max_score}.")


if __name__ == "__main__":
    play(*sys.argv[1:]) if 2 <= len(sys.argv) <= 3 else sys.exit(__doc__)
