"""The shipped policy `tidy`, played over HTTP on games whose foods and clothes it never saw."""

import json
import random
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.harness import arguments
from benchmarks.policies import served
from benchmarks.server import Server
from kgcache.games.cleanup import Cleanup, generate
from kgcache.games.household import Thing, household
from kgcache.games.textworld import game_files, load_games
from kgcache.names import normalize
from kgcache.policy import bundle
from kgcache.policy.evaluation import evaluate, means
from kgclient import Client

KINDS = ("food", "clothing")
PUBLISHED = 5.44, 5.81
"""The steps that the manual publishes, with every game won."""


def never_seen() -> list[Thing]:
    """The foods and clothes of which `tidy` met no word, whether as an object or as a class."""
    met = {word for name in bundle.load(bundle.TIDY).words.met for word in re.findall("[a-z]+", name)}
    known = met | {word + "s" for word in met} | {word.removesuffix("s") for word in met}
    return [t for t in household().things if t.kind in KINDS and known.isdisjoint(normalize(t.name).split())]


def generated(things: Sequence[Thing], folder: Path) -> Path:
    others = [thing for thing in household().things if thing.kind not in KINDS]
    house = replace(household(), things=(*things, *others))
    cleanup = Cleanup(train=30, valid=0, test=0, unseen=0, room_names=("kitchen", "bedroom"), seed=100)
    generate(folder, cleanup, house)
    return folder / "train"


def renamed(games: Path, things: Sequence[Thing], folder: Path) -> Path:
    """The same games, each misplaced object given the name of one of `things` that belongs where it does."""
    rng = random.Random(0)
    folder.mkdir()
    for path in game_files(games):
        game = json.loads(path.read_text())
        infos, free = dict(game["infos"]), list(things)
        for quest in game["quests"]:
            facts = [fact for event in quest["win_events"] for fact in event["condition"]["preconditions"]]
            goals = [fact["arguments"] for fact in facts if fact["name"] in ("in", "on")]
            places = {infos[place["name"]]["name"] for _, place in goals}
            thing = rng.choice([thing for thing in free if not places.isdisjoint(thing.places)])
            free.remove(thing)
            infos[goals[0][0]["name"]].update(name=thing.name, noun=None, adj=None, desc="")
        (folder / path.name).write_text(json.dumps(game))
    return folder


def main() -> None:
    test = arguments(__doc__).parse_args().data / "games/twc-classes/test"
    things = never_seen()
    print(f"{len(things)} foods and clothes that tidy never saw")
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home")) as server:
        act = served(Client(server.url), "tidy")
        short = False
        folders = {
            "the paper's test games, with never-seen objects misplaced instead": renamed(
                test, things, Path(scratch, "renamed")
            ),
            "30 generated games of never-seen objects": generated(things, Path(scratch, "generated")),
        }
        for (title, folder), published in zip(folders.items(), PUBLISHED, strict=True):
            reward, steps = means(evaluate(act, load_games(folder)))
            print(f"{title}: reward {reward:.3f} in {steps:.2f} steps")
            short |= reward < 0.98 or steps > 1.1 * published
    if short:
        sys.exit("tidy is worse than published.")


if __name__ == "__main__":
    main()
