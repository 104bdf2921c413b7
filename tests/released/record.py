"""Records a release with that release's own code. `scripts/pin_release.py` runs it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import linker
import surface

from kgcache import KGCache
from kgcache.games.catalog import open_games
from kgcache.games.textworld import load_games
from kgcache.policy.step import Step

HERE = Path(__file__).parent
FIRST = HERE / "7ac3047"
OBJECTS = [
    "apple",
    "pear",
    "carrot",
    "Crème brûlée",
    "dirty socks",
    "shirt",
    "fork",
    "spoon",
    "bat",
    "zorkmid",
]
OBJECTS += ["fridge", "oven", "wardrobe", "hammer"]
OWN = "apple,snack\nbiscuit,snack\nsnack,groceries\nmilk,groceries\nsword,loot\nshield,loot\n"
OWN += "loot,stuff\ngroceries,stuff"
IS_A = "apple,fruit\npear,fruit\npear,plant\nfruit,food\ncarrot,vegetable\nvegetable,food\nfork,utensil\nspoon,utensil"

TURTLE = """@prefix : <http://{site}.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:1 a rdfs:Class ; rdfs:label "{parent}" .
:2 a rdfs:Class ; rdfs:label "{first}" ; rdfs:subClassOf :1 .
:3 a rdfs:Class ; rdfs:label "{second}" ; rdfs:subClassOf :1 .
"""


def kgcache(*arguments):
    main = "from kgservice.cli import main; main()"
    subprocess.run([sys.executable, "-P", "-c", main, *arguments], check=True, stdout=subprocess.DEVNULL)


def fill(kg):
    """A tree of each kind, and a small policy."""
    Path("own.csv").write_text(OWN)
    Path("is_a.csv").write_text(IS_A)
    kg.build("kitchen", objects=OBJECTS)
    kg.build("confirmed", base="kitchen", senses={"apple": "wn:apple.n.01"})  # another edition of one id
    corrections = {"senses": {"bat": "wn:bat.n.05"}, "parents": {"zorkmid": "wn:tool.n.01"}, "keep": ["oven"]}
    kg.build("edited", base="kitchen", objects=["plum"], **corrections)
    kg.build("nouns", texts=["A lamp and a book lie on the desk."], nouns="all", collapse="none")
    kgcache("trees", "import", "own", "own.csv")
    kgcache("sources", "import", "conceptnet", "is_a.csv")
    kg.build("conceptnet", objects=["apple", "pear", "carrot", "fork", "spoon"], source="conceptnet")
    Path("zoo.ttl").write_text(TURTLE.format(site="zoo", parent="animal", first="dog", second="cat"))
    Path("shop.ttl").write_text(TURTLE.format(site="shop", parent="tool", first="hammer", second="saw"))
    kgcache("sources", "import", "zoo", "zoo.ttl")
    kgcache("sources", "import", "mixed", "zoo.ttl", "shop.ttl")  # IRIs that end alike
    kg.build("zoo", objects=["dog", "cat"], source="zoo")
    kgcache("games", "generate", "games", "--train", "2", "--valid", "1", "--test", "1")
    kgcache("train", "games/train", "--name", "small", "--episodes", "30", "--set", "text=true")


def tree_facts(kg, name):
    tree = kg.tree(name)
    some = tree.objects[:: 1 + len(tree.objects) // 100]
    return {
        "summary": kg.trees.summary(name),
        "classes": {entry.name: [found.label for found in tree.classes(entry.leaf)] for entry in some},
    }


def episode(kg, policy, game, steps=6):
    turn, memory, played = game.reset(), None, []
    while len(played) < steps and not turn.done:
        fields = ("observation", "description", "inventory", "goal", "reward")
        step = {field: getattr(turn, field) for field in fields}
        step |= {"commands": list(turn.commands), "memory": memory, "seed": 1}
        decision = kg.agent(policy).act(Step(**step))
        played.append({"step": step, "decision": decision.model_dump(exclude_none=True)})
        turn, memory = game.step(decision.command), decision.memory
    return played


def record(pin):
    pin.mkdir()
    os.environ |= {"KGCACHE_HOME": str(Path("home").resolve()), "KGCACHE_OFFLINE": "1"}
    kg = KGCache()
    fill(kg)
    kgcache("trees", "export", "edited", "--out", str(pin / "tree.json"))
    kgcache("policies", "export", "small", "--out", str(pin / "small.safetensors"))
    (game,) = load_games("games/test")
    (kitchen,) = open_games("textworld-express:cookingworld,games=1")  # with a goal, a recipe and a map
    facts = {
        "linker": kg.abstract("")["linker"],
        "trees": {name: tree_facts(kg, name) for tree in kg.trees.page() for name in tree["names"]},
        "policies": {
            policy["name"]: {
                "id": policy["id"],
                "episode": episode(kg, policy["name"], game),
                "cooking": episode(kg, policy["name"], kitchen, steps=12),
            }
            for policy in kg.policies.page()
        },
    }
    _write(pin / "facts.json", facts)
    for earlier in HERE.glob("*/surface.json"):  # programs are held to the last release's manual alone
        earlier.unlink()
    _write(pin / "surface.json", {"names": surface.shown_names()} | surface.surface(surface.shown_names()))
    shutil.rmtree("home/games")
    shutil.make_archive(str(pin / "home"), "xztar", "home")


def record_linker():
    shutil.unpack_archive(FIRST / "home.tar.xz", "first")
    first = KGCache("first")
    version, digest = first.abstract("")["linker"], linker.digest(first)
    digests = json.loads(linker.DIGESTS.read_text()) if linker.DIGESTS.exists() else {}
    released = {json.loads(facts.read_text())["linker"] for facts in HERE.glob("*/facts.json")}
    if version in released and digests.get(str(version), digest) != digest:
        sys.exit(f"Linker {version} is released, and these answers are not its own. Raise LINKER.")
    _write(linker.DIGESTS, digests | {str(version): digest})


def _write(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if sys.argv[1] != "linker":
            record(HERE / sys.argv[1])
        record_linker()
