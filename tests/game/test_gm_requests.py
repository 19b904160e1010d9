"""A GM's requests and corrections in prose that are clear enough to be carried out."""

import pytest

from tests.game.test_loose_mail import ANNA, BEN, SHEET, start_fight, start_review
from tests.support import GM, create_seated_game


def start_review_with_an_unread_post():
    game = start_fight()
    game.send_mail(ANNA, "I shoot one. I kick another.", reply="round")
    game.send_mail(BEN, "Duke is terrified.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    return game


def test_correction_of_a_reading_revises_the_draft_and_publishes_nothing():
    game = start_review_with_an_unread_post()
    body = (
        "Duke is obviously shooting at them. And Rosa did one action not two.\n\nThey fall back.\n\nApprove"
    )
    draft = game.send_mail(GM, body, reply="draft").find_one(GM, "draft")
    assert draft.has_text("Not published", "/act Duke /target Shamblers", "/correct Rosa actions 1")
    assert game.state["results"]["Duke"]["attack"] > 0
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(ANNA, "round", "They fall back.")
    assert not round_mail.has_text("obviously")


@pytest.mark.parametrize(
    "body",
    [
        "Rosa took 1 action. No wait, leave it.",
        "Is Duke shooting at them?",
        "I think Duke is shooting them, obviously",
    ],
)
def test_doubtful_correction_is_not_applied(body):
    game = start_review_with_an_unread_post()
    assert game.send_mail(GM, body, reply="draft").find_one().kind == "error"


def test_reason_for_a_request_is_neither_story_nor_pitch():
    game = start_review()
    body = (
        "Approved, and make the rounds 1 day from now on, I'd like to finish before half term.\n\n"
        "The gate opens.\n\nOh and my sister wants to play, can you invite fay@example.org"
    )
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(ANNA, "round", "The gate opens")
    assert mails.find_one("fay@example.org", "invitation")
    assert [mail.to for mail in mails if mail.has_text("half term") or mail.has_text("my sister")] == [GM]


def test_award_in_prose_is_paid_with_the_approval():
    game = start_review()
    game.send_mail(GM, "Give Rosa most stylish for the flip, that made me laugh. Approve", reply="draft")
    assert game.state["round"] == 2
    assert game.state["characters"]["Rosa"]["level"] == 2


def test_enemy_figure_is_set_in_prose_outside_a_draft():
    game = start_fight()
    game.send_mail(GM, "Hm, too hard. Make the shamblers 30 points", reply="round")
    assert game.state["enemies"]["Shamblers"]["points"] == 30


@pytest.mark.parametrize(
    ("first_line", "remark"),
    [
        ("You lot are hopeless. Looks good, send it.", "hopeless"),
        ("Yes that hits.\nApprove", "that hits"),
        ("Huh, I thought I'd extended that. Never mind, approve.", "extended"),
        ("Duke's is fine. 👍", "is fine"),
    ],
)
def test_remark_in_an_approval_is_left_out(first_line, remark):
    mails = start_review().send_mail(GM, f"{first_line}\n\nThe gate opens.", reply="draft")
    assert mails.find_one(ANNA, "round", "The gate opens")
    assert [mail.to for mail in mails if mail.has_text(remark)] == [GM]


def test_held_extension_does_not_block_the_approval_that_releases_it():
    game = start_review()
    game.send_mail(
        GM, "I thought that was too high.\n\nThe gate opens.\n\nApprove\n/extend 2d", reply="draft"
    )
    mails = game.send_mail(GM, "Approve", reply="error")
    assert mails.find_one(ANNA, "round", "The gate opens")
    assert mails.find_one(ANNA, "notice", "by 2 days")


@pytest.mark.parametrize(
    "body",
    [
        "Miss one more round and I'll hand Duke over to kit@example.org.",
        "Post by Friday and I'll close the round.",
        "Hand Duke over to kit@example.org. Ben has to agree first.",
        "Ben, are you OK with this?\n\nKit is taking over Duke, kit@example.org",
        "Close the round.\n\nNot yet, though. Tomorrow.",
        "Two boxers touch gloves and end the round.",
        "The doctor wipes his hands.\n\nGive him another day.",
        "Extend the deadline by 2 days. Ben told me in confidence that he is in hospital.",
    ],
)
def test_request_beside_unrecognised_words_is_not_run(body):
    game = start_fight()
    mails = game.send_mail(GM, body, reply="round")
    assert game.state["phase"] == "collecting"
    assert not any(mail.kind in ("notice", "welcome") for mail in mails)


def test_retirement_with_an_approval_keeps_the_reviewed_results_and_follows_the_story():
    game = start_fight()
    game.send_mail(BEN, "I shoot teh nearest.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    expected_results = game.state["results"]
    mails = game.send_mail(GM, '/retire Duke\n/edit "teh" "the"\nApprove\n\nThe pier falls.', reply="draft")
    assert game.state["results"] == expected_results
    assert [mail.kind for mail in mails if mail.to == ANNA] == ["round", "notice"]


def test_command_that_is_offered_after_an_approval_runs_on_yes():
    game = start_review()
    game.send_mail(GM, "Approve\n\nThe pier falls into the sea. Duke is dead.", reply="draft")
    game.send_mail(GM, "Yes", reply="receipt")
    assert game.state["characters"]["Duke"]["dead"]


def test_approval_beside_a_held_mail_says_that_the_mail_was_not_done():
    game = start_review()
    game.send_mail(GM, "/horde\nApprove\n\nThe gate opens.", reply="draft")
    assert game.send_mail(GM, "Approve", reply="draft").find_one(GM, has="still held")


def test_check_keeps_its_purpose():
    mails = start_fight().send_mail(GM, "/check Rosa Muscle to break the chain DC 12", reply="round")
    assert mails.find_one(GM, has="Rosa rolls Muscle against DC 12 to break the chain")


def test_command_that_is_copied_with_its_quotation_marks_is_run():
    assert start_fight().send_mail(ANNA, '"/status"', reply="round").find_one().kind == "status"


def test_polite_number_answers_a_question():
    game = start_fight()
    game.send_mail(ANNA, "Rosa bamboozles the shamblers.", reply="round")
    assert game.send_mail(ANNA, "1 please", reply="receipt").find_one(ANNA, has="/target Shamblers")


@pytest.mark.parametrize(
    ("body", "expected_readers"),
    [
        ("Tell Rosa privately: it is the mayor. He has the key.", {GM, ANNA}),
        ("The bell rings.\n\n### Morgan only\nHe has the key.", {GM}),
    ],
)
def test_labelled_text_stays_private(body, expected_readers):
    mails = start_fight().send_mail(GM, body, reply="round")
    assert {mail.to for mail in mails if mail.has_text("has the key")} == expected_readers


def test_speech_in_an_aside_is_not_lost():
    body = 'Rosa waits.\n\nBen, privately: Rosa whispers to Duke "You have no pulse."\n\nAnna x'
    mails = start_fight().send_mail(ANNA, body, reply="round")
    assert mails.find_one(BEN, "whisper", "You have no pulse.")
    assert not any(mail.has_text("Anna x") for mail in mails)


@pytest.mark.parametrize("answer", ["Approve", "Yes, and approve the draft"])
def test_approval_in_answer_to_finish_publishes_the_draft_and_its_narration(answer):
    game = start_review()
    game.send_mail(GM, "The bridge goes up behind you, and the river is quiet.", reply="draft")
    game.send_mail(GM, "/finish", reply="draft")
    assert (
        game.send_mail(GM, answer, reply="confirm")
        .find_one(ANNA, "finale")
        .has_text("Results of round 1", "The bridge")
    )


def test_story_above_a_request_to_invite_is_not_the_pitch():
    body = "The door gives way, and the smell comes out.\n\nOh and can you invite fay@example.org"
    mails = start_fight().send_mail(GM, body, reply="round")
    assert mails.find_one(ANNA, has="The door gives way")
    assert not mails.find_one("fay@example.org").has_text("The door gives way")


def test_sign_of_an_offered_ruling_comes_from_its_own_clause():
    mails = start_review().send_mail(GM, "Give Rosa 2 body back and take the cue off Duke.", reply="draft")
    assert mails.find_one().has_text("/adjust Rosa body +2")


def test_correction_in_prose_replaces_a_typed_order():
    game = start_fight()
    game.send_mail(GM, "/named Diver body 3 threat 2", reply="round")
    game.send_mail(ANNA, "/target Shamblers", reply="round")
    mails = game.send_mail(ANNA, "actually no, go for the diver", reply="round")
    assert mails.find_one(ANNA, has="/target Diver")


def test_dead_character_is_neither_counted_nor_shown_as_passing():
    game = start_fight()
    draft = game.send_mail(GM, "/kill Duke\n/close", reply="round").find_one(GM, "draft")
    assert draft.has_text("0 of 1 posted") and not draft.has_text("(passed)")


def test_request_that_is_also_typed_runs_once():
    body = "Anna has exams so let's give her a couple more days\n\n/extend 2d"
    mails = start_fight().send_mail(GM, body, reply="round")
    assert len(mails.find_all(BEN, has="extended the deadline")) == 1


def test_name_after_a_greeting_starts_a_sheet():
    game = start_fight()
    game.send_mail(GM, "/invite fay@example.org", reply="round")
    mails = game.send_mail("fay@example.org", f"cool. Name: Kit\n{SHEET}", reply="invitation")
    assert mails.find_one(GM, "application", "sheet for Kit")


def test_move_in_reply_to_a_whisper_can_be_posted():
    game = start_fight()
    game.send_mail(GM, "/whisper Rosa\nThe door is unlocked.", reply="round")
    mails = game.send_mail(ANNA, "Rosa slips through the door.", reply="whisper")
    assert not mails.find_all(BEN)
    assert game.send_mail(ANNA, "Post", reply="receipt").find_one(BEN, "post", "slips through")


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("/status", "sorry, new baby, I have to drop out. my flatmate says she'll take Duke, jo@example.org"),
        ("/kill Duke", "lol I'm actually crying. Can I make a new one next week?"),
    ],
)
def test_players_own_news_is_talk(command, body):
    game = start_fight()
    game.send_mail(GM, command, reply="round")
    assert game.send_mail(BEN, body, reply="round").find_one(ANNA).kind == "talk"


@pytest.mark.parametrize(
    ("body", "expected_phase"),
    [
        ("that's everyone I think, close the round", "review"),
        ("Raj isn't going to post, let's just close this round now", "review"),
        ("Raj posts on Friday, close the round then", "collecting"),
        ("Raj wants more time, close the round", "collecting"),
        ("Let's close the round, Raj can catch up next time", "review"),
        ("Close the round, after Raj posts", "collecting"),
    ],
)
def test_round_is_closed_beside_a_remark_that_sets_no_time(body, expected_phase):
    game = create_seated_game()
    game.send_mail(GM, body, reply="round")
    assert game.state["phase"] == expected_phase


def test_pronoun_in_a_request_is_the_only_enemy():
    game = create_seated_game()
    game.send_mail(GM, "/enemy Wolf hp 9", reply="round")
    game.send_mail(GM, "Hm that's too easy, make it 24 hp", reply="any")
    assert game.state["enemies"]["Wolf"]["hp"] == 24


@pytest.mark.parametrize(
    ("body", "expected_span"),
    [
        ("Ben's got a work thing, give everyone an extra day", "1 day"),
        ("Ben told me he's away this week, so I'll give everyone two more days.", "2 days"),
        ("Give everyone two more days, Ben is away for 3 weeks", "2 days"),
        ("Ben hasn't posted yet so I'll give it one more day", "1 day"),
        ("Sure, I'll give it one more day for Ben", "1 day"),
        ("Ben is away till Tuesday so let's give it 2 more days", "2 days"),
        ("I'm away at the weekend so everyone gets an extra two days for this one.", "2 days"),
    ],
)
def test_extension_after_any_plain_reason_is_carried_out(body, expected_span):
    mails = start_fight().send_mail(GM, body, reply="round")
    assert mails.find_one(ANNA).has_text(f"extended the deadline by {expected_span}")


def test_extension_after_a_condition_is_only_offered():
    mails = start_fight().send_mail(
        GM, "If Ben is away this week, give everyone two more days", reply="round"
    )
    assert mails.find_one(GM, "error").has_text("/extend 2d")


def test_question_to_the_program_beside_an_accepted_request_is_not_story():
    game = start_fight()
    game.send_mail(GM, "Why does it still say battle? They are dead. End the fight.", reply="round")
    mails = game.send_mail(GM, "Yes", reply="error")
    assert mails.find_one(ANNA).has_text("The fight is over")
    assert {mail.to for mail in mails.find_all(has="still say battle")} == {GM}


def test_request_beside_a_command_is_not_narration_of_the_draft():
    game = start_review()
    game.send_mail(GM, "It's in there twice now, just once please\n\n/check all Muscle", reply="draft")
    assert not game.send_mail(GM, "Approve", reply="draft").find_one(ANNA, "round").has_text("twice")


def test_request_above_an_invitation_is_not_its_pitch():
    body = "The cook is dead, please take him out of the fight.\n\n/invite sam@example.org"
    mails = start_fight().send_mail(GM, body, reply="round")
    assert {mail.to for mail in mails.find_all(has="take him out")} == {GM}


@pytest.mark.parametrize(
    ("body", "expected_command"),
    [
        ("Too easy. Give the Shamblers 140 points instead.", "/adjust Shamblers points 140"),
        ("Make the Diver a boss with body 5 and threat 4", "/named Diver body 5 threat 4"),
        ("The floor tilts. Everyone roll Muscle to keep your feet, DC 12.", "/check all Muscle DC 12"),
        ("The rain stops. Rosa gets 1 Body back from the first aid.", "/adjust Rosa body +1"),
        ("Rain. Rosa's bandage holds, and Duke gets his 1 Body back.", "/adjust Duke body +1"),
        ("make them 25 points and threat 2", "/adjust Shamblers points 25, threat 2"),
        ("Rain. Rosa is back to full HP and Duke has the keys.", "/adjust Rosa Body full"),
    ],
)
def test_offered_command_has_the_values_of_the_request(body, expected_command):
    assert start_fight().send_mail(GM, body, reply="round").find_one(GM).has_text(expected_command)


def test_doubtful_answer_offers_the_command_that_it_mentions():
    body = "That kills the Shamblers too so the fight's over. Approve"
    assert start_review().send_mail(GM, body, reply="draft").find_one(GM, "error").has_text("/endbattle")


def test_question_about_fights_gets_the_short_help():
    game = start_fight()
    expected_text = game.send_mail(GM, "/help", reply="round").find_one(GM).text
    help_text = game.send_mail(GM, "how do I set up a fight?", reply="round").find_one(GM).text
    assert len(help_text) == len(expected_text)


def test_offer_of_a_command_has_the_subject_of_a_question():
    mail = start_fight().send_mail(GM, "End the fight.", reply="round").find_one(GM, "error")
    assert mail.subject.endswith("Please confirm")


@pytest.mark.parametrize(
    "text",
    ["Please remove the line about the traitor.", "The wolf is dead. Please take it out of the fight."],
)
def test_request_beside_a_command_is_not_sent_as_talk(text):
    mails = create_seated_game().send_mail(GM, f"{text}\n\n/enemy Wolf hp 9", reply="round")
    assert {mail.to for mail in mails.find_all(has=text)} == {GM}


@pytest.mark.parametrize(
    "text",
    [
        "That is not right. The corpse was by the door a minute ago.",
        "The door bursts open and a wolf lunges out of the dark. Rosa, roll Muscle please.",
        "Scrawled on the wall in soot: please make it stop",
    ],
)
def test_narration_that_resembles_a_request_is_posted_beside_a_command(text):
    mails = start_fight().send_mail(GM, f"{text}\n\n/check all Muscle", reply="round")
    assert mails.find_one(ANNA, "post").has_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "The floor tilts. Everyone roll Muscle, the Shamblers have 100 points left.",
        "The Shamblers have 100 points left and the lock is DC 12.",
    ],
)
def test_hidden_number_beside_a_call_for_a_roll_needs_confirmation(text):
    assert start_fight().send_mail(GM, text, reply="round").find_one().kind == "confirm"


@pytest.mark.parametrize(
    "body",
    [
        "Give everyone two more days, but Ben gets 3 weeks",
        "Can you extend by two days as Ben is away for a week",
        "Ben may be away for 3 weeks, give everyone two more days",
        "On Friday, give everyone two more days",
        "Suppose Ben is away, give everyone two more days",
        "Kick Ben and give everyone two more days",
    ],
)
def test_qualified_extension_is_not_run_or_offered_with_another_span(body):
    error = start_fight().send_mail(GM, body, reply="round").find_one()
    assert error.has_text("/extend 2d")


def test_change_to_an_enemy_that_only_the_draft_has_is_offered():
    game = start_review()
    game.send_mail(GM, "/named Chef body 2 threat 2", reply="draft")
    mails = game.send_mail(GM, "Hmm too easy, make the chef 4 body. Then send it out", reply="draft")
    assert mails.find_one(GM, "error").has_text("/adjust Chef body 4")


@pytest.mark.parametrize(
    "body",
    [
        "Let's give this one an extra day, Fay's on nights and Ben's gone quiet",
        "/check Rosa synapse DC 7\nLet's give it another day so Ben can get a post in",
    ],
)
def test_extension_is_carried_out_beside_several_reasons_or_a_command(body):
    assert start_fight().send_mail(GM, body, reply="round").find_all(ANNA, has="by 1 day")


def test_exact_request_that_cannot_run_is_offered():
    body = "Let's give this one an extra day. The bell tolls twice across the water."
    assert start_fight().send_mail(GM, body, reply="round").find_one().has_text("/extend 1d")


@pytest.mark.parametrize(
    "body", ["Hang on, I said an extra day! Don't publish yet\n\n/extend 1d", "/extend 1d\nVeto: too early"]
)
def test_extension_beside_a_refusal_reopens_the_round(body):
    game = start_review()
    game.send_mail(GM, body, reply="draft")
    assert game.state["phase"] == "collecting"


@pytest.mark.parametrize(
    "opening",
    [
        "Looks good. Add this:",
        "Sorry for the wait everyone. No crit, leave it.",
        "Oh, I thought I'd given it another day. Never mind.",
        "Approve, Duke doesn't need a roll.",
    ],
)
def test_opening_for_the_program_is_not_published(opening):
    mails = start_review().send_mail(GM, f"{opening}\n\nThe gate opens.\n\nApprove", reply="draft")
    round_mail = mails.find_one(ANNA, "round", "The gate opens")
    assert not round_mail.has_text(opening[-9:])


def test_correction_covers_a_second_character():
    game = start_fight()
    game.send_mail(ANNA, "Rosa is cold.", reply="round")
    game.send_mail(BEN, "Duke is terrified.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Rosa is obviously attacking them, and so is Duke.", reply="draft")
    assert all(game.state["results"][name]["attack"] > 0 for name in ("Rosa", "Duke"))


def test_tackle_is_an_attack_where_there_is_no_grapple():
    receipt = start_fight().send_mail(BEN, "Duke tackles the Shamblers and holds on.", reply="round")
    assert not receipt.find_one(BEN).has_text("takes no action")


def test_objection_that_only_explains_a_typed_command_does_not_hold_the_approval():
    game = start_review_with_an_unread_post()
    body = "Rosa obviously used the shotgun\n/correct Rosa weapon\nApprove"
    assert game.send_mail(GM, body, reply="draft").find_all(ANNA, "round")


def test_answer_to_a_late_post_admits_it_or_repeats_the_command():
    game = start_review()
    game.send_mail(BEN, "I shoot one.", reply="round")
    assert game.send_mail(GM, "hm, bit late", reply="notice").find_one(GM).has_text('"/admit Duke"')
    game.send_mail(BEN, "I shoot another.", reply="round")
    game.send_mail(GM, "yeah let him have it", reply="notice")
    assert game.state["results"]["Duke"]["attack"] > 0


def test_condition_is_removed_with_off_before_the_name():
    game = start_fight()
    game.send_mail(GM, "/condition darkness for Rosa", reply="round")
    mails = game.send_mail(GM, "/condition Darkness off for Rosa", reply="round")
    assert mails.find_one(GM).has_text("Conditions now: none")


def test_shield_beside_an_attack_on_a_part_of_the_only_enemy_draws_no_question():
    text = "Duke throws himself in front of Rosa and slashes the stitches open."
    assert not start_fight().send_mail(BEN, text, reply="round").find_one(BEN).has_text("What does Duke do?")


@pytest.mark.parametrize(
    "opening", ["Sorry for the wait everyone, sore head.", "No worries Ben!", "Can't wait!"]
)
def test_courtesy_beside_narration_approves_nothing(opening):
    game = start_review()
    game.send_mail(GM, f"{opening}\n\nThe gate swings open and the rain comes in.", reply="draft")
    assert game.state["phase"] == "review"


def test_reason_in_an_apology_is_not_narration():
    body = "Sorry for the wait everyone, sore head.\n\nThe gate opens.\n\nApprove"
    assert not start_review().send_mail(GM, body, reply="draft").find_one(ANNA, "round").has_text("sore head")


def test_lead_in_introduces_narration_for_an_open_round():
    mails = start_fight().send_mail(GM, "Add this to the story:\n\nThe gate opens.", reply="round")
    assert not mails.find_one(ANNA, has="The gate opens").has_text("Add this")


def test_offered_check_omits_the_excepted_character():
    game = create_seated_game()
    mails = game.send_mail(GM, "Everyone except Sue needs to roll d20, DC 10.", reply="round")
    assert mails.find_one(GM).has_text("/check all except Sue d20 DC 10")
    mails = game.send_mail(GM, "Yes", reply="receipt")
    assert mails.find_all(GM, has=["Raj rolls", "Ann rolls"])
    assert not mails.find_all(has="Sue rolls")


def test_short_answer_to_a_player_beside_an_approval_is_talk():
    mails = start_review().send_mail(
        GM, "Anna that's exactly right.\n\nThe gate opens.\n\nApprove", reply="draft"
    )
    assert mails.find_all(ANNA, has="exactly right")


def test_answer_to_a_decision_is_not_narration():
    body = "Rosa's net is fine as it is, no attack needed.\n\nThe gate opens.\n\nApprove"
    mails = start_review().send_mail(GM, body, reply="draft")
    assert not mails.find_one(ANNA, "round", "The gate opens.").has_text("no attack needed")


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        ("Can we speed up to one round a day", "/set pace 1d"),
        ("Sure, roll Synapse for Duke", "/check Duke Synapse"),
        ("Sure, give Duke to Fay.", "/handover Duke ADDRESS"),
    ],
)
def test_loose_request_is_answered_with_its_command(body, expected_text):
    assert start_fight().send_mail(GM, body, reply="round").find_all(GM, has=expected_text)


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("Can everyone give me a Muscle roll for the trek?", "Muscle roll"),
        (
            "He is dead before the gate stops humming. Ben, sorry mate, make a new one if you fancy it.",
            "a new one",
        ),
    ],
)
def test_words_for_the_players_below_an_approval_reach_them(text, expected_text):
    mails = start_review().send_mail(GM, f"Great, publish.\n\nSilence at last.\n\n{text}", reply="draft")
    assert mails.find_one(BEN, "round", "Silence at last.")
    assert mails.find_all(BEN, has=expected_text)


def test_emphatic_statement_corrects_an_unread_post():
    mails = start_review_with_an_unread_post().send_mail(GM, "Duke shoots them, obviously.", reply="draft")
    assert mails.find_one(GM, "draft").has_text("/act Duke /target Shamblers")


def test_round_is_closed_without_an_absent_player():
    game = start_fight()
    game.send_mail(GM, "Anna's away this weekend so don't wait for her, close it now", reply="round")
    assert game.state["phase"] == "review"


def test_offered_death_is_accepted_with_a_restatement():
    game = start_review()
    game.send_mail(GM, "Approve\n\nThe roof comes down. Duke is dead.", reply="draft")
    game.send_mail(GM, "yes he's dead", reply="receipt")
    assert game.state["characters"]["Duke"]["dead"]


def test_request_to_end_the_game_is_not_part_of_the_epilogue():
    game = start_review()
    game.send_mail(GM, "By noon there are gulls.\n\nTHE END\n\nPublish and wrap it up.", reply="draft")
    mails = game.send_mail(GM, "Yes", reply="error")
    assert not mails.find_one(ANNA, has="there are gulls").has_text("wrap it up")
