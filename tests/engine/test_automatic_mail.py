"""Auto-responders without headers, absence notices, and human mail that resembles them."""

import random

import pytest

from tests.engine.builders import build_raw_mail
from tests.support import (
    ANN,
    GM,
    RAJ,
    SUE,
    MailList,
    create_game_under_review,
    create_house_fight,
    create_seated_game,
)

WORDS = [f"{start}{end}" for start in ("bal", "dor", "fen", "gul") for end in ("a", "ek", "ith", "os")]
LIVELY_POSTS = [
    "I push the gate wider.",
    "Then I light the lantern.",
    "Wait, is that blood on the hinge?",
    "I crouch to look at it.",
    '"Raj, come here," I whisper.',
    "I draw my knife, just in case.",
    "Something moves behind the wall.",
    "I hold my breath.",
]


def pick_words(index, word_count):
    return " ".join(random.Random(index).sample(WORDS, word_count))


TEMPLATES = {
    "ticket": lambda index, mail: f"We received your message. Your ticket number is {index + 1000}.",
    "identifier": lambda index, mail: f"Logged as ZX-{index * 7919:x}9.",
    "fields": lambda index, mail: f"Ticket: {index}\nStatus: open",
    "date": lambda index, mail: f"Seen on {index + 1} {('May', 'June')[index % 2]} at 10:{index:02}.",
    "words": lambda index, mail: f"Your word of the day is {pick_words(index, 8)}.",
    "excerpt": lambda index, mail: f"Noted with thanks, regarding {mail.subject}: {mail.text[:90]!r}",
    "echo": lambda index, mail: f"Received #{index}.\n\nYou wrote: {' '.join(mail.text.split())[:400]}",
    "thanks": lambda index, mail: "Thanks!",
    "constant": lambda index, mail: "I am on holiday.",
    "unknown command": lambda index, mail: f"/ticket {index}",
}


def run_responders(game, addresses, template, has_thread_headers=True):
    """Reply with `template` to every mail for `addresses` until none is left. Return the game's mails."""
    unanswered_mails = [game.get_mailbox(address)[-1] for address in addresses]
    sent_mails = MailList()
    for index in range(100):
        if not unanswered_mails:
            return sent_mails
        mail = unanswered_mails.pop(0)
        headers = {"In_Reply_To": mail.message["Message-ID"]} if has_thread_headers else {}
        body = template(index, mail)
        raw = build_raw_mail(mail.to, body, f"Re: {mail.subject}", Message_ID=f"<{index}@x>", **headers)
        responses = game.receive_mail(raw)
        sent_mails += responses
        unanswered_mails += [response for response in responses if response.to in addresses]
    pytest.fail("the loop does not end")


@pytest.mark.parametrize("name", TEMPLATES)
def test_responder_is_stopped_within_five_turns_and_one_reply_restores_the_seat(name):
    game = create_seated_game()
    mails = run_responders(game, [SUE], TEMPLATES[name])
    assert len(mails.find_all(to=SUE)) <= 5
    assert (
        len(mails.find_all(to=GM, has="Automatic mail from Sue")) == len(mails.find_all(SUE, "confirm")) <= 1
    )
    assert game.send_mail(SUE, "I climb the wall.", reply="round").find_all(to=RAJ, has="climb the wall")


@pytest.mark.parametrize("name", ["ticket", "identifier", "words", "thanks"])
def test_loop_between_two_responders_ends(name):
    mails = run_responders(create_seated_game(), [SUE, RAJ], TEMPLATES[name])
    assert len(mails.find_all(to=ANN)) <= 10
    assert len(mails.find_all(to=GM, has="Automatic mail from")) == len(mails.find_all(kind="confirm")) <= 2


@pytest.mark.parametrize("name", ["ticket", "identifier"])
def test_responder_without_a_token_is_stopped(name):
    mails = run_responders(create_seated_game(), [SUE], TEMPLATES[name], has_thread_headers=False)
    assert len(mails.find_all(to=SUE)) <= 5


def test_responder_of_a_gm_is_stopped():
    game = create_game_under_review()
    assert len(run_responders(game, [GM], TEMPLATES["identifier"])) <= 5
    assert game.state["phase"] == "review"


def test_responder_without_a_template_is_stopped_eventually():
    game = create_seated_game()
    mails = run_responders(game, [SUE], lambda index, mail: pick_words(index, 3))
    assert len(mails.find_all(to=SUE)) < 35
    assert len(mails.find_all(to=GM, has="Automatic mail from Sue")) == 1


@pytest.mark.parametrize("signature", ["", "\n\nSue Stormborn, last daughter of the north wind"])
def test_lively_player_is_not_stopped(signature):
    game = create_seated_game()
    for post in LIVELY_POSTS:
        assert game.send_mail(SUE, post + signature, reply="any").find_one(to=SUE).kind == "receipt"


@pytest.mark.parametrize(("body", "reply"), [("I take step {}.", "round"), ("/roll d20+{}", "any")])
def test_similar_mails_of_a_person_are_not_stopped(body, reply):
    game = create_seated_game()
    for index in range(8):
        assert not game.send_mail(SUE, body.format(index), reply=reply).find_all(kind="confirm")


def test_person_who_was_stopped_releases_the_held_mail_with_a_yes():
    game = create_seated_game()
    for index in range(4):
        mails = game.send_mail(SUE, f"I take step {index}.", reply="any")
    mails.find_one(to=SUE, kind="confirm", has="step 3")
    assert game.send_mail(SUE, "Yes", reply="confirm").find_all(to=RAJ, has="step 3")
    assert game.send_mail(SUE, "I take step 4.", reply="any").find_all(to=RAJ, has="step 4")


@pytest.mark.parametrize(
    "text",
    [
        "I am out of the office on medical leave until 3 March, with no access to email.",
        "Hello,\n\nThanks for your email. I'm currently away and will reply on my return.\n\nSue",
        "I'm on vacation until Monday.",
        "Sue Smith is out of the office today.",
        "This is an automated response.",
        "I have limited access to email this week.",
        "Ich bin bis zum 14.03.2027 nicht im Büro.",
        "Je suis absente jusqu'au 3 mars.",
    ],
)
def test_absence_notice_is_held_and_queried_once(text):
    game = create_seated_game()
    assert [(mail.to, mail.kind) for mail in game.send_mail(SUE, text, reply="round")] == [(SUE, "confirm")]
    assert not game.send_mail(SUE, text, reply="confirm").find_all(to=SUE)
    assert game.state["posted"] == []


@pytest.mark.parametrize(
    "text",
    [
        "I am away from the camp until dawn, hunting.",
        "I am away from the camp until Tuesday.",
        "I step out of the office and light a cigarette.",
        "I'm out of the office before the guard turns round.",
        '"I am away until Friday," I tell the clerk.',
        "I tell the innkeeper that I am away until Friday.",
        "I am travelling north. We may march 3 leagues.",
        "I am away before they can check my chain mail.",
        "Thank you for your message, my lord. I bow.",
        "I bar the door.\n\nOOC: I'm on holiday until 3 March, with no email.",
    ],
)
def test_prose_about_being_away_is_a_post(text):
    game = create_seated_game()
    game.send_mail(SUE, text, reply="round")
    assert game.state["posted"] == ["Sue"]


@pytest.mark.parametrize(
    ("text", "step_fields", "expected_kinds"),
    [
        ("I guard the door.\n/away until 14 March", {"subject": "Out of office: [test]"}, ["receipt"]),
        ("I guard the door.", {"subject": "Out of office: [test]"}, ["confirm"]),
        ("I am away for a while.", {"subject": "Out of office: [test]"}, []),
        ("Back soon.", {"subject": "[EXTERNAL] Automatic reply: [test]", "quote": False}, []),
        ("I guard the door.", {"headers": {"List-Id": "<x.org>", "Precedence": "list"}}, ["receipt"]),
        ("I guard the door.", {"headers": {"Precedence": "bulk"}}, ["confirm"]),
        ("/pass", {"subject": "Out of office: [test]", "headers": {"Auto-Submitted": "auto-replied"}}, []),
    ],
)
def test_inconclusive_headers_are_weighed_against_the_text(text, step_fields, expected_kinds):
    mails = create_seated_game().send_mail(SUE, text, reply="round", **step_fields)
    assert [mail.kind for mail in mails.find_all(to=SUE)] == expected_kinds


def test_absence_that_names_the_character_is_not_held_as_automatic():
    game = create_house_fight()
    mails = game.send_mail(SUE, "away till monday, just have Milo follow the others", reply="round")
    assert mails.find_one(to=SUE).kind == "receipt"
