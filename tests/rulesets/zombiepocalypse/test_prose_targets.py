"""Prose that refers to the previous target or to another survivor, sent by mail."""

import pytest

from tests.support import ANN, GM, GameDriver

SETUP = f"""/add {ANN}
Name: Ann
Skill: Boats
Items: bat, pistol
/add colm@example.org
Name: Father Colm
Skill: Persuasion
/place Ann C2, Colm C8
/zombie Z1, Z2 at C3, Z3 at C6
/set zombie_speed 0
/scene
Dusk."""


def start_game():
    game = GameDriver("zombiepocalypse")
    game.send_mail(GM, SETUP, reply="welcome")
    return game


@pytest.mark.parametrize(
    ("previous_order", "text", "expected_text"),
    [
        ("/attack Z2 with bat", "swing again at the same one", "Attack Z2 with the bat"),
        ("/attack Z2 with bat", "I swing the bat at it again", "Attack Z2 with the bat"),
        ("/attack Z3 with pistol", "shoot the same zombie", "Attack Z3 with the pistol"),
        ("/attack Z3 with pistol", "shoot the nearest one", "Attack Z1 with the pistol"),
        ("/attack Z3 with pistol", "I shoot Z2 with the same gun", "Attack Z2 with the pistol"),
    ],
)
def test_prose_can_refer_to_the_previous_target(previous_order, text, expected_text):
    game = start_game()
    game.send_mail(
        ANN, previous_order, reply="round", dice={name: {"hit": [1]} for name in ("Ann", "Z1", "Z2")}
    )
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Approve", reply="draft")
    assert game.send_mail(ANN, text, reply="round").find_one(to=ANN).has_text(expected_text)


@pytest.mark.parametrize(
    "text", ["I rush to Colm's side", "get as close to Colm as I can", "run to Colm", "run up to help Colm"]
)
def test_prose_can_move_toward_another_survivor(text):
    receipt = start_game().send_mail(ANN, text, reply="round").find_one(to=ANN)
    assert receipt.has_text("Move from C2", "toward Father Colm")


def test_a_gift_to_a_distant_survivor_offers_the_move_and_is_no_attack():
    text = "I walk over to Colm and give him the pistol"
    receipt = start_game().send_mail(ANN, text, reply="round").find_one(to=ANN)
    assert receipt.has_text("6 hexes away", "1. /move toward Father Colm")


def test_the_same_target_is_asked_about_if_there_was_no_attack():
    receipt = start_game().send_mail(ANN, "swing again at the same one", reply="round").find_one(to=ANN)
    assert receipt.has_text("The target is not clear")
