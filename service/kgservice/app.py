"""The ASGI application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from starlette.exceptions import HTTPException

from kgcache.cache import KGCache
from kgservice import problems, reference
from kgservice.routes import abstract, browse, files, health, jobs, pages, policies, sources, study, trees
from kgservice.routing import App
from kgservice.settings import ServerSettings
from kgservice.state import Service

# How soon a thread at large work must hand the interpreter back to the event loop. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0001


@asynccontextmanager
async def _lifespan(library: KGCache | None, app: FastAPI) -> AsyncIterator[dict[str, Service]]:
    library = library or KGCache(verify=False)  # `kgcache serve` has verified the store
    library.abstract("Not ready until the lexicon and the default tree are loaded.")
    service = Service(library, ServerSettings())
    gc.freeze()  # they live for good, so collections need not walk them
    sys.setswitchinterval(_SWITCH_SECONDS)
    yield {"service": service}
    service.builds.stop()
    service.builds.join()


def create_app(library: KGCache | None = None) -> FastAPI:
    """The service of `library`, or else of the data folder that the settings name."""
    app = App(
        title="kgcache",
        version=version("kgcache"),
        description="Class trees mined from knowledge graphs, abstractions of text states, and policies on them.",
        docs_url=None,
        redoc_url=None,
        lifespan=partial(_lifespan, library),
        exception_handlers={HTTPException: problems.answer},
    )
    # Routes are tried in order, so those of every game step come first.
    for module in (abstract, policies, trees, sources, study, files, browse, jobs, health, pages):
        app.router.routes.extend(module.router.routes)
    app.openapi = cache(partial(reference.describe, app))  # type: ignore[method-assign]
    return app
