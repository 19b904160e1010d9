"""The GM's `/check` and `/move`, beside what a player posts."""

import pytest

from tests.rulesets.outcast.driver import OutcastDriver, get_address
from tests.support import GM


@pytest.mark.parametrize(
    ("subject", "post", "expected_roll_count"),
    [
        ("scavenge", "/move scavenge", 1),
        ("scavenge", "Borys searches the cars.", 1),
        ("cool", "/move keep your cool", 1),
        ("cool", "/move run", 2),
        ("scavenge secret", "/move scavenge", 2),
        ("treat Hanna", "/move treat Tamara", 2),
    ],
)
def test_a_check_and_the_same_move_are_one_roll(subject, post, expected_roll_count):
    game = OutcastDriver(f"/check Borys {subject}")
    game.send_player_mail("Borys", post)
    assert game.close_round().text.count('Borys rolls "') == expected_roll_count


def test_a_ruled_move_answers_the_open_question():
    game = OutcastDriver("/harm Borys 3")
    game.send_player_mail("Hanna", "Hanna zips her jacket up and tries to look calm in the queue.")
    assert game.close_round().has_text("has not yet said")
    draft = game.send_rulings("/move Hanna keep your cool").find_one(kind="draft")
    assert not draft.has_text("has not yet said")


def test_the_draft_suggests_a_move_for_a_post_without_one():
    game = OutcastDriver()
    game.send_player_mail("Borys", "Borys grabs Tamara and they run for the ramp")
    assert game.close_round().has_text('"/move Borys Run"')


def test_short_help_lists_enemy():
    assert OutcastDriver().send_gm_commands("/help").find_one().has_text("/enemy NAME")


def test_a_posted_note_is_not_listed_in_the_draft():
    game = OutcastDriver()
    game.send_mail(GM, "Pugh is on top of Hanna.", reply="welcome")
    assert game.send_mail(GM, "Post", reply="receipt").find_all(to=get_address("Hanna"))
    assert not game.close_round().has_text("Your latest notes")
