import pytest

from pbem.rules import Refusal
from tests.support import ANN, FAY, GM, RAJ, SUE, GameDriver, create_game_under_review, create_seated_game

BO = "bo@example.org"


def test_an_invited_player_is_seated_once_the_gm_approves_their_sheet():
    game = GameDriver()
    game.send_mail(GM, f"/invite Sue Lee <{SUE}>, {RAJ}<mailto:{RAJ}>", reply="welcome")
    game.send_mail(SUE, "name: Zoë O'Neil\nHP: 4\n\nThanks,\nSue", reply="invitation")
    assert game.state["characters"] == {}
    game.send_mail(GM, "Veto: too frail", reply="application")
    assert game.get_mailbox(SUE)[-1].has_text("too frail")
    game.send_mail(SUE, "HP: 6", reply="any")
    assert game.send_mail(GM, "Approve", reply="application", back=1).find_one().kind == "error"
    assert game.send_mail(GM, "Approve", reply="application").find_one(to=SUE).kind == "welcome"
    game.send_mail(GM, "/adjust zoe oneil hp +1", reply="welcome")
    assert game.state["characters"]["Zoë O'Neil"]["hp"] == 7
    assert not game.get_mailbox(SUE)[-1].has_text("Thanks")


def test_sheet_filled_in_inside_the_quoted_form_is_accepted():
    game = GameDriver()
    form = game.send_mail(GM, f"/invite {SUE}", reply="welcome").find_one(to=SUE).text
    quoted_form = "\n".join(f"> {line}" for line in form.replace("Name:", "Name: Sue").splitlines())
    body = f"On Mon, Jan 4, 2027 at 12:00 PM pbem <game@example.org> wrote:\n{quoted_form}"
    assert (
        game.send_mail(SUE, body, reply="invitation", quote=False)
        .find_one(kind="application")
        .has_text("Sue")
    )


def test_unknown_sender_joins_after_confirmation_and_gm_approval():
    game = create_seated_game()
    assert game.send_mail(BO, "/join\nName: Bo", subject="[TEST] may I?").find_one().kind == "confirm"
    game.send_mail(BO, "Yes", reply="confirm")
    assert [mail.kind for mail in game.send_mail(GM, "Approve", reply="application").find_all(to=BO)] == [
        "welcome",
        "round",
    ]


def test_a_request_without_a_sheet_leads_to_an_invitation():
    game = create_seated_game()
    game.send_mail(BO, "/join", subject="[test]")
    game.send_mail(BO, "yes", reply="confirm")
    assert game.send_mail(GM, "Approve", reply="application").find_one(to=BO).kind == "invitation"


def test_player_added_mid_round_is_not_auto_controlled():
    game = create_seated_game()
    game.send_mail(GM, f"/add {BO}\nName: Bo\n/close", reply="round")
    assert game.state["results"]["Bo"]["auto"] is False


def test_player_added_during_review_remains_after_approval():
    game = create_game_under_review()
    game.send_mail(GM, f"/add {BO}\nName: Bo", reply="draft")
    assert game.send_mail(GM, "Approve", reply="draft").find_one(to=BO).kind == "round"
    assert "Bo" in game.state["characters"]


def test_revised_sheet_requires_gm_approval():
    game = create_seated_game()
    game.send_mail(SUE, "/sheet\nStealth: 9", reply="round")
    assert game.state["characters"]["Sue"]["stealth"] == 2
    game.send_mail(GM, "Approve", reply="application")
    assert game.send_mail(SUE, "/sheet", reply="round").find_one().has_text("Stealth: 9", "HP: 5")


def test_two_characters_cannot_share_a_name():
    assert (
        create_seated_game()
        .send_mail(GM, f"/add {BO}\nName: SUE", reply="round")
        .find_one(kind="error")
        .has_text("taken")
    )


def test_a_co_gm_is_confirmed_first_and_can_approve():
    game = create_seated_game()
    assert game.send_mail(GM, f"/cogm {BO}", reply="round").find_one().kind == "confirm"
    game.send_mail(GM, "Yes", reply="confirm")
    assert {mail.to for mail in game.send_mail(GM, "/close", reply="round")} == {GM, BO}
    game.send_mail(BO, "Approve", reply="draft")
    assert game.state["round"] == 2
    assert game.send_mail(BO, f"/kick {GM}", reply="round").find_one().kind == "error"


@pytest.mark.parametrize(("sender", "body"), [(GM, "/kick Raj"), (RAJ, "/leave")])
def test_removed_player_receives_no_mail_and_cannot_act(sender, body):
    game = create_seated_game()
    game.send_mail(sender, body, reply="round")
    assert set(game.state["characters"]) == {"Sue", "Raj", "Ann"}, "the character is kept for /handover"
    assert not game.send_mail(SUE, "I go on.", reply="round").find_all(to=RAJ)
    assert [mail.to for mail in game.send_mail(RAJ, "I am back!", reply="round")] == [RAJ]


def test_the_only_gm_cannot_leave():
    assert (
        create_seated_game().send_mail(GM, "/leave", reply="round").find_one(kind="error").has_text("/cogm")
    )


def test_finish_requires_confirmation_and_is_permanent():
    game = create_game_under_review()
    game.send_mail(GM, "/finish", reply="draft")
    game.send_mail(GM, "No", reply="confirm")
    assert game.state["phase"] == "review"
    game.send_mail(GM, "Approve\n/finish\nAnd the sun rose.", reply="draft")
    mails = game.send_mail(GM, "Yes", reply="confirm")
    assert {mail.to for mail in mails.find_all(kind="finale", has=["sun rose", "I slip through"])} == {
        GM,
        SUE,
        RAJ,
        ANN,
    }
    assert game.state["phase"] == "finished"
    assert not game.advance_time("60d")
    assert game.send_mail(GM, "/scene\nMore.", reply="finale").find_one().kind == "error"


def test_configured_gm_creates_a_game_by_mail_and_a_player_can_be_in_two():
    game = create_seated_game()
    assert (
        game.send_mail(GM, f"/new Crypt freeform\n/add {SUE}\nName: Vex\n/scene\nBones.", subject="hi")
        .find_one()
        .kind
        == "confirm"
    )
    assert (
        game.send_mail(GM, "yes", reply="confirm")
        .find_one(to=SUE, kind="round")
        .subject.startswith("[crypt]")
    )
    assert game.send_mail(SUE, "I dig.", reply="round").find_one(to=GM).message["X-PBeM-Game"] == "crypt"
    assert game.state["posted"] == []
    game.send_mail(SUE, "I climb.", reply="round", back=1)
    assert game.state["posted"] == ["Sue"]


@pytest.mark.parametrize(
    ("body", "expected_text"), [("/new test freeform", "already"), ("/new two chess", "freeform")]
)
def test_new_game_requires_an_unused_tag_and_a_known_ruleset(body, expected_text):
    assert (
        create_seated_game().send_mail(GM, body, reply="round").find_one(kind="error").has_text(expected_text)
    )


def test_only_a_configured_gm_can_create_a_game():
    game = create_seated_game()
    assert game.send_mail(SUE, "/new mine freeform", reply="round").find_one().kind == "error"
    assert not game.send_mail(BO, "/new mine freeform", subject="hi")


def test_invalid_setting_error_lists_the_choices():
    with pytest.raises(Refusal, match="open or sealed"):
        GameDriver(table="closed")


@pytest.mark.parametrize("preceding_text", ["", "Here you go\n\n"])
def test_form_with_quote_markers_but_no_quote_header_is_accepted(preceding_text):
    game = GameDriver()
    game.send_mail(GM, f"/invite {SUE}", reply="welcome")
    game.send_mail(SUE, f"{preceding_text}> Name: Sue\n> HP: 3", reply="invitation", quote=False)
    game.send_mail(GM, "Approve", reply="application")
    assert game.state["characters"] == {"Sue": {"name": "Sue", "hp": 3}}


def test_accepting_an_invitation_without_a_sheet_prompts_for_one():
    game = GameDriver()
    game.send_mail(GM, f"/invite {SUE}", reply="welcome")
    assert (
        game.send_mail(SUE, "Count me in!", reply="invitation")
        .find_one(to=SUE)
        .has_text("reply with your sheet")
    )
    assert game.send_mail(SUE, "/sheet", reply="receipt").find_one().kind == "invitation"


@pytest.mark.parametrize(
    ("create_game", "extra_command", "expected_kinds"),
    [
        (create_seated_game, "", ["welcome", "round"]),
        (create_game_under_review, "", ["welcome", "draft"]),
        (create_game_under_review, "/adjust Sue hp 1", ["welcome", "draft"]),
    ],
)
def test_new_co_gm_receives_the_current_round_or_draft(create_game, extra_command, expected_kinds):
    game = create_game()
    game.send_mail(GM, f"/cogm {BO}\n{extra_command}", reply="round")
    assert [
        mail.kind for mail in game.send_mail(GM, "Yes", reply="confirm").find_all(to=BO)
    ] == expected_kinds


def test_receipt_names_the_address_of_a_whisper_to_a_replaced_player():
    game = create_seated_game()
    game.send_mail(SUE, "/whisper GM\nI have to stop playing.", reply="round")
    mails = game.send_mail(GM, f"No worries, come back any time.\n/handover Sue {FAY}", reply="whisper")
    assert mails.find_one(to=GM).has_text(f"Whispered to {SUE}")


def test_character_is_handed_to_a_player_whose_own_dies_in_the_same_mail():
    game = create_game_under_review()
    body = f"The bridge gives way under her.\n\n/kill Sue\n/handover Raj {SUE}\n\nApprove"
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(to=ANN, kind="round").has_text("The bridge gives way", "Sue is dead")
    assert mails.find_all(to=RAJ, has="handed Raj over")
    assert game.send_mail(SUE, "I wave.", reply="round").find_one(to=SUE).has_text("Raj's post for round 2")


def test_welcome_for_a_new_character_does_not_repeat_the_story():
    game = create_game_under_review()
    game.send_mail(GM, "/kill Sue\nApprove", reply="draft")
    mails = game.send_mail(GM, f"/handover Raj {SUE}\n/handover Ann {FAY}", reply="round")
    assert not mails.find_one(to=SUE, kind="welcome").has_text("The story so far")
    assert mails.find_one(to=FAY, kind="welcome").has_text("The story so far")
    game.send_mail(GM, "/kill Ann", reply="round")
    game.send_mail(FAY, "Name: Wren\nHP: 5", reply="round")
    mails = game.send_mail(GM, "Approve", reply="application")
    assert not mails.find_one(to=FAY, kind="welcome").has_text("The story so far")


@pytest.mark.parametrize(
    "private_text", ["/whisper Raj\nYou hide a knife.\n/end", "(Raj only: you hide a knife.)"]
)
def test_private_text_below_a_deferred_handover_goes_to_the_successor(private_text):
    game = create_game_under_review()
    mails = game.send_mail(GM, f"/kill Sue\n/handover Raj {SUE}\n{private_text}\n\nApprove", reply="draft")
    assert {mail.to for mail in mails.find_all(has="hide a knife")} == {GM, SUE}


@pytest.mark.parametrize(("kicked_name", "is_received"), [("Sue", True), ("Raj", False)])
def test_talk_beside_a_kick_reaches_the_kicked_player_only_in_a_reply_to_them(kicked_name, is_received):
    game = create_seated_game()
    game.send_mail(SUE, "OOC: I have to drop out, sorry all", reply="round")
    game.send_mail(GM, f"Thanks for playing!\n/kick {kicked_name}", reply="talk")
    notice = game.send_mail(GM, "Yes", reply="confirm").find_one(has="has removed you")
    assert notice.has_text("Thanks for playing!") is is_received
