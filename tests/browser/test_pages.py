"""The pages, used as a person would in headless Chromium against a real server."""

import json
import re
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest
import requests
from playwright.sync_api import expect

from benchmarks.server import Server

MARKUP = "<img src=x onerror=alert(1)>"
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
PHONE = {"width": 360, "height": 740}
TABS = ["Explore", "Playground", "Review", "Collapse", "Compare", "Analysis", "Export"]


@pytest.fixture(scope="module")
def pantry(build):
    """A tree of the tests' own edges, so that its classes do not depend on WordNet's."""
    return build("pages-pantry", edges=PANTRY)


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
    return download.value.path().read_bytes()


def test_build_a_tree_find_a_wrong_sense_fix_it_and_see_phi_change(page, server):
    page.goto("/")
    page.get_by_role("link", name="New tree").click()
    page.get_by_label("Tree name").fill("pages-club")
    page.get_by_role("textbox", name="Names").fill(
        "bat\nowl\nfox\nbadger\nhedgehog\nsquirrel\nracket\napple\npear"
    )
    page.get_by_role("button", name="Build tree").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("pages-club")
    before = rewrite(page, "Swing the bat.")

    page.locator(".interlinear").get_by_role("link", name="bat", exact=True).first.click()
    expect(details(page).locator(".meaning")).to_contain_text("wn:bat.n.01")
    details(page).get_by_text(re.compile(r"more senses?$")).click()
    details(page).get_by_role("button", name="a club used for hitting a ball").click()
    save(page, "pages-club-fixed")
    expect(details(page).locator(".meaning")).to_contain_text("wn:bat.n.05")

    page.get_by_role("link", name="See what changed").click()
    expect(page.locator(".change")).to_have_text([re.compile("^batanother sense.*bat.n.01.*bat.n.05")])

    after = rewrite(page, "Swing the bat.")
    asked = {"text": "Swing the bat.", "tree": "pages-club-fixed"}
    assert after == requests.post(f"{server.url}/abstract", json=asked, timeout=60).json()["phi"]
    assert after[0] != before[0]


def test_build_from_game_text_or_a_file(page, tmp_path):
    page.goto("/#/new")
    page.get_by_role("radio", name="Game text").check()
    page.get_by_role("textbox", name="Game text").fill("You see a kettle and a can opener. Open the fridge.")
    page.get_by_label("Tree name").fill("pages-text")
    page.get_by_role("button", name="Build tree").click()
    expect(page.locator(".icicle .leaf text")).to_have_count(3)
    assert sorted(page.locator(".icicle .leaf text").all_text_contents()) == [
        "can opener",
        "fridge",
        "kettle",
    ]

    file = tmp_path / "edges.csv"
    file.write_text("Child;Parent\nruby;gem\nopal;gem\n", encoding="utf-8-sig")
    page.goto("/#/new")
    page.get_by_label("Tree name").fill("pages-file")
    page.get_by_role("radio", name="Edges").check()
    page.get_by_label("Or choose a file").set_input_files(file)
    page.get_by_role("button", name="Build tree").click()
    expect(page.locator(".icicle .leaf text")).to_have_text(["opal", "ruby"])


def test_search_suggests_and_forgives_a_misspelling(page):
    page.goto("/#/trees/default")
    expect(page.get_by_role("tree")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("washing mach")
    expect(page.get_by_role("option").first).to_contain_text("washing machine")
    page.keyboard.press("Enter")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("washing machine")
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("washing machine")

    search(page, "refridgerator")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("refrigerator")
    page.reload()
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("refrigerator")
    search(page, "qqqqqqqq")
    expect(page.get_by_text("Nothing in this tree is spelt like that")).to_be_visible()


def test_the_outline_works_by_keyboard(page, pantry):
    page.goto("/#/trees/pages-pantry")
    expect(page.get_by_role("treeitem")).to_have_count(3)
    page.get_by_role("treeitem").first.focus()
    for key, opened in [("ArrowDown", "food"), ("v", "vegetable")]:
        page.keyboard.press(key)
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("treeitem", name=opened).get_by_role("treeitem")).to_have_count(2)
    for key in ["ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(details(page).get_by_role("heading", level=2)).to_have_text("leek")
    expect(details(page).locator(".path a")).to_have_text(["vegetable", "food", "goods"])
    expect(details(page).locator(".chips a")).to_have_text(["carrot", "leek"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("treeitem", name="leek")).to_be_hidden()


def test_the_picture_zooms_and_saves_and_the_tree_exports(page, pantry):
    page.goto("/#/trees/pages-pantry")
    page.locator(".tile", has_text="clothing").click()
    expect(page.locator(".icicle .leaf text")).to_have_text(["blouse", "shirt"])
    picture = ElementTree.fromstring(downloaded(page, page.get_by_role("button", name="Save as SVG")))
    texts = picture.findall(".//{*}text")
    assert {"φ₁", "clothing", "shirt"} <= {text.text for text in texts}
    assert all(text.get("fill") and text.get("font-family") for text in texts)

    open_tab(page, "Export")
    assert b"shirt,top" in downloaded(page, page.get_by_role("link", name="Download Edges"))
    exported = downloaded(page, page.get_by_role("link", name="Download JSON"))
    page.goto("/#/new")
    page.get_by_label("Tree name").fill("pages-pantry-copy")
    page.get_by_role("radio", name="Exported tree").check()
    page.get_by_label("File").set_input_files(
        {"name": "t.json", "mimeType": "text/plain", "buffer": exported}
    )
    page.get_by_role("button", name="Build tree").click()
    expect(page.locator(".tree-header")).to_contain_text(re.compile(f"pages-pantry-copy.*{pantry['id'][:8]}"))


def test_review_an_unknown_name_and_compare(page, build):
    build("pages-doubts", objects=["apple", "pear", "shirt", "coat", "zzyxqv"])
    page.goto("/#/trees/pages-doubts/review?status=unknown")
    page.get_by_role("combobox", name="Move zzyxqv").fill("gizmo of mine")
    page.get_by_role("option", name="Make a new class").click()
    page.reload()
    expect(page.get_by_text("1 unsaved correction")).to_be_visible()
    save(page, "pages-doubts-fixed")
    expect(page.get_by_text(re.compile("No unknown names|Nothing to review"))).to_be_visible()

    open_tab(page, "Compare")
    page.get_by_label("Compare with").select_option("pages-doubts")
    expect(page.locator(".change")).to_have_text([re.compile("^zzyxqv.*φ₁ gizmo of mine")])


def test_a_confirmed_guess_leaves_the_review_list(page, build):
    build("pages-guess", objects=["tomatoe", "shirt"])
    page.goto("/#/trees/pages-guess/review?status=guessed")
    page.get_by_role("button", name="current").click()
    save(page, "pages-guess-confirmed")
    expect(page.get_by_text(re.compile("No guessed names|Nothing to review"))).to_be_visible()


def test_collapse_and_analysis_show_the_server_s_figures(page, pantry):
    page.goto("/#/trees/pages-pantry/collapse")
    after = page.get_by_role("region", name="After collapse").get_by_role("row")
    expect(after.nth(1).get_by_role("cell")).to_have_text(["3", "1.56", "1.25", "fruit 3top 2vegetable 2"])

    places = {"fruit": "fridge", "vegetable": "fridge", "top": "wardrobe"}
    labels = "".join(f"{child},{places[parent]}\n" for child, parent in PANTRY if parent in places)
    open_tab(page, "Analysis")
    file = {"name": "labels.csv", "mimeType": "text/csv", "buffer": (3 * labels + "plum,wardrobe").encode()}
    page.get_by_label("Label file").set_input_files(file)
    expect(page.locator("tr.chosen th")).to_have_text("φ₂ use")
    expect(page.locator("svg.chart")).to_have_count(3)
    expect(page.get_by_role("region", name="Disagreements").get_by_role("link")).to_have_text(["plum"])


@pytest.mark.skipif(not find_spec("torch"), reason="acting needs the policy extra")
def test_the_playground_charts_each_layer_s_share_of_a_decision(page):
    page.goto("/#/trees/default/playground?text=You+see+a+fridge.")
    page.get_by_label("Commands").fill("look\ninsert apple into fridge")
    page.get_by_label("Policy").select_option("tidy")
    with page.expect_response(re.compile("/act$")) as response:
        page.get_by_role("button", name="Explain the decision").click()
    decision = response.value.json()
    expect(page.locator("tr.chosen th")).to_have_text(decision["command"])
    spreads = [abs(first - second) for first, second in decision["logits"]]
    shares = [int(text.rstrip("%")) for text in page.locator(".shares .amount").all_text_contents()]
    assert shares == pytest.approx([100 * spread / sum(spreads) for spread in spreads], abs=0.51)


def test_mentions_line_up_after_characters_outside_the_basic_plane(page, pantry):
    page.goto("/#/trees/pages-pantry")
    assert rewrite(page, "😀😀 an apple 😀 and a leek")[0] == "😀😀 an fruit 😀 and a vegetable"


def test_markup_in_names_shows_as_text_everywhere(page, build, pantry):
    odd, box = "a/../b?c=d&e#f%", f"{MARKUP} box"
    build("pages-markup", edges=[(MARKUP, box), (odd, box), ("apple", box), (box, "all"), ("shirt", "all")])

    def shows_as_text(where):
        expect(where).to_contain_text(MARKUP)
        settle(page)
        expect(page.locator("body img:not(.brand img)")).to_have_count(0)

    page.goto("/#/trees/pages-markup")
    shows_as_text(page.locator(".icicle"))
    search(page, odd)
    expect(details(page).get_by_role("heading", level=2)).to_have_text(odd)
    shows_as_text(page.get_by_role("tree"))
    page.get_by_role("combobox", name="Search").fill("<img")
    shows_as_text(page.get_by_role("listbox"))
    page.keyboard.press("Enter")
    shows_as_text(details(page).get_by_role("heading", level=2))
    details(page).get_by_role("button", name="Keep as is").click()
    shows_as_text(page.get_by_role("form", name="Unsaved corrections"))
    details(page).locator(".meaning a").click()
    shows_as_text(details(page).filter(has_text="Path before collapse"))

    assert rewrite(page, "an apple")[0] == f"an {box}"
    shows_as_text(page.locator(".abstraction"))
    open_tab(page, "Collapse")
    shows_as_text(page.get_by_role("region", name="After collapse"))
    open_tab(page, "Compare")
    page.get_by_label("Compare with").select_option(pantry["name"])
    shows_as_text(page.locator(".change").first)
    open_tab(page, "Analysis")
    page.get_by_label("Or paste samples").fill(
        json.dumps([["apple", "x"], ["apple", "x"], ["apple", MARKUP]])
    )
    page.get_by_role("button", name="Analyse").click()
    shows_as_text(page.get_by_role("region", name="Disagreements"))

    build("pages-markup-review", objects=[MARKUP + " zzyxqv", "apple"])
    page.goto("/#/trees/pages-markup-review/review")
    shows_as_text(page.locator(".doubt").first)


def test_errors_say_what_to_do_next(page, refusals, pantry, build):
    refusals += [404, 409]
    page.goto("/#/trees/pages-pantyr")
    expect(page.get_by_role("alert")).to_contain_text("Nearest: pages-pantry")
    page.goto("/#/trees/pages-pantry/explore?object=qqqq")
    expect(page.get_by_role("alert")).to_contain_text("Search the tree")
    expect(page.locator(".icicle")).to_contain_text("vegetable")

    build("pages-taken", edges=[("a", "b")])
    page.goto("/#/new")
    page.get_by_label("Tree name").fill("pages-taken")
    page.get_by_role("textbox", name="Names").fill("hammer, saw")
    page.get_by_role("button", name="Build tree").click()
    page.get_by_role("button", name="Replace it").click()
    expect(page.locator(".icicle")).to_contain_text("hammer")

    page.goto("/#/")
    page.get_by_role("button", name="Delete pages-taken").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="pages-taken")).to_have_count(0)


def test_a_server_that_stops_answering_can_be_tried_again(page, refusals, pantry):
    refusals.append(502)
    page.route("**/layers", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    page.goto("/#/trees/pages-pantry/collapse")
    expect(page.get_by_role("alert")).to_contain_text("Error 502. Try again in a moment.")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("region", name="After collapse")).to_contain_text("fruit")


def test_a_read_only_server_says_so(page, tmp_path):
    page.set_viewport_size(PHONE)
    with Server(tmp_path, read_only=True) as server:
        page.goto(server.url)
        expect(page.get_by_text("This server is read-only")).to_be_visible()
        expect(page.get_by_role("link", name="New tree")).to_have_count(0)
        page.goto(f"{server.url}/#/trees/default/explore?object=plate")
        page.get_by_role("button", name="Keep as is").click()
        expect(page.get_by_role("form", name="Unsaved corrections")).to_contain_text("read-only")
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_server_with_a_token_asks_for_it(page, refusals, tmp_path):
    refusals.append(401)
    with Server(tmp_path, token="open-sesame") as server:
        page.goto(f"{server.url}/#/new")
        page.get_by_label("Tree name").fill("tools")
        page.get_by_role("textbox", name="Names").fill("hammer\nsaw")
        page.get_by_role("button", name="Build tree").click()
        for token, hint in [("wrong", "Use the KGCACHE_TOKEN"), ("open-sesame", "That token was refused")]:
            expect(page.get_by_role("dialog")).to_contain_text(hint)
            page.get_by_label("Token", exact=True).fill(token)
            page.keyboard.press("Enter")
        expect(page.locator(".icicle")).to_contain_text("hammer")
        settle(page)


def test_the_reference_lists_every_route_and_can_try_one(page, server):
    paths = requests.get(f"{server.url}/openapi.json", timeout=60).json()["paths"]
    page.goto("/docs")
    expect(page.get_by_role("article")).to_have_count(sum(map(len, paths.values())))
    trial = page.get_by_role("form", name="Try POST /abstract", exact=True)
    trial.get_by_label("Body").fill('{"text": "It\'s an apple."}')
    expect(trial).to_contain_text("""-d '{"text": "It'\\''s an apple."}'""")
    trial.get_by_role("button", name="Send").click()
    expect(trial).to_contain_text(re.compile('200 OK.*"concept": "wn:apple.n.01"', re.DOTALL))


def test_no_page_is_wider_than_a_phone(page, build):
    build("pages-" + "long" * 40, objects=["apple", "pear", "zzyxqv" * 30])
    page.set_viewport_size(PHONE)
    addresses = ["/docs", "/#/new", "/#/", *(f"/#/trees/pages-{'long' * 40}/{tab.lower()}" for tab in TABS)]
    for address in addresses:
        page.goto(address)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], address
