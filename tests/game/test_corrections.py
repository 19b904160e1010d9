import pytest

from tests.support import (
    ANN,
    GM,
    RAJ,
    SUE,
    GameDriver,
    create_game_under_review,
    create_house_fight,
    create_seated_game,
)


def test_invalid_command_holds_the_whole_mail_until_corrected():
    game = create_seated_game()
    error = game.send_mail(SUE, "I leap the ditch.\n/rol 2d6\n/ooc\nWish me luck.", reply="round").find_one()
    assert (error.kind, game.state["posted"]) == ("error", [])
    assert error.has_text("/rol 2d6", "/roll [secret] 2d6+1 REASON")
    mails = game.send_mail(SUE, "/roll 2d6", reply="error")
    assert sorted(mail.kind for mail in mails.find_all(to=RAJ)) == ["post", "roll", "talk"]


def test_a_held_mail_is_applied_once():
    game = create_seated_game()
    game.send_mail(GM, "/adjust Sue hp +1\n/adjust Zed hp +1", reply="round")
    game.send_mail(GM, "/adjust Raj hp +1", reply="error")
    game.send_mail(GM, "/adjust Ann hp +1", reply="error")
    assert [sheet["hp"] for sheet in game.state["characters"].values()] == [6, 6, 6]


def test_resending_the_whole_mail_applies_it_once():
    game = create_seated_game()
    game.send_mail(GM, "/adjust Sue hp +1\n/adjust Zed hp +1", reply="round")
    game.send_mail(GM, "/adjust Sue hp +1\n/adjust Raj hp +1", reply="error")
    assert game.state["characters"]["Sue"]["hp"] == 6


def test_two_invalid_lines_are_corrected_in_sequence():
    game = create_game_under_review()
    game.send_mail(GM, "/veto Zed: no\n/adjust Yan hp 1\nApprove", reply="draft")
    game.send_mail(GM, "Veto Sue: no", reply="error")
    game.send_mail(GM, "/adjust Ann hp 1", reply="error")
    assert (game.state["round"], game.state["characters"]["Ann"]["hp"]) == (2, 1)


def test_sheet_is_corrected_by_one_line():
    game = GameDriver()
    game.send_mail(GM, f"/add {SUE}\nHP: 4\n/scene\nRain.", reply="welcome")
    game.send_mail(GM, "Name: Sue", reply="error")
    assert (game.state["phase"], game.state["characters"]["Sue"]["hp"]) == ("collecting", 4)


def test_duplicate_sheet_key_is_refused():
    game = GameDriver()
    sheet = f"/add {SUE}\nName: Sue\nWeapon: axe\nWeapon: bow"
    assert (
        game.send_mail(GM, sheet, reply="welcome")
        .find_one(kind="error")
        .has_text("Weapon: axe", "Weapon: bow")
    )
    assert game.send_mail(GM, "Weapon: axe, bow", reply="error").find_one(to=SUE).has_text("axe, bow")


def test_correcting_an_address_keeps_its_sheet():
    game = GameDriver()
    game.send_mail(GM, "/add sue@@example.org\nName: Sue", reply="welcome")
    assert game.send_mail(GM, f"/add {SUE}", reply="error").find_one(to=SUE).kind == "welcome"


def test_invalid_inline_roll_is_corrected_by_its_line():
    game = create_seated_game()
    assert (
        game.send_mail(SUE, "I crouch.\nI sneak [[d20+Sneek]].", reply="round")
        .find_one()
        .has_text("Sneek", "stealth")
    )
    assert (
        game.send_mail(SUE, "[[d20+Stealth]]", reply="error")
        .find_one(to=RAJ)
        .has_text("I crouch. I sneak", "d20+Stealth")
    )


def test_skip_applies_the_remainder_of_the_held_mail():
    game = create_seated_game()
    game.send_mail(SUE, "I leap.\n/dance", reply="round")
    assert game.send_mail(SUE, "/skip", reply="error").find_one(to=RAJ).has_text("I leap.")


def test_post_corrected_after_the_deadline_keeps_its_arrival_time():
    game = create_seated_game()
    game.send_mail(SUE, "I leap.\n/rol d6", reply="round")
    assert (
        game.advance_time("73h")
        .find_one(kind="draft")
        .has_text("Sue was auto-controlled, but has a mail held")
    )
    assert game.send_mail(SUE, "/roll d6", reply="error").find_one(kind="draft").has_text("I leap.")
    assert game.state["results"]["Sue"]["auto"] is False


def test_too_many_dice_are_refused():
    assert (
        create_seated_game()
        .send_mail(SUE, "/roll 1001d6", reply="round")
        .find_one(kind="error")
        .has_text("1,000")
    )


@pytest.mark.parametrize(
    ("invalid_command", "correction", "expected_text"),
    [
        ("/away until 3/4", "3 April", "away until Sat 3 Apr"),
        ("/away until 3/4", "March 4", "away until Thu 4 Mar"),
        ("/me timezone Narnia", "New York", "America/New_York"),
        ("/standin Bob", "Raj", "Raj may post for you"),
        ("/roll", "1d1+4", "= 5"),
        ("/standing if body <= 1: /pass", "if hp <= 1: /pass", "followed: if hp <= 1: /pass"),
        ("/standing\nif body <= 1: /pass\nI hide.", "if hp <= 1: /pass", "if hp <= 1: /pass I hide."),
        ("/standing\nif body < 2: /pass\nI hide.", "if hp < 2: /pass\nI run.", "if hp < 2: /pass I run."),
    ],
)
def test_argument_alone_corrects_a_command_and_is_not_a_post(invalid_command, correction, expected_text):
    game = create_seated_game()
    assert game.send_mail(SUE, invalid_command, reply="round").find_one().kind == "error"
    assert game.send_mail(SUE, correction, reply="error").find_one(to=SUE).has_text(expected_text)
    assert game.state["posted"] == []


def test_line_of_a_proxy_post_is_corrected_separately():
    game = create_seated_game()
    game.send_mail(GM, "/act Raj\nHe looks up.\nHe climbs. [[d20+Climb]]", reply="round")
    mails = game.send_mail(GM, "He climbs. [[d20+Stealth]]", reply="error")
    assert mails.find_one(to=SUE).has_text("He looks up. He climbs. [[d20+Stealth]]")


@pytest.mark.parametrize("invalid_command", ["/away until 3/4", "/standing if body <= 1: /pass"])
def test_prose_in_reply_to_an_error_is_a_post(invalid_command):
    game = create_seated_game()
    game.send_mail(SUE, invalid_command, reply="round")
    game.send_mail(SUE, "I take 2 steps.", reply="error")
    assert game.state["posted"] == ["Sue"]


def test_resume_applies_a_scene_held_by_a_pause():
    game = GameDriver()
    game.send_mail(GM, f"/add {SUE}\nName: Sue\n/pause", reply="welcome")
    game.send_mail(GM, "/scene\nRain on the roof.", reply="welcome")
    assert (
        game.send_mail(GM, "/resume", reply="error")
        .find_one(to=SUE, kind="round")
        .has_text("Rain on the roof.")
    )


def test_resume_applies_an_approval_held_by_a_pause():
    game = create_game_under_review()
    game.send_mail(GM, "/pause", reply="draft")
    game.send_mail(GM, "Rain on the roof.\n\nApprove", reply="draft")
    assert (
        game.send_mail(GM, "/resume", reply="error")
        .find_one(to=SUE, kind="round")
        .has_text("Round 2", "Rain on the roof.")
    )


def test_comment_on_an_error_keeps_the_held_narration():
    game = create_game_under_review()
    game.send_mail(GM, "Fog covers the pier.\n\n/adjust Zed HP 3\nApprove", reply="draft")
    game.send_mail(GM, "No that's not what I meant at all", reply="error")
    assert game.send_mail(GM, "/skip", reply="error").find_one(to=RAJ).has_text("Fog covers the pier.")


@pytest.mark.parametrize("answer", ["pike", "Reverend Pike please"])
def test_listed_name_corrects_the_held_command(answer):
    game = create_house_fight()
    game.send_mail(SUE, "Milo swings hard.\n/attack bishop with crowbar", reply="round")
    mail = game.send_mail(SUE, answer, reply="error").find_one(to=SUE, kind="receipt")
    assert mail.has_text("Milo swings hard.", "Reverend Pike", "crowbar")


def test_correction_may_follow_another_command():
    game = create_game_under_review()
    game.send_mail(GM, f"Fog covers the pier.\n\n/handover Raj {SUE}\nApprove", reply="draft")
    mails = game.send_mail(GM, f"/retire Sue\n/handover Raj {SUE}", reply="error")
    assert mails.find_one(to=ANN, kind="round").has_text("Fog covers the pier.")


@pytest.mark.parametrize("command", ["/roll d6", "/me timezone UTC"])
def test_unrelated_command_leaves_an_invalid_order_held(command):
    game = create_house_fight()
    game.send_mail(SUE, "Milo swings hard.\n/attack bishop with crowbar", reply="round")
    assert game.send_mail(SUE, command, reply="error").find_one(to=SUE, has="still held")
    mail = game.send_mail(SUE, "Hugo", reply="error").find_one(to=SUE)
    assert mail.has_text("Milo swings hard.", "Attack Hugo")


def test_another_order_replaces_an_invalid_order():
    game = create_house_fight()
    game.send_mail(SUE, "Milo panics.\n/attack bishop with crowbar", reply="round")
    assert game.send_mail(SUE, "/flee", reply="error").find_one(to=SUE).has_text("Milo panics.", "/flee")


def test_listed_name_with_a_question_mark_runs_nothing():
    game = create_seated_game()
    game.send_mail(GM, "/kill Zed", reply="round")
    assert game.send_mail(GM, "Sue?", reply="error").find_one().kind == "error"


@pytest.mark.parametrize("answer", ["never mind\n/skip", "Never mind.\n/adjust Sue HP 3\nApprove"])
def test_never_mind_above_a_correction_is_a_lead_in(answer):
    game = create_game_under_review()
    game.send_mail(GM, "Fog covers the pier.\n\n/adjust Zed HP 3\nApprove", reply="draft")
    mail = game.send_mail(GM, answer, reply="error").find_one(to=RAJ, kind="round")
    assert mail.has_text("Fog covers the pier.")


def test_never_mind_does_not_release_an_approval_that_it_may_retract():
    game = create_game_under_review()
    game.send_mail(GM, "Fog covers the pier.\n\n/adjust Zed HP 3\nApprove", reply="draft")
    game.send_mail(GM, "never mind\n/adjust Sue HP 3", reply="error")
    assert game.state["phase"] == "review"
