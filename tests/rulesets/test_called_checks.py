"""The GM's `/check`, which has the same syntax in every ruleset."""

import pytest

from pbem.rules import Refusal
from pbem.rules.toolkit.checks import parse_called_checks
from tests.support import GM, RAJ, SUE, GameDriver

SHEETS_AND_SUBJECTS = {
    "freeform": ("Stealth: 2", "Stealth DC 13"),
    "house": ("Physical: 4\nMental: 2\nSocial: 3\nSkills: Guns 6, Spot 4", "Spot DC 10"),
    "outcast": ("Stats: 1\nMoves: Not a talker, Street honor, Eye for an Eye", "cool"),
    "xombie": ("Body: 2\nMuscle: 2\nSynapse: 3\nDefects: Paranoid", "Synapse DC 9"),
    "xrrpg": ("Species: Kaldi\nChroma: Green\nClass: Cleric\nSkills: Maps", "Intuition Maps save DC 13"),
    "zombiepocalypse": ("Skill: Climbing", "climbing DC 5"),
}
parametrize_ruleset = pytest.mark.parametrize("ruleset_name", SHEETS_AND_SUBJECTS)


def create_draft(ruleset_name):
    """Return a game whose first round is in review, and a valid subject for `/check`."""
    sheet, subject = SHEETS_AND_SUBJECTS[ruleset_name]
    game = GameDriver(ruleset_name)
    setup = f"/add {SUE}\nName: Sue\n{sheet}\n/add {RAJ}\nName: Raj\n{sheet}\n/scene\nDusk."
    game.send_mail(GM, setup, reply="welcome")
    game.send_mail(SUE, "I listen.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    return game, subject


def list_roll_lines(mail):
    results_text = mail.text.partition("Dice proof")[0]
    return [line for line in results_text.splitlines() if ") " in line and " = " in line]


@parametrize_ruleset
def test_a_called_check_is_rolled_once_and_published(ruleset_name):
    game, subject = create_draft(ruleset_name)
    draft = game.send_mail(GM, f"/check all {subject}", reply="draft").find_one(kind="draft")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=RAJ, kind="round")
    assert len(list_roll_lines(round_mail)) == 2, round_mail.text
    assert list_roll_lines(round_mail) == list_roll_lines(draft)
    assert not list_roll_lines(game.send_mail(GM, "/close", reply="round").find_one(kind="draft"))


@parametrize_ruleset
def test_a_secret_check_reaches_only_the_gm(ruleset_name):
    game, subject = create_draft(ruleset_name)
    draft = game.send_mail(GM, f"/check Sue {subject} secret", reply="draft").find_one(kind="draft")
    assert len(list_roll_lines(draft)) == 1, draft.text
    for mail in game.send_mail(GM, "Approve", reply="draft"):
        assert mail.to == GM or not (list_roll_lines(mail) or "secret check" in mail.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("all Dex save DC 13", (["Sue", "Raj"], "Dex save", 13, False)),
        ("secret Sue and Raj: Spot", (["Sue", "Raj"], "Spot", None, True)),
        ("Raj make a Wit check against DC 9, in secret", (["Raj"], "Wit", 9, True)),
        ("Sue Spot secret dc13", (["Sue"], "Spot", 13, True)),
        ("Sue Raj secret Spot DC 9", (["Sue", "Raj"], "Spot", 9, True)),
        ("Sue Secret Doors", (["Sue"], "Secret Doors", None, False)),
    ],
)
def test_arguments_are_parsed(text, expected):
    checks = parse_called_checks(text, ["Sue", "Raj"], ["Sue", "Raj"])
    assert (
        [check.name for check in checks],
        checks[0].subject,
        checks[0].dc,
        checks[0].is_secret,
    ) == expected


@pytest.mark.parametrize("text", ["", "Sue", "Bob Spot", "Sue Spot DC 0", "Sue Spot DC 1.5"])
def test_invalid_arguments_are_refused(text):
    with pytest.raises(Refusal):
        parse_called_checks(text, ["Sue"], ["Sue"])


@pytest.mark.parametrize(
    ("ruleset_name", "subject"),
    [
        ("freeform", "Arcana"),
        ("freeform", "Stealth: 2d10 half"),
        ("house", "Spot DC 13"),
        ("outcast", "cool DC 9"),
        ("xombie", "luck"),
        ("xrrpg", "wit 14"),
        ("zombiepocalypse", "climbing 5"),
    ],
)
def test_a_check_that_the_game_cannot_roll_is_refused(ruleset_name, subject):
    game, _ = create_draft(ruleset_name)
    assert [mail.kind for mail in game.send_mail(GM, f"/check Sue {subject}", reply="draft")] == ["error"]


@pytest.mark.parametrize("ruleset_name", [name for name in SHEETS_AND_SUBJECTS if name != "freeform"])
def test_off_cancels_a_called_check(ruleset_name):
    game, subject = create_draft(ruleset_name)
    game.send_mail(GM, f"/check all {subject}", reply="draft")
    game.send_mail(GM, f"/check Sue {subject} off", reply="draft")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=RAJ, kind="round")
    assert len(list_roll_lines(round_mail)) == 1, round_mail.text
    assert game.send_mail(GM, "/check Raj off", reply="round").find_one(kind="error").has_text("No such roll")
