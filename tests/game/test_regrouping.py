"""When groups change, each text stays readable by its original readers, and by nobody else."""

import pytest

from tests.game.group_setups import create_party
from tests.game.test_groups import BO, OBSERVER, create_split_party, list_readers, publish_round
from tests.support import ANN, GM, RAJ, SUE, GameDriver


def get_recap(game, address):
    return game.send_mail(address, "/recap", reply="any").find_one(address, "recap").text


def test_split_in_the_mail_that_seats_the_players():
    game = GameDriver("freeform")
    body = f"/add {SUE}\nName: Sue\n/add {ANN}\nName: Ann\n/scene\nYou arrive.\n/split cellar Sue\n"
    game.send_mail(GM, f"{body}/group the cellar: Water drips.\n/group main\nWind howls.", reply="welcome")
    assert list_readers(game, "You arrive") == {GM, SUE, ANN}
    assert list_readers(game, "Water drips") == {GM, SUE}
    assert list_readers(game, "Wind howls") == {GM, ANN}


@pytest.mark.parametrize("table", ["open", "sealed"])
def test_regrouping_in_an_open_round_loses_and_repeats_no_text(table):
    game = create_party(table=table)
    game.send_mail(SUE, "I ring the bell.", reply="round")
    game.send_mail(GM, f"/observer {OBSERVER}\n/split cellar: Sue, Raj", reply="round")
    game.send_mail(RAJ, "I find a skull.", reply="round")
    game.send_mail(GM, "/split main: Raj", reply="round")
    publish_round(game).find_one(RAJ, "round", "I find a skull.")
    for address in (SUE, RAJ, ANN, OBSERVER):
        recap = get_recap(game, address)
        assert recap.count("The house is dark.") == recap.count("I ring the bell.") == 1
        assert recap.count("I find a skull.") == (address in (SUE, RAJ))
    revelation = game.send_mail(GM, "/rejoin and reveal", reply="round").find_one(ANN, "recap", "a skull")
    assert not revelation.has_text("The house is dark.")


def test_veto_after_a_split_removes_the_text_from_before_it():
    game = create_party(table="sealed")
    game.send_mail(SUE, "I sprout wings.", reply="round")
    game.send_mail(GM, "/split cellar: Sue", reply="round")
    publish_round(game, "/veto Sue: no\n/approve")
    assert "wings" not in get_recap(game, ANN)


def test_queued_title_is_hidden_from_a_new_member():
    game = create_split_party()
    publish_round(game, "/group cellar\n/scene The ossuary\nBones.")
    game.send_mail(GM, "/split cellar: Ann\n/approve", reply="draft")
    assert not list_readers(game, "ossuary") & {ANN, BO}


def test_skipping_an_invalid_group_keeps_its_section_as_a_note():
    game = create_split_party()
    game.send_mail(GM, "/group celar\n/scene\nWater drips.\n/group main\nWind howls.", reply="round")
    game.send_mail(GM, "/skip", reply="error").find_one(GM, "receipt", "Water drips.")
    assert list_readers(game, "Water drips") == {GM}
    assert list_readers(game, "Wind howls") == {GM, ANN, BO}


def test_group_name_alone_corrects_an_invalid_group():
    game = create_split_party()
    game.send_mail(GM, "/group celar\nWater drips.", reply="round")
    game.send_mail(GM, "Cellar.", reply="error")
    assert list_readers(game, "Water drips") == {GM, SUE, RAJ}


def test_character_without_a_player_acts_only_in_its_own_group():
    game = create_split_party()
    game.send_mail(RAJ, "/leave", reply="round")
    assert not publish_round(game).find_one(ANN, "round").has_text("Raj")


def test_initiative_order_survives_a_split():
    game = create_party()
    game.send_mail(GM, "/enemy Rat hp 3\n/initiative Sue 20, Ann 15, Raj 9, Rat 9, Bo 1", reply="round")
    game.send_mail(GM, "/split cellar: Sue, Raj", reply="round")
    game.send_mail(GM, "/rejoin", reply="round").find_one(SUE, "round", "Sue, Ann, Raj, Rat, Bo")


def test_speaker_inside_a_whisper_stays_private():
    game = create_party()
    game.send_mail(GM, "/whisper Sue\n/as Ghost\nCome closer.", reply="round")
    game.send_mail(SUE, "Who is there?", reply="whisper")
    game.send_mail(GM, "/as Ghost\nYour aunt.", reply="whisper").find_one(SUE, "whisper", "Ghost: Your aunt.")
    assert list_readers(game, "Come closer") == list_readers(game, "Your aunt") == {GM, SUE}


def test_edit_corrects_every_copy_and_prefers_whole_words():
    game = create_split_party()
    game.send_mail(
        GM, "/group all\nThe cat wakes.\n/group cellar\n/scene Vault\nRats scatter.", reply="round"
    )
    game.send_mail(GM, "/edit 'cat' 'dog'\n/edit \"the HOUSE\" \"The inn\"", reply="round")
    assert all(text in get_recap(game, ANN) for text in ("The dog wakes.", "The inn is dark."))
    assert all(text in get_recap(game, SUE) for text in ("The dog wakes.", "Vault", "Rats scatter."))


def test_narration_for_a_group_that_the_approval_rejoins_ends_its_story():
    game = create_split_party()
    game.send_mail(GM, "/close", reply="round")
    body = "/group cellar\nThe ceiling comes down.\n\n/rejoin\n\nYou meet at the pier.\n\nApprove"
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(SUE).has_text("The ceiling comes down", "You meet at the pier")
    assert list_readers(game, "The ceiling comes down") == {GM, SUE, RAJ}
    assert "The ceiling comes down" in get_recap(game, SUE)
    assert "The ceiling comes down" not in get_recap(game, ANN)


def test_receipt_labels_the_narration_of_each_group():
    game = create_split_party()
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Great stuff. Approve\n\nBelow: water drips.\n\nAbove: wind howls.", reply="draft")
    game.send_mail(GM, "/group cellar\nWater drips.\n\n/group main\nWind howls.", reply="confirm")
    answer = game.send_mail(GM, "Approve", reply="draft").find_one(GM, has="is published")
    assert answer.has_text("For cellar: Water drips.", "For main: Wind howls.")
    assert not answer.has_text("still held")


def test_mail_is_sent_again_with_its_groups_below_the_approval():
    game = create_split_party()
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Approve\n\nBelow: water drips.\n\nAbove: wind howls.", reply="draft")
    game.send_mail(GM, "Approve\n\n/group cellar\nWater drips.\n\n/group main\nWind howls.", reply="confirm")
    assert list_readers(game, "Water drips") == {GM, SUE, RAJ}
