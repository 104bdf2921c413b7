"""The ASGI application."""

import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, cached_property, partial
from importlib.metadata import version

from fastapi import FastAPI
from starlette.exceptions import HTTPException

from kgcache.cache import KGCache
from kgcache.validation import validated
from kgservice import problems, reference
from kgservice.access import HostCheck
from kgservice.routes import (
    abstract,
    browse,
    files,
    health,
    jobs,
    pages,
    policies,
    predict,
    sources,
    study,
    trees,
)
from kgservice.routing import DirectDispatch
from kgservice.settings import ServerSettings
from kgservice.state import Service

# How soon a thread that does large work must hand the GIL back to the event loop. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0001


class App(FastAPI):
    library: KGCache | None
    settings: ServerSettings

    @cached_property
    def service(self) -> Service:
        """Made at start-up, or else at the first request: an app that is mounted in another gets no start-up."""
        library = self.library or KGCache(verify=False)  # `kgcache serve` has verified the store
        library.abstract("Not ready until the lexicon and the default tree are loaded.")
        return Service(library, self.settings)


@asynccontextmanager
async def _lifespan(app: App) -> AsyncIterator[None]:
    service = app.service
    gc.freeze()  # the lexicon and the default tree live for good, so collections need not walk them
    sys.setswitchinterval(_SWITCH_SECONDS)
    yield
    service.builds.stop()
    service.builds.join()
    del app.service


def create_app(library: KGCache | None = None) -> FastAPI:
    """The service of `library`, or else of the data folder that the settings name."""
    settings = validated(ServerSettings, {})
    traced = any(variable.startswith(("OTEL_", "FASTAPI_OTEL_")) for variable in os.environ)
    app = App(
        title="kgcache",
        version=version("kgcache"),
        description="Class trees mined from knowledge graphs, abstractions of text states, and policies on them.",
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        # FastAPI looks for OpenTelemetry at every request, which takes a tenth of a short one's time.
        telemetry=None if traced else {"tracing": False, "metrics": False, "logs": False},
        exception_handlers={HTTPException: problems.answer},
    )
    app.library, app.settings = library, settings
    # Routes are tried in order, so those of every game step come first.
    for module in (abstract, policies, predict, trees, sources, study, files, browse, jobs, health, pages):
        app.router.routes.extend(module.router.routes)
    app.add_middleware(DirectDispatch, app.routes)
    app.add_middleware(HostCheck, settings)
    app.openapi = cache(partial(reference.describe, app))  # type: ignore[method-assign]
    return app
