"""Input from players and GMs who have not read the documentation, through mail."""

import pytest

from tests.rulesets.freeform.test_freeform_play import GOBLINS, approve_draft, close_round, start_game
from tests.support import GM, RAJ, SUE, GameDriver

UNARMED_SHEET = "HP: 12\nAC: 10\nStealth: 4"
OAR_ATTACK = "/attack Goblin 2 with oar d20+3, 1d6+1"


def send_post(game, text):
    return game.send_mail(SUE, text, reply="round").find_one(to=SUE, kind="receipt")


def send_sheet(text):
    game = GameDriver("freeform")
    game.send_mail(GM, "/invite ben@example.org", reply="welcome")
    return game, game.send_mail("ben@example.org", text, reply="invitation").find_one(to="ben@example.org")


@pytest.mark.parametrize(
    ("args", "expected"),
    [("Lore 3", 3), ("Lore: 3", 3), ("HP 8, Lore 3", 3), ("Lore 60%", 60), ("new Lore -1", -1)],
)
def test_adjust_adds_a_figure(args, expected):
    game = start_game(sheet=UNARMED_SHEET)
    assert game.send_mail(GM, f"/adjust Sue {args}", reply="round").find_one(to=SUE).has_text("Lore is now")
    assert game.state["characters"]["Sue"]["lore"] == expected


@pytest.mark.parametrize("args", ["Stelth 3", "PH 3", "Mana -3", "takes 3", "damage 3", "Raj HP 3"])
def test_adjust_adds_an_ambiguous_figure_only_with_the_keyword(args):
    game = start_game(sheet=UNARMED_SHEET)
    error = game.send_mail(GM, f"/adjust Sue {args}", reply="round").find_one(kind="error")
    assert error.has_text(f"/adjust Sue new {args}")
    assert game.send_mail(GM, f"/adjust Sue new {args}", reply="error").find_one(to=SUE).has_text("is now")


def test_a_gm_attack_by_a_character_is_answered_with_act():
    game = start_game(GOBLINS, UNARMED_SHEET)
    close_round(game, "I scream.")
    body = "/attack Goblin 1 at Raj\n/attack Sue at Goblin 2 with oar"
    assert game.send_mail(GM, body, reply="draft").find_one(kind="error").has_text(f"/act Sue {OAR_ATTACK}")
    draft = game.send_mail(GM, f"/act Sue {OAR_ATTACK}", reply="error").find_one(kind="draft")
    assert draft.has_text("Sue attacks Goblin 2 with oar")
    assert draft.has_text("Goblin 1 attacks Raj")
    assert draft.has_text("I scream.")


def test_the_draft_offers_attacks_for_idle_enemies():
    game = start_game(GOBLINS)
    command = "/attack Goblin 1 to Goblin 3 at Sue, Raj"
    assert close_round(game, "/attack Goblin 2", [1]).has_text(command)
    draft = game.send_mail(GM, command, reply="draft").find_one(kind="draft")
    assert draft.has_text("Goblin 3 attacks Sue")
    assert not draft.has_text("No enemy attacks")


def test_the_draft_offers_no_attack_for_hidden_or_dead_enemies():
    assert not close_round(start_game(GOBLINS, scene="It is dark."), "I wait.").has_text("No enemy attacks")
    game = start_game(GOBLINS)
    close_round(game, "I wait.")
    draft = game.send_mail(GM, "/kill enemies", reply="draft").find_one(kind="draft")
    assert not draft.has_text("No enemy attacks")


def test_a_prose_attack_without_an_attack_line_is_reported_to_the_player_and_the_gm():
    game = start_game(GOBLINS, UNARMED_SHEET)
    assert send_post(game, "Sue screams and whacks the second one with her oar").has_text(OAR_ATTACK)
    draft = game.send_mail(GM, "/close", reply="round").find_one(kind="draft")
    assert draft.has_text(f"/act Sue {OAR_ATTACK}")


@pytest.mark.parametrize(
    "post", ["I hide behind the oar.", "I don't attack the goblins.", "I talk with the goblin."]
)
def test_prose_without_an_attack_has_no_remark(post):
    assert not send_post(start_game(GOBLINS, UNARMED_SHEET), post).has_text("no attack")


def test_the_corrected_attack_adds_the_line_and_attacks():
    game = start_game(GOBLINS, UNARMED_SHEET)
    error = game.send_mail(SUE, "Again!\n/attack Goblin 2 with oar", reply="round").find_one(kind="error")
    assert error.has_text(OAR_ATTACK)
    game.send_mail(SUE, OAR_ATTACK, reply="error", dice={"Sue": {"inline": [19, 3]}})
    game.send_mail(GM, "/close", reply="round")
    assert "oar" not in game.state["characters"]["Sue"]
    approve_draft(game)
    assert game.state["enemies"]["Goblin 2"]["hp"] == 3
    assert game.state["characters"]["Sue"]["oar"] == "d20+3, 1d6+1"


@pytest.mark.parametrize(
    "post",
    [
        "/attack Goblin 2 with oar\n/adjust Sue oar d20+3, 1d8",
        "I hit the second goblin with my oar.\n/adjust oar d20+3, 1d8",
        "/attack Goblin 2 with my oar d20+3, 1d8 adv",
    ],
)
def test_a_post_uses_the_attack_line_that_it_adds(post):
    game = start_game(GOBLINS, UNARMED_SHEET)
    assert close_round(game, post).has_text("Sue attacks Goblin 2 with oar")
    game.send_mail(GM, "/veto Sue", reply="draft")
    approve_draft(game)
    assert "oar" not in game.state["characters"]["Sue"]


def test_an_attack_line_in_prose_is_offered_as_an_adjustment():
    game = start_game(GOBLINS, UNARMED_SHEET)
    assert send_post(game, "I hit the second goblin.\n\nOar: d20+3, 1d8").has_text("/adjust Oar d20+3, 1d8")
    assert close_round(game, "/adjust Oar d20+3, 1d8").has_text("Sue attacks Goblin 2 with Oar")


@pytest.mark.parametrize(
    ("post", "roll"),
    [
        ("Sue sneaks up to the door, rolling stealth", "[[Stealth]]"),
        ("I hold up the lens. roll d20", "[[d20]]"),
        ("I creep in and make a stealth check.", "[[Stealth]]"),
        ("I look around and roll for perception.", "[[d20 Perception]]"),
    ],
)
def test_a_roll_in_words_is_offered(post, roll):
    game = start_game(sheet=UNARMED_SHEET)
    assert send_post(game, post).has_text(f'Reply "{roll}"')
    receipt = game.send_mail(SUE, roll, reply="receipt").find_one(to=SUE, kind="receipt")
    assert receipt.has_text("Rolled when the round closes")
    assert not receipt.has_text("double brackets")


@pytest.mark.parametrize("post", ["Sue rolls her eyes.", "I roll a barrel down.", 'I say "roll d20".'])
def test_other_uses_of_roll_have_no_remark(post):
    assert not send_post(start_game(sheet=UNARMED_SHEET), post).has_text("double brackets")


@pytest.mark.parametrize(
    ("lines", "is_figure"),
    [
        ("description: defrocked nun, knows about ghosts\nlore 3", True),
        ("Class: nun\nlore 3", True),
        ("description: a nun, formerly of the\nlore 3", False),
        ("Inventory: rope\nlore 3", False),
    ],
)
def test_a_figure_without_a_colon_ends_a_text_value(lines, is_figure):
    game = start_game(sheet=f"{lines}\nknife: d20+2, 1d4")
    assert ("lore" in game.state["characters"]["Sue"]) is is_figure


def test_kill_announces_only_a_shown_enemy():
    game = start_game(f"{GOBLINS}\n/enemy Assassin hp 5")
    mails = game.send_mail(GM, "/kill Goblin 2, Assassin", reply="round") + game.advance_time("10m")
    [text] = [mail.text for mail in mails if mail.to == RAJ]
    assert "Goblin 2 is dead." in text
    assert "Assassin" not in text


def test_a_dead_character_is_listed_as_dead():
    game = start_game()
    close_round(game, "I fall.")
    mails = game.send_mail(GM, "/kill Sue\nApprove", reply="draft")
    assert mails.find_one(to=GM, kind="receipt").has_text('"/adjust Sue HP 1" revives Sue.')
    assert mails.find_one(to=RAJ, kind="round").has_text("Sue: dead")


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("I'm in! I'll be Tobb, a big deckhand. Can swim.\n\nBen", "a big deckhand. Can swim."),
        ("Hi Gail,\n\nI'll be Tobb, a deckhand.\n\nThanks,\nBen", "a deckhand."),
        ("I'm in, I'll be Tobb, a deckhand\n\nBen x", "a deckhand"),
        ("a big deckhand called Tobb.\n\n- Ben", "a big deckhand called Tobb."),
        ("I'll be Tobb, a deckhand. Secretly he is a spy. He has a knife.", "a deckhand."),
    ],
)
def test_a_prose_sheet_becomes_a_description(prose, expected):
    game, error = send_sheet(prose)
    assert error.has_text(f"Description: {expected}")
    assert error.has_text("Notes: Secretly he is a spy. He has a knife.") is ("spy" in prose)
    game.send_mail("ben@example.org", "Yes", reply="error")
    game.send_mail(GM, "/approve", reply="application")
    game.send_mail(GM, "/scene\nFog.", reply="welcome")
    assert game.state["characters"]["Tobb"]["description"] == expected


def test_a_bare_weapon_name_prompts_a_question():
    game = start_game(GOBLINS, "HP: 12\nBoathook: d20+4, 1d8+2")
    assert send_post(game, "Boathook. Please dice, just once").has_text("1. /attack Goblin 1 with Boathook")


def test_the_receipt_reports_a_cancelled_attack():
    game = start_game(GOBLINS, "HP: 12\nPistol: d20+4, 1d8+2")
    assert not send_post(game, "Sue shoots Goblin 1").has_text("no attack")
    assert send_post(game, "oh wait actually no, she drags Raj out of the way instead").has_text("no attack")


def test_the_missing_ac_warning_is_not_repeated_for_each_enemy():
    game = start_game(sheet="HP: 12")
    body = "/enemy Rat 1 hp 8 ac 11 claw d20+3, 1d6\n/enemy Rat 2 hp 8 ac 11 claw d20+3, 1d6"
    receipt = game.send_mail(GM, body, reply="round").find_one(to=GM, kind="receipt")
    assert " ".join(receipt.text.split()).count("have no AC") == 1


def test_enemy_attacks_in_prose_are_answered_with_commands():
    game = start_game(GOBLINS)
    close_round(game, "I scream.")
    body = "No, the first goblin goes for Sue and the second one attacks Raj."
    response = game.send_mail(GM, body, reply="draft").find_one(to=GM)
    assert response.has_text("/attack Goblin 1 at Sue", "/attack Goblin 2 at Raj")
