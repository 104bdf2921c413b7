import json
import os
import subprocess

import pytest

from benchmarks.server import KGCACHE, Server
from kgclient import Client, ServiceError

SAMPLES = [["apple", "fridge"], ["cheese", "fridge"], ["shirt", "wardrobe"], ["coat", "wardrobe"]]


def command(cache, *arguments):
    environment = os.environ | {"KGCACHE_HOME": str(cache.settings.home)}
    return subprocess.run([*KGCACHE, *map(str, arguments)], env=environment, capture_output=True, text=True)


def test_the_route_answers_as_the_library_does(server, cache):
    for objects in (["pear", "jeans"], [f"pear {number}" for number in range(300)]):
        assert Client(server.url).predict("default", SAMPLES, objects) == cache.predict(
            "default", SAMPLES, objects
        )


def test_an_absent_encoder_is_a_424_that_says_what_to_run(server):
    client = Client(server.url)
    for ask in (
        lambda: client.predict("default", SAMPLES, ["pear"], encoder=True),
        lambda: client.build("never", objects=["apple"], source=["wordnet", "encoder"]),
    ):
        with pytest.raises(ServiceError, match="kgcache sources import encoder") as caught:
            ask()
        assert caught.value.status == 424


def test_a_running_server_takes_up_the_encoder_and_needs_no_token(tmp_path, encoder_folder, encoded):
    with Server(tmp_path, token="secret") as server:
        client = Client(server.url)
        assert not client.predict("default", SAMPLES, ["pear"])["encoder"]
        subprocess.run(
            [*KGCACHE, "--home", tmp_path, "sources", "import", "encoder", encoder_folder], check=True
        )
        expected = encoded.predict("default", SAMPLES, ["pear"], encoder=True)
        assert client.predict("default", SAMPLES, ["pear"], encoder=True) == expected


def test_the_command_reads_samples_and_objects_from_files(cache, tmp_path):
    samples, objects = tmp_path / "samples.csv", tmp_path / "objects.txt"
    samples.write_text("Object;Place\n" + "".join(f"{name};{label}\n" for name, label in SAMPLES))
    objects.write_text("jeans\nzorkmid\n")
    arguments = "trees", "predict", "default", samples, "pear", "--objects", objects
    _, pear, jeans, zorkmid, _, rule = command(cache, *arguments).stdout.splitlines()
    assert pear.split()[:2] == ["pear", "fridge"] and "like apple" in pear
    assert jeans.split()[1] == "wardrobe" and "resembles no example" in zorkmid
    assert "food → fridge" in rule
    expected = cache.predict("default", SAMPLES, ["pear", "jeans", "zorkmid"])
    assert json.loads(command(cache, *arguments, "--json").stdout) == expected
