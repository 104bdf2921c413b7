import shutil

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import PANTRY

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PATIENCE_MS = 60_000


# Playwright keeps an event loop running on this thread, so it must not outlast the tests that use it.
@pytest.fixture(scope="package")
def window(server):
    """One window for all tests, since opening one costs more than most tests do."""
    path = shutil.which("chromium")
    if not path:
        pytest.skip("the page tests need `chromium` on PATH (apt install chromium)")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        context = browser.new_context(
            base_url=server.url, viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
        )
        context.set_default_timeout(PATIENCE_MS)
        context.new_page()  # the window would close with its last tab
        yield context
        browser.close()


@pytest.fixture
def refusals():
    """The error statuses that a test provokes on purpose. Chromium logs each one to the console."""
    return []


@pytest.fixture
def page(window, refusals):
    """A page that fails its test on any console message, script error or request to another host."""
    page, messages, addresses = window.new_page(), [], []
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(str(error)))
    page.on("request", lambda request: addresses.append(request.url))
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    assert [text for text in messages if not any(f"status of {code}" in text for code in refusals)] == []
    assert [url for url in addresses if not url.removeprefix("blob:").startswith("http://127.0.0.1:")] == []


@pytest.fixture(scope="session")
def build(server):
    def build(name, **spec):
        reply = requests.post(f"{server.url}/trees", json={"name": name, **spec}, timeout=60)
        assert reply.status_code == 201, reply.text
        return reply.json()

    return build


@pytest.fixture(scope="session")
def pantry(build):
    """A tree of the tests' own edges, so that its classes do not depend on WordNet's."""
    return build("pages-pantry", edges=PANTRY)
