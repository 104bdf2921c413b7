import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from benchmarks.harness import another_policy
from kgcache import limits
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import TIDY
from kgcache.policy.step import Step
from kgclient import Client
from tests.service.calls import refused

STEP = {"observation": "You see an apple.", "commands": ["take apple", "open fridge", "look"], "seed": 3}


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)


def test_tidy_acts_at_first_start_as_it_does_in_process(client):
    agent, step = Agent.load(TIDY), STEP
    for _ in range(4):
        remote, local = client.act("tidy", **step), agent.act(Step(**step))
        assert remote["probabilities"] == pytest.approx(local.probabilities, abs=1e-5)
        assert remote["command"] == local.command == STEP["commands"][remote["index"]]
        step = STEP | {"memory": remote["memory"]}
    assert "logits" not in remote
    assert (
        len(client.act("tidy", **STEP, explain=True)["logits"])
        == client.tree(client.policy("tidy")["tree"])["depth"] + 1
    )


def test_an_episode_stays_with_its_policy_until_that_is_deleted(server, client, tmp_path):
    old = client.put_policy("moving", another_policy(tmp_path, 1))
    going_on = STEP | {"memory": client.act("moving", **STEP)["memory"]}
    new = client.put_policy("moving", another_policy(tmp_path, 2))
    decisions = client.act_batch("moving", [STEP, going_on, STEP])
    assert [decision["policy"] for decision in decisions] == [new["id"], old["id"], new["id"]]
    assert decisions[1]["probabilities"] == pytest.approx(
        client.act("moving", **going_on)["probabilities"], abs=1e-5
    )

    client.delete_policy(old["id"])
    refused(requests.post(f"{server.url}/policies/moving/act", json=going_on), 409, "memory")
    assert not list(server.home.rglob(f"{old['id']}*"))


def test_a_tree_that_a_policy_uses_cannot_be_deleted(server, client):
    refused(requests.delete(f"{server.url}/trees/{client.policy('tidy')['tree']}"), 409)


def test_a_damaged_bundle_replaces_nothing(server, client):
    before, sound = client.policies(), TIDY.read_bytes()
    for damaged in (b"", b"junk", sound[:-1], sound[:-1] + bytes([sound[-1] ^ 1])):
        refused(requests.put(f"{server.url}/policies/tidy", data=damaged), 422, "bundle")
    assert client.policies() == before


def test_a_bundle_past_the_limit_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        upload.sendall(
            b"PUT /policies/x HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
            % (limits.BUNDLE_BYTES + 1)
        )
        assert upload.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"commands": []}, "commands"),
        ({"commands": ["look"] * 8193}, "8192"),
        ({"memory": "junk"}, "memory"),
        ({"memory": "a" * 65537}, "65536"),
        ({"reward": float("nan")}, "finite"),
        ({"reward": float("inf")}, "finite"),
    ],
)
def test_a_bad_step_is_named(server, change, words):
    refused(requests.post(f"{server.url}/policies/tidy/act", data=json.dumps(STEP | change)), 422, words)


def test_a_batch_shares_the_limit_on_commands(server):
    steps = [STEP | {"commands": ["look"] * 4097}] * 2
    refused(requests.post(f"{server.url}/policies/tidy/act/batch", json={"steps": steps}), 413, "8,192")


def test_an_unknown_policy_suggests_the_nearest(server):
    refused(requests.post(f"{server.url}/policies/tidi/act", json=STEP), 404, "tidy")


def test_a_memory_goes_on_only_under_its_policys_id_or_names(server, client, tmp_path):
    other = client.put_policy("other", another_policy(tmp_path, 3))
    going_on = STEP | {"memory": client.act("other", **STEP)["memory"]}
    assert client.act(other["id"], **going_on)["policy"] == other["id"]
    refused(requests.post(f"{server.url}/policies/tidy/act", json=going_on), 409)
    refused(requests.post(f"{server.url}/policies/absent/act", json=going_on), 404)
    refused(requests.post(f"{server.url}/policies/tidy/act/batch", json={"steps": [STEP, going_on]}), 409)


def test_a_policy_that_is_deleted_while_it_acts_gives_no_server_error(server, client, tmp_path):
    def act(_):
        return requests.post(f"{server.url}/policies/fleeting/act", json=STEP).status_code

    statuses = set()
    with ThreadPoolExecutor(4) as pool:
        for number in range(4, 8):
            client.put_policy("fleeting", another_policy(tmp_path, number))
            acting = pool.map(act, range(12))
            client.delete_policy("fleeting")
            statuses.update(acting, [act(0)])
    assert statuses - {200} == {404}


@pytest.mark.parametrize(("schema", "route"), [("Step", "act"), ("Steps", "act/batch")])
def test_the_schemas_examples_work_as_given(server, schema, route):
    [example] = requests.get(f"{server.url}/openapi.json").json()["components"]["schemas"][schema]["examples"]
    assert requests.post(f"{server.url}/policies/tidy/{route}", json=example).status_code == 200


def test_a_million_bad_commands_get_one_short_refusal(server):
    steps = json.dumps({"steps": [STEP | {"commands": [1] * 2_000}] * 500}, separators=(",", ":"))
    answer = requests.post(f"{server.url}/policies/tidy/act/batch", data=steps)
    refused(answer, 422, "commands")
    assert len(answer.content) < 10_000
