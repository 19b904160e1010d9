"""Informal sheets, corrections and answers to applications."""

import pytest

from tests.game.test_sheets import SHEETS, invite_sue
from tests.support import GM, RAJ, SUE

BASE_SHEET = "Name: Sue\nBody: 2\nMuscle: 2\nSynapse: 2\n"
SHOTGUN_SHEET = "Name: Sue\nBody: 2\nMuscle: 2\nSynapse: 1\nWeapon: shotgun\nDefects: showoff"


def submit_sheet(text, ruleset="xombie"):
    game = invite_sue(ruleset)
    return game, game.send_mail(SUE, text, reply="invitation")


@pytest.mark.parametrize("entry", ["phobia dogs", "phobia of dogs", "Phobia: dogs", "dog phobia"])
def test_trait_detail_is_parsed(entry):
    _, mails = submit_sheet(f"{BASE_SHEET}Defects: {entry}, poor shape")
    assert mails.find_one(GM, "application").has_text("Phobia (dog", "Poor Shape")


@pytest.mark.parametrize(("entry", "expected"), [("phobia", "Phobia ("), ("phobai (dogs)", "Phobia (dogs)")])
def test_corrected_form_keeps_valid_items(entry, expected):
    _, mails = submit_sheet(f"{BASE_SHEET}Defects: {entry}, poor shape")
    assert mails.find_one(SUE, "error").has_text(expected, "), poor shape")


@pytest.mark.parametrize(
    "ending",
    [
        "--\nDev Patel | Senior Analyst\n555-0142",
        "--\nDev Patel\n12 High Street",
        "not sure my math is right lol",
    ],
)
def test_signature_and_remark_are_not_stored(ending):
    game, _ = submit_sheet(f"{SHOTGUN_SHEET}\nBio: A vet\n{ending}")
    error = game.send_mail(SUE, "Synapse: 1", reply="error").find_one(SUE, "error")
    assert "Bio: A vet\n\n" in error.text


def test_story_below_dashes_is_kept():
    _, mails = submit_sheet(f"{SHOTGUN_SHEET}\nBio: A vet\n--\nShe never called 555-0142 again.")
    assert mails.find_one(SUE, "error").has_text("She never called")


@pytest.mark.parametrize("reply", ["yes fine whatever", "ok synapse 2 then", "fine, make synapse 2"])
def test_informal_correction_keeps_weapon(reply):
    game, mails = submit_sheet(SHOTGUN_SHEET)
    assert mails.find_one(SUE, "error").has_text("Weapon: shotgun", "Synapse: 2")
    assert game.send_mail(SUE, reply, reply="error").find_one(GM, "application").has_text("shotgun")


def test_unparsed_correction_keeps_sheet_held():
    game, _ = submit_sheet(f"{SHOTGUN_SHEET}\nSkills: field medic")
    reply = "ugh no. ok drop field medic and add laser eyes"
    error = game.send_mail(SUE, reply, reply="error").find_one(SUE, "error")
    assert error.has_text('not understood: "add laser eyes"', "Name: Sue")
    assert "Skills:" not in error.text
    assert game.send_mail(SUE, "Synapse: 2", reply="error").find_one(GM, "application")


@pytest.mark.parametrize("remark", ["Hi all: sounds fun", "RIP June :( can I play Sue?"])
def test_remark_with_colon_is_not_a_field(remark):
    _, mails = submit_sheet(f"/sheet\n{remark}\n{BASE_SHEET}Defects: paranoid")
    assert mails.find_one(GM, "application").has_text(remark)
    panel_text, _ = mails.find_one(SUE, "receipt").text.split("Points spent")
    assert remark[:6] not in panel_text


def test_inferred_fields_are_reviewed_before_submission():
    game, mails = submit_sheet(
        "I'll be Hank, a zombie trucker. body 2 muscle 4 synapse 1, he has a tire iron and he's dim bulb, "
        "not paranoid. Carries a thermos and a map"
    )
    assert [mail.kind for mail in mails] == ["error"]
    assert mails[0].has_text("Name: Hank", "Weapon: tire iron", "Defects: Dim Bulb Gear: thermos, map")
    assert game.send_mail(SUE, "yes", reply="error").find_one(GM, "application").has_text("Species: Variant")


def test_prose_correction_adds_trait():
    game, _ = submit_sheet("Name: Sue\nBody: 3\nMuscle: 3\nSynapse: 3\nDefects: paranoid")
    mails = game.send_mail(SUE, "add poor shape", reply="error")
    assert mails.find_one(GM, "application").has_text("Paranoid, Poor Shape")


def test_prose_sheet_prefills_form():
    game, mails = submit_sheet(
        "im in. call him Tank, big bouncer guy. body 3 muscle 3 synapse 1. 40ish, bald"
    )
    assert mails.find_one(SUE, "error").has_text("Name: Tank", "Muscle: 3", "big bouncer")
    assert game.send_mail(SUE, "Defects: showoff", reply="error").find_one(GM, "application")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("lol Sue. She's in.", "lol Sue"),
        ("let him in", ""),
        ("welcome", ""),
        ("Welcome Sue!", ""),
        ("sure", ""),
        ("sounds great", ""),
        ("Looks great, approved. Love the scratch.", "Love the scratch."),
        ("Approved, welcome Eli! You'll be up on the roof when they find you", "up on the roof"),
    ],
)
def test_informal_approval_seats_applicant(reply, expected):
    game, _ = submit_sheet(SHEETS["freeform"], "freeform")
    mails = game.send_mail(GM, reply, reply="application")
    assert mails.find_one(GM).has_text("Sue is seated")
    assert any(mail.has_text(expected) for mail in mails if mail is not mails.find_one(GM))


@pytest.mark.parametrize(
    "reply",
    [
        "She's in if you drop the knife",
        "Welcome! But HP 9 is too high",
        "Approved. You need to lower HP first",
        "She's in?",
    ],
)
def test_condition_blocks_approval(reply):
    game, _ = submit_sheet(SHEETS["freeform"], "freeform")
    assert not game.send_mail(GM, reply, reply="application").find_one(GM).has_text("is seated")


def test_pending_application_is_reported():
    game, _ = submit_sheet(SHEETS["freeform"], "freeform")
    assert (
        game.send_mail(GM, "Where is she from?", reply="application").find_one(GM).has_text("still waiting")
    )
    mails = game.send_mail(GM, f"/add {RAJ}\nName: Raj\n/scene Start\nIt rains.", reply="welcome")
    assert any(mail.has_text(f"{SUE} is still waiting") for mail in mails)


def test_an_approval_with_a_ruling_seats_the_applicant_and_names_the_command():
    game = invite_sue("freeform")
    game.send_mail(GM, f"/add {RAJ}\nName: Raj\nHP: 5", reply="welcome")
    game.send_mail(SUE, "Name: Wren\nHP: 5", reply="invitation")
    mails = game.send_mail(GM, "Fine by me. Give her 8 HP though", reply="application")
    assert mails.find_one(GM).has_text("Wren is seated", '"/add Wren"')
