from playwright.sync_api import expect


def row(page, name):
    return (
        page.get_by_role("region", name="Predictions")
        .get_by_role("row")
        .filter(has=page.get_by_role("rowheader", name=name, exact=True))
    )


def test_answers_change_as_the_examples_are_edited(page):
    page.goto("/#/trees/default/predict")
    expect(row(page, "pear").locator("strong")).to_have_text("fridge")
    expect(row(page, "pear")).to_contain_text("like apple")
    expect(row(page, "dirty jeans").locator("strong")).to_have_text("hamper")
    expect(page.get_by_label("Use the sentence encoder")).to_be_disabled()

    page.get_by_label("Examples", exact=True).fill(
        "apple\t<b>bowl</b>\nplum\t<b>bowl</b>\nsaw\tshed\nwrench\tshed"
    )
    page.get_by_label("Objects", exact=True).fill("pear\nhammer\nzorkmid")
    expect(row(page, "zorkmid")).to_contain_text("resembles no example")
    expect(row(page, "pear").locator("strong")).to_have_text("<b>bowl</b>")
    expect(row(page, "hammer").locator("strong")).to_have_text("shed")
    expect(page.get_by_text("fruit → <b>bowl</b>")).to_be_visible()

    page.reload()
    expect(row(page, "hammer").locator("strong")).to_have_text("shed")


def test_examples_that_cannot_be_read_show_why_and_leave_no_old_answer(page, refusals):
    refusals.append(422)
    page.goto("/#/trees/default/predict")
    expect(row(page, "pear")).to_be_visible()
    page.get_by_label("Examples", exact=True).fill("apple\npear")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("region", name="Predictions")).to_have_count(0)
