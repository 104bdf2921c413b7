"""Storing policies, and acting with them."""

import hashlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

import fastapi
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from kgcache import limits
from kgcache.pacing import paced
from kgcache.policy.memory import policy_of
from kgcache.policy.step import EXAMPLE, Decision, Step
from kgcache.store.named import check_name
from kgcache.store.policies import PolicySummary
from kgservice.bodies import download, saved
from kgservice.reference import returns, takes_file
from kgservice.routes.paging import Limit, Offset
from kgservice.routing import REPEATABLE_WRITE, body_limit, is_large, location, new_router, receipt_key, reply
from kgservice.state import TheService, service_of

if TYPE_CHECKING:
    from kgcache.policy.agent import Agent

router = new_router("policies")

PolicyRef = Annotated[str, fastapi.Path(description="A policy's name or id.", examples=["tidy"])]

_FEW_COMMANDS, _FEW_STEPS = 256, 8  # more than these take too long for the event loop, however short they are


class Steps(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"steps": [EXAMPLE]}]})

    steps: list[Step] = Field(
        min_length=1, max_length=limits.TEXTS, fail_fast=True, description="One for each episode."
    )


class Decisions(BaseModel):
    decisions: list[Decision]


class PolicyPage(TypedDict):
    policies: list[PolicySummary]
    total: int


@router.post("/policies/{policy}/act", summary="Choose a command", response_model=Decision)
async def act(request: Request, policy: PolicyRef, body: Step) -> Response:
    (decision,) = await _decide(request, policy, [body])
    return reply(decision.model_dump_json(exclude_none=True).encode())


@router.post(
    "/policies/{policy}/act/batch", summary="Choose commands in several episodes", response_model=Decisions
)
async def act_batch(request: Request, policy: PolicyRef, body: Steps) -> Response:
    decisions = Decisions(decisions=await _decide(request, policy, body.steps))
    return reply(decisions.model_dump_json(exclude_none=True).encode())


@router.get("/policies", summary="List the stored policies", responses=returns(PolicyPage))
def list_policies(service: TheService, limit: Limit = 100, offset: Offset = 0) -> Response:
    policies = service.cache.policies
    return reply(PolicyPage(policies=policies.page(limit, offset), total=len(policies)))


@router.get("/policies/{policy}", summary="Describe a policy", responses=returns(PolicySummary))
def get_policy(service: TheService, policy: PolicyRef) -> Response:
    return reply(service.cache.policies.summary(policy))


@router.get(
    "/policies/{policy}/export",
    summary="Download a policy's bundle",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def export_policy(service: TheService, policy: PolicyRef) -> Response:
    return download(service.cache.policies.open(policy), f"{policy}.safetensors", "application/octet-stream")


@router.put(
    "/policies/{policy}",
    summary="Store a bundle under this name",
    status_code=201,
    responses=returns(PolicySummary, 201, "Stored"),
    openapi_extra=REPEATABLE_WRITE | body_limit(limits.BUNDLE_BYTES) | takes_file("application/octet-stream"),
)
async def put_policy(request: Request, service: TheService, policy: str, replace: bool = True) -> Response:
    """The bundle is checked first. With `replace=false`, a name that another policy has is refused.

    A policy that loses its name stays under its id, and its episodes go on.
    """

    def store(bundle: Path) -> PolicySummary:
        with bundle.open("rb") as file:
            key = receipt_key(request, hashlib.file_digest(file, "sha256").hexdigest())
        return service.receipts.once(
            key, partial(service.cache.policies.put, policy, bundle, replace=replace)
        )

    check_name(policy)
    async with saved(request, limits.BUNDLE_BYTES) as upload:
        summary = await run_in_threadpool(store, upload)
    return reply(summary, 201, {"Location": location(request, f"/policies/{summary['id']}")})


@router.delete(
    "/policies/{policy}", summary="Delete a policy", status_code=204, openapi_extra=REPEATABLE_WRITE
)
def delete_policy(request: Request, service: TheService, policy: PolicyRef) -> None:
    service.receipts.once(receipt_key(request), partial(service.cache.policies.delete, policy))


async def _decide(request: Request, policy: str, steps: list[Step]) -> list[Decision]:
    service = service_of(request)
    commands = sum(len(step.commands) for step in steps)
    limits.check(commands, limits.COMMANDS, "commands in a request")
    episodes: dict[str | None, list[int]] = {}
    for number, step in enumerate(steps):
        episodes.setdefault(None if step.memory is None else policy_of(step.memory), []).append(number)
    large = is_large(request) or commands > _FEW_COMMANDS or len(steps) > _FEW_STEPS
    policies, decisions = service.cache.policies, dict[int, Decision]()
    for began, numbers in episodes.items():
        # An episode goes on with the policy that it began with, wherever the name points by now.
        agent = await service.agent(
            policies.resolve(policy) if began is None else policies.continuing(policy, began)
        )
        answers = await service.run(large, _act_batch, agent, [steps[n] for n in numbers])
        decisions.update(zip(numbers, answers, strict=True))
    return [decisions[number] for number in range(len(steps))]


def _act_batch(agent: "Agent", steps: list[Step]) -> list[Decision]:
    return agent.act_batch(paced(steps))
