"""The form of a new tree: what it shows of a file, which tree it replaces, and the builds that it starts."""

import re

import requests
from playwright.sync_api import expect

from tests.browser.steps import hold_jobs, upload


def begin(page, name, kind="Names", text=None):
    page.goto("/#/new")
    page.get_by_label("Tree name").fill(name)
    page.get_by_role("radio", name=kind).check()
    if text:
        page.get_by_role("textbox", name=kind).fill(text)


def submit(page):
    page.get_by_role("button", name=re.compile("(Build|Import) tree")).click()


def preview(page):
    return page.get_by_role("region", name="What was read")


def leaves(page):
    expect(page.locator(".icicle")).to_be_visible()
    return sorted(page.locator(".icicle .leaf text").all_text_contents())


def test_the_objects_of_a_game_text_are_found(page):
    begin(page, "new-text", "Game text", "You see a kettle and a can opener. Open the fridge.")
    submit(page)
    assert leaves(page) == ["can opener", "fridge", "kettle"]


def test_the_preview_shows_the_column_taken_and_another_can_be_chosen(page):
    begin(page, "new-column")
    upload(page, "File", "name;place\napple;fridge\nshirt;wardrobe\n")
    expect(preview(page).get_by_role("status")).to_contain_text("2 ")
    expect(preview(page).get_by_role("cell")).to_have_text(["apple", "shirt"])
    expect(page.get_by_label("Column", exact=True)).to_have_value("name")
    page.get_by_label("Column", exact=True).select_option("place")
    expect(preview(page).get_by_role("cell")).to_have_text(["fridge", "wardrobe"])
    submit(page)
    assert leaves(page) == ["fridge", "wardrobe"]


def test_a_choice_outlasts_an_edit_of_the_pasted_text(page):
    begin(page, "new-edited", "Names", "name,place\napple,fridge")
    page.get_by_label("Column", exact=True).select_option("place")
    page.get_by_role("textbox", name="Names").fill("name,place\napple,fridge\nshirt,wardrobe")
    submit(page)
    assert leaves(page) == ["fridge", "wardrobe"]


def test_a_file_that_is_not_utf_8_is_not_built_until_its_encoding_is_named(page):
    begin(page, "new-encoding")
    upload(page, "File", "crème\npâté\n".encode("cp1252"))
    expect(preview(page).get_by_role("alert")).to_contain_text("UTF-8")
    submit(page)
    expect(page.get_by_text("Answer the question")).to_be_visible()
    page.get_by_label("Encoding").select_option("cp1252")
    expect(preview(page).get_by_role("cell")).to_have_text(["crème", "pâté"])


def test_a_hierarchy_that_reads_both_ways_is_asked_about(page):
    begin(page, "new-both-ways", "Hierarchy", "ruby gem\ngem stone")
    expect(preview(page).get_by_role("alert")).to_be_visible()
    page.get_by_label("Direction").select_option("child-first")
    submit(page)
    assert leaves(page) == ["ruby"]


def test_numbered_nodes_take_their_names_from_a_second_file(page):
    begin(page, "new-numbered", "Hierarchy")
    upload(page, "File", "0 1\n0 2\n1 3\n1 4\n")
    upload(page, "File of names", "0 stone\n1 gem\n2 flint\n3 ruby\n4 opal\n")
    expect(preview(page)).to_contain_text("ruby")
    submit(page)
    assert leaves(page) == ["flint", "opal", "ruby"]


def test_a_hierarchy_given_as_names_may_keep_its_classes(page):
    begin(page, "new-outline", "Names", "stone\n  gem\n    ruby\n    opal\n  rock\n    flint")
    page.get_by_role("button", name="Use its own classes").click()
    expect(page.get_by_role("radio", name="Hierarchy")).to_be_checked()
    submit(page)
    expect(page.locator(".tree-header")).to_contain_text("Own classes · 3 objects")


def test_an_exported_tree_given_as_names_is_offered_for_import(page, server, pantry):
    begin(page, "new-copy")
    upload(page, "File", requests.get(f"{server.url}/trees/pages-pantry/export", timeout=60).content)
    page.get_by_role("button", name="Import it instead").click()
    submit(page)
    expect(page.locator(".tree-header")).to_contain_text(re.compile(f"new-copy.*{pantry['id'][:8]}"))
    requests.delete(f"{server.url}/trees/new-copy", timeout=60)


def test_the_sources_on_offer_are_the_server_s(page, server):
    page.goto("/#/new")
    sources = requests.get(f"{server.url}/sources", timeout=60).json()["sources"]
    expect(page.get_by_label("Source").get_by_role("option")).to_contain_text(
        [each["title"] for each in sources]
    )


def test_replace_it_names_its_tree_and_warns_of_the_default(page, server, build):
    build("new-taken", edges=[("a", "b")])
    default = requests.get(f"{server.url}/trees/default", timeout=60).json()["id"]
    begin(page, "new-taken", "Names", "hammer\nsaw")
    dialog = page.get_by_role("dialog")
    for name, words in ("new-taken", "“new-taken” has 1 object"), ("default", "This is the default tree"):
        page.get_by_label("Tree name").fill(name)
        submit(page)
        expect(dialog).to_contain_text(words)
        dialog.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Replace it")).to_have_count(0)
    page.get_by_label("Tree name").fill("new-taken")
    submit(page)
    dialog.get_by_role("button", name="Replace it").click()
    assert leaves(page) == ["hammer", "saw"]
    assert requests.get(f"{server.url}/trees/default", timeout=60).json()["id"] == default


def test_each_build_keeps_its_card_through_a_reload_and_a_failed_poll(page, refusals):
    refusals.append(502)
    finish = hold_jobs(page)
    cards = page.get_by_role("region", name="Builds").get_by_role("group")
    for name in "new-first", "new-second":
        begin(page, name, "Hierarchy", f"child,parent\n{name},all")
        submit(page)
        expect(cards.last).to_contain_text(f"Building {name}")
    page.reload()
    expect(cards).to_contain_text(["new-firstlinking…1 of 2", "new-secondlinking…1 of 2"])
    expect(page.get_by_role("textbox", name="Hierarchy")).to_have_value("child,parent\nnew-second,all")
    page.route("**/jobs/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    expect(cards).to_contain_text(["Still trying", "Still trying"])
    finish()
    expect(cards).to_contain_text(["new-first is built", "new-second is built"])
    cards.first.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("new-first")
    expect(cards).to_have_count(1)


def test_a_build_that_fails_says_why_and_leaves_the_form_as_it_was(page):
    begin(page, "new-deep", "Names", "apple\nshirt")
    page.get_by_label("Collapse").select_option("none")
    page.get_by_label("Most layers").fill("1")
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("^new-deep was not built. This leaves"))
    expect(page.get_by_role("textbox", name="Names")).to_have_value("apple\nshirt")
