"""A GM's replies that mix commands, an approval and prose."""

import pytest

from tests.support import GM, RAJ, SUE, GameDriver, create_game_under_review, create_seated_game

EPILOGUE = "The ferry pulls out as the sun comes up."


@pytest.mark.parametrize(
    "body",
    [
        f"/act Sue /pass\nApprove\n\n{EPILOGUE}\n\nOOC: welcome Fay",
        f"/act Sue /pass\n\n{EPILOGUE}\n\nApprove",
        f"/act Sue /pass\nLooks good\n\n{EPILOGUE}",
        f"/act Sue\nSue hides.\nApprove\n{EPILOGUE}",
        f"/act Sue\nSue hides.\n\nApproved. {EPILOGUE}",
    ],
)
def test_act_excludes_the_approval_and_the_narration(body):
    game = create_seated_game()
    game.send_mail(GM, "/close", reply="round")
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(to=RAJ, kind="round").has_text("Round 2", EPILOGUE)
    assert not mails.find_all(to=RAJ, kind="post", has=EPILOGUE)
    assert not mails.find_all(to=RAJ, has="Approve")


def test_text_directly_below_an_inline_order_is_the_post():
    mails = create_seated_game().send_mail(GM, "/act Sue /pass\nSue waits.", reply="round")
    assert mails.find_one(to=RAJ).has_text("Sue (written by the GM)", "Sue waits.")


@pytest.mark.parametrize(
    ("remark", "command", "expected_kinds"),
    [
        ("That's everyone, thanks", "/close", ["talk"]),
        ("Ben's away till tomorrow so giving him another day", "/extend 1d", ["talk"]),
        ("Waiting for ben@example.org to reply", "/extend 1d", []),
        ("Raj is away till tomorrow", "/extend 1d\n/status", []),
    ],
)
def test_remark_beside_a_schedule_command_is_talk(remark, command, expected_kinds):
    mails = create_seated_game().send_mail(GM, f"{remark}\n{command}", reply="round")
    assert [mail.kind for mail in mails.find_all(to=SUE, has=remark)] == expected_kinds


@pytest.mark.parametrize(
    ("ending", "answer", "expected_kind"),
    [
        ("THE END\n\nThat's the game, thanks for playing everyone!", "Yes", "finale"),
        ("And that concludes our story.", "/finish", "finale"),
        ("OOC: that's a wrap, folks", "yes please", "finale"),
        ("THE END", "Post", "round"),
    ],
)
def test_approval_that_declares_the_end_is_held(ending, answer, expected_kind):
    game = create_game_under_review()
    error = game.send_mail(GM, f"Approve\n\n{EPILOGUE}\n\n{ending}", reply="draft").find_one()
    assert error.has_text("/finish")
    assert game.send_mail(GM, answer, reply="error").find_one(to=SUE, has=EPILOGUE).kind == expected_kind


def test_prose_beside_a_later_invitation_is_for_that_invitation_only():
    game = create_seated_game()
    game.send_mail(GM, "A drowned town awaits.\n/invite dee@example.org", reply="round")
    mails = game.send_mail(GM, "You start in the cupboard.\n/invite eli@example.org", reply="round")
    assert mails.find_one(kind="invitation").has_text("A drowned town awaits.", "cupboard")
    invitation = game.send_mail(GM, "/invite fay@example.org", reply="round").find_one(kind="invitation")
    assert invitation.has_text("A drowned town awaits.")
    assert not invitation.has_text("cupboard")


def test_handed_over_character_is_not_new_in_the_cast():
    game = create_game_under_review()
    game.send_mail(GM, "Approve", reply="draft")
    game.send_mail(GM, "/handover Raj fay@example.org", reply="round")
    game.send_mail(GM, "/close", reply="round")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=SUE, kind="round")
    assert not round_mail.has_text("New in the cast")


def test_addition_by_the_gm_is_not_a_decision():
    draft = create_game_under_review().send_mail(GM, "/act Sue\nShe waves.", reply="draft").find_one(to=GM)
    assert not draft.has_text("To decide")


def test_help_lists_finish():
    assert create_seated_game().send_mail(GM, "/help", reply="round").find_one().has_text("/finish")


def test_reply_to_a_private_notice_can_be_posted():
    game = GameDriver("xombie")
    sheet = "Name: Sue\nBody: 2\nMuscle: 2\nSynapse: 3\nWeapon: bat (Heavy Melee)\nDefects: Paranoid"
    game.send_mail(GM, f"/add {SUE}\n{sheet}\n/scene\nA car park.", reply="welcome")
    game.send_mail(GM, "/adjust Sue flair +1", reply="round")
    receipt = game.send_mail(SUE, "I drop the anchor.", reply="notice").find_one(to=SUE)
    assert receipt.has_text('reply "Post"')
    assert game.send_mail(SUE, "Post", reply="receipt").find_one(to=GM, kind="post").has_text("the anchor")


def test_prose_beside_an_invitation_reaches_a_player_who_needs_a_new_character():
    game = create_seated_game()
    game.send_mail(GM, "/retire Sue", reply="round")
    mails = game.send_mail(GM, "Of course, make a new one.\n/invite sue@example.org", reply="round")
    assert mails.find_one(to=SUE, kind="invitation").has_text("Of course, make a new one.")


def test_a_question_names_the_narration_that_is_still_queued():
    game = create_game_under_review()
    game.send_mail(GM, "The gate swings shut behind you.", reply="draft")
    mails = game.send_mail(GM, "no that wasn't narration, take it out", reply="draft")
    assert mails.find_one(to=GM, kind="error").has_text("/withdraw")


def test_finish_offers_to_publish_the_unapproved_round():
    game = create_game_under_review()
    mail = game.send_mail(GM, "They all live.\n/finish", reply="draft").find_one(kind="confirm")
    assert mail.has_text('"Approve" to publish that round too, "Yes" to end without it')


def test_disclaimer_below_a_bare_delimiter_is_not_narration():
    signature = "--\nMorgan Lee, CPA\nLee & Wu LLP\nThis message may contain confidential information. If you"
    body = f"Approved.\n\n{signature}\nare not the intended recipient, please delete it."
    mail = create_game_under_review().send_mail(GM, body, reply="draft").find_one(to=RAJ)
    assert not mail.has_text("LLP")


@pytest.mark.parametrize(
    ("body", "expected_phase"),
    [
        ("never mind\n/adjust Sue HP 3\nApprove", "collecting"),
        ("Never mind.\n\nApprove", "collecting"),
        ("Approve\nnever mind\n/adjust Sue HP 3", "review"),
    ],
)
def test_never_mind_retracts_only_an_approval_above_it(body, expected_phase):
    game = create_game_under_review()
    mails = game.send_mail(GM, body, reply="draft")
    assert game.state["phase"] == expected_phase
    assert not mails.find_all(to=RAJ, has="ever mind")
