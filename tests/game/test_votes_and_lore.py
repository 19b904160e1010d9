"""Ballots and pins."""

import pytest

from pbem.game.model import Ballot
from pbem.game.parsing.ballots import find_option, parse_proposal
from tests.support import ANN, GM, RAJ, SUE, create_game_under_review, create_seated_game


@pytest.mark.parametrize(
    ("text", "question", "options"),
    [
        ("Which way: left, right", "Which way", ["left", "right"]),
        ("Which way? Left, the mill or right.", "Which way?", ["Left", "the mill", "right"]),
        ("Rest here?: yes/no", "Rest here?", ["yes", "no"]),
        ("Leave at 9:30: yes, or no", "Leave at 9:30", ["yes", "no"]),
        ("Which way?\n- left, slowly\n- right", "Which way?", ["left, slowly", "right"]),
    ],
)
def test_proposal_is_parsed(text, question, options):
    assert parse_proposal(text) == (question, options, False)
    assert parse_proposal(f"secret {text}") == (question, options, True)


def test_tally_goes_out_when_all_have_voted():
    game = create_seated_game()
    ballot = game.send_mail(SUE, "/vote Which way: left, the old mill", reply="round").find_one(RAJ, "notice")
    assert ballot.html.count("%2Fvote%20") + ballot.html.count("/vote%20") == 2
    game.send_mail(SUE, "/vote left", reply="round")
    game.send_mail(SUE, "I slip through.\n/vote mill", reply="round")
    assert not game.send_mail(RAJ, "The mill, I think", reply="notice").find_all(ANN)
    mails = game.send_mail(ANN, "1", reply="notice")
    assert len(mails.find_all(has=["the old mill: 2 votes (Sue and Raj)", "left: 1 vote (Ann)"])) == 4
    assert game.send_mail(ANN, "/vote 2", reply="round").find_one(ANN, "error")
    game.send_mail(GM, "/close", reply="round")
    assert not game.send_mail(GM, "Approve", reply="draft").find_all(has="2 votes")


def test_secret_tally_goes_out_with_the_results_and_names_nobody():
    game = create_seated_game()
    game.send_mail(GM, "/vote secret Who is lying:\nthe mayor\nthe priest\n\nThe bell rings.", reply="round")
    assert not game.send_mail(SUE, "the priest, or maybe the mayor", reply="notice").find_all(GM)
    assert not game.send_mail(SUE, "priest", reply="error").find_all(GM)
    game.send_mail(GM, "/close", reply="round")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(RAJ, "round")
    assert round_mail.has_text("the priest: 1 vote")
    assert not round_mail.has_text("(Sue)")


def test_vote_called_beside_an_approval_lasts_the_next_round():
    game = create_game_under_review()
    mails = game.send_mail(GM, "Approve\n/vote Which way: left, right", reply="draft")
    assert mails.find_one(SUE, "notice").has_text("results of round 2")
    assert game.send_mail(SUE, "/vote left", reply="round").find_one(SUE, "receipt", 'You vote "left"')


def test_answer_that_fits_two_ballots_is_refused():
    game = create_seated_game()
    game.send_mail(GM, "/vote Rest: yes, no\n/vote Eat: yes, no", reply="round")
    assert game.send_mail(SUE, "/vote yes", reply="round").find_one(SUE, "error")
    assert game.send_mail(SUE, "/vote yes", reply="notice").find_one(SUE, "receipt", "Eat")


def test_pin_is_replaced_and_removed_by_name_and_keeps_its_aside_private():
    game = create_seated_game()
    game.send_mail(GM, "/pin Marta: has the key\n/pin The ford - waist deep", reply="round")
    game.send_mail(GM, "/pin marta: lost the key (GM: she sold it)", reply="round")
    lore = game.send_mail(SUE, "/lore", reply="round").find_one(SUE)
    assert lore.has_text("lost the key", "waist deep")
    assert not any(map(lore.has_text, ["has the key", "sold it"]))
    game.send_mail(GM, "/unpin ford", reply="round")
    assert not game.send_mail(SUE, "/lore", reply="round").find_all(has="waist deep")
    assert game.send_mail(SUE, "/pin Marta: lies", reply="round").find_one(SUE, "error")


def test_pin_in_reply_to_a_draft_waits_for_its_publication():
    game = create_game_under_review()
    game.send_mail(GM, "/pin Marta: is dead", reply="draft")
    assert not game.send_mail(RAJ, "/lore", reply="round").find_all(has="is dead")
    assert game.send_mail(GM, "Approve", reply="draft").find_one(RAJ, "round").has_text("is dead")


def test_votes_among_other_words_are_counted_and_the_draft_has_the_tally():
    game = create_seated_game()
    game.send_mail(GM, "/vote What happens to Hask: the watch, let him go", reply="round")
    assert game.send_mail(SUE, "Do I know him?", reply="notice").find_one(SUE).has_text("You have not voted")
    game.send_mail(SUE, "I vote let him go. Sue slips ten gold into his coat.", reply="round")
    game.send_mail(RAJ, "2 obviously he's my dad", reply="notice")
    draft = game.send_mail(GM, "/close", reply="round").find_one(GM, "draft")
    assert draft.has_text("let him go: 2 votes (Sue and Raj)", "slips ten gold")
    assert game.send_mail(ANN, "The watch, sorry Raj", reply="notice").find_all(has="the watch: 1 vote (Ann)")


@pytest.mark.parametrize("text", ["1, or 2", "left, not that it matters", "left, if Raj agrees", "2 of us"])
def test_doubtful_opening_selects_no_option(text):
    ballot = Ballot(
        number=1,
        question="Which way",
        options=["left", "right"],
        author="GM",
        is_secret=False,
        round_number=1,
    )
    assert find_option(ballot, text) == ""
