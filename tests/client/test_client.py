import multiprocessing
import os
import pickle
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import get_type_hints

import numpy as np
import pytest

from kgcache import KGCache
from kgcache.policy.step import Decision, Step
from kgcache.store.trees import BuiltTree
from kgcache.text.states import Mention
from kgclient import Client, ServiceError, types
from kgservice.routes.abstract import BatchAnswer, BatchQuestion, TextAnswer


@pytest.fixture
def scripted():
    """A loopback server that gives the scripted replies in turn, and records who asked for what."""
    replies, seen = [], []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append((self.client_address, self.path, self.headers["Authorization"], body))
            status, text = replies.pop(0)
            if status is None:
                self.close_connection = True
                return
            self.send_response(status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

        do_GET = do_PUT = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", replies, seen
        server.shutdown()


def test_an_error_carries_the_servers_message(server):
    with (
        Client(server.url) as client,
        pytest.raises(ServiceError, match=r"404: .*Nearest: default") as caught,
    ):
        client.abstract("apple", tree="defualt")
    assert caught.value.status == 404


def test_arrays_are_sent_as_lists(server):
    client = Client(server.url)
    assert client.abstract_batch(np.array(["an apple", "a pear"])) == client.abstract_batch(
        ["an apple", "a pear"]
    )


def test_calls_share_a_connection_and_names_stay_in_their_segment(scripted):
    url, replies, seen = scripted
    replies += [(200, b"{}")] * 2
    client = Client(f"{url}/behind/proxy/", token="sesame")
    client.health()
    client.tree("a/b?c")
    assert [call[:3] for call in seen] == [
        (seen[0][0], "/behind/proxy/healthz", "Bearer sesame"),
        (seen[0][0], "/behind/proxy/trees/a%2Fb%3Fc", "Bearer sesame"),
    ]


def test_passing_faults_are_retried_with_the_whole_body(scripted, tmp_path):
    url, replies, seen = scripted
    replies += [(503, b""), (None, b""), (200, b'{"id": "x"}')]
    (tmp_path / "bundle").write_bytes(b"weights")
    assert Client(url).put_policy("p", tmp_path / "bundle") == {"id": "x"}
    assert [call[3] for call in seen] == [b"weights"] * 3


@pytest.mark.parametrize(
    ("reply", "message"), [((502, b"<h1>Bad gateway"), "502: <h1>Bad"), ((200, b"<html>"), "no kgcache")]
)
def test_a_strangers_reply_is_reported(scripted, reply, message):
    url, replies, _ = scripted
    replies.append(reply)
    with pytest.raises(ServiceError, match=message):
        Client(url, retries=0).health()


def test_a_silent_or_absent_server_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        client = Client(f"127.0.0.1:{mute.getsockname()[1]}", timeout=0.2, retries=0)
        with pytest.raises(ServiceError, match="timed out"):
            client.health()
    with pytest.raises(ServiceError, match="kgcache serve"):
        client.health()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_forked_worker_has_a_connection_of_its_own(scripted):
    url, replies, seen = scripted
    replies += [(200, b"{}")] * 3
    client = Client(url)
    client.abstract("parent")
    worker = multiprocessing.get_context("fork").Process(target=client.abstract, args=("child",))
    worker.start()
    worker.join()
    client.abstract("parent")
    before, child, after = (address for address, *_ in seen)
    assert before == after != child


def test_a_client_can_be_copied_to_another_process(server):
    assert pickle.loads(pickle.dumps(Client(server.url))).abstract("apple")["phi"][-1] == "entity"


def test_a_language_models_options_give_the_same_answers_in_process(client):
    options = {"annotate": [1], "articles": True}
    answer = client.abstract("eat an apple", **options)
    assert (answer["phi"][0], answer["annotated"]) == ("eat a fruit", "eat an apple (fruit)")
    assert answer == KGCache().abstract("eat an apple", **options)
    texts = ["eat an apple", "eat a pear"] * 500  # a large request, which leaves the event loop
    answer = client.abstract_batch(texts, originals=True, **options)
    assert answer["originals"][0] == {"eat a fruit": texts[:2]}
    assert answer == KGCache().abstract_batch(texts, originals=True, **options)
    with pytest.raises(ServiceError, match=r"422: .*layers, from 1 to"):
        client.abstract("apple", annotate=[19])


def test_the_sources_are_listed(client):
    assert {source["name"]: source["ready"] for source in client.sources()}["wordnet"]


def test_the_clients_types_name_the_services_fields():
    def keys(shape):
        return set(getattr(shape, "model_fields", None) or get_type_hints(shape))

    assert keys(types.Step) == keys(Step) and keys(types.Decision) == keys(Decision)
    assert keys(types.BatchOptions) | {"texts", "tree", "only_listed"} == keys(BatchQuestion)
    assert keys(types.BatchAnswer) == keys(BatchAnswer) and keys(types.TextAnswer) == keys(TextAnswer)
    assert keys(types.Mention) == keys(Mention) and keys(types.TreeSummary) == keys(BuiltTree)
