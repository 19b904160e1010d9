import re

import pytest

from tests.support import ANN, GM, RAJ, SUE, create_game_under_review, create_seated_game

OBSERVER = "observer@example.org"


def find_recipients(mails, text="the key"):
    return {mail.to for mail in mails.find_all(has=text)}


@pytest.mark.parametrize(
    "body",
    [
        "/whisper gm\nI take the key.",
        "/whisper GM: I take the key.",
        "/Whisper to the GM I take the key.",
        "GM: I take the key.",
        "gm only - I take the key.",
        "(GM only) I take the key.",
        "Private to GM: I take the key.",
        "DM - I take the key.",
        "@GM I take the key.",
        "/roll d6 secret\n[GM: I take the key]",
        "/whisper gm\nOne thing.\n\n/pass\nI take the key.",
    ],
)
def test_whisper_to_the_gm_reaches_only_the_gm(body):
    assert find_recipients(create_seated_game().send_mail(SUE, f"I wait.\n{body}", reply="round")) == {
        SUE,
        GM,
    }


@pytest.mark.parametrize(
    "body",
    [
        "I nod. /whisper gm I take the key",
        '"/whisper gm" I take the key',
        "\\whisper gm I take the key",
        "/wisper gm I take the key",
        "/whisper Zed I take the key",
    ],
)
def test_malformed_whisper_is_held_and_corrected_by_the_command_alone(body):
    game = create_seated_game()
    assert game.send_mail(SUE, body, reply="round").find_one().kind == "error"
    assert find_recipients(game.send_mail(SUE, "/whisper gm", reply="error"), "I take the key") == {SUE, GM}


def test_ordinary_word_is_not_matched_as_a_name_prefix():
    game = create_seated_game()
    game.send_mail(GM, "/add baron@example.org\nName: The Baron", reply="round")
    assert find_recipients(game.send_mail(SUE, "/whisper to the GM\nI take the key.", reply="round")) == {
        SUE,
        GM,
    }
    assert find_recipients(game.send_mail(SUE, "/whisper An idea: I take the key.", reply="round")) == {SUE}
    assert find_recipients(game.send_mail(SUE, "/whisper an: I take the key.", reply="round")) == {
        SUE,
        ANN,
        GM,
    }
    assert find_recipients(game.send_mail(SUE, "/whisper Raj and Ann\nTake the key.", reply="round")) == {
        SUE,
        RAJ,
        ANN,
        GM,
    }


def test_identical_reply_to_a_new_whisper_is_delivered():
    game = create_seated_game()
    for question in ("Do you look?", "Do you touch it?"):
        game.send_mail(GM, f"/whisper Sue\n{question}", reply="round")
        assert game.send_mail(SUE, "Yes", reply="whisper").find_one(to=GM).has_text("Yes")


def test_post_below_a_long_command_is_not_a_continuation_line():
    game = create_seated_game(table="sealed")
    roll = "/roll d20+2 to sneak past the two guards at the gate without any noise"
    assert find_recipients(
        game.send_mail(SUE, f"{roll}\nI creep along the wall for the key", reply="round")
    ) == {SUE}
    assert game.state["posted"] == ["Sue"]


@pytest.mark.parametrize("terminator", ["/end", "/post"])
def test_text_is_public_after_a_terminating_command(terminator):
    mails = create_seated_game().send_mail(
        SUE, f"/whisper gm\nPsst.\n{terminator}\nI hold up the key.", reply="round"
    )
    assert find_recipients(mails) == {SUE, GM, RAJ, ANN}


def test_gm_receives_whispers_between_players_and_players_are_notified():
    game = create_seated_game()
    mails = game.send_mail(SUE, "/whisper raj\nI have the key.", reply="round")
    assert find_recipients(mails) == {SUE, RAJ, GM}
    assert find_recipients(mails, "GM sees whispers") == {SUE, RAJ}
    assert find_recipients(game.send_mail(RAJ, "Give me the key.", reply="whisper")) == {SUE, RAJ, GM}
    assert find_recipients(game.send_mail(SUE, "No, the key is mine.", reply="receipt")) == {SUE, RAJ, GM}
    assert game.state["posted"] == []


def test_reply_to_a_notice_reaches_only_the_gm():
    game = create_seated_game()
    game.send_mail(GM, "/pause", reply="round")
    assert find_recipients(game.send_mail(SUE, "I hid the key.", reply="notice")) == {SUE, GM}
    assert find_recipients(game.send_mail(GM, "Ann has the key.", reply="notice")) == {GM}


def test_gm_reply_to_a_round_or_a_post_is_public():
    game = create_seated_game()
    assert find_recipients(game.send_mail(GM, "The key glints.", reply="round")) == {GM, SUE, RAJ, ANN}
    game.send_mail(SUE, "Is it locked?", reply="round")
    assert find_recipients(game.send_mail(GM, "Yes, and the key is gone.", reply="post")) == {
        GM,
        SUE,
        RAJ,
        ANN,
    }


@pytest.mark.parametrize(
    "answer",
    [
        "/status",
        "oops",
        "/skip",
        "/pass",
        "/post I wait.",
        "/whisper gm\nHm.\n/post I wait.",
        "I take the key, as I said.",
    ],
)
def test_mistyped_whisper_stays_private_for_any_reply(answer):
    game = create_seated_game()
    game.send_mail(SUE, "/wisper gm\nI take the key.", reply="round")
    mails = game.send_mail(SUE, answer, reply="error")
    game.send_mail(GM, "/close", reply="round")
    assert find_recipients(mails) | find_recipients(game.send_mail(GM, "Approve", reply="draft")) <= {SUE, GM}


def test_hard_wrapped_command_does_not_become_narration():
    game = create_game_under_review()
    command = "/enemy Wolfmother hp 30 armour 12 speed 40 bite 7 howl 3 cunning 15 nose\n19 luck 4242"
    mails = game.send_mail(GM, f"{command}\n/approve", reply="draft")
    assert game.state["enemies"]["Wolfmother"]["luck"] == 4242
    assert find_recipients(mails, "4242") == {GM}


def test_observer_receives_only_public_mail():
    game = create_seated_game()
    game.send_mail(
        GM, f"/observer {OBSERVER}\n/enemy Wolf hp 4242\n/whisper Sue\nTake the key.", reply="round"
    )
    game.send_mail(SUE, "I go.\n/roll secret d6 for the key", reply="round")
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Veto Sue: not without the key\nApprove", reply="draft")
    game.send_mail(OBSERVER, "/status", reply="round")
    observer_mails = game.get_mailbox(OBSERVER)
    assert {mail.kind for mail in observer_mails} == {"welcome", "round", "post", "status"}
    assert not [
        mail
        for mail in observer_mails
        if mail.has_text("the key") or mail.has_text("hp 4242") or mail.has_text(SUE)
    ]
    assert game.send_mail(OBSERVER, "/pass", reply="round").find_one().kind == "error"


def test_tokens_are_redacted_from_relayed_text():
    game = create_seated_game()
    token = re.search(r"pbem-\w{16}", game.get_mailbox(SUE)[-1].text)[0]
    mails = game.send_mail(SUE, f"I chant {token} at the door.", reply="round")
    assert mails.find_one(to=RAJ).has_text("I chant")
    assert token.encode() not in mails.find_one(to=RAJ).raw


def test_each_audience_has_its_own_subject_and_thread():
    game = create_seated_game()
    game.send_mail(SUE, "I go.\n/whisper Raj\nPsst.", reply="round")
    game.send_mail(GM, "/whisper Raj\nPsst.\n/close", reply="round")
    game.send_mail(GM, "Rain.", reply="draft")
    public_mails, *private_mail_groups = [
        game.get_mailbox(RAJ).find_all(kind="round") + game.get_mailbox(RAJ).find_all(kind="post"),
        *(
            [mail]
            for mail in game.get_mailbox(RAJ).find_all(kind="whisper")
            + game.get_mailbox(GM).find_all(kind="draft")
        ),
    ]
    threads = [
        {(mail.subject, mail.message["References"].split()[0]) for mail in group}
        for group in [public_mails, *private_mail_groups]
    ]
    assert [len(thread) for thread in threads] == [1] * 5
    assert (
        len({subject for ((subject, _),) in threads})
        == len({thread_root for ((_, thread_root),) in threads})
        == 5
    )


def test_no_line_of_outgoing_mail_parses_as_a_command():
    game = create_game_under_review()
    game.send_mail(GM, "/help all\n/status", reply="draft")
    game.send_mail(GM, "Approve\n/veto Zed: no", reply="draft")
    game.send_mail(RAJ, "/ooc\nApprove", reply="round")
    lines = [
        line.strip()
        for mails in game.runner.mailboxes.values()
        for mail in mails
        for line in mail.text.splitlines()
    ]
    assert not [line for line in lines if re.match(r"/\w|approve|veto", line, re.IGNORECASE)]


def test_scene_title_cannot_inject_a_header():
    game = create_game_under_review()
    mail = game.send_mail(GM, "/approve\n/scene Ünder =?utf-8?q?x=0ABcc:?= <b>", reply="draft").find_one(
        to=SUE
    )
    assert mail.subject == "[test] Round 2: Ünder =?utf-8?q?x=0ABcc:?= <b>"
    assert mail.message["Bcc"] is None
    assert "&lt;b&gt;" in mail.html


@pytest.mark.parametrize(
    ("sender", "body", "expected_recipients"),
    [
        (SUE, "I nod.\nWhisper to Raj\nI take the key", {SUE, RAJ, GM}),
        (GM, "/scene\nRain.\n\nWhisper Sue\nI take the key", {SUE, GM}),
    ],
)
def test_whisper_heading_without_a_slash_is_a_whisper(sender, body, expected_recipients):
    mails = create_seated_game().send_mail(sender, body, reply="round")
    assert find_recipients(mails, "I take the key") == expected_recipients


@pytest.mark.parametrize("body", ["whisper gm I take the key", "I nod.\n\nps: GM only I take the key"])
def test_marker_without_a_delimiter_is_held(body):
    game = create_seated_game()
    assert game.send_mail(SUE, body, reply="round").find_one().kind == "confirm"
    assert find_recipients(game.send_mail(SUE, "Yes", reply="confirm"), "I take the key") == {SUE, GM}


@pytest.mark.parametrize("body", ["I lean over and\nwhisper to Raj", "Whisper softly", "Psst, says the key"])
def test_narrative_use_of_the_word_whisper_is_a_post(body):
    assert create_seated_game().send_mail(SUE, body, reply="round").find_one(to=ANN).kind == "post"


@pytest.mark.parametrize("prefix", ["PS GM:", "P.S. to the GM:"])
def test_a_postscript_to_the_gm_is_a_whisper(prefix):
    mails = create_seated_game().send_mail(SUE, f"I nod.\n\n{prefix} I take the key", reply="round")
    assert find_recipients(mails, "I take the key") == {SUE, GM}


@pytest.mark.parametrize(
    ("line", "expected_recipients"),
    [
        ("Sue only: the key is fake.", {GM, SUE}),
        ("[For Sue only] The key is fake.", {GM, SUE}),
        ("Private to Raj: the key is fake.", {GM, RAJ}),
        ("Only for Ann\nThe key is fake.", {GM, ANN}),
        ("GM only: the key is fake.", {GM}),
        ("Sue only laughs: the key is fake.", {GM, SUE, RAJ, ANN}),
        ("Staff only: the key is fake, says the door.", {GM, SUE, RAJ, ANN}),
    ],
)
def test_narration_addressed_to_one_player_is_a_whisper(line, expected_recipients):
    mails = create_game_under_review().send_mail(GM, f"Rain.\n\n{line}\n\nApprove", reply="draft")
    assert mails.find_one(to=ANN, kind="round").has_text("Rain.")
    assert find_recipients(mails, "key is fake") == expected_recipients


def test_gm_receipt_names_the_recipient_of_a_private_line():
    mails = create_seated_game().send_mail(GM, "/adjust Sue hp 3", reply="round")
    assert mails.find_one(to=GM).has_text("[To Sue] Your HP goes from 5 to 3")


def test_a_request_for_secrecy_inside_a_whisper_draws_no_question():
    body = "I wipe the axe.\n\nPrivately to Raj: can you look at my arm? Don't tell Ann."
    assert find_recipients(create_seated_game().send_mail(SUE, body, reply="round"), "my arm") == {
        SUE,
        RAJ,
        GM,
    }


def test_an_aside_can_name_a_player_instead_of_their_character():
    game = create_seated_game()
    game.send_mail(GM, "/handover Raj fay@example.org", reply="round")
    mails = game.send_mail(GM, "Rain falls.\n\nPsst Fay, just for you: the key is fake.", reply="round")
    assert find_recipients(mails) == {GM, "fay@example.org"}


def test_a_whisper_reaches_a_player_whom_the_same_mail_removes():
    game = create_seated_game()
    game.send_mail(RAJ, "GM: I have to drop out.", reply="round")
    mails = game.send_mail(GM, "Thanks for playing!\n/handover Raj fay@example.org", reply="whisper")
    assert find_recipients(mails, "Thanks for playing") == {GM, RAJ}


@pytest.mark.parametrize(
    "aside",
    [
        "(psst Raj, watch her, she hides the bite)",
        "*passes a note to the GM* She hides the bite.",
        "This bit's just for yersel GM: she hides the bite.",
        "A wee note for Raj and naebody else: she hides the bite.",
    ],
)
def test_aside_is_not_published(aside):
    mails = create_seated_game().send_mail(SUE, f"I shine my torch.\n\n{aside}", reply="round")
    assert not mails.find_all(to=ANN, has="hides the bite")
    assert mails.find_all(to=SUE, has="hides the bite")


def test_request_to_tell_a_character_is_not_published():
    mails = create_seated_game().send_mail(GM, "tell Sue she can see a light on deck", reply="round")
    assert [(mail.to, mail.kind) for mail in mails] == [(GM, "confirm")]


@pytest.mark.parametrize(
    "aside", ['Privately to the GM, "I am bitten": she hides it.', 'GM only "I am bitten" - she hides it']
)
def test_speech_inside_the_label_of_an_aside_is_not_discarded(aside):
    game = create_seated_game()
    mails = game.send_mail(SUE, f"I wave.\n\n{aside}", reply="round")
    if mails.find_all(kind="confirm"):
        mails = game.send_mail(SUE, "Yes", reply="confirm")
    assert find_recipients(mails, "I am bitten") == {GM, SUE}
