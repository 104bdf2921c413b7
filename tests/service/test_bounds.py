"""Clients that are slow, or send too much, cost a bounded amount for a bounded time."""

import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from benchmarks.server import Server
from kgcache import limits
from tests.service.calls import metric, refused, until

LARGE = {"text": "apple " * 5000}


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("impatient"), upload_timeout=1) as running:
        yield running


@pytest.fixture
def send():
    """Opens a connection and sends the start of a request."""
    with ExitStack() as stack:

        def start(server, data):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
            connection.sendall(data)
            return connection

        yield start


def head(line, length):
    return f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


def status(connection):
    reply = connection.recv(4096)
    assert reply.startswith(b"HTTP/1.1 "), reply
    return int(reply[9:12])


def test_a_request_that_stalls_anywhere_times_out(impatient, send):
    lines = ("POST /abstract", "POST /trees", "POST /parse/objects", "PUT /trees/x", "PUT /policies/x")
    starts = [
        *(head(line, 100_000) + b"{" for line in lines),
        head("POST /abstract", 20),
        b"GET / HTTP/1.1\r\nHo",
    ]
    stalled, silent = [send(impatient, start) for start in starts], send(impatient, b"")
    assert [status(connection) for connection in stalled] == [408] * len(starts)
    assert silent.recv(1) == b""
    until(lambda: not list(impatient.home.glob("run/*/*/upload")))


@pytest.mark.parametrize("start", [head("POST /parse/objects", 100_000), b"GET / HTTP/1.1\r\nSlow: "])
def test_a_request_that_trickles_times_out(impatient, send, start):
    connection = send(impatient, start)
    connection.settimeout(0.1)
    for _ in range(300):
        connection.sendall(b"a")
        with suppress(TimeoutError):
            assert status(connection) == 408
            return
    pytest.fail("it went on trickling")


def test_a_steady_upload_and_an_idle_connection_outlast_the_time_out(impatient, send):
    def steadily():
        yield b'{"text": "apple"'
        for _ in range(30):
            time.sleep(0.05)
            yield b" " * limits.SLOWEST_BYTES
        yield b"}"

    idle = send(impatient, b"HEAD / HTTP/1.1\r\n\r\n")
    assert status(idle) == 200
    assert requests.post(f"{impatient.url}/abstract", data=steadily()).json()["mentions"]
    idle.sendall(b"HEAD / HTTP/1.1\r\n\r\n")
    assert status(idle) == 200


def test_a_client_that_does_not_read_is_dropped(impatient, send):
    body = json.dumps({"texts": ["ox, " * 20_000] * 2}).encode()
    connection = send(impatient, head("POST /abstract/batch", len(body)) + body)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    assert status(connection) == 200
    process, own = psutil.Process(impatient.process.pid), connection.getsockname()
    until(lambda: own not in [each.raddr for each in process.net_connections()], 30)


def test_trickling_uploads_keep_no_one_out(server, send):
    for _ in range(3 * limits.LARGE_REQUESTS):
        send(server, head("POST /parse/objects", limits.TREE_BYTES) + b"apple\n" * 5000)
    assert requests.post(f"{server.url}/abstract", json=LARGE).ok
    assert requests.post(f"{server.url}/parse/objects", data="apple").ok


def test_stalled_bodies_fill_a_budget_that_leaves_room_for_smaller_ones(server, send):
    name, size = 'kgcache_errors_total{route="POST /trees",status="503"}', limits.TREE_BYTES
    before, fit = metric(server.url, name), limits.HELD_BYTES // size - 1
    stalled = [send(server, head("POST /trees", size) + bytes(size - 1)) for _ in range(fit + 2)]
    until(lambda: metric(server.url, name) - before == 2)
    response = requests.post(f"{server.url}/trees", data=bytes(size))
    refused(response, 503, "Try again")
    assert response.headers["Retry-After"]
    assert requests.post(f"{server.url}/abstract", json=LARGE).ok
    for connection in stalled:
        connection.close()
    until(lambda: requests.post(f"{server.url}/trees", data=bytes(size)).status_code == 422)


def test_more_agents_than_places_for_long_work_may_take_large_steps(server):
    with ThreadPoolExecutor(64) as pool:
        body = '{"text": "apple"' + " " * limits.LARGE_BYTES + "}"
        assert all(pool.map(lambda _: requests.post(f"{server.url}/abstract", data=body).ok, range(64)))


@pytest.mark.parametrize(
    "start",
    [
        b"GET /healthz HTTP/1.1\r\nLong: %b\r\n\r\n" % (b"a" * limits.HEADER_BYTES),
        b"GET /healthz HTTP/1.1\r\n" + b"a: b\r\n" * limits.MIB,
        b"GET /healthz?%b HTTP/1.1\r\n\r\n" % (b"a" * limits.MIB),
        b"POST /abstract HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n"
        + b"a: b\r\n" * limits.MIB,
    ],
    ids=["one", "many", "address", "trailers"],
)
def test_huge_headers_are_refused(server, send, start):
    assert status(send(server, start)) == 431


def test_the_limit_on_headers_is_for_each_request(server):
    with requests.Session() as session:
        for _ in range(3):
            assert session.get(f"{server.url}/healthz", headers={"Long": "a" * 60_000}).ok
        refused(session.get(f"{server.url}/healthz", headers={"Long": "a" * 70_000}), 431, "65,536")


def repeated(item, count):
    return b",".join(item.replace(b"#", b"%d" % number) for number in range(count))


FAULTY = {
    "numbers for commands": (
        "/policies/tidy/act/batch",
        lambda: b'{"steps":[%b]}' % repeated(b'{"observation":"","commands":[%b1]}' % (b"1," * 999), 1000),
        "`steps[0].commands[0]` should be a valid string",
    ),
    "unknown fields": ("/trees", lambda: b"{%b}" % repeated(b'"#":0', 700_000), "Unknown field '0'"),
    "unknown fields within": (
        "/policies/tidy/act/batch",
        lambda: b'{"steps":[{%b}]}' % repeated(b'"#":0', 150_000),
        "the fields are goal, observation",
    ),
    "blank names": (
        "/trees",
        lambda: b'{"senses":{%b}}' % repeated(b'"#":" "', 700_000),
        "`senses.0` should",
    ),
    "lists": ("/trees", lambda: b'{"edges":[%b1]}' % (b"[1]," * 4_000_000), "past the limit"),
    "values": ("/trees", lambda: b'{"collapse":[%b0]}' % (b"0," * 8_000_000), "past the limit"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it caps another process's memory")
@pytest.mark.parametrize("kind", FAULTY)
def test_a_body_of_faults_is_refused_under_a_cap_on_memory(impatient, kind):
    path, body, words = FAULTY[kind]
    process = psutil.Process(impatient.process.pid)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 200 * limits.MIB, psutil.RLIM_INFINITY))
    try:
        response = requests.post(impatient.url + path, data=body())
    finally:
        process.rlimit(psutil.RLIMIT_DATA, (psutil.RLIM_INFINITY,) * 2)
    refused(response, 413 if "limit" in words else 422, words)


def test_marks_within_texts_are_not_counted_as_values(server):
    texts = ['\\"[{,:' * 16_000] * 15
    refused(requests.post(f"{server.url}/abstract/batch", json={"texts": texts, "tree": "absent"}), 404)
