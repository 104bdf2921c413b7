"""The API page, under the pages' content security policy."""

from importlib.util import find_spec

import pytest
import requests
from playwright.sync_api import expect


def test_the_reference_lists_every_route_and_its_examples_work(page, server):
    paths = requests.get(f"{server.url}/openapi.json", timeout=60).json()["paths"]
    page.goto("/docs")
    expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))
    assert "wn:sock.n.01" in execute(page, "/abstract")


@pytest.mark.skipif(not find_spec("torch"), reason="acting needs the policy extra")
def test_the_act_examples_work(page):
    page.goto("/docs")
    for path in "/policies/{policy}/act", "/policies/{policy}/act/batch":
        assert "probabilities" in execute(page, path)


def execute(page, path):
    """Send a route's example as the page offers it, and give the reply that the page shows."""
    route = page.locator(".opblock", has=page.locator(f'[data-path="{path}"]'))
    route.locator(".opblock-summary-control").click()
    expect(route.locator("textarea")).not_to_be_empty()
    route.get_by_role("button", name="Execute").click()
    reply = route.locator(".live-responses-table tbody")
    expect(reply.locator(".response-col_status")).to_have_text("200")
    return reply.inner_text()
