"""Comparing, analysing and taking away."""

import re
from xml.etree import ElementTree

import requests
from playwright.sync_api import expect

from tests.browser.steps import PANTRY, downloaded, open_tab, settle, upload

PLACES = {"fruit": "fridge", "vegetable": "fridge", "top": "wardrobe"}
LABELS = "object,label\n" + 3 * "".join(f"{name},{PLACES[cls]}\n" for name, cls in PANTRY if cls in PLACES)


def figure(page, name):
    return page.locator(".figures div", has_text=name).get_by_role("definition")


def saved_svg(page, card):
    button = page.locator(".card", has=page.get_by_role("heading", name=card, exact=True)).get_by_role(
        "button"
    )
    name, content = downloaded(page, button.first)
    return name, ElementTree.fromstring(content)


def test_trees_of_two_sources_are_compared_by_their_groups(page, build):
    groups = {"apple": "edibles", "pear": "edibles", "plum": "edibles", "shirt": "togs", "coat": "togs"}
    build("study-wordnet", objects=list(groups), depth=2)
    build("study-own", edges=[*(groups | {"plum": "togs"}).items(), ("edibles", "all"), ("togs", "all")])
    page.goto("/#/trees/study-own/compare?with=study-wordnet")
    expect(page.locator(".change h3")).to_have_text(["plum"])
    expect(figure(page, "Grouped alike")).to_have_text("4")
    page.get_by_text("What it is grouped with").click()
    expect(page.locator(".change .chips")).to_have_text(["applepear", "coatshirt"])


def test_collapse_is_read_out_in_words_and_figures(page, pantry):
    page.goto("/#/trees/pages-pantry/collapse")
    after = page.get_by_role("region", name="After collapse").get_by_role("row")
    expect(after.nth(1).get_by_role("cell")).to_have_text(["3", "1.56", "1.25", "fruit 3top 2vegetable 2"])
    expect(page.get_by_text("Telling 7 objects apart takes 2.8 bits")).to_be_visible()
    expect(page.get_by_text("φ₁ sorts them into 3 classes, and keeps 55% of those bits")).to_be_visible()


def test_collapse_marks_the_level_that_a_limit_on_layers_removed(page, build):
    build("study-two-layers", edges=PANTRY, depth=2)
    page.goto("/#/trees/study-two-layers/collapse")
    before = page.get_by_role("region", name="Before collapse").get_by_role("rowheader")
    expect(before).to_have_text(["3 objects", "2", "1 folded", "0"])
    expect(page.get_by_role("region", name="Folded concepts").get_by_role("link")).to_have_text(
        ["food", "clothing"]
    )


def test_an_edited_file_is_read_again_and_the_analysis_outlives_back(page, pantry, tmp_path):
    page.goto("/#/trees/pages-pantry/analysis")
    file, control = tmp_path / "labels.csv", page.get_by_label("Label file", exact=True)
    for text, samples in (LABELS, "21"), (LABELS + "plum,wardrobe", "22"):
        file.write_text(text)
        control.set_input_files(file)
        expect(figure(page, "Samples")).to_have_text(samples)
        # A browser tells of the same file again only if the control is empty.
        expect(control).to_have_value("")
    with page.expect_response("**/analysis"):  # nothing is pasted, so the button stands for the file
        page.get_by_role("button", name="Analyse").click()
    settle(page)
    page.get_by_role("region", name="Disagreements").get_by_role("link", name="plum").click()
    expect(page.get_by_label("Game state")).to_have_value("plum")
    page.go_back()
    expect(page.locator("tr.chosen th")).to_have_text("φ₂ use")
    expect(page.get_by_text("Analysis of labels.csv")).to_be_visible()


def test_unlisted_objects_are_analysed_as_objects(page, pantry):
    page.goto("/#/trees/pages-pantry/analysis")
    page.get_by_label("Or paste samples").fill("object,label\napple,a\nripe quince,a\nred cherry,a\nshirt,b")
    page.get_by_role("button", name="Analyse").click()
    rows = page.get_by_role("region", name="Figures by layer").get_by_role("row")
    expect(rows.nth(3).get_by_role("cell").first).to_have_text("2")


def test_a_saved_plot_stands_alone_and_is_light_in_the_dark_theme(page, pantry):
    page.emulate_media(color_scheme="dark")
    page.goto("/#/trees/pages-pantry/analysis")
    upload(page, "Label file", "object,label\napple,a\npear,b\nleek,c\nshirt,d")
    expect(page.locator("svg.chart")).to_have_count(3)
    name, plot = saved_svg(page, "Error")
    assert name == "pages-pantry-error.svg"
    assert {"Layer", "Error rate (%)"} <= {text.text for text in plot.findall(".//{*}text")}
    background = plot.find("{*}rect")
    assert (background.get("fill"), background.get("width")) == ("rgb(255, 255, 255)", plot.get("width"))
    bounds = [dot for dot in plot.findall(".//{*}circle") if dot[0].text.startswith("Occam")]
    assert bounds and all(dot[0].text.endswith(" 100%") and float(dot.get("cy")) > 0 for dot in bounds)
    texts = plot.findall(".//{*}text")
    assert max(int(text.text[:-1]) for text in texts if re.fullmatch(r"\d+%", text.text)) == 100
    assert all(max(map(int, re.findall(r"\d+", text.get("fill")))) < 128 for text in texts)


def test_the_picture_zooms_and_saves(page, pantry):
    page.goto(f"/#/trees/{pantry['id']}")
    page.locator(".tile", has_text="clothing").click()
    expect(page.locator(".icicle .leaf text")).to_have_text(["blouse", "shirt"])
    name, picture = saved_svg(page, "Layers")
    texts = picture.findall(".//{*}text")
    assert name == "pages-pantry-layers.svg" and {"φ₁", "clothing", "shirt"} <= {text.text for text in texts}
    assert all(text.get("fill") and text.get("font-family") for text in texts)


def test_every_format_downloads_under_the_tree_s_name(page, server, pantry):
    page.goto("/#/trees/pages-pantry")
    open_tab(page, "Export")
    settle(page)
    files = dict(downloaded(page, link) for link in page.get_by_role("link", name="Download").all())
    route = requests.get(f"{server.url}/openapi.json", timeout=60).json()["paths"]["/trees/{tree}/export"]
    (formats,) = (each["schema"]["enum"] for each in route["get"]["parameters"] if each["name"] == "format")
    assert len(files) == len([*formats, "vocabulary"]) and all(
        name.startswith("pages-pantry") for name in files
    )
    assert b"shirt,top" in files["pages-pantry.csv"]
