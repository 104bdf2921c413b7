"""Services on loopback: a real SPARQL engine, a ConceptNet look-alike and a file server, all with faults."""

import json
import random
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pyoxigraph

PREFIXES = """
    @prefix dbr: <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
    @prefix yago: <http://dbpedia.org/class/yago/> . @prefix gold: <http://purl.org/linguistics/gold/> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
"""


@dataclass
class Reply:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    sent: int | None = None
    """How much of the body is sent before the connection closes."""
    drip: bool = False


def status(code, **headers):
    return lambda _: Reply(
        b"<h1>Sorry</h1>", code, {name.replace("_", "-"): v for name, v in headers.items()}
    )


def hang(_):
    return None


def drip(reply):
    return Reply(reply.body + b" " * 10_000, drip=True)


def html(_):
    return Reply(b"<!DOCTYPE html><p>Down for maintenance", headers={"Content-Type": "text/html"})


def broken(reply):
    reply.sent = len(reply.body) // 2
    return reply


def half(reply):
    return Reply(reply.body[: len(reply.body) // 2])


def other_json(_):
    return Reply(b'{"message": "ok"}')


def healthy(reply):
    return reply


FAULTS = [status(429), status(502), hang, drip, html, broken, half, other_json]
FAULT_NAMES = ["429", "502", "hang", "drip", "html", "broken", "half", "other JSON"]


class Service:
    """`faults` spoil the next replies, one each; `always` spoils all that follow."""

    def __init__(self):
        self.requests, self.faults, self.always = [], [], healthy
        self._stopped = threading.Event()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                url = urlsplit(self.path)
                query = dict(parse_qsl(form or url.query))
                service.requests.append(query or dict(self.headers))
                spoil = service.faults.pop(0) if service.faults else service.always
                try:
                    service._send(self, spoil(service.answer(url.path, query, self.headers)))
                except ConnectionError:
                    return

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _send(self, handler, reply):
        if reply is None:
            self._stopped.wait()
            return
        handler.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        if not reply.drip:
            handler.wfile.write(reply.body[: reply.sent])
            return
        for byte in reply.body:
            handler.wfile.write(bytes([byte]))
            if self._stopped.wait(0.02):
                return


class ConceptNet(Service):
    """Pages as the real API does: ties in any order, an unescaped `nextPage`, no `view` on a single page."""

    def __init__(self, edges, page=1000):
        super().__init__()
        self.edges, self.page = list(edges), page
        self._random = random.Random(0)

    def answer(self, path, query, headers):
        if path != "/query" or headers["Accept"] != "application/json":
            return Reply(b"<html>", 404)
        start, offset, limit = query["start"], int(query["offset"]), min(int(query["limit"]), self.page)
        found = [edge for edge in self.edges if f"/c/en/{edge[0]}/".startswith(start + "/")]
        found.sort(key=lambda edge: (-edge[2], self._random.random()))
        edges = [
            {
                "rel": {"@id": query["rel"]},
                "start": {"@id": f"/c/en/{child}", "label": "not the term"},
                "end": {"@id": f"/c/en/{parent}", "label": "not the term"},
                "weight": weight,
            }
            for child, parent, weight in found[offset : offset + limit]
        ]
        page = {"edges": edges}
        if offset or len(found) > limit:
            page["view"] = {"paginatedProperty": "edges"}
        if len(found) > offset + limit:
            page["view"]["nextPage"] = (
                f"/query?start={start}&rel=/r/IsA&offset={offset + limit}&limit={limit}"
            )
        return Reply(json.dumps(page).encode())


class Sparql(Service):
    """Oxigraph behind the SPARQL protocol, with a cap on rows that it may or may not own up to."""

    def __init__(self, turtle, cap=10_000, owns_up=True):
        super().__init__()
        self.cap, self.owns_up = cap, owns_up
        self.store = pyoxigraph.Store()
        self.store.load(PREFIXES + turtle, pyoxigraph.RdfFormat.TURTLE)

    def answer(self, path, query, headers):
        try:
            found = self.store.query(query["query"]).serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        except SyntaxError as error:
            return Reply(str(error).encode(), 400)
        reply = json.loads(found)
        rows = reply["results"]["bindings"]
        capped = {"X-SPARQL-MaxRows": self.cap} if len(rows) >= self.cap and self.owns_up else {}
        del rows[self.cap :]
        return Reply(json.dumps(reply).encode(), headers=capped)


def timed_out(reply, status=200):
    """What Virtuoso sends when time runs out: the rows found so far, as a success."""
    partial = json.loads(reply.body)
    del partial["results"]["bindings"][::2]
    return Reply(json.dumps(partial).encode(), status, {"X-SQL-State": "S1TAT"})


class Files(Service):
    def __init__(self, files, ranges=True):
        super().__init__()
        self.files, self.ranges, self.version = files, ranges, '"1"'

    def answer(self, path, query, headers):
        body = self.files.get(path.rpartition("/")[2])
        if body is None:
            return Reply(b"", 404)
        if not (self.ranges and headers["Range"] and headers.get("If-Range", self.version) == self.version):
            return Reply(body, headers={"ETag": self.version})
        start = int(headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(body):
            return Reply(b"", 416, {"Content-Range": f"bytes */{len(body)}"})
        return Reply(body[start:], 206, {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"})
