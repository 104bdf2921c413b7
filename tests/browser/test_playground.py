"""The playground, its decisions and its replays."""

import gzip
import json
import re

import pytest
import requests
from playwright.sync_api import expect

from kgclient import Client
from tests.browser.steps import details, move, rewrite, save, upload


def probabilities(where):
    """Each command's, as the page shows it."""
    expect(where.locator("[aria-busy=true]")).to_have_count(0)
    rows = where.get_by_role("region", name="Votes").locator("tbody tr").all()
    return {row.locator("th").inner_text(): row.locator("td").first.inner_text() for row in rows}


def act(server, **step):
    reply = requests.post(f"{server.url}/policies/tidy/act", json=step, timeout=120).json()
    shown = {command: f"{p:.1%}" for command, p in zip(step["commands"], reply["probabilities"], strict=True)}
    return shown, reply


def test_mentions_line_up_after_characters_outside_the_basic_plane(page, pantry):
    page.goto("/#/trees/pages-pantry")
    assert rewrite(page, "😀😀 an apple 😀 and a leek")[0].endswith("fruit 😀 and a vegetable")


def test_a_shared_link_holds_the_text_and_every_option(page, window, pantry):
    text = "A leek & a mango? #1\n" * 150
    page.goto("/#/trees/pages-pantry/playground")
    page.get_by_label("Game state").fill(text)
    page.get_by_label("Goal").fill("Cook it.")
    page.get_by_label("Commands").fill("cook leek\nlook")
    page.get_by_label("Only listed objects").check()
    page.get_by_role("radio", name="Plain").check()
    with window.new_page() as other:
        other.goto(page.evaluate("location.href"))
        expect(other.locator(".states dd").nth(1)).to_contain_text("A vegetable & a mango? #1")
        for label, value in ("Game state", text), ("Goal", "Cook it."), ("Commands", "cook leek\nlook"):
            expect(other.get_by_label(label)).to_have_value(value)
        expect(other.get_by_label("Only listed objects")).to_be_checked()


def test_the_decision_takes_a_goal_and_follows_its_inputs(page, server, pantry):
    page.goto("/#/trees/pages-pantry/playground?text=You+see+a+fridge.")
    page.get_by_label("Commands").fill("look\ninsert apple into fridge")
    page.get_by_label("Policy").select_option("tidy")
    with page.expect_response(re.compile("/act$")) as response:
        page.get_by_role("button", name="Explain the decision").click()
    decision = response.value.json()
    expect(page.locator("tr.chosen th")).to_have_text(decision["command"])
    spreads = [abs(first - second) for first, second in decision["logits"]]
    shares = [int(text.rstrip("%")) for text in page.locator(".shares .amount").all_text_contents()]
    assert shares == pytest.approx([100 * spread / sum(spreads) for spread in spreads], abs=0.51)

    step = {"observation": "You see a sock.", "goal": "Put the sock away.", "commands": ["take sock", "look"]}
    page.get_by_label("Commands").fill("\n".join(step["commands"]))
    page.get_by_label("Goal").fill(step["goal"])
    with page.expect_request(
        lambda request: request.url.endswith("/act") and "You see a sock" in request.post_data
    ) as sent:
        page.get_by_label("Game state").fill(step["observation"])
    assert sent.value.post_data_json.items() >= step.items()
    assert probabilities(page.locator("main")) == act(server, **step)[0]


def test_a_transcript_is_replayed_with_the_policy_s_memory(page, server, pantry):
    commands = ["take apple", "open fridge", "put apple in fridge", "look"]
    seen = [
        {"observation": text, "description": "A fridge and an apple.", "inventory": "", "commands": commands}
        for text in ("You are in a kitchen.", "Taken.", "It is open.")
    ]
    moves = [
        view | {"command": command, "reward": 0.25} for view, command in zip(seen, commands, strict=False)
    ]
    tidy = requests.get(f"{server.url}/policies/tidy", timeout=60).json()["id"]
    episode = {
        "game": "kitchen",
        "policy": tidy,
        "goal": "Tidy up.",
        "reward": 0.75,
        "won": True,
        "moves": moves,
    }
    past = {}
    for view, command in zip(seen, commands, strict=False):
        expected, reply = act(server, goal="Tidy up.", **view, **past)
        past = {"memory": reply["memory"], "last_command": command, "reward": 0.25}

    page.goto("/#/trees/pages-pantry/playground")
    upload(page, "Transcript", json.dumps(episode) + "\n{}")
    expect(page.get_by_role("alert")).to_contain_text("Line 2 is not an episode")
    upload(page, "Transcript", json.dumps(episode))
    page.get_by_role("slider", name="Move").fill("2")
    expect(page.get_by_text("Played: put apple in fridge")).to_be_visible()
    assert probabilities(page.locator("main")) == expected != act(server, goal="Tidy up.", **seen[2])[0]
    page.get_by_role("link", name="Abstract this observation").click()
    expect(page.get_by_label("Game state")).to_have_value("It is open.")
    expect(page.get_by_text("Move 3 of 3")).to_be_visible()


def test_each_episode_is_replayed_by_its_own_policy_and_a_missing_one_is_named(page, server, pantry):
    seen = {"observation": "You see a sock.", "commands": ["take sock", "look"], "command": "look"}
    ids = [
        requests.get(f"{server.url}/policies/{name}", timeout=60).json()["id"] for name in ("tidy", "cook")
    ]
    episodes = "\n".join(json.dumps({"policy": id, "moves": [seen]}) for id in [*ids, "f" * 32, ""])
    page.goto("/#/trees/pages-pantry/playground")
    upload(page, "Transcript", gzip.compress(episodes.encode()), "played.jsonl.gz")
    for index, name in enumerate(["tidy", "cook"]):
        page.get_by_label("Episode").select_option(index=index)
        expect(page.locator(".decided")).to_contain_text(f"The policy {name} chooses")
        expect(page.get_by_text("not the policy that played")).to_have_count(0)
    page.get_by_label("Episode").select_option(index=2)
    expect(page.get_by_role("alert")).to_contain_text("This server has no policy “ffffffff")
    expect(page.locator(".decided")).to_have_count(0)
    expect(page.get_by_text("Played: look")).to_be_visible()
    page.get_by_label("Seen by").select_option("cook")
    expect(page.get_by_text("not the policy that played")).to_be_visible()
    page.get_by_label("Episode").select_option(index=3)
    expect(page.get_by_text("The log does not say who played")).to_be_visible()
    expect(page.locator(".decided, [role=alert]")).to_have_count(0)


def test_a_link_that_is_followed_just_after_typing_is_not_overwritten(page, pantry):
    page.goto("/#/trees/pages-pantry/playground?text=apple")
    box = page.get_by_label("Game state")
    expect(box).to_have_value("apple")
    page.route("**/vocabulary", lambda _: None)  # the old view stays while the new one loads
    box.evaluate("""async (box) => {
        box.dispatchEvent(new Event("input"));
        location.hash = "#/trees/pages-pantry/playground?text=leek";
        await new Promise((resolve) => setTimeout(resolve, 500));
    }""")
    assert page.evaluate("location.hash").endswith("text=leek")
    page.unroute_all()
    expect(box).to_have_value("leek")


def test_a_link_to_a_missing_policy_shows_no_other_s_decision(page, server, pantry):
    page.goto("/#/trees/pages-pantry/playground?text=A+fridge.&explain=true&policy=gone")
    expect(page.get_by_role("alert")).to_contain_text("This server has no policy “gone”")
    expect(page.locator(".verdict")).to_have_count(0)
    page.get_by_label("Policy").select_option("cook")
    expect(page.locator(".decided")).to_contain_text("The policy cook chooses")
    errands = requests.get(f"{server.url}/policies/errands", timeout=60).json()["id"]
    page.goto(f"/#/trees/pages-pantry/playground?text=A+fridge.&explain=true&policy={errands}")
    expect(page.locator(".decided")).to_contain_text("The policy errands chooses")


@pytest.fixture(scope="module")
def nest(build):
    things = ["egg", "cheese", "apple", "owl", "nest", "pebble", "shell", "shirt", "coat"]
    return build("play-nest", objects=things, senses={"egg": "wn:egg.n.02"})


@pytest.mark.parametrize("name", ["bath tub", "sinkbasin"])
def test_a_click_opens_the_mention_in_its_sense(page, server, nest, name):
    text = f"You see a {name}."
    (mention,) = Client(server.url).abstract(text, "play-nest")["mentions"]
    page.goto("/#/trees/play-nest")
    rewrite(page, text)
    page.locator(".interlinear .mention").first.click()
    for _ in range(2):
        expect(details(page).get_by_role("heading", level=2)).to_have_text(name)
        expect(details(page).locator(".meaning code")).to_have_text(mention["concept"])
        page.reload()


def test_correcting_a_mention_leaves_the_listed_name_of_another_sense_alone(page, server, nest):
    client, text = Client(server.url), "An egg, and a dove egg."
    hens, doves = client.abstract(text, "play-nest")["mentions"]
    assert hens["concept"] != doves["concept"]
    page.goto("/#/trees/play-nest")
    rewrite(page, text)
    page.locator(".interlinear .mention").nth(1).click()
    expect(details(page).get_by_role("heading", level=2)).to_have_text("dove egg")
    move(page, "treasure")
    save(page, "play-nest-2")
    expect(details(page).get_by_role("heading", level=2)).to_have_text("dove egg")
    after = client.abstract(text, "play-nest-2")
    assert after["mentions"][0] == hens and after["phi"][0].endswith(" treasure.")
    assert after["mentions"][1]["concept"] == doves["concept"]
