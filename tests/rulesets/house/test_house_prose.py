"""Prose and loosely worded commands, sent by mail."""

import pytest

from tests.game.test_prose_actions import JOE, close_round, send_post, start_game
from tests.support import GM


def test_a_supply_is_adjusted_by_its_alias():
    mails = start_game().send_mail(GM, "/adjust Joe shells 2", reply="round")
    assert mails.find_one(to=GM).has_text("bullets goes from 12 to 2")


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("/attack vicar with golf club", "Attack Reverend Pike with golf club"),
        ("/attack the postman with golf club", 'no monster called "postman"'),
        ("/attack vicar with bazooka", "Nothing in your mail was done"),
        ("Joe saves his bullets and clubs Hugo with the butt of the handgun", "Attack Hugo with gun butt"),
        ("/attack Hugo with handgun butt", "Attack Hugo with gun butt"),
    ],
)
def test_an_attack_may_describe_its_target_and_weapon(text, expected_text):
    monsters = "/monster Zombie named Hugo\n/monster Zombie named Reverend Pike\n"
    game = start_game(monsters, "Hugo turns round just as the vicar sits up.")
    assert send_post(game, text).has_text(expected_text)


def test_suggested_attacks_cover_each_group_of_monsters():
    game = start_game("/monster Zombie x5\n/monster Frank\n")
    close_round(game)
    mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=JOE, kind="round")
    assert mail.has_text("/attack Frank")
    assert " ".join(mail.text.split()).count("/attack Zombie") == 1


@pytest.mark.parametrize(
    ("text", "expected_texts"),
    [
        (
            "Joe leaves Sally the handgun and all his shells, then shifts the plough",
            ["gets handgun", "12 bullets"],
        ),
        ("Joe leaves the handgun with Sally.", ["gets handgun"]),
        ("Joe takes Sally's bat and patches up his shoulder", ["stays with Sally", "/check First Aid"]),
        ("Joe screams at Hugo to get off him. can I roll threaten?", ["/check Threaten"]),
    ],
)
def test_a_request_outside_a_fight_is_executed_or_answered(text, expected_texts):
    assert send_post(start_game("", "The hall is quiet."), text).has_text(*expected_texts)


@pytest.mark.parametrize(
    "text", ["Joe leaves Sally and the handgun behind.", "Joe leaves Sally's bat alone."]
)
def test_leaving_is_not_always_a_gift(text):
    assert not send_post(start_game("", "The hall is quiet."), text).has_text("/give")


@pytest.mark.parametrize(
    "text",
    [
        "Joe gives Sally 4 bullets for the handgun.",
        "Joe gives Sally 4 bullets, handgun still in his fist.",
        "Joe gives Sally 4 bullets, keeping the handgun.",
        "Joe gives Sally 4 bullets but not the handgun.",
    ],
)
def test_a_gift_excludes_an_item_that_is_only_mentioned(text):
    receipt = send_post(start_game("", "The hall is quiet."), text)
    assert receipt.has_text("gets 4 bullets")
    assert not receipt.has_text("gets handgun")


@pytest.mark.parametrize(("victim", "expected_argument"), [("him", "NAME"), ("Joe", "Joe")])
def test_an_objection_to_a_monsters_target_offers_retarget(victim, expected_argument):
    game = start_game()
    send_post(game, "I hit Frank with the golf club.")
    close_round(game)
    text = f"Hmm, Joe did say he was in front of Sally so Frank should be hitting {victim} instead."
    assert (
        game.send_mail(GM, text, reply="draft")
        .find_one(to=GM)
        .has_text(f"/retarget Frank {expected_argument}")
    )


def test_a_check_beside_an_approval_names_one_round():
    game = start_game()
    close_round(game)
    receipt = game.send_mail(GM, "/check Joe Jump hard\nApprove", reply="draft").find_one(
        to=GM, kind="receipt"
    )
    assert receipt.has_text("is for the next round", "Joe rolls Jump.")


def test_prose_can_refer_to_the_previous_target():
    game = start_game("/monster Zombie x3\n/adjust Zombie 2 hits 3\n", "Dusk.")
    send_post(game, "/attack Zombie 2 with golf club")
    close_round(game)
    game.send_mail(GM, "Approve", reply="draft")
    assert send_post(game, "swing again at the same one").has_text("Attack Zombie 2 with golf club")


@pytest.mark.parametrize(("damage", "is_announced"), [(1, True), (20, False)])
def test_a_check_mark_is_not_announced_for_a_character_who_dies_in_that_round(damage, is_announced):
    game = start_game("")
    game.send_mail(JOE, "/check Guns", reply="round", dice={"Joe": {"skill": [6]}})
    close_round(game)
    mails = game.send_mail(GM, f"/difficulty Joe hard\n/hazard Joe {damage}\nApprove", reply="draft")
    assert mails.find_one(to=JOE, kind="round").has_text("earns a check mark") == is_announced


def test_a_change_of_target_keeps_the_weapon():
    game = start_game("/monster Zombie x2\n")
    game.send_mail(GM, "/adjust Joe +bike lock", reply="round")
    send_post(game, "Joe swings the bike lock at zombie 1.")
    receipt = send_post(game, "oh wait Sally's already on that, I'll go for zombie 2 instead")
    assert receipt.has_text("Attack Zombie 2 with bike lock")


def test_a_weapon_that_is_not_carried_is_offered_as_improvised_and_the_gm_sees_an_unclear_answer():
    game = start_game("/monster Zombie\n")
    assert send_post(game, "Joe lobs a molotov at it").has_text("1. /attack Zombie with improvised molotov")
    game.send_mail(JOE, "no the other thing, the GM said I could", reply="receipt")
    assert game.send_mail(GM, "/close", reply="round").find_one(GM, "draft").has_text("the GM said I could")


def test_a_reversal_in_reply_to_the_round_changes_the_target():
    game = start_game("/monster Zombie x3\n")
    send_post(game, "Joe shoots zombie 1")
    assert send_post(game, "actually no, make that zombie 3").has_text("Attack Zombie 3 with handgun")


def test_a_pronoun_is_the_prop_that_was_picked_up():
    text = "Ooh a character with legs. Joe picks up Stan's wrench and finishes Frank off with it"
    assert send_post(start_game(), text).has_text("Attack Frank with wrench")


@pytest.mark.parametrize(
    ("ruling", "is_held"), [("/retarget Mummy Joe", False), ("/retarget Frank Sally", True)]
)
def test_approval_is_held_if_its_ruling_kills_a_character_that_it_does_not_name(ruling, is_held):
    game = start_game("/monster Frank\n/monster Mummy\n/adjust Joe hp 1\n")
    send_post(game, "/pass")
    game.send_mail(GM, "/close", reply="round", dice={"Frank": {"attack": [1]}, "Mummy": {"attack": [8]}})
    mails = game.send_mail(GM, f"{ruling}\nApprove", reply="draft")
    assert bool(mails.find_all(GM, "confirm", "Your changes kill Joe")) == is_held
    assert bool(mails.find_all(JOE, "round")) != is_held
    if is_held:
        assert game.send_mail(GM, "Yes", reply="confirm").find_one(JOE, "round", "Joe dies")
