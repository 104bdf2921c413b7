"""Names and sentences that mislead a reader who goes word by word. Written for these tests, and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.mentions import FEWEST_OBJECTS, MOST_VERBS, score_speech, spoken_commands
from kgcache.lexicon import ENGLISH
from kgcache.progress import silent
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.text.abstractor import Abstractor
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry
from tests.text.trees import listing, marked, names, plain


def link(name, *company):
    return WordNetSource().mine([name, *company], {}, silent).links.get(name)


def entity(abstractor, name):
    return abstractor.entities([name])["entities"][0]


def kinds(concept):
    return set(map(ENGLISH.wordnet.label, ENGLISH.wordnet.ancestors(concept)))


def cases(table):
    return [(kind, name) for kind, row in table.items() for name in row.split(", ")]


EVERYWHERE = {
    "toy": "board game, chess set, card game, stuffed horse, plush zebra, toy truck, toy fire engine, "
    "stuffed brown rabbit, rubber snake, model train, remote control car, wind-up mouse, zebra plush, "
    "wooden horse, paper frog, dice game, chemistry set, wooden train, tin car, paper crane, doll stroller, toy bed",
    "decoration": "china dog, plastic flower, stone lion",
    "candy": "chocolate bunny",
    "clothing": "overalls, oxfords, trainers, dungarees, graphic tee",
    "food": "fish stock, vegetable stock, onion dip, garlic powder, stuffed turkey",
    "kitchen appliance": "bread maker, pasta maker",
    "musical instrument": "drum kit",
    "paper": "paper wad, paper scraps, paper ball",
    "foil": "foil scrap, foil ball",
    "wood": "wood chip, wood chips",
    "paint": "paint flakes",
    "cleaning supplies": "vinegar for scrubbing, cleaning vinegar",
    "matter": "engine oil, soapy water, water for washing",
    "wolf": "baby baby wolf",
    # These only look like likenesses.
    "container": "toy box, toy basket, doll box",
    "vehicle": "wooden boat, plastic sled",
    "device": "paper roller",
    "snack food": "potato chip",
    "ball": "rubber ball",
    "dog": "toy poodle",
    "rug": "plush carpet",
    "sports equipment": "wooden bat, croquet set",
}


@pytest.mark.parametrize(("kind", "name"), cases(EVERYWHERE))
def test_a_text_an_entity_and_a_list_agree_on_a_things_kind(default, kind, name):
    (mention,) = default.find(f"You see the {name} here.")
    for concept in (mention.entry.concept, entity(default, name)["concept"], link(name).concept):
        assert kind in kinds(concept)


def test_a_likeness_is_not_the_listed_thing_unless_it_is_listed_itself():
    assert names(listing("truck"), "take toy truck") == ["toy truck"]
    assert listing("truck").find("take toy truck", only_listed=True) == []
    assert listing("truck", "toy truck").abstract("take toy truck")["mentions"][0]["listed"] == "toy truck"


HEADS = {
    "cracker": "Wheat Thins crackers",
    "oat": "steel cut oats",
    "jerky": "turkey jerky",
    "seafood": "Chicken of the Sea canned tuna",
    "box": "box containing apples, box with a toy",
    "hat": "chef's hat",
    "toy": "doll's pram",
    "sock": "pair of socks",
    "picture": "picture of a cat",
    "apple": "apple sliced, fruit:apple",
    "door": "door left",
    "bread knife": "knife:bread, knife - bread",
    "knife": "kitchen:knife, knife:butter:blunt",
    "kitchen appliance": "maker:waffle, maker:pasta",
    "can opener": "opener:can",
    "sword": "minecraft:iron_sword",
    "shoe": "Nike - shoes",
}


@pytest.mark.parametrize(("kind", "name"), cases(HEADS))
def test_an_entity_or_a_listed_name_is_its_head(default, kind, name):
    assert kind in kinds(entity(default, name)["concept"])
    assert kind in kinds(link(name).concept)


@pytest.mark.parametrize("name", ["idea for apple pie", "cook's idea"])
def test_an_entity_whose_head_is_no_object_has_no_concept(default, name):
    assert entity(default, name)["concept"] is None


@pytest.mark.parametrize(
    "name",
    [
        "Nintendo Game Boy",
        "Etch A Sketch",
        "Skittles",
        "Burger King",
        "Fruit Loops",
        "Harry Potter",
        "Build-A-Bear",
        "Mrs. Doll",
        "Head & Shoulders",
    ],
)
def test_a_title_is_unknown(default, name):
    assert link(name) is None
    assert entity(default, name)["concept"] is None
    assert marked(default, f"Give the dog the {name} now.") == f"Give the [dog] the {name} now."
    assert names(listing(name), f"Find the {name} now.") == [name]


@pytest.mark.parametrize(
    "name", ["Rusty Sword", "Castle Guard", "Goblin King", "Apple Slices", "Pots and Pans"]
)
def test_capitals_alone_make_no_title(default, name):
    assert link(name).concept == link(name.lower()).concept
    assert entity(default, name)["concept"] == entity(default, name.lower())["concept"] is not None


def test_a_capital_that_stands_out_from_its_list_is_flagged():
    assert link("Mustard", "milk", "bread").evidence.guessed
    assert link("Sprite", "Milk", "Bread", "Cheese", "Eggs").evidence.guessed
    assert link("Milky Way", "Milk", "Bread", "Cheese").evidence.guessed
    assert not link("Peru", "Spain", "Italy", "Germany").evidence.guessed
    assert not link("Dove", "Crow", "Owl", "Duck").evidence.guessed
    assert not link("Milk", "Dove", "Bread", "Cheese", "Eggs").evidence.guessed


@pytest.mark.parametrize(
    ("name", "company", "kind"),
    [
        ("stilettos", "sneakers", "footwear"),
        ("stilettos", "daggers swords", "weapon"),
        ("pumps", "sandals boots", "footwear"),
        ("spirits", "wine beer", "liquor"),
        ("pumps", "valves hoses", "device"),
        ("bomber", "parka blazer", "jacket"),
        ("wardrobe", "shirt socks jacket fork spoon hammer saw", "furniture"),
    ],
)
def test_the_list_decides(name, company, kind):
    assert kind in kinds(link(name, *company.split()).concept)


@pytest.mark.parametrize(
    ("text", "is_food"),
    [
        ("Wash the car with water.", False),
        ("Wash your hands with soap and water.", False),
        ("She rinsed it in cold water.", False),
        ("Put out the fire with water.", False),
        ("You swim in the water.", False),
        ("Lubricate the hinge with oil.", False),
        ("Spray water on the windows.", False),
        ("Pour water on the fire.", False),
        ("Get oil for lubricating the chain.", False),
        ("Use water to clean the floor.", False),
        ("I scrubbed the kettle with white vinegar.", False),
        ("Spray the salad with vinegar.", True),
        ("Fill the washed bowl with vinegar.", True),
        ("Wash the plate with the vinegar on it.", True),
        ("Get water for drinking.", True),
        ("take water to clean sink", True),
        ("Fill the glass with water.", True),
        ("wash the cup and drink some water", True),
        ("take clean water", True),
        ("put washed bowl of water down", True),
        ("Fry the egg in oil.", True),
    ],
)
def test_the_clause_decides_whether_a_liquid_is_food(default, text, is_food):
    liquids = ("water", "oil", "vinegar")
    (liquid,) = (span.entry for span in default.find(text) if text[span.start : span.end] in liquids)
    assert ("food and drink" in kinds(liquid.concept)) == is_food


@pytest.mark.parametrize(
    "text",
    [
        # What something is cut into
        "Cut the [melon] into cubes.",
        "Slice the [carrots] into thin sticks or coins.",
        "Chop the [ham] up in cubes.",
        "Roll the [dough] into a ball.",
        "Chop the [onion] into a [bowl].",
        "chop [wood] into [planks]",
        "Sort the [toys] into [boxes].",
        # A verb that may also be a food
        "take pancake [mix] from the [shelf]",
        "[salt] and [water] mix to make [brine]",
        # Speech without punctuation
        "Sam can you bring a [towel]",
        "[mom] can i have a [cookie]",
        "In the [trash can] you have a [cookie]",
        "i need the [shower] can you please turn it on",
        "the [soda can] you opened",
        "check if the [kettle] is hot",
        "go to the [door] and check whether it is shut",
        "take the [key] and switch off the [lights]",
        "bring the [cup] and [box] in the corner",
        "[robot] water the [plants]",
        "[robot] plug in the [lamp]",
        "[robot] iron these [shirts]",
        "turn left and head towards the [door]",
        "go check the [oven]",
        "go to the [door] lock it",
        "help me pack the [bag]",
        "please can the [tomatoes]",
        # An adjective that may also be an adverb
        "First peel an [onion].",
        "Last water the [ferns].",
        "wash the [rice] and next salt it",
        "you'd better file the [letters]",
        "First [box] is empty.",
        "In the first [box] a [mouse] sleeps.",
        "In the small, dusty [box] a [mouse] sleeps.",
        # Addresses
        "mail a@example.org",
        "cat /usr/share/words and head -n 3 ~/notes.txt",
        "open the [box] www.example.org",
        "See https://example.org/apple-pie, (www.apple.com) or bob@orange.com for the [cake].",
        r"open /home/dog/cat.png, C:\Users\apple\pie, ./bread, ~/cake, apple.txt, src/table/lamp.py or kitchen/",
        "take [knife]/[fork] from the [table].then eat the [apple].Then the [pear]...[plum]",
    ],
)
def test_mentions_are_as_marked(default, text):
    assert marked(default, plain(text)) == text


CUES = "toy plush Game Boy Skittles A Dr. and of cut into cubes wash with water can you check if go : , / a.io stock"
PHRASES = st.lists(st.sampled_from([*CUES.split(), "\n"]), max_size=9).map(" ".join)


@given(st.lists(PHRASES, max_size=4))
def test_no_cue_reaches_from_one_text_into_the_next(default, texts):
    assert default.abstract_batch(texts) == [default.abstract(text) for text in texts]
    assert default.entities(texts)["entities"] == [entity(default, text) for text in texts]


def test_spoken_commands_keep_their_verbs_and_find_their_objects(default, data):
    verbs, objects = score_speech(default, spoken_commands(data))
    assert verbs <= MOST_VERBS and objects >= FEWEST_OBJECTS


def test_a_listed_address_matches_whole():
    text = "[apple.com] and apple.com/pie, red-box.txt"
    assert marked(listing("apple.com", "red box"), plain(text)) == text


@pytest.mark.parametrize(
    ("id", "concept"),
    [
        ("mouse%1:06:00::", "wn:mouse.n.04"),
        ("computer_mouse%1:06:00", "wn:mouse.n.04"),
        ("mouse%1:05:00::", "wn:mouse.n.01"),
        ("omw-en-02084071-n", "wn:dog.n.01"),
        ("eng-30-02084071-n", "wn:dog.n.01"),
        ("http://wordnet-rdf.princeton.edu/wn30/02084071-n", "wn:dog.n.01"),
        ("wordnet_dog_102084071", "wn:dog.n.01"),
        ("Synset('dog.n.01')", "wn:dog.n.01"),
        ("dog#n#1", "wn:dog.n.01"),
        ("i46360", "wn:dog.n.01"),
        ("i35545", "wn:entity.n.01"),
        ("mouse%1:06:09::", None),
        ("mouse%2:38:00::", None),
        ("oewn-02084071-n", None),
        ("wn31:02084071-n", None),
        ("i1234", None),
        ("i117660", None),
        ("Q144", None),
    ],
)
def test_an_id_is_its_synset_or_unknown(default, id, concept):
    assert (link(id) and link(id).concept) == concept
    if concept != "wn:entity.n.01":
        assert entity(default, id)["concept"] == concept


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("sofa, couch, lounge", "sofa; couches; lounge"),
        ("deep pan base", "DeepPanBase; deeppanbases; deep_pan_base"),
        ("DeepPanBase", "deep pan base; deep-pan bases"),
        ("crane (machine)", "crane"),
        ("knife:bread", "bread knife"),
        ("mac & cheese", "mac and cheese"),
        ("mac and cheese", "mac & cheese; mac&cheese; mac 'n' cheese"),
        ("bread and butter", "bread & butter"),
        ("tap, faucet", "tap; faucets"),
        ("duvet / comforter", "comforter"),
        ("cheese, cheddar", "cheddar; cheddar cheese"),
        ("eggplant (aubergine)", "aubergine"),
        ("wine glass rack", "wineglass rack; wineglass racks"),
        ("wineglass rack", "wine glass rack; wine-glass racks"),
        ("tooth brush", "toothbrush"),
        ("tshirt drawer", "T-shirt drawer"),
        ("kids' shoes", "kids shoes; kid's shoes"),
        ("Dr Pepper", "Dr. Pepper"),
        ("St. John's wort", "St Johns wort"),
        ("chef's knife", "chefs knife; ChefsKnife"),
    ],
)
def test_a_listed_name_matches_in_other_spellings(name, spellings):
    abstractor = Abstractor(build_tree(TreeSpec(objects=[name, "apple"])))
    for spelling in spellings.split("; "):
        (mention,) = abstractor.abstract(f"Take the {spelling} now.", only_listed=True)["mentions"]
        assert mention["listed"] == entity(abstractor, spelling)["listed"] == name


def test_a_material_makes_no_toy_of_a_vehicle_whose_name_also_means_a_container():
    assert "toy" not in kinds(link("plastic tank").concept)


def test_synonyms_mean_the_narrower_where_wordnet_files_one_below_the_other():
    assert link("rubber, eraser").concept == link("eraser, rubber").concept == "wn:rubber_eraser.n.01"


def test_a_spelling_that_is_listed_or_shared_is_no_alias():
    assert names(listing("sofa, couch", "couch"), "the couch") == ["couch"]
    assert listing("bat (old)", "bat (new)").find("the bat", only_listed=True) == []
    assert listing(Entry("black bird", "wn:bird.n.01")).find("the blackbird", only_listed=True) == []
    assert listing("knife, bread", "crane (machine)").find("the bread machine", only_listed=True) == []
    assert listing(Entry("rice, white", "wn:rice.n.01")).find("the white", only_listed=True) == []
