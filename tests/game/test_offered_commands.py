"""The commands that a receipt offers for changes that a GM only narrates."""

import pytest

from tests.support import (
    FAY,
    GM,
    RAJ,
    SUE,
    GameDriver,
    create_fight,
    create_game_under_review,
    create_house_fight,
    create_seated_game,
)


def test_narrated_end_of_a_fight_offers_its_command():
    game = create_house_fight()
    mails = game.send_mail(GM, "You slam the freezer door, so that's the fight over.", reply="round")
    assert mails.find_one(to=GM).has_text('"/endbattle"')


def test_narrated_damage_offers_its_command():
    game = create_game_under_review()
    game.send_mail(GM, "Approve\n\nThe hatch bangs open. Sue takes 2 damage from the fall.", reply="draft")
    game.send_mail(GM, "Yes", reply="receipt")
    assert game.state["characters"]["Sue"]["hp"] == 3


def test_each_narrated_loss_is_offered_as_its_command():
    game = create_game_under_review()
    story = "The shutter comes down. Sue loses 2 HP. Raj loses 1 HP. Ann loses 3 HP."
    mails = game.send_mail(GM, f"{story}\n\n/adjust Ann HP -3\nApprove", reply="draft")
    assert mails.find_one(to=RAJ, kind="round").has_text(story)
    game.send_mail(GM, "Yes", reply="receipt")
    assert [stats["hp"] for stats in game.state["characters"].values()] == [3, 4, 2]


def test_narration_of_an_enemys_hidden_number_is_still_held():
    game = create_game_under_review()
    game.send_mail(GM, "/enemy Wolf hp 9", reply="draft")
    mails = game.send_mail(GM, "Approve\n\nThe blade bites deep. Wolf is down to 2 hp.", reply="draft")
    assert mails.find_one().has_text("Not published")


def test_change_requested_beside_an_accepted_sheet_gets_its_command():
    game = GameDriver()
    game.send_mail(GM, f"/invite {FAY}", reply="welcome")
    game.send_mail(FAY, "Name: Wren\nHP: 5", reply="invitation")
    mails = game.send_mail(GM, "fine by me, give her the torch too", reply="application")
    assert mails.find_one(to=GM).has_text("is seated", '"/add Wren"')


def test_offered_command_is_run_in_a_later_round():
    game = create_seated_game()
    game.send_mail(GM, "The beam falls. Sue loses 2 HP.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Approve", reply="draft")
    mails = game.send_mail(GM, "Yes", reply="receipt")
    assert game.state["characters"]["Sue"]["hp"] == 3
    assert not mails.find_all(to=RAJ, has="Yes")


@pytest.mark.parametrize(
    ("sentence", "expected_hit_points"),
    [
        ("Sue takes 2 damage from Raj.", [3, 5, 5]),
        ("After 3 falls Sue takes 2 damage.", [3, 5, 5]),
        ("Sue takes 2 damage and Raj loses 3 HP.", [3, 2, 5]),
        ("Sue loses 1 HP from her left arm.", [4, 5, 5]),
        ("Sue heals 2 damage.", [7, 5, 5]),
        ("Sue regains 2 HP.", [7, 5, 5]),
    ],
)
def test_offer_has_the_subject_amount_and_sign_of_each_change(sentence, expected_hit_points):
    game = create_seated_game()
    game.send_mail(GM, f"The beam falls. {sentence}", reply="round")
    game.send_mail(GM, "Yes", reply="receipt")
    assert [stats["hp"] for stats in game.state["characters"].values()] == expected_hit_points


def test_second_yes_does_not_repeat_the_offered_command():
    game = create_seated_game()
    game.send_mail(GM, "The beam falls. Sue loses 2 HP.", reply="round")
    game.send_mail(GM, "Yes", reply="receipt")
    mails = game.send_mail(GM, "Yes please", reply="receipt", back=1)
    assert game.state["characters"]["Sue"]["hp"] == 3
    assert {mail.to for mail in mails} == {GM}


def test_yes_to_an_error_does_not_run_the_command_that_a_receipt_offered():
    game = create_seated_game()
    game.send_mail(GM, "The beam falls. Sue loses 2 HP.", reply="round")
    game.send_mail(GM, "/adjust Zed HP -1", reply="receipt")
    game.send_mail(GM, "Yes", reply="error")
    assert game.state["characters"]["Sue"]["hp"] == 5


def test_enemys_hidden_number_is_held_beside_a_narrated_loss():
    game = create_fight()
    game.send_mail(GM, "/close", reply="round")
    body = "Approve\n\nThe blade bites deep. Sue loses 1 HP and Wolf is down to 2 hp."
    assert game.send_mail(GM, body, reply="draft").find_one().has_text("Not published")


@pytest.mark.parametrize(
    ("reply", "body"),
    [("round", "Have the wolf attack Raj this round"), ("receipt", "/ac all 12\nThe wolf goes for Raj.")],
)
def test_an_enemys_attack_in_a_request_or_a_note_is_offered(reply, body):
    game = create_seated_game()
    game.send_mail(GM, "/enemy Wolf hp 9 ac 12 bite d20+4, d6", reply="round")
    assert game.send_mail(GM, body, reply=reply).find_one(GM).has_text("/attack Wolf at Raj")


def test_yes_above_another_command_runs_both():
    game = create_game_under_review()
    game.send_mail(GM, "Approve\n\nThe beam falls. Sue dies under it.", reply="draft")
    mails = game.send_mail(GM, f"Yes\n/handover Raj {SUE}", reply="receipt")
    assert mails.find_one(to=GM).has_text("Sue is dead", f"Raj is seated, played by {SUE}")


def test_command_below_yes_overrides_the_offer_for_the_same_character():
    game = create_game_under_review()
    game.send_mail(GM, "Approve\n\nThe beam falls. Sue loses 2 HP. Raj loses 1 HP.", reply="draft")
    game.send_mail(GM, "Yes\n/adjust Sue hp -3", reply="receipt")
    assert [stats["hp"] for stats in game.state["characters"].values()] == [2, 4, 5]


@pytest.mark.parametrize(
    ("story", "expected_values"),
    [
        ("The boat sinks. Raj is last off and has to swim for it, he loses 2 HP to the cold.", [5, 3, 5]),
        ("The gate swings open. Raj gashes his leg on the turnstile and loses 1 HP.", [5, 4, 5]),
        ("The floor gives way.\n\nSue and Ann take 2 damage each from the fall.", [3, 5, 3]),
        ("You rest in the barn. Everyone loses 1 HP to the cold.", [4, 4, 4]),
    ],
)
def test_loss_with_a_distant_or_shared_subject_is_published_and_offered(story, expected_values):
    game = create_game_under_review()
    assert game.send_mail(GM, f"{story}\n\nGood to go", reply="draft").find_one(RAJ, "round").has_text(story)
    game.send_mail(GM, "Yes", reply="receipt")
    assert [stats["hp"] for stats in game.state["characters"].values()] == expected_values


def test_narrated_items_are_offered():
    game = create_house_fight()
    game.send_mail(GM, "The bar is well stocked. Milo now has 3 molotovs and a plan.", reply="round")
    assert game.send_mail(GM, "Yes", reply="receipt").find_one(to=GM).has_text("molotov")


def test_corrected_name_is_offered_as_an_edit():
    game = create_seated_game()
    game.send_mail(GM, "Ahead are the lights of Saltmoor.", reply="round")
    game.send_mail(GM, "Oops, Saltmoor should be Saltmarrow, autocorrect", reply="round")
    assert game.send_mail(GM, "Yes", reply="receipt").find_one().has_text("lights of Saltmarrow")


@pytest.mark.parametrize(
    "answer", ["Approve\nHP: 14", "Approve. She should be tougher though\nHP: 14", "HP: 14\n\nApprove"]
)
def test_figures_beside_the_approval_of_a_sheet_amend_it(answer):
    game = GameDriver()
    game.send_mail(GM, f"/invite {FAY}", reply="welcome")
    game.send_mail(FAY, "Name: Wren\nStealth: 2", reply="invitation")
    game.send_mail(GM, answer, reply="application")
    assert game.state["characters"]["Wren"] == {"name": "Wren", "stealth": 2, "hp": 14}


def test_request_for_secrecy_in_the_approval_of_a_sheet_goes_to_the_applicant():
    game = create_seated_game()
    game.send_mail(GM, f"/invite {FAY}", reply="round")
    game.send_mail(FAY, "Name: Wren\nSecret: a zombie", reply="invitation")
    mails = game.send_mail(GM, "Ha, a zombie. Yes go on then. Don't tell the others", reply="application")
    assert "Wren" in game.state["characters"]
    assert {mail.to for mail in mails.find_all(has="tell the others")} == {GM, FAY}


def test_sheet_is_amended_in_answer_to_the_question_about_its_approval():
    game = GameDriver()
    game.send_mail(GM, f"/invite {FAY}", reply="welcome")
    game.send_mail(FAY, "Name: Wren\nDescription: a thief", reply="invitation")
    game.send_mail(GM, "Fine by me, but she should be tougher", reply="application")
    game.send_mail(GM, "Approve\nDescription: a big thief\nHP: 8", reply="error")
    assert game.state["characters"]["Wren"] == {"name": "Wren", "description": "a big thief", "hp": 8}


def test_enemy_figures_in_prose_are_not_published():
    game = create_game_under_review()
    body = "Approve\n\nThree monks rise from the mud.\n\nThe monks have 7 HP each, AC 11, and claw at +3."
    assert not game.send_mail(GM, body, reply="draft").find_all(SUE, has="AC 11")


def test_remark_beside_a_corrected_roll_does_not_replace_the_post():
    game = create_seated_game()
    game.send_mail(SUE, "I search the cart [[Perception]]", reply="round")
    mails = game.send_mail(SUE, "it does!! i wrote perception 4. fine [[d20+4]]", reply="error")
    assert mails.find_one(SUE).has_text("I search the cart [[d20+4]]")


def test_figures_below_a_long_description_are_not_a_part_of_it():
    game = GameDriver()
    sheet = "Name: Pip\nDescription: twelve year old pickpocket, says she's sixteen\nstealth 4, hp 8"
    game.send_mail(GM, f"/add {SUE}\n{sheet}", reply="welcome")
    assert game.state["characters"]["Pip"]["hp"] == 8


def test_approval_of_a_sheet_sets_a_field_that_the_sheet_omits():
    game = GameDriver("xombie")
    game.send_mail(GM, f"/invite {FAY}", reply="welcome")
    game.send_mail(
        FAY,
        "Name: Walt\nBody: 2\nMuscle: 3\nSynapse: 2\nWeapon: fire axe\nDefects: Obsessed",
        reply="invitation",
    )
    game.send_mail(GM, "Species: Variant\nApprove", reply="application")
    assert game.state["characters"]["Walt"]["injections"] == 4


def test_last_application_is_accepted_above_the_first_scene():
    game = GameDriver()
    game.send_mail(GM, f"/invite {FAY}", reply="welcome")
    game.send_mail(FAY, "Name: Big Tom\nStealth: 2", reply="invitation")
    mails = game.send_mail(GM, "Tom's fine too. Let's get going.\n\n/scene\nA cellar.", reply="application")
    assert mails.find_one(FAY, "round", "A cellar.")
