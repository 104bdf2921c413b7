"""The pages, used as a person would in headless Chromium against a real server."""

import json
import re
from xml.etree import ElementTree

import requests
from playwright.sync_api import expect

from benchmarks.server import Server
from kgcache.trees.formats import document
from kgclient import Client
from tests.browser.steps import PANTRY, details, downloaded, open_tab, rewrite, save, search, settle
from tests.trees.lists import CONTROLS, with_controls

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 360, "height": 740}
TABS = ["Explore", "Playground", "Review", "Collapse", "Compare", "Analysis", "Export"]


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
    page.get_by_role("option", name="near spelling").first.click()
    expect(details(page).get_by_role("heading", level=2)).to_have_text("refrigerator")
    page.reload()
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("refrigerator")
    search(page, "qqqqqqqq")
    expect(page.get_by_text("Nothing in this tree is spelt like that")).to_be_visible()


def test_search_puts_the_singular_first_and_enter_takes_what_was_typed(page, build):
    build("pages-search", objects=["knife", "butter knife", "knave", "chives", "tango", "pearl"])
    page.goto("/#/trees/pages-search")
    page.get_by_role("combobox", name="Search").fill("knives")
    expect(page.get_by_role("option").locator("strong")).to_have_text(["knife", "butter knife"])
    for typed in "mango", "pear":
        search(page, typed)
        expect(details(page).locator("header")).to_contain_text(f"{typed}unlisted")
    search(page, "tangoo")
    expect(page.get_by_role("option")).to_have_text([re.compile("^tango.*near spelling")])
    assert page.url.endswith("object=pear")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("tango")


def test_a_policy_s_tree_goes_by_the_policy_s_name(page):
    page.goto("/")
    page.get_by_role("link", name="tidy’s tree").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("tidy’s tree")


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
    refusals += [404]
    page.goto("/#/trees/pages-pantyr")
    expect(page.get_by_role("alert")).to_contain_text("Nearest: pages-pantry")
    page.goto("/#/trees/pages-pantry/explore?object=qqqq")
    expect(page.get_by_role("alert")).to_contain_text("Search the tree")
    expect(page.locator(".icicle")).to_contain_text("vegetable")

    build("pages-taken", edges=[("a", "b")])
    page.goto("/#/")
    page.get_by_role("button", name="Delete pages-taken").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="pages-taken")).to_have_count(0)


def test_a_server_that_stops_answering_can_be_tried_again(page, refusals, pantry):
    refusals.append(502)
    page.route("**/layers", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    page.goto("/#/trees/pages-pantry/collapse")
    expect(page.get_by_role("alert")).to_contain_text("failed to answer. Try again in a moment.")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("region", name="After collapse")).to_contain_text("fruit")


def test_a_read_only_server_says_so(page, tmp_path):
    page.set_viewport_size(PHONE)
    with Server(tmp_path, read_only=True) as server:
        page.goto(server.url)
        expect(page.get_by_text("This server is read-only")).to_be_visible()
        expect(page.get_by_role("link", name="New tree")).to_have_count(0)
        page.goto(f"{server.url}/#/trees/default/explore?object=plate")
        expect(details(page).locator(".sense").first).to_contain_text("current")
        for controls in details(page).locator(".corrector button"), details(page).get_by_role("combobox"):
            expect(controls).to_have_count(0)
        details(page).locator(".path a").first.click()
        expect(details(page)).to_contain_text("Class at φ₁")
        expect(details(page).get_by_role("combobox")).to_have_count(0)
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


def test_no_page_is_wider_than_a_phone(page, build):
    build("pages-" + "long" * 40, objects=["apple", "pear", "zzyxqv" * 30])
    page.set_viewport_size(PHONE)
    addresses = ["/docs", "/#/new", "/#/", *(f"/#/trees/pages-{'long' * 40}/{tab.lower()}" for tab in TABS)]
    for address in addresses:
        page.goto(address)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], address


def test_a_link_far_down_one_tab_opens_the_next_at_its_top(page, pantry):
    page.set_viewport_size(PHONE)
    page.goto("/#/trees/pages-pantry/explore?object=leek")
    link = page.get_by_role("link", name="Try it in the playground")
    link.scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 300
    link.click()
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    expect(page.get_by_label("Game state")).to_be_in_viewport()


def test_each_name_of_a_tree_has_its_own_card_and_can_be_compared_and_deleted(page, server, pantry):
    client = Client(server.url)
    client.build("a-copy", base="default")
    page.goto("/#/trees/pages-pantry/compare?with=default")
    expect(page.get_by_label("Compare with")).to_have_value("default")
    expect(page.get_by_role("option", name="a-copy")).to_have_count(1)
    page.goto("/#/")
    card = page.locator(".tree-card", has=page.get_by_role("link", name="default", exact=True))
    expect(card).to_contain_text("Gives the same answers as a-copy")
    expect(card.get_by_role("button")).to_have_count(0)
    page.get_by_role("button", name="Delete a-copy").click()
    expect(page.get_by_role("dialog")).to_contain_text("The tree stays as default")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="a-copy")).to_have_count(0)
    assert client.tree("default")["names"] == ["default"]


def test_the_short_id_of_a_replaced_tree_opens_it(page, build):
    build("pages-replaced", edges=[*PANTRY, ("quince", "fruit")])
    page.goto("/#/trees/pages-replaced/explore?object=quince")
    details(page).get_by_role("button", name="Keep as is").click()
    page.get_by_label("Name of the new tree").fill("pages-replaced")
    page.get_by_role("button", name="Save as new tree").click()
    short = page.get_by_role("dialog").locator("code").inner_text()
    page.get_by_role("button", name="Replace it").click()
    expect(page.get_by_text("Saved as")).to_be_visible()
    page.goto(f"/#/trees/{short}/explore?object=quince")
    expect(details(page).locator(".path a")).to_have_text(["fruit", "food", "goods"])
    page.goto(f"/#/trees/pages-replaced/compare?with={short}")
    expect(page.locator(".change h3")).to_have_text(["quince"])
    expect(page.get_by_label("Compare with")).to_have_value(re.compile(f"^{short}"))


def test_control_characters_in_a_stored_tree_are_spelt_out(page, server):
    Client(server.url).import_tree("pages-controls", document.dumps(with_controls()))
    for tab in "explore?object=apple", "playground?text=an+apple", "collapse":
        page.goto(f"/#/trees/pages-controls/{tab}")
        expect(page.locator("main")).to_contain_text("red\\u001b")
        settle(page)
        assert set(CONTROLS).isdisjoint(page.locator("main").text_content())
    open_tab(page, "Explore")
    _, picture = downloaded(page, page.get_by_role("button", name="Save as SVG"))
    assert "red\\u001b" in "".join(ElementTree.fromstring(picture).itertext())
