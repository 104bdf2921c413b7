"""The baseline for speed: FastAPI routes that take the service's request models and return prepared replies."""

import argparse
import json
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response

from kgcache.policy.step import Step
from kgservice.routes.abstract import BatchQuestion, TextQuestion

app = FastAPI()
replies: dict[str, bytes] = {}


@app.post("/abstract")
async def abstract(body: TextQuestion) -> Response:
    return Response(replies[body.text], media_type="application/json")


@app.post("/abstract/batch")
async def abstract_batch(body: BatchQuestion) -> Response:
    return Response(replies["|".join(body.texts)], media_type="application/json")


@app.post("/policies/tidy/act")
async def act(body: Step) -> Response:
    return Response(replies["|".join(body.commands)], media_type="application/json")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--port", type=int)
    options = parser.parse_args()
    replies.update((key, reply.encode()) for key, reply in json.loads(options.replies.read_text()).items())
    uvicorn.run(app, port=options.port, access_log=False, proxy_headers=False, server_header=False)
