"""The round that a GM's `/attack` is for, and the target of an attack in prose."""

import pytest

from tests.support import GM, SUE, create_seated_game

CLAWS = "Claws d20+4, 1d6"


def start_fight():
    game = create_seated_game()
    setup = "/enemy Drowned x2 hp 8 ac 1\n/ac all 12\n/adjust Sue Knife d20+4, 1d4\n"
    game.send_mail(GM, f"{setup}\nTwo drowned men climb out of the bilge.", reply="round")
    return game


def test_one_new_attack_is_shared_by_the_attackers_before_it():
    mails = start_fight().send_mail(
        GM, f"/attack Drowned 1 at Sue, Drowned 2 at Raj with {CLAWS}", reply="round"
    )
    assert mails.find_one(to=GM, kind="receipt").has_text("Drowned 1 at Sue with Claws")


def test_attack_below_the_narration_of_an_approval_is_for_the_next_round():
    game = start_fight()
    game.send_mail(GM, f"/attack Drowned 2 at Raj with {CLAWS}\n/close", reply="round")
    mails = game.send_mail(GM, "Approve\n\nIt turns on the girl.\n\n/attack Drowned 2 at Ann", reply="draft")
    results = mails.find_one(to=SUE, kind="round")
    assert results.has_text("Drowned 2 attacks Raj")
    assert not results.has_text("Drowned 2 attacks Ann")
    assert game.send_mail(GM, "/close", reply="round").find_one(GM, "draft").has_text("Drowned 2 attacks Ann")


def test_attack_that_the_draft_lacks_is_published_with_it():
    game = start_fight()
    game.send_mail(GM, "/close", reply="round")
    mails = game.send_mail(
        GM, f"Approve\n\nIt lunges.\n\n/attack Drowned 2 at Ann with {CLAWS}", reply="draft"
    )
    assert mails.find_one(to=SUE, kind="round").has_text("Drowned 2 attacks Ann")


@pytest.mark.parametrize("roll", ["", " [[Knife]]"])
def test_enemy_that_the_writer_gets_behind_is_the_target(roll):
    game = start_fight()
    game.send_mail(SUE, f"Sue slips behind drowned 2 and stabs it{roll}", reply="round")
    assert game.send_mail(GM, "/close", reply="round").find_one(GM, "draft").has_text("Sue attacks Drowned 2")


def test_pronoun_for_an_enemy_that_the_writer_passes_draws_a_question():
    mails = start_fight().send_mail(SUE, "Sue darts past drowned 2 and stabs it", reply="round")
    assert mails.find_one(to=SUE).has_text("1. /attack Drowned 2")


def test_gm_redirects_a_post_in_words():
    game = start_fight()
    game.send_mail(SUE, "I stab drowned 1", reply="round")
    game.send_mail(GM, "/close", reply="round")
    text = "The first one's already dead so have Sue attack Drowned 2 instead"
    assert game.send_mail(GM, text, reply="draft").find_one(GM, "draft").has_text("Sue attacks Drowned 2")


def test_gm_answers_an_open_question_in_words():
    game = start_fight()
    game.send_mail(SUE, "Sue stabs the harbourmaster", reply="round")
    game.send_mail(GM, "/close", reply="round")
    draft = game.send_mail(GM, "Sue obviously means drowned 2.", reply="draft").find_one(GM, "draft")
    assert draft.has_text("Sue attacks Drowned 2")


def test_narrated_attack_of_an_enemy_is_offered():
    game = start_fight()
    mails = game.send_mail(GM, "The water churns. Drowned 2 attacks Raj.", reply="round")
    assert mails.find_one(GM).has_text("/attack Drowned 2 at Raj")


@pytest.mark.parametrize(
    ("body", "is_attack"), [("sorry was away!! knife it in the back", True), ("Knife it is.", False)]
)
def test_name_of_a_weapon_is_a_verb_before_an_object(body, is_attack):
    receipt = start_fight().send_mail(SUE, body, reply="round").find_one(SUE)
    assert receipt.has_text("Attack Drowned 1 with Knife", "It was read as") == is_attack
