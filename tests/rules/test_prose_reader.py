"""The prose reader, against one fixed menu. The expected readings are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.rules import ActionMenu, ActionOption, Target, Tool, ToolKind
from pbem.rules.toolkit.reader.blows import split_actions, summarise_action
from pbem.rules.toolkit.reader.labels import find_labelled_spans
from pbem.rules.toolkit.reader.lexicon import get_lexicon
from pbem.rules.toolkit.reader.names import find_mentioned_items, find_mentioned_names
from pbem.rules.toolkit.reader.picks import parse_pick
from pbem.rules.toolkit.reader.reading import MAX_CHOICE_COUNT, Interpretation, read_prose

SCENE = "Z1, a postman in a peaked cap, is close. A nurse with a clipboard follows Big Ted and a dog."
ENEMIES = (Target("Z1"), Target("Nurse"), Target("Big Ted"), Target("Dog"))
TOOLS = (Tool("shotgun"), Tool("fire axe"), Tool("fists", ToolKind.UNARMED, is_reserve=True))
MENU = ActionMenu(
    (
        ActionOption("/attack {target} with {tool}", ("attack",), targets=ENEMIES, tools=TOOLS),
        ActionOption("/flee", ("flee",)),
        ActionOption("/move {target}", ("move",)),
        ActionOption("/reload", ("reload",)),
        ActionOption("/heal {target}", ("heal",), targets=(Target("Bob"),)),
        ActionOption("/check Stealth", names=("Stealth",)),
        ActionOption("/eat {amount}", ("eat",), units=("food",), max_amount=5, is_extra=True),
    ),
    ENEMIES,
    ("Bob",),
    is_fight=True,
)


def read_post(text, **options):
    return read_prose(text, "Ann", MENU, SCENE, **options)


@pytest.mark.parametrize(
    ("text", "expected_orders"),
    [
        ("I shoot Z1.", "/attack Z1 with shotgun"),
        ("I swing the axe at the nurse, prod or no prod.", "/attack Nurse with fire axe"),
        ("Saving ammo, so axe to the head for Z1.", "/attack Z1 with fire axe"),
        ("Ann tells Bob that he is a brave boy, and bandages his arm.", "/heal Bob"),
        ("Ann sighs. She steps up and chops at the nurse.", "/attack Nurse with fire axe"),
        ("You kick the mutt.", "/attack Dog with fists"),
        ("i shoto big ted", "/attack Big Ted with shotgun"),
        ("I blast the postman.", "/attack Z1 with shotgun"),
        ("I fire at the one with the clipboard.", "/attack Nurse with shotgun"),
        ("Bob can handle Z1. The nurse is on me. I shoot her.", "/attack Nurse with shotgun"),
        ("I duck past Z1 and bury the axe in the dog.", "/attack Dog with fire axe"),
        ("I don't hesitate to shoot Z1. If it stays up I'll run.", "/attack Z1 with shotgun"),
        ("Axe to Z1's face.", "/attack Z1 with fire axe"),
        ("I cross the room, scattering papers, and chop the nurse.", "/attack Nurse with fire axe"),
        ("I make for the exit, calling to the others that if they have any sense they'll follow.", "/flee"),
        ("Shooting isn't going to help. I bandage Bob.", "/heal Bob"),
        ("The shotgun roars at the dog.", "/attack Dog with shotgun"),
        ("I reload and shoot Z1.", "/attack Z1 with shotgun"),
        ("I eat 2 food and punch Z1.", "/eat 2 /attack Z1 with fists"),
        ("No way am I fighting that. I leg it.", "/flee"),
        ("I back away to D5.", "/move D5"),
        ("lol why am i over here. skate back to D5", "/move D5"),
        ("I thumb fresh shells into the shotgun.", "/reload"),
        ("I bandage Bob's arm.", "/heal Bob"),
        ("I melt into the shadows.", "/check Stealth"),
        ("I'll shoot Z1. Away till Friday, so don't wait for me.", "/attack Z1 with shotgun"),
        ("I'll kick the dog into next week.", "/attack Dog with fists"),
        ("I picture it. Then I shoot the dog.", "/attack Dog with shotgun"),
        ("I shoot the dog, then lower the shotgun. Not today!", "/attack Dog with shotgun"),
        ("Ann once ran from a fight. Now she shoots Z1.", "/attack Z1 with shotgun"),
        ("axe the postman!", "/attack Z1 with fire axe"),
        ("Two shells for the dog, right in the eye if I can.", "/attack Dog with shotgun"),
        ("I meet the charging dog with the edge of the axe.", "/attack Dog with fire axe"),
        ("I aim at the nurse and squeeze.", "/attack Nurse with shotgun"),
        ("I plug the nurse in the chest.", "/attack Nurse with shotgun"),
        ("I shoot the nurse's dog.", "/attack Dog with shotgun"),
        ("I bandage the dog bite.", "/heal Bob"),
        ("Ann went pelting down the ramp.", "/flee"),
        ("Let me shoot the nurse.", "/attack Nurse with shotgun"),
        ("All I can do is kick the dog.", "/attack Dog with fists"),
        ("Ann has no choice but to run.", "/flee"),
        ("I've got to reload.", "/reload"),
        ("Ann aimed at what remained of the nurse, and fired.", "/attack Nurse with shotgun"),
        ("My shotgun's for the nurse.", "/attack Nurse with shotgun"),
        ("Ann wraps the axe round the nurse's head.", "/attack Nurse with fire axe"),
        ("I hammer my fist up into the nurse's chin.", "/attack Nurse with fists"),
        ("I shout something, I don't know what, and kick the dog.", "/attack Dog with fists"),
        ("Ann's had enough of this and legs it.", "/flee"),
        ("Ann shrieks as the dog lands on her arm and shoots it.", "/attack Dog with shotgun"),
        ("I shoot the nurse, in the head if that matters.", "/attack Nurse with shotgun"),
        ("I spend the round reloading.", "/reload"),
        ("Please have Ann shoot the dog.", "/attack Dog with shotgun"),
        ("Unless anyone objects I'll shoot Z1.", "/attack Z1 with shotgun"),
        ("I never stop swinging at the nurse.", "/attack Nurse with fire axe"),
    ],
)
def test_a_clear_action_becomes_its_order(text, expected_orders):
    interpretation = read_post(text)
    assert " ".join(map(str, interpretation.orders)) == expected_orders
    assert not interpretation.choices


@pytest.mark.parametrize(
    "text",
    [
        "I don't shoot Z1.",
        "Bob won't let me shoot Z1.",
        "I stop shooting the nurse.",
        "Bit late for that.",
        "Four shells per shot is daylight robbery.",
        "I climbed out of a burning bus once.",
        "Packs up the first aid kit and nods to Bob.",
        "I don't stop to reload.",
        "All I can do is watch.",
        "Can I shoot Z1 from here? If so, let me know.",
        '"I shoot Z1," I lie.',
        "Bob shoots Z1.",
        "I watch Bob shoot Z1.",
        "I tell Bob to shoot Z1.",
        "If it comes closer,\nI shoot Z1.",
        "Can I shoot Z1 from here?",
        "I'll shoot Z1 next turn.",
        "I shoot Bob a worried look.",
        "I kick the door.",
        "Last year I shot a dog. I stay where I am.",
        "Ann had once killed a nurse with an axe.",
        "Z1 swings at me and I give ground.",
        "OOC: I would shoot Z1 but I am out of time.",
        "Ann takes off her glasses and polishes them.",
        "Last winter I put an axe through a man's head.",
        "In the films the hero would pull out a gun and shoot the villain.",
        "When Ann was seven a dog came into the yard, and she hit it with an axe.",
        "During the war I shot a nurse.",
        "I point at the dog.",
        "In my head I shoot the nurse six times.",
        "Shotgun on the dog, but I don't fire.",
        "Ann raises the axe over the dog. She can't do it.",
        "OOC: is the dog close? I want to know before I shoot it.",
        "I glance from the nurse to the door and back again.",
        "Ann's heart hammers against her ribs as the dog circles.",
        "Swamped this week, skip me. Will shoot things again on Monday.",
        "No turn from me. Smash a zombie in my honour.",
        "Ann will attack the dog next week.",
        "Every time I fire the shotgun my ears ring.",
        "I cock the shotgun, and ease the hammer back down. Not yet.",
        "I start to swing at the dog and stop dead.",
        "I take aim at the nurse. Too risky. I lower the shotgun.",
        "At the academy Ann shot ninety dogs out of a hundred.",
        "Her dad picked fights, and once hit a policeman with an axe.",
        "I picture it: I swing the axe, the dog drops, everyone cheers.",
        "I can see how it would go. I shoot the dog, and I miss.",
        "Shoot the dog, says a voice in my head.",
        "Ann hurls abuse at the nurse.",
        "I take a stab at the arithmetic.",
        "The axe is heavy and the dog is a long way off.",
        "Is Z1 at L11 or L12?",
        "",
        "Bob, are you going for the nurse or the dog?",
        "Back at the depot I smashed two dogs. Feels like years ago.",
        "does eating count as my whole turn",
        "After the fight I'm going to bandage Bob.",
        "Gotta run, dinner's burning. No move from me.",
        "A plan, nothing for this one: Bob takes the dog, then I shoot the nurse.",
        "The dice hate me. I swung three times and missed, then I tried to flee.",
        "Ann had fully intended to march over and give the nurse the flat of her axe.",
        "Ann had fired until the gun was hot, and run when the fence went. She thinks of it often.",
        "Every part of Ann is telling her to move, swing, run, anything at all.",
        "Once this is over there will be changes. I will shoot the next man who asks.",
        "I'm not shooting Big Ted. I dated him.",
        "The axe is a relic, liberated from a museum.",
    ],
)
def test_talk_memories_and_refusals_are_neither_done_nor_asked_about(text):
    interpretation = read_post(text)
    assert not interpretation.orders and not interpretation.choices


@pytest.mark.parametrize(
    ("text", "expected_choice"),
    [
        ("I shoot Dracula.", "/attack Z1 with shotgun"),
        ("I shoot Z7.", "/attack Z1 with shotgun"),
        ("I shoot.", "/attack Nurse with shotgun"),
        ("I attack the dog.", "/attack Dog with fire axe"),
        ("I shoot the dog with my rifle.", "/attack Dog with shotgun"),
        ("I discombobulate the nurse.", "/attack Nurse with shotgun"),
        ("I shoot the dog and run for the door.", "/flee"),
        ("I shoot the dog's owner.", "/attack Nurse with shotgun"),
        ("Ann kicked a dog.", "/attack Dog with fists"),
        ("I track it for a second and fire.", "/attack Z1 with shotgun"),
    ],
)
def test_an_unclear_action_is_asked_about(text, expected_choice):
    interpretation = read_post(text)
    assert not interpretation.orders
    assert expected_choice in map(str, interpretation.choices)


@pytest.mark.parametrize("text", ["Do I get my +1 for Stealth?", "Is that a Stealth check, or not?"])
def test_a_question_that_names_a_skill_is_not_an_action(text):
    assert not read_post(text).orders


@pytest.mark.parametrize(("ordinal", "is_done"), [("first", True), ("second", False)])
def test_an_ordinal_never_selects_an_enemy_with_another_number(ordinal, is_done):
    enemies = (Target("Monk 1"),)
    menu = ActionMenu(
        [ActionOption("/attack {target}", ("attack",), targets=enemies)], enemies, is_fight=True
    )
    assert bool(read_prose(f"I shoot the {ordinal} monk.", "Ann", menu).orders) == is_done


def test_an_illegal_action_gets_its_reason_and_only_legal_choices():
    interpretation = read_post(
        "I shoot Z1.", find_error=lambda orders: "It is empty." if "shotgun" in orders[0].args else ""
    )
    assert (interpretation.orders, interpretation.reason) == ((), "It is empty.")
    assert str(interpretation.choices[0]) == "/attack Z1 with fire axe"


@pytest.mark.parametrize(
    ("text", "expected_number"),
    [
        ("1", 1),
        ("#2!", 2),
        ("the first one", 1),
        ("option 3", 3),
        ("two please", 2),
        ("I hit one", None),
        ("1 2", None),
    ],
)
def test_a_pick_is_a_number_and_nothing_else(text, expected_number):
    assert parse_pick(text) == expected_number


FRAGMENTS = [
    *".,\"?()*'-",
    "\n\n",
    "I",
    "she",
    "Ann",
    "Bob",
    "Z1",
    "nurse",
    "axe",
    "the",
    "and",
    "if",
    "not",
    "to",
    "it",
    "2",
    "D5",
]
words = st.sampled_from(FRAGMENTS) | st.sampled_from(sorted(get_lexicon().vocabulary)) | st.text(max_size=3)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(words, max_size=16).map(" ".join))
def test_any_text_is_read_as_the_menus_commands(text):
    interpretation = read_post(text)
    command_names = {option.command_name for option in MENU.options}
    assert {order.name for order in interpretation.orders + interpretation.choices} <= command_names
    assert len(interpretation.choices) <= MAX_CHOICE_COUNT
    assert sum(map(len, set(split_actions(text, "Ann", MENU)))) <= len(text)


@pytest.mark.parametrize(
    ("text", "expected_choice"),
    [
        ("Ann goes full lumberjack on Z1.", "/attack Z1 with fire axe"),
        ("Dibs on the nurse!", "/attack Nurse with shotgun"),
        ("I defenestrate the dog.", "/attack Dog with shotgun"),
        ("Ann absquatulates through the exit.", "/flee"),
        ("Belt round Bob's thigh, tight as it will go.", "/heal Bob"),
    ],
)
def test_an_unrecognised_idiom_draws_a_question_that_offers_its_action(text, expected_choice):
    interpretation = read_post(text)
    assert not interpretation.orders
    assert expected_choice in map(str, interpretation.choices)


@pytest.mark.parametrize(
    "template", ["{action} {background}", "{background} {action} {background}", "{background} {action}"]
)
@pytest.mark.parametrize(
    ("action_text", "expected_order"),
    [
        ("I shoot the dog.", "/attack Dog with shotgun"),
        ("Ann sighs. She quickly tries to kick the nurse.", "/attack Nurse with fists"),
        ("I back away to D5.", "/move D5"),
        ("I melt into the shadows.", "/check Stealth"),
    ],
)
def test_an_action_is_found_at_any_position_in_a_long_post(template, action_text, expected_order):
    background = "The rain runs down the window, and I think of home. If it stops we will leave. " * 20
    (order,) = read_post(template.format(background=background, action=action_text)).orders
    assert str(order) == expected_order


@pytest.mark.parametrize(
    ("text", "expected_choice"),
    [
        ('"Enough," says Ann.\n\nOOC: I shoot the dog.', "/attack Dog with shotgun"),
        ("I point the shotgun at the dog.", "/attack Dog with shotgun"),
    ],
)
def test_an_action_in_a_note_or_only_prepared_is_offered(text, expected_choice):
    interpretation = read_post(text)
    assert not interpretation.orders
    assert str(interpretation.choices[0]) == expected_choice


def test_names_that_a_text_has_in_full_precede_those_that_it_has_in_part():
    names = ["Ann Lee", "Bob", "Kim"]
    assert find_mentioned_names("Ann's turn. I toss it to Bob.", names) == ["Bob", "Ann Lee"]


def test_an_item_is_found_by_a_synonym():
    assert find_mentioned_items("I toss her my hatchet.", ["pistol", "fire axe"]) == ["fire axe"]


@pytest.mark.parametrize(
    ("enemy_names", "text", "expected_target"),
    [
        (["Linebacker", "Bucs*"], "1 pose 2 shoot the bucs 3 shoot em again", "Bucs"),
        (["Linebacker", "Bucs*"], "1 pose\n2 shoot the bucs", "Bucs"),
        (["Linebacker", "Bucs*"], "I shoot one of the team", "Bucs"),
        (["Linebacker", "Bucs*"], "I shoot the team", "Bucs"),
        (["Linebacker", "Bucs*"], "I shoot the nearest one", None),
        (["Zombie 1", "Zombie 2"], "shoot z2", "Zombie 2"),
        (["Cooks*", "Skiers*"], "I shoot the ski zombies", "Skiers"),
    ],
)
def test_informal_target_is_resolved_or_asked(enemy_names, text, expected_target):
    enemies = tuple(
        Target(name[:-1], ("zombie",), is_crowd=True) if name.endswith("*") else Target(name)
        for name in enemy_names
    )
    option = ActionOption("/attack {target}", ("attack",), targets=enemies, tools=TOOLS)
    scene = "Out comes a dead linebacker, with half the team behind him."
    interpretation = read_prose(text, "Ann", ActionMenu((option,), enemies, is_fight=True), scene)
    assert [order.args for order in interpretation.orders] == ([expected_target] if expected_target else [])
    assert bool(interpretation.choices) == (expected_target is None)


@pytest.mark.parametrize(
    ("text", "expected_texts"),
    [
        ("1. pose 2. shoot him 3. reload", ["pose", "shoot him", "reload"]),
        ("1. shoot Zombie 2. Then reload", ["shoot Zombie 2. Then reload"]),
        ("1. fire 2 shots at it", ["fire 2 shots at it"]),
        ("1 shot left 2 go", []),
        ("1. swing 2. again 3. and again!", ["swing", "again", "and again!"]),
        ("1) x 2) y 3) z", ["x", "y", "z"]),
        ("oops. 1. x 2.y", ["x", "y"]),
        ("Shells left: 1. I wait.", []),
        ("1 yoink the hat\n2 again", ["yoink the hat", "again"]),
        ("First Ann ducks. Second, she shoots. Third, reloads.", ["Ann ducks.", "she shoots.", "reloads."]),
    ],
)
def test_labels_on_one_line_are_split(text, expected_texts):
    assert [span.text for span in find_labelled_spans(text)] == expected_texts


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("hit them with the axe. twice", 2),
        ("I shoot Z1 three times", 3),
        ("I kick it. Again. And again.", 3),
        ("I kick it without thinking twice", 1),
        ("ollie off the bench and bonk one", 1),
    ],
)
def test_each_repetition_of_a_blow_is_an_action(text, expected_count):
    assert len(split_actions(text, "Ann", MENU)) == expected_count


@pytest.mark.parametrize("separator", [". ", " and "])
def test_a_long_post_with_too_many_actions_gets_a_question(separator):
    interpretation = read_post(separator.join(["I run for the door", *["I shoot Z1 in the knee"] * 60]))
    assert not interpretation.orders
    assert str(interpretation.choices[0]) == "/attack Z1 with shotgun"


@pytest.mark.parametrize(
    ("text", "expected_order"),
    [
        ("Hip shot at the nurse", "/attack Nurse with shotgun"),
        ("Spinning kick at the man in the peaked cap.", "/attack Z1 with fists"),
        ("I kneel, one round into the dog.", "/attack Dog with shotgun"),
        ("I chop at the one with the clipboard.", "/attack Nurse with fire axe"),
        ("I crouch until I can see its teeth, and shoot the dog.", "/attack Dog with shotgun"),
        ("I have often pictured this. I shoot the nurse.", "/attack Nurse with shotgun"),
        ("I was going to flee. Instead I shoot the dog.", "/attack Dog with shotgun"),
        ("I'd better shoot the dog.", "/attack Dog with shotgun"),
        ("I squeeze under the desk so nobody sees me.", "/check Stealth"),
    ],
)
def test_a_modifier_or_a_subordinate_clause_does_not_suppress_an_action(text, expected_order):
    assert list(map(str, read_post(text).orders)) == [expected_order]


def test_an_enemy_that_is_left_to_an_ally_is_not_the_referent_of_a_pronoun():
    interpretation = read_post("Bob, you watch the nurse, I've got King Tut. I swing the axe at his ribs.")
    assert interpretation.choices
    assert not interpretation.orders


def test_a_question_that_its_writer_confirms_is_offered():
    interpretation = read_post("Could I shoot the dog from here? If so, I do.")
    assert (interpretation.orders, str(interpretation.choices[0])) == ((), "/attack Dog with shotgun")


def test_a_request_for_a_roll_is_offered():
    interpretation = read_post("May I make a Stealth roll?")
    assert not interpretation.orders
    assert str(interpretation.choices[0]) == "/check Stealth"


def read_throw(text):
    give_option = ActionOption(
        "/give {target} {tool}", ("give",), targets=(Target("Bob"), Target("Cleo")), tools=TOOLS[:2]
    )
    menu = ActionMenu((MENU.options[0], give_option), ENEMIES, ("Bob", "Cleo"), is_fight=True)
    return read_prose(text, "Ann", menu, SCENE)


@pytest.mark.parametrize(
    ("text", "expected_order"),
    [
        ('"Catch, Cleo!" I toss her the axe.', "/give Cleo fire axe"),
        ("Bob is unarmed. I fling the shotgun over the counter to him.", "/give Bob shotgun"),
        ("Ann throws her axe at the nurse.", "/attack Nurse with fire axe"),
    ],
)
def test_a_weapon_thrown_to_an_ally_is_a_gift(text, expected_order):
    assert list(map(str, read_throw(text).orders)) == [expected_order]


def test_a_throw_that_may_be_for_an_ally_is_asked_about():
    interpretation = read_throw('"Take it, Bob!" I lob the axe at him.')
    assert not interpretation.orders
    assert "/give Bob fire axe" in map(str, interpretation.choices)


def test_an_attribute_of_a_numbered_group_resolves_a_pronoun():
    enemies = (Target("Monk 1"), Target("Monk 2"), Target("Captain"))
    menu = ActionMenu((ActionOption("/attack {target}", ("attack",), targets=enemies),), enemies)
    scene = "Two hooded monks stand beside the Captain, a man in a red coat."
    interpretation = read_prose("The second of the hooded men laughs. I punch him.", "Ann", menu, scene)
    assert list(map(str, interpretation.orders)) == ["/attack Monk 2"]


def test_a_member_of_a_named_crowd_is_that_crowd():
    enemies = (Target("Ringmistress"), Target("Audience", is_crowd=True), Target("Monkeys", is_crowd=True))
    menu = ActionMenu(
        (ActionOption("/attack {target}", ("attack",), targets=enemies),), enemies, is_fight=True
    )
    text = "I kick a dead woman in the second row of the audience."
    (order,) = read_prose(text, "Ann", menu, "The Ringmistress, a tall woman, bows.").orders
    assert order.args == "Audience"


@pytest.mark.parametrize(
    "text", ["Can I shoot the nurse yet?", "Do I need to reload yet?", "Should I run then?"]
)
def test_question_that_ends_with_a_conjunction_takes_no_action(text):
    assert read_post(text) == Interpretation()


def test_hook_of_a_weapon_is_no_punch():
    option = ActionOption("/attack {target}", ("attack",), targets=ENEMIES, tools=(Tool("boat hook"),))
    summary = summarise_action("I jam the boat hook in its jaws", "Ann", ActionMenu((option,), ENEMIES, ()))
    assert [blow.tool_names for blow in summary.blows] == [("boat hook",)]


def read_orchard_post(text):
    """Return the reading of `text` against a woman with a masculine title, her animal, and a crowd."""
    enemies = (Target("Rotters", is_crowd=True), Target("Foreman"), Target("Boar"))
    attack = ActionOption("/attack {target}", ("attack",), targets=enemies, tools=TOOLS)
    scene = "The Foreman, a sunburnt woman, has a boar. Rotters in overalls stumble down the rows."
    return read_prose(text, "Ann", ActionMenu((attack, *MENU.options[1:]), enemies, ("Bob",), True), scene)


@pytest.mark.parametrize(
    ("text", "expected_order"),
    [
        ("I shoot her.", "/attack Foreman"),
        ("I hammer at its snout with the axe.", "/attack Boar"),
        ("I rest the barrel on a crate, wait for the boar to turn, and squeeze.", "/attack Boar"),
        ("Going to knock the stuffing out of the boar. Axe not gun please", "/attack Boar"),
        ("I get out the needle and start closing up Bob's leg.", "/heal Bob"),
        ("I leg it for the doors, and do not look back to see whether Bob follows.", "/flee"),
    ],
)
def test_oblique_post_is_read(text, expected_order):
    assert list(map(str, read_orchard_post(text).orders)) == [expected_order]


@pytest.mark.parametrize(
    "text",
    [
        "I swat the flying thing.",
        "Her shirt says Barb. Sorry Barb. Shotgun.",
        "I know what I said. Axe to the chest, and I hope it hurts.",
        "I do not like being measured. One overhand blow at it, as if driving a peg.",
    ],
)
def test_oblique_attack_draws_a_question(text):
    interpretation = read_orchard_post(text)
    assert interpretation.choices
    assert not interpretation.orders
