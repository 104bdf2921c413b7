"""The routes of a kgcache service, as methods."""

import os
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self, Unpack, cast
from urllib.parse import quote

from kgclient.transport import ServiceError, Transport
from kgclient.types import (
    BatchAnswer,
    BatchOptions,
    Decision,
    EntitiesAnswer,
    MentionOptions,
    PolicySummary,
    Step,
    StepOptions,
    TextAnswer,
    TextOptions,
    TreeSummary,
)

_PAGE = 1000
_POLL_SECONDS = 0.5
_RESUBMISSIONS = 3


class Client:
    """Safe to share between threads. `url` and `token` default to `KGCACHE_URL` and `KGCACHE_TOKEN`.

    A refusal raises `ServiceError` with the server's own message. While the server is down or busy, a call is
    tried again up to `retries` times. By default that lasts about 35 seconds, which is enough for a restart.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = 60, retries: int = 20
    ) -> None:
        url = url or os.environ.get("KGCACHE_URL") or "http://127.0.0.1:8000"
        self._http = Transport(url, token or os.environ.get("KGCACHE_TOKEN"), timeout, retries)
        self._resubmissions = min(retries, _RESUBMISSIONS)

    def abstract(
        self, text: str, tree: str = "default", only_listed: bool = False, **options: Unpack[TextOptions]
    ) -> TextAnswer:
        """φ₁…φₙ of `text` and its mentions."""
        body = {"text": text, "tree": tree, "only_listed": only_listed, **options}
        return cast(TextAnswer, self._http.call("POST", "/abstract", body))

    def abstract_batch(
        self,
        texts: Sequence[str],
        tree: str = "default",
        only_listed: bool = False,
        **options: Unpack[BatchOptions],
    ) -> BatchAnswer:
        """The `states` of several texts, in one call."""
        body = {"texts": texts, "tree": tree, "only_listed": only_listed, **options}
        return cast(BatchAnswer, self._http.call("POST", "/abstract/batch", body))

    def abstract_entities(
        self,
        entities: Sequence[str],
        triples: Sequence[Sequence[str]] = (),
        tree: str = "default",
        **options: Unpack[MentionOptions],
    ) -> EntitiesAnswer:
        """φ₁…φₙ of a set, sequence or graph of names."""
        body = {"entities": entities, "triples": triples, "tree": tree, **options}
        return cast(EntitiesAnswer, self._http.call("POST", "/abstract/entities", body))

    def build(self, name: str, **spec: Any) -> TreeSummary:
        """Build a tree from the fields of `POST /trees`, such as `objects`, and wait however long it takes."""
        for _ in range(1 + self._resubmissions):
            answer = self._http.call("POST", "/trees", {"name": name, **spec}, writes=True)
            while answer.get("state") in ("queued", "running"):
                time.sleep(_POLL_SECONDS)
                answer = self._http.call("GET", f"/jobs/{answer['id']}")
            # A job that ends with 503 was cut short by a restart and stored nothing, so it is sent again.
            if (answer.get("error") or {}).get("status") != 503:
                break
        if answer.get("state", "done") != "done":
            raise ServiceError(**(answer["error"] or {"detail": "The build was cancelled.", "status": 409}))
        return cast(TreeSummary, answer.get("result", answer))

    def preview(self, tree: str, **corrections: Any) -> dict[str, Any]:
        """What corrections such as `moves` would do to a tree. Nothing is stored."""
        return cast(dict[str, Any], self._http.call("POST", _path("trees", tree, "preview"), corrections))

    def trees(self) -> list[TreeSummary]:
        return list(self._listing("trees"))

    def tree(self, tree: str = "default") -> TreeSummary:
        return cast(TreeSummary, self._http.call("GET", _path("trees", tree)))

    def vocabulary(self, tree: str = "default") -> dict[str, Any]:
        """Each layer's class ids and labels in a fixed order, for embedding tables."""
        return cast(dict[str, Any], self._http.call("GET", _path("trees", tree, "vocabulary")))

    def diff(self, tree: str, other: str) -> dict[str, Any]:
        return cast(dict[str, Any], self._http.call("GET", _path("trees", tree, "diff", other)))

    def analyze(self, tree: str, samples: Sequence[Sequence[str]]) -> dict[str, Any]:
        """What each layer is worth, given (object or state, label) pairs."""
        return cast(
            dict[str, Any], self._http.call("POST", _path("trees", tree, "analysis"), {"samples": samples})
        )

    def predict(
        self, tree: str, samples: Sequence[Sequence[str]], objects: Sequence[str], *, encoder: bool = False
    ) -> dict[str, Any]:
        """Learn from (object, label) pairs, and predict a label for each of `objects`."""
        body = {"samples": samples, "objects": objects, "encoder": encoder}
        return cast(dict[str, Any], self._http.call("POST", _path("trees", tree, "predict"), body))

    def export_tree(self, tree: str, format: str = "json") -> bytes:
        return self._http.send("GET", f"{_path('trees', tree, 'export')}?format={quote(format, safe='')}")

    def import_tree(self, name: str, exported: bytes, *, replace: bool = False) -> TreeSummary:
        data = self._http.send("PUT", f"{_path('trees', name)}?replace={int(replace)}", exported)
        return cast(TreeSummary, self._http.decode(data))

    def delete_tree(self, tree: str) -> None:
        self._http.call("DELETE", _path("trees", tree))

    def sources(self) -> list[dict[str, Any]]:
        """What trees can be built from, and whether each is `ready` without its live service."""
        return list(self._http.call("GET", "/sources")["sources"])

    def act(
        self, policy: str, observation: str, commands: Sequence[str], **options: Unpack[StepOptions]
    ) -> Decision:
        """Choose one of `commands`. Send the reply's `memory` back with the episode's next step."""
        body = {"observation": observation, "commands": commands, **options}
        return _warn_if_asked(self._http.call("POST", _path("policies", policy, "act"), body))

    def act_batch(self, policy: str, steps: Sequence[Step]) -> list[Decision]:
        """`act` for several episodes in one call."""
        answer = self._http.call("POST", _path("policies", policy, "act", "batch"), {"steps": steps})
        return [_warn_if_asked(decision) for decision in answer["decisions"]]

    def policies(self) -> list[PolicySummary]:
        return list(self._listing("policies"))

    def policy(self, policy: str) -> PolicySummary:
        return cast(PolicySummary, self._http.call("GET", _path("policies", policy)))

    def put_policy(self, name: str, bundle: str | os.PathLike[str], *, replace: bool = True) -> PolicySummary:
        """Upload a bundle and point `name` at it. Without `replace`, another policy's name is refused."""
        with Path(bundle).open("rb") as file:
            data = self._http.send("PUT", f"{_path('policies', name)}?replace={int(replace)}", file)
        return cast(PolicySummary, self._http.decode(data))

    def delete_policy(self, policy: str) -> None:
        self._http.call("DELETE", _path("policies", policy))

    def health(self) -> dict[str, Any]:
        return cast(dict[str, Any], self._http.call("GET", "/healthz"))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listing(self, kind: str) -> Iterator[Any]:
        offset, total = 0, 1
        while offset < total:
            page = self._http.call("GET", f"/{kind}?limit={_PAGE}&offset={offset}")
            yield from page[kind]
            offset, total = offset + _PAGE, page["total"]


def _path(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def _warn_if_asked(decision: Decision) -> Decision:
    if "warning" in decision:
        warnings.warn(decision["warning"], stacklevel=3)
    return decision
