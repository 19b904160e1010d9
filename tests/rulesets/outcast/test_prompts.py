"""The decisions, prompts and remarks of an Outcast game."""

from tests.rulesets.outcast.driver import OutcastDriver, get_address


def test_death_is_a_decision_and_an_injury_can_revert_it():
    game = OutcastDriver("/enemy Deacon health 9 harm 9 armor 1")
    game.send_player_mail("Hanna", "/move fight", [3, 3])
    draft = game.close_round()
    assert draft.has_text("Hanna dies, unless", "health 8, after armor stops 1")
    assert "/infect" not in draft.text
    round_mail = game.send_rulings("/approve").find_one(to=get_address("Hanna"), kind="round")
    assert round_mail.has_text("Hanna is dead, unless you trade")
    assert "cannot act" not in round_mail.text


def test_rulings_answer_the_requests_for_prices_and_finds():
    game = OutcastDriver()
    game.send_player_mail("Borys", "/move run", [3, 3])
    game.send_player_mail("Tamara", "/move scavenge", [3, 3])
    assert game.close_round().has_text("name the price", "award supplies")
    draft = game.send_rulings("/trust Hanna Borys -1", "/day").find_one(kind="draft")
    assert draft.text.count("name the price") == 1
    draft = game.send_rulings("/resources drugs -1 gas +2").find_one(kind="draft")
    assert draft.has_text("Nothing needs a decision")


def test_choices_are_read_beside_another_action():
    game = OutcastDriver()
    game.send_player_mail("Hanna", "/move scary huh", [3, 3])
    game.play_move("Tamara", "scavenge", [6, 6])
    game.send_player_mail("Hanna", "they drop their stuff! and then I sit down")
    game.send_player_mail("Tamara", "For my find I want a flare gun. I floor it.\n/move keep cool")
    game.publish_round()
    assert game.has_published_text("Borys", '"Scary, huh?": they drop their stuff')
    assert game["Tamara"]["gear"][-1] == "flare gun (1 harm, Far, Unreliable)"


def test_unneeded_drugs_get_a_remark():
    mails = OutcastDriver().send_player_mail("Borys", "I take my drugs and get in the dinghy")
    assert mails.find_one(to=get_address("Borys")).has_text("No Drugs are spent")


def test_rated_gear_replaces_its_unrated_namesake():
    game = OutcastDriver("/gear Hanna a spade", "/gear Hanna spade (2 harm)")
    assert [item for item in game["Hanna"]["gear"] if "spade" in item] == ["spade (2 harm)"]
