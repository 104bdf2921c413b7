"""The preview of a file, before a tree is built from it."""

import json

from playwright.sync_api import expect

from tests.browser.steps import upload
from tests.browser.test_building import begin, leaves, preview, submit
from tests.files.reading import workbook


def test_the_last_rows_and_what_was_left_out_are_shown(page):
    rows = "".join(f"box {letter},hall\n" for letter in "abcdefghijklmnop")
    begin(page, "read-last", "Names", f"Product,Room\n{rows}Total,16")
    cells = preview(page).get_by_role("cell")
    expect(cells).to_have_text(
        [*(f"box {letter}" for letter in "abcdefghij"), "3 more…", "box n", "box o", "box p"]
    )
    notes = preview(page).get_by_role("list", name="Notes")
    for words in ("as headings (2): 'Product', 'Room'", "as a total", "columns (1): 'Room: hall'"):
        expect(notes).to_contain_text(words)


def test_a_reading_that_would_leave_out_names_asks(page):
    begin(page, "read-asked", "Names", '{"food": {"name": "Food", "fruit": ["apple", "pear"]}}')
    expect(preview(page).get_by_role("alert")).to_contain_text("'apple', 'pear' could be members")
    page.get_by_label("Members").select_option("yes")
    expect(preview(page).get_by_role("cell")).to_have_text(["apple", "pear"])


def test_the_objects_of_game_text_are_shown_before_building_also_from_a_json_log(page):
    text = "You see:\nan apple\na kettle\nOpen the fridge."
    found = preview(page).get_by_role("list", name="Objects found").get_by_role("listitem")
    begin(page, "read-text", "Game text", text)
    expect(preview(page).get_by_role("status")).to_have_text("3 objects in 1 text.")
    expect(found).to_have_text(["apple", "fridge", "kettle"])
    steps = [{"observation": text, "reward": 0}, {"observation": "There is a\nhammer."}]
    upload(page, "File", "\n".join(map(json.dumps, steps)))
    expect(found).to_have_text(["apple", "fridge", "hammer", "kettle"])
    submit(page)
    assert leaves(page) == ["apple", "fridge", "hammer", "kettle"]


def test_a_workbook_asks_which_sheet_and_forgets_the_choices_made_for_another(page):
    food = [["name", "place"], ["apple", "bowl"], ["milk", "fridge"]]
    begin(page, "read-workbook")
    upload(page, "File", workbook(Food=food, Tools=[["item"], ["saw"]]), "house.xlsx")
    expect(preview(page).get_by_role("alert")).to_contain_text("'saw'")
    page.get_by_label("Sheet").select_option("Food")
    page.get_by_label("Column", exact=True).select_option("place")
    expect(preview(page).get_by_role("cell")).to_have_text(["bowl", "fridge"])
    page.get_by_label("Sheet").select_option("Tools")
    expect(preview(page).get_by_role("cell")).to_have_text(["saw"])
    expect(preview(page)).to_contain_text("Left out these sheets (1): 'Food'")
