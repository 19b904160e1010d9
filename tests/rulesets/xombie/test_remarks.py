"""The prices, cues and grade reasons of a Xombie game."""

from tests.rulesets.xombie.driver import XombieDriver, build_sheet
from tests.support import GM, SUE


def test_prices_are_listed_and_explain_an_unaffordable_purchase():
    game = XombieDriver(scene="")
    assert game.send_post("Sue", "/spend").find_one(SUE).has_text("Muscle 4", "Field Medic 5")
    receipt = game.send_post("Sue", "I jump it. also put my xp in muscle").find_one(SUE)
    assert receipt.has_text("Muscle costs 4 XP, and Sue has 0")
    game.send_gm_mail("/adjust Sue xp 4")
    receipt = game.send_post("Sue", "/post\nI jump it. I put my xp in muscle").find_one(SUE)
    assert receipt.has_text("Muscle is now 3")
    assert "No XP" not in receipt.text


def test_a_cue_is_not_repeated_while_its_scene_lasts():
    game = XombieDriver(scene="")
    mail_count = len(game.get_mailbox(GM))
    for _ in range(2):
        game.send_gm_mail("A soldier gives you an order.")
        game.play_round("I wait.")
    assert sum("Cue for Sue" in mail.text for mail in game.get_mailbox(GM)[mail_count:]) == 1


def test_names_do_not_make_an_action_a_repeat():
    game = XombieDriver(build_sheet(weapon="flare gun (Light Ranged)"))
    game.play_round("Sue takes a pull of rum and fires a flare into the feather boas.")
    game.play_round("1. Sue steps forward.\n2. She fires a flare straight down its throat.")
    assert game.draft.has_text("Suggested Flair")
    assert not game.draft.has_text("repeats an earlier move")
