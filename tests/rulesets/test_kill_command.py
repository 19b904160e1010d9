"""The GM's `/kill`, which every ruleset has."""

import pytest

from tests.rulesets.test_called_checks import create_draft, list_roll_lines, parametrize_ruleset
from tests.support import GM, RAJ, SUE


@parametrize_ruleset
def test_a_character_dies_without_a_change_to_the_reviewed_results(ruleset_name):
    game, subject = create_draft(ruleset_name)
    draft = game.send_mail(GM, f"/check all {subject}", reply="draft").find_one(kind="draft")
    round_mail = game.send_mail(GM, "/kill Sue\nApprove", reply="draft").find_one(to=RAJ, kind="round")
    assert list_roll_lines(round_mail) == list_roll_lines(draft)
    assert round_mail.has_text("Sue is dead.")
    assert game.send_mail(RAJ, "/who", reply="round").find_one(to=RAJ).has_text("dead")
    assert game.send_mail(GM, "Raj is dead.", reply="round").find_one(to=GM).has_text("/kill Raj")
    assert game.send_mail(GM, "/kill Sue", reply="round").find_one(to=GM).has_text("already dead")


@pytest.mark.parametrize("args", ["all", "Sue by drowning", "enemies", ""])
def test_unclear_arguments_kill_nobody(args):
    game, _ = create_draft("freeform")
    mails = game.send_mail(GM, f"/kill {args}", reply="draft")
    assert mails.find_one(to=GM, kind="error")
    assert not mails.find_all(to=SUE)


@pytest.mark.parametrize(
    ("ruleset_name", "enemy_command"),
    [
        ("house", "/monster Zombie named Hugo"),
        ("xrrpg", "/enemy Hugo hp 30 defend wit dc 13 attack vigor +2 damage d8+2"),
        ("zombiepocalypse", "/zombie Hugo at C3"),
    ],
)
def test_the_death_of_a_visible_enemy_is_announced(ruleset_name, enemy_command):
    game, _ = create_draft(ruleset_name)
    game.send_mail(GM, f"{enemy_command}\nApprove", reply="draft")
    assert game.send_mail(GM, "/kill Hugo", reply="round").find_one(to=RAJ, has="Hugo is dead.")
