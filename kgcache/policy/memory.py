"""The `memory` that travels with every request. It is an architecture's record of an episode, with a checksum."""

import base64
import hashlib
from functools import lru_cache
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from kgcache.errors import InvalidInput

_CHECKSUM_BYTES = 8

PolicyId = Annotated[str, Meta(pattern="^[0-9a-f]{0,64}$")]
T = TypeVar("T")


class _Header(Struct, array_like=True):
    """The field that every architecture's memory begins with."""

    policy: PolicyId = ""


def seal(memory: Struct) -> str:
    return _text(msgspec.msgpack.encode(memory))


def unseal(text: str, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(_body(text), type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(
            "`memory` is damaged. Send back the last reply's unchanged, or leave it out to start an episode."
        ) from error


@lru_cache(4)
def policy_of(memory: str) -> str:
    """The id of the policy that an episode began with. Both the service and the agent ask for it."""
    return unseal(memory, _Header).policy


@lru_cache(4)
def _body(text: str) -> bytes:
    """It is cached because a request opens its memory twice: first to find the policy, and then to act."""
    body = base64.urlsafe_b64decode(text)[_CHECKSUM_BYTES:]
    # Base64 decoding ignores stray characters and spare bits, so compare the whole text and not only the checksum.
    if _text(body) != text:
        raise ValueError("its checksum is wrong")
    return body


def _text(body: bytes) -> str:
    checksum = hashlib.blake2b(body, digest_size=_CHECKSUM_BYTES, person=b"kgcache memory 1").digest()
    return base64.urlsafe_b64encode(checksum + body).decode()
