"""Short replies that correct a post or a sheet, and other text that must stay out of the story."""

import pytest

from pbem.game.parsing.sign_offs import remove_first_name
from pbem.game.parsing.talk import find_talk
from tests.game.test_prose_actions import JOE, send_post, start_game
from tests.support import GM, GameDriver

TOM = "tom@example.org"
STATS = "Body: 2\nMuscle: 2\nSynapse: 2\nDefects: Paranoid"
XOMBIE_SETUP = f"""/add {JOE}
Name: Pruitt
{STATS}
Weapon: hockey stick (Light Melee)
Gear: flare gun
/add {TOM}
Name: Tom
{STATS}
/named The Harbourmaster body 4 threat 4
/horde fishwives 20 points threat 2
/scene
The Harbourmaster, a giant in oilskins, has brought the fishwives."""


def start_xombie_fight():
    game = GameDriver("xombie")
    game.send_mail(GM, XOMBIE_SETUP, reply="welcome")
    return game


@pytest.mark.parametrize(
    ("post", "reply", "expected_text"),
    [
        ("I hit the Harbourmaster.", "no i meant the fishwives", "/target fishwives"),
        ("I hit the Harbourmaster.", "no i meant the flare gun not the hockey stick", "can be: hockey stick"),
        ("I hit the Harbourmaster.", "no I'm not attacking, I'm healing Tom", "now takes no action"),
        ("I hit the Harbourmaster.", "Pruitt isn't attacking, he shields Tom", "/assist shield Tom"),
        ("I hit the Harbourmaster.", "No, that's three actions", "number each one"),
        (
            "I hit the Harbourmaster.",
            "that was meant to be two actions, a kick and a whack",
            "number each one",
        ),
        ("I hit the Harbourmaster.", "that's not what I meant", "Your post is unchanged"),
        ("whacks ankles with the stick", "the fish ladies", "/target fishwives"),
        ("whacks ankles with the stick", "the one in oilskins", "/target The Harbourmaster"),
        ("whacks ankles with the stick", "the flare gun", "not clear which choice"),
    ],
)
def test_a_correction_or_an_answer_is_not_relayed(post, reply, expected_text):
    game = start_xombie_fight()
    send_post(game, post)
    mails = game.send_mail(JOE, reply, reply="receipt")
    assert mails.find_one(to=JOE).has_text(expected_text)
    assert not any(mail.has_text(reply) for mail in mails)


@pytest.mark.parametrize(
    ("reply", "expected_text"),
    [
        ("not Frank, the mummy", "Attack Mummy with handgun"),
        ("I meant the golf club", "Attack Frank with golf club"),
        ("I'm not shooting Frank, I'm shooting the mummy", "Attack Mummy with handgun"),
        ("Frank doesn't fight", "Attack Frank with handgun"),
        ("No. Not again.", "No. Not again."),
        ("No, the mummy shambles closer", "Attack Frank with handgun"),
    ],
)
def test_only_a_correction_changes_the_order(reply, expected_text):
    game = start_game()
    send_post(game, "I shoot Frank.")
    assert send_post(game, reply, "receipt").has_text(expected_text)


def test_an_unapplied_correction_can_be_published_as_story():
    game = start_game()
    send_post(game, "I shoot Frank.")
    assert send_post(game, "I meant the bazooka", "receipt").has_text("Your post is unchanged")
    assert send_post(game, "Post", "receipt").has_text("I shoot Frank.", "I meant the bazooka")


def test_healing_in_a_fight_names_the_missing_skill():
    receipt = send_post(start_xombie_fight(), "Pruitt runs over to Tom and does first aid on him.")
    assert receipt.has_text("takes the Field Medic skill")


@pytest.mark.parametrize(
    ("reply", "expected_text"),
    [
        ("her name is Wren, I said! 2 and 2 is fine", "== Wren"),
        ("2 and 3 is fine", "spends 9 of 7"),
        ("Name: Wren", 'needs your "Yes"'),
    ],
)
def test_only_the_suggested_sheet_values_are_accepted(reply, expected_text):
    game = GameDriver("xombie")
    game.send_mail(GM, f"/invite {JOE}", reply="welcome")
    sheet = "I want to play Wren. Body 1, muscle 3, synapse 3, has a pistol, is paranoid and acrobatic. Ok?"
    assert send_post(game, sheet, "invitation").has_text("Name: Wren", "Muscle: 2")
    assert send_post(game, reply, "error").has_text(expected_text)


@pytest.mark.parametrize(
    ("text", "expected_remarks"),
    [
        ("ooc go on tom!!!", ["go on tom!!!"]),
        ("I duck.\nOoc, nice one", ["nice one"]),
        ("Oocytes divide.", []),
    ],
)
def test_a_line_that_starts_with_ooc_is_talk(text, expected_remarks):
    assert [words for _, words in find_talk(text)] == expected_remarks


@pytest.mark.parametrize(
    "text", ["Dev", "Who is it?\n\nDev", "It reads:\n\nDev", "I wave.\n\nTom", "I wave.\nDev"]
)
def test_a_name_that_may_be_story_is_kept(text):
    assert remove_first_name(text, ["dev", "Tom Hale"], ["Big Tom"]) == text


def test_the_first_name_of_the_sender_is_removed_from_a_post():
    receipt = send_post(start_xombie_fight(), "I duck.\n\nJoe")
    assert receipt.has_text("I duck.")
    assert "Joe" not in receipt.text
