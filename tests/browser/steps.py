"""What a person does on the pages, and a small tree to do it to."""

import re

from playwright.sync_api import expect

PANTRY = [
    ("apple", "fruit"),
    ("pear", "fruit"),
    ("plum", "fruit"),
    ("carrot", "vegetable"),
    ("leek", "vegetable"),
    ("fruit", "food"),
    ("vegetable", "food"),
    ("shirt", "top"),
    ("blouse", "top"),
    ("top", "clothing"),
    ("food", "goods"),
    ("clothing", "goods"),
]


def details(page):
    return page.get_by_role("region", name="Details")


def open_tab(page, name):
    page.get_by_role("navigation", name="Views of this tree").get_by_role("link", name=name).click()
    expect(page).to_have_title(re.compile(f"^{name}"))
    settle(page)


def settle(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def search(page, text):
    box = page.get_by_role("combobox", name="Search")
    box.fill(text)
    box.press("Enter")


def rewrite(page, text):
    """φ₁…φₙ of `text`, as the playground shows them."""
    open_tab(page, "Playground")
    page.get_by_label("Game state").fill(text)
    rows = page.locator(".interlinear tr")
    expect(rows.first).to_have_text(f"s₀{text}")
    return [row[2:] for row in rows.all_text_contents()[1:]]


def save(page, name):
    page.get_by_label("Name of the new tree").fill(name)
    page.get_by_role("button", name="Save as new tree").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def draft(page):
    return page.get_by_role("form", name="Unsaved corrections")


def move(page, name):
    """Move what the details show under the class `name`."""
    box = details(page).get_by_role("combobox")
    box.fill(name)
    box.press("Enter")


def upload(page, label, content, name="file.txt"):
    data = content if isinstance(content, bytes) else content.encode()
    page.get_by_label(label, exact=True).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )


def hold_jobs(page):
    """Make every build look as if it were still running. Returns the function that lets them end."""
    running = {"state": "running", "stage": "linking", "done": 1, "total": 2, "result": None}
    page.route("**/jobs/*", lambda route: route.fulfill(json=route.fetch().json() | running))
    return lambda: page.unroute_all(behavior="wait")
