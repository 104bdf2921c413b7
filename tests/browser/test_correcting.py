"""Corrections change what they show and no more, and none is lost."""

import re

import pytest
import requests
from playwright.sync_api import expect

from kgclient import Client
from tests.browser.steps import (
    PANTRY,
    details,
    draft,
    hold_jobs,
    move,
    open_tab,
    rewrite,
    save,
    search,
    settle,
)
from tests.trees.lists import THINGS


def changed(server, before, after):
    diff = requests.get(f"{server.url}/trees/{before}/diff/{after}", timeout=60).json()
    return {change["name"]: change["after"]["labels"] for change in diff["changed"]}


def keep(page, name):
    search(page, name)
    details(page).get_by_role("group", name=f"Correct {name}").get_by_role(
        "button", name="Keep as is"
    ).click()


def kept(page):
    open_tab(page, "Review")
    page.get_by_role("radio", name="kept").check()
    return page.locator(".doubt h2")


def test_a_mention_is_corrected_by_the_listed_name_that_it_matched(page, server, build):
    build("fix-toys", edges=[("toy car", "toy"), ("car", "vehicle"), ("toy", "all"), ("vehicle", "all")])
    page.goto("/#/trees/fix-toys")
    rewrite(page, "Take the toy car.")
    page.locator(".interlinear .mention").first.click()
    expect(details(page).get_by_role("heading", level=2)).to_have_text("toy car")
    move(page, "plaything")
    save(page, "fix-toys-2")
    assert list(changed(server, "fix-toys", "fix-toys-2")) == ["toy car"]


def test_an_unlisted_object_moves_without_the_class_of_its_name(page, pantry):
    page.goto("/#/trees/pages-pantry/explore?object=vegetable")
    move(page, "top")
    expect(details(page).locator(".effect li")).to_have_text([re.compile("^vegetable: .* → top › clothing$")])


def test_the_rest_of_a_class_moves_without_its_siblings(page, server, build):
    build("fix-rest", edges=[*PANTRY, ("bread", "food"), ("rice", "food")])
    page.goto("/#/trees/fix-rest/explore?object=bread")
    details(page).locator(".path a").first.click()
    expect(details(page)).to_contain_text("This moves the 2 objects here")
    move(page, "top")
    expect(details(page).locator(".effect")).to_have_text(
        "This dissolves the rest of 'food' into 'top'.2 objects will change class.bread, rice: food → top › clothing"
    )
    save(page, "fix-rest-2")
    assert changed(server, "fix-rest", "fix-rest-2") == {
        name: ["top", "clothing", "goods"] for name in ("bread", "rice")
    }


def test_moving_a_class_shows_every_object_that_goes_along(page, pantry):
    page.goto("/#/trees/pages-pantry")
    search(page, "fruit")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("fruit")
    move(page, "clothin")  # a new class: Enter takes no other name than was typed
    expect(details(page).locator(".effect li")).to_have_text(
        "apple, pear, plum: fruit › food → fruit › clothin"
    )


def test_a_move_under_a_folded_class_says_that_it_changes_nothing(page, build):
    build("fix-folded", objects=["apple", "pear", "carrot", "shirt", "coat"], depth=2)
    page.goto("/#/trees/fix-folded/explore?object=carrot")
    move(page, "fruit")
    expect(details(page).locator(".effect")).to_contain_text(
        re.compile("is folded away.*No object will change class")
    )


def test_an_impossible_move_is_refused_at_once_in_words_and_can_be_undone(page, refusals, pantry):
    refusals.append(422)
    page.goto("/#/trees/pages-pantry")
    keep(page, "plum")
    search(page, "food")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("food")
    move(page, "fruit")
    alert = draft(page).get_by_role("alert")
    expect(alert).to_contain_text("'food' cannot be moved under 'fruit', which lies within it")
    expect(alert).not_to_contain_text(re.compile("user:|Unprocessable"))
    expect(page.get_by_role("button", name="Save as new tree")).to_be_disabled()
    draft(page).get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Save as new tree")).to_be_enabled()
    expect(draft(page)).to_contain_text("1 unsaved correction")


def test_undo_brings_back_what_was_overwritten_or_discarded(page, pantry):
    page.goto("/#/trees/pages-pantry/explore?object=leek")
    move(page, "fruit")
    expect(details(page).locator(".pending")).to_contain_text("under fruit")
    details(page).get_by_role("button", name="Keep as is").click()
    expect(details(page).locator(".effect")).to_contain_text("replaces your unsaved correction: under fruit")
    page.keyboard.press("Control+z")
    expect(details(page).locator(".pending strong").first).to_have_text("under fruit")
    details(page).get_by_role("button", name="Keep as is").click()
    page.keyboard.press("Control+z")
    expect(details(page).locator(".pending")).to_contain_text("under fruit")
    page.get_by_role("button", name="Discard").click()
    expect(draft(page)).to_be_hidden()
    page.get_by_role("button", name="Bring them back").click()
    expect(details(page).locator(".pending")).to_contain_text("under fruit")


def test_a_draft_outlives_its_tab_and_two_tabs_share_it(page, window, pantry):
    page.goto("/#/trees/pages-pantry")
    other = window.new_page()
    other.goto("/#/trees/pages-pantry")
    keep(page, "plum")
    expect(draft(other)).to_contain_text("1 unsaved correction")
    keep(other, "leek")
    expect(draft(page)).to_contain_text("2 unsaved corrections")
    other.close()
    page.goto("/#/")
    expect(page.locator(".tree-card", has_text="pages-pantry")).to_contain_text("2 unsaved corrections")


def test_a_correction_made_during_a_save_goes_on_to_the_new_tree(page, pantry):
    page.goto("/#/trees/pages-pantry")
    keep(page, "plum")
    finish = hold_jobs(page)
    page.get_by_label("Name of the new tree").fill("fix-during")
    page.get_by_role("button", name="Save as new tree").click()
    expect(page.get_by_role("group", name="Build of fix-during")).to_be_visible()
    keep(page, "leek")
    page.reload()
    expect(page.get_by_role("button", name="Saving…")).to_be_disabled()
    finish()
    expect(page.get_by_role("heading", level=1)).to_have_text("fix-during")
    expect(draft(page)).to_contain_text(re.compile("^1 unsaved correction[^:]*leek → kept"))
    expect(kept(page)).to_have_text(["plum"])
    page.goto("/#/trees/pages-pantry")
    expect(page.get_by_role("heading", level=1)).to_have_text("pages-pantry")
    expect(draft(page)).to_be_hidden()


def test_a_save_that_fails_keeps_the_corrections_and_their_undo(page, refusals, pantry):
    refusals.append(422)
    page.goto("/#/trees/pages-pantry")
    keep(page, "plum")
    page.get_by_label("Name of the new tree").fill("no/name")
    page.get_by_role("button", name="Save as new tree").click()
    expect(draft(page).get_by_role("alert")).to_have_text(re.compile("^'no/name' cannot be a name"))
    expect(page.get_by_role("button", name="Save as new tree")).to_be_enabled()
    expect(draft(page)).to_contain_text("1 unsaved correction")
    draft(page).get_by_role("button", name="Undo").click()
    expect(draft(page)).to_be_hidden()


def test_kept_names_are_listed_and_released(page, build):
    build("fix-kept", edges=PANTRY, keep=["leek", "plum"])
    page.goto("/#/trees/fix-kept")
    expect(kept(page)).to_have_text(["leek", "plum"])
    page.get_by_role("group", name="Correct leek").get_by_role("button", name="Release").click()
    expect(page.locator(".doubt .effect li")).to_have_text("leek: kept as it is → vegetable › food")
    save(page, "fix-kept-2")
    settle(page)
    expect(page.locator(".doubt h2")).to_have_text(["plum"])


def test_moving_a_remainder_cancels_no_earlier_correction_and_an_object_can_go_back(page, server, build):
    build("fix-three", edges=[*PANTRY, *((name, "food") for name in ("bread", "rice", "salt"))])
    page.goto("/#/trees/fix-three")
    keep(page, "bread")
    search(page, "rice")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("rice")
    move(page, "fruit")
    expect(details(page).locator(".effect li")).to_contain_text("fruit")  # it shifts what is below it
    details(page).locator(".path a").first.click()
    expect(details(page)).to_contain_text("This moves the 3 objects here")
    move(page, "top")
    expect(details(page).locator(".effect")).to_contain_text(
        "Other corrections decide the place of 'bread', 'rice'"
    )
    expect(draft(page).locator("summary")).to_have_text(
        "3 unsaved corrections · 3 objects will change class dissolves a class"
    )
    save(page, "fix-three-2")
    assert changed(server, "fix-three", "fix-three-2") == {
        "bread": [],
        "rice": ["fruit", "food", "goods"],
        "salt": ["top", "clothing", "goods"],
    }

    search(page, "salt")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("salt")  # rice can move back too
    details(page).get_by_role("button", name="Move back").click()
    expect(details(page).locator(".effect li")).to_have_text("salt: top › clothing → food")
    save(page, "fix-three-3")
    assert changed(server, "fix-three", "fix-three-3").keys() == {"bread", "rice"}
    expect(details(page).get_by_role("button", name="Move back")).to_have_count(0)


def test_a_class_moves_without_those_beside_it(page, server, build):
    fruit = "apple pear quince lemon lime orange banana mango melon plum"
    build("fix-beside", objects=[*fruit.split(), *THINGS[5:]])
    first = requests.get(f"{server.url}/trees/fix-beside/layers/1", timeout=60).json()["items"]
    index = {cls["label"]: cls["index"] for cls in first}
    assert {"fruit", "citrus"} <= index.keys()
    page.goto(f"/#/trees/fix-beside/explore?layer=1&class={index['fruit']}")
    objects = details(page).locator("h3:text-is('Objects') + .chips a")
    expect(objects.first).to_be_visible()
    shown = objects.all_text_contents()
    move(page, "clothing")
    save(page, "fix-beside-2")
    assert list(changed(server, "fix-beside", "fix-beside-2")) == shown and "lemon" not in shown


def test_compare_sees_a_class_that_was_moved_under_one_of_its_own_layer(page, pantry):
    page.goto("/#/trees/pages-pantry")
    search(page, "food")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("food")
    move(page, "clothing")
    expect(details(page).locator(".effect")).to_contain_text(
        "This dissolves 'fruit', 'vegetable' into 'food'."
    )
    save(page, "fix-layer")
    page.get_by_role("link", name="See what changed").click()
    expect(
        page.locator(".figures div", has_text="Grouped differently").get_by_role("definition")
    ).to_have_text("5")


@pytest.fixture(scope="module")
def sports(build):
    return build("fix-sports", objects=["bat", "owl", "racket", "apple", "shirt"])


@pytest.mark.parametrize("size", [(1280, 720), (900, 700), (360, 740)])
def test_an_effect_is_in_sight_and_in_words(page, sports, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto("/#/trees/fix-sports/explore?object=bat")
    details(page).locator("button.sense").nth(1).click()
    expect(details(page).locator(".effect li")).to_be_visible()
    # Whatever is drawn at the effect's last line is the effect itself, and not the bar.
    page.wait_for_function("""() => {
        const line = document.querySelector(".details .effect li");
        const { left, bottom } = line.getBoundingClientRect();
        return line.contains(document.elementFromPoint(left + 2, bottom - 2));
    }""")
    page.wait_for_function("""() => {
        const [frame, picture] = [".picture .scroll", ".icicle"].map((part) => document.querySelector(part));
        return picture.clientHeight <= frame.offsetHeight;
    }""")
    for told in details(page).locator(".pending"), draft(page):
        expect(told).to_contain_text("in the sense")
        expect(told).not_to_contain_text("wn:")


def test_corrections_that_lose_a_race_go_on_to_the_newer_tree(page, refusals, server, build):
    refusals.append(409)
    build("fix-race", edges=[*PANTRY, ("kiwi", "fruit")])
    page.goto("/#/trees/fix-race")
    keep(page, "plum")
    Client(server.url).build("fix-race", base="fix-race", replace=True, keep=["leek"])

    def replace():
        page.get_by_label("Name of the new tree").fill("fix-race")
        page.get_by_role("button", name="Save as new tree").click()
        page.get_by_role("button", name="Replace it").click()

    replace()
    expect(draft(page).get_by_role("alert")).to_contain_text("has been changed since you opened it")
    expect(draft(page).get_by_role("button", name="Undo")).to_be_enabled()
    page.get_by_role("button", name="Review them on the new version").click()
    expect(draft(page).get_by_role("alert")).to_have_count(0)
    expect(draft(page)).to_contain_text("1 unsaved correction")
    replace()
    expect(page.get_by_text("Saved as")).to_be_visible()
    expect(kept(page)).to_have_text(["leek", "plum"])
