"""Words in a reply to a draft that may be story, an objection or an instruction."""

import pytest

from tests.support import GM, RAJ, create_game_under_review

DOUBTED_STORY = "I should never have come, it is all wrong."


@pytest.mark.parametrize("answer", ["Story", "that was story!", "Approve. And that IS the story, keep it in"])
def test_doubted_words_are_published_when_the_gm_says_that_they_are_story(answer):
    game = create_game_under_review()
    mails = game.send_mail(GM, f"Approve\n\nThe door opens.\n\n{DOUBTED_STORY}", reply="draft")
    assert mails.find_one(kind="error").has_text('reply "Story"')
    mail = game.send_mail(GM, answer, reply="error").find_one(to=RAJ, kind="round")
    assert mail.has_text("The door opens.", DOUBTED_STORY)
    assert not mail.has_text("story")


def test_story_answer_does_not_approve_a_mail_that_had_no_approval():
    game = create_game_under_review()
    game.send_mail(GM, DOUBTED_STORY, reply="draft")
    assert not game.send_mail(GM, "Story", reply="error").find_all(to=RAJ)
    assert game.send_mail(GM, "Approve", reply="draft").find_one(to=RAJ).has_text(DOUBTED_STORY)


def test_story_answer_is_not_offered_for_a_condition():
    mails = create_game_under_review().send_mail(GM, "Approve if Raj agrees", reply="draft")
    assert not mails.find_one(kind="error").has_text('"Story"')


def test_story_before_an_approval_on_the_same_line_is_narration():
    story = "Sue's oar nearly takes the second one's head off."
    mails = create_game_under_review().send_mail(GM, f"{story} Looks good, send it out.", reply="draft")
    assert mails.find_one(to=RAJ).has_text(story)


def test_list_that_an_objection_introduces_is_not_kept_as_narration():
    game = create_game_under_review()
    game.send_mail(GM, "Two things to fix:\n1) Sue is still tied up\n2) the lamp is out", reply="draft")
    mail = game.send_mail(GM, "Approve", reply="error").find_one(to=RAJ)
    assert not (mail.has_text("tied up") or mail.has_text("lamp"))


def test_request_that_quotes_a_term_is_not_narration():
    game = create_game_under_review()
    game.send_mail(GM, 'Looks fine, but can you take out my "tell Sue" line.\n\nApprove', reply="draft")
    assert game.state["phase"] == "review"
    assert not game.send_mail(GM, "Approve", reply="error").find_one(to=RAJ).has_text("take out")


@pytest.mark.parametrize(
    "body", ["Sue is dead.\n\nKill Sue and both zombies.\n\nApprove", "Shut the north gate. Then approve."]
)
def test_approval_that_follows_an_instruction_publishes_nothing(body):
    game = create_game_under_review()
    assert game.send_mail(GM, body, reply="draft").find_one().kind == "error"
    assert game.state["phase"] == "review"


def create_game_with_doubted_story():
    game = create_game_under_review()
    game.send_mail(GM, f"Approve\n\nThe door opens.\n\n{DOUBTED_STORY}", reply="draft")
    return game


@pytest.mark.parametrize(
    "answer",
    [
        "that is not story",
        "do not keep it in",
        "Is that story?",
        "Approve, no narration",
        "what do you mean?",
    ],
)
def test_negated_or_questioning_answer_keeps_the_mail_held(answer):
    game = create_game_with_doubted_story()
    assert game.send_mail(GM, answer, reply="error").find_one().kind == "error"
    mail = game.send_mail(GM, "Story", reply="error").find_one(to=RAJ)
    assert mail.has_text("The door opens.", DOUBTED_STORY)


def test_story_answer_may_be_followed_by_more_narration():
    mails = create_game_with_doubted_story().send_mail(GM, "Story\n\nThe wind rises.", reply="error")
    assert mails.find_one(to=RAJ).has_text(DOUBTED_STORY, "The wind rises.")
    assert not mails.find_one(to=RAJ).has_text("Story")


@pytest.mark.parametrize("answer", ["Story", "Approve"])
def test_released_approval_runs_between_a_held_resume_and_a_held_extension(answer):
    game = create_game_under_review()
    game.send_mail(GM, "/pause", reply="draft")
    game.send_mail(GM, f"/resume\nApprove\n/extend 1d\n{DOUBTED_STORY}", reply="draft")
    assert game.send_mail(GM, answer, reply="error").find_all(to=RAJ, has="extended the deadline")
    assert game.state["round"] == 2


def test_held_narration_is_previewed_without_its_note_and_is_not_repeated_when_retyped():
    game = create_game_under_review()
    story = "From the roof you see the lighthouse blink."
    body = f"Approve. Can you take that out though\n\n{story}\n\nNote to self: Agnes is dead."
    error = game.send_mail(GM, body, reply="draft").find_one(GM, "error")
    assert "Agnes" not in error.text.partition("You wrote")[0]
    game.send_mail(GM, f"/withdraw\n\n{story}", reply="error")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(RAJ, "round")
    assert round_mail.text.count("lighthouse") == 1
