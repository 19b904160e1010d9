"""Character sheets in commonly typed formats, in every ruleset."""

import random
import re
import textwrap

import pytest

from pbem.game.parsing.sheets.reader import read_sheet
from pbem.game.parsing.sheets.vocabulary import SheetKeys
from pbem.rules import Sheet
from tests.support import GM, RAJ, SUE, GameDriver

SHEETS = {
    "freeform": "Name: Sue\nClass: Thief\nHP: 9/9\nStealth: 5",
    "house": "Name: Sue\nPhysical 4 Mental 2 Social 3\nHP: 7\nSkills: Guns 6, Jump 3\nGear: 12 bullets",
    "outcast": "Name: Sue\nStats: 2\nMoves: Scary huh, Haunted by the past, One tough bastard\nGear: shotgun",
    "xombie": "Name: Sue\nSpecies: Variant\nBody 3 Muscle 2 Synapse 2\nWeapon: bat, knife\nDefects: Paranoid",
    "xrrpg": "Name: Sue\nSpecies: Pbosh\nChroma: Red\nClass: Warrior\nHP: 20\nSkills: Art\nWeapons: rifle",
    "zombiepocalypse": "Name: Sue\nSkill: Running\nBag: backpack\nItems: shotgun, axe, medkit, rope, tent",
}
XOMBIE_KEYS = SheetKeys(["Name", "Body", "Muscle", "Synapse", "Weapon", "Defects", "Skills", "Bio"])
STATS = {"Body": "3", "Muscle": "2", "Synapse": "1"}


def invite_sue(ruleset):
    game = GameDriver(ruleset)
    game.send_mail(GM, f"/invite {SUE}", reply="welcome")
    return game


def get_panel_text(mail):
    return re.search(r"^== Sue.*\n(?:  .*\n)+", mail.text, re.MULTILINE)[0]


@pytest.mark.parametrize(
    "text",
    [
        "Body 3, Muscle 2, Synapse 1",
        "body: 3 muscle: 2 synapse: 1",
        "Body: 3 / Muscle 2 / Synapse 1",
        "3 Body, 2 Muscle and 1 Synapse",
        "Stats: Body 3 Muscle 2 Synapse 1",
        "Body/Muscle/Synapse: 3/2/1",
        "B3 M2 S1",
        "Body: 3. Muscle: 2. Synapse: 1.",
        "Body 3, Muscle 2 and Synapse 1 (I think)",
        "Body-3 | Muscle-2 | Synapse-1",
        "Body - three\nMuscles: 2 points\nSynapes = 1",
        "> **Body (1 to 3):** 3\n> Muscle\t2\n> Synapse:\n> 1",
    ],
)
def test_stats_are_read_in_any_layout(text):
    assert read_sheet(text, XOMBIE_KEYS).fields == STATS


@pytest.mark.parametrize(
    "ending",
    [
        "Is this all right?\nSusan",
        "\nCheers,\nS",
        "\nSusan",
        "PS: when do we start?",
        "Hope that works!",
        "\nCan't wait :)",
        "-susan",
        "xx S",
    ],
)
def test_sign_off_is_a_remark(ending):
    typed_sheet = read_sheet(f"Name: Sue\nBio: A nurse.\n{ending}", XOMBIE_KEYS)
    assert typed_sheet.fields == {"Name": "Sue", "Bio": "A nurse."}
    assert (typed_sheet.notes, "\n".join(typed_sheet.remarks)) == ([], ending.strip())


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_does_not_change_a_sheet(seed):
    generator = random.Random(seed)
    words = [
        "rusty",
        "Weapon",
        "body",
        "axe,",
        "Muscle",
        "from",
        "the",
        "old",
        "Fire",
        "station",
        "(Heavy Melee),",
    ]
    fields = {
        key: "a " + " ".join(generator.choices(words, k=30)) + " end" for key in ("Skills", "Bio", "Secret")
    }
    lines = [textwrap.fill(f"{key}: {value}", generator.randrange(68, 79)) for key, value in fields.items()]
    assert read_sheet("\n".join(lines), XOMBIE_KEYS).fields == fields


@pytest.mark.parametrize("seed", range(20))
def test_fields_survive_storage(seed):
    generator = random.Random(seed)
    pieces = [
        "Name",
        "Body",
        "Bio",
        "Secret",
        ":",
        ": ",
        "\n",
        "\n",
        "\n\n",
        " 2",
        ", ",
        "- ",
        "(",
        "tall",
        " ",
        "?",
    ]
    fields = read_sheet("".join(generator.choices(pieces, k=40)), XOMBIE_KEYS).fields
    assert Sheet.parse(str(Sheet(fields))).fields.keys() >= fields.keys()


@pytest.mark.parametrize("ruleset", SHEETS)
def test_our_own_sheet_pasted_into_another_game_gives_the_same_sheet(ruleset):
    mails = GameDriver(ruleset).send_mail(GM, f"/add {SUE}\n{SHEETS[ruleset]}", reply="welcome")
    panel_text = get_panel_text(mails.find_one(SUE, "welcome"))
    mails = GameDriver(ruleset).send_mail(GM, f"/add {SUE}\n{panel_text}", reply="welcome")
    assert get_panel_text(mails.find_one(SUE, "welcome")) == panel_text


def test_pasted_revision_does_not_pay_again_for_what_play_has_given():
    game = GameDriver("xombie")
    game.send_mail(
        GM, f"/add {SUE}\n{SHEETS['xombie']}\n/adjust Sue muscle 5\n/adjust Sue body 1", reply="welcome"
    )
    panel_text = get_panel_text(game.send_mail(SUE, "/sheet", reply="welcome").find_one(SUE))
    game.send_mail(SUE, f"/sheet\n{panel_text}Gear: rope", reply="status")
    mails = game.send_mail(GM, "Approve", reply="application")
    assert mails.find_one(SUE).has_text("Gear: rope", "Muscle: 5", "Body: 1 of 4")


@pytest.mark.parametrize(
    ("ruleset", "text", "errors"),
    [
        (
            "xombie",
            "Name: Sue\nBody: 5\nMuscle: lots\nSynapse: 4\nWeapon: thing\nSkills: Brawlr\nDefects: Stubborn",
            ['"lots"', '"Brawlr"', '"Stubborn"', '"thing"', "not 5", "too many"],
        ),
        (
            "house",
            "Name: Sue\nPhysical 9 Mental 9 Social 9\nSkills: Guns, Jump 9, Spot 9",
            ['"Guns"', "dice", "cost"],
        ),
        (
            "outcast",
            "Name: Sue\nNice -1 Sick +2 Cool 0 Bright +2\nMoves: Flying, Street honor\n"
            "Gear: shotgun, heavy pistol",
            ["sets of stats", '"Flying"', "only one of"],
        ),
        (
            "xrrpg",
            "Name: Sue, Species: Martian, Chroma: Purple\nClass: Wizard\nSkills: Art, Law, Golf",
            ['"Martian"', '"purple"', '"wizard"', "2 skills"],
        ),
        ("zombiepocalypse", "Name Sue\nskill: running, jumping\nbag: suitcase", ["one skill", '"suitcase"']),
    ],
)
@pytest.mark.parametrize("answer", ["Yes", "form"])
def test_one_answer_has_every_error_and_a_valid_form(ruleset, text, errors, answer):
    game = invite_sue(ruleset)
    error = game.send_mail(SUE, text, reply="invitation").find_one(SUE, "error")
    assert error.has_text(*errors)
    form = textwrap.dedent(re.search(r"^    Name:.*\n(?:    .*\n)+", error.text, re.MULTILINE)[0])
    mails = game.send_mail(SUE, form if answer == "form" else answer, reply="error")
    assert mails.find_one(GM, "application")


def test_missing_name_is_left_blank_and_one_line_supplies_it():
    game = invite_sue("xombie")
    error = game.send_mail(SUE, "Body 2 Muscle 2 Synapse 2\nDefects: Jumpy", reply="invitation").find_one(SUE)
    assert error.has_text("needs a name")
    assert not error.has_text('"Yes"')
    assert game.send_mail(SUE, "name - Sue", reply="error").find_one(GM, "application", "Jumpy")


def test_gms_correction_keeps_the_rest_of_the_mail():
    game = GameDriver("xombie")
    body = f"/add {RAJ}\nName: Raj\nBody 2 Muscle 2 Synapse 9\nDefects: Jumpy\n/scene\nRain."
    game.send_mail(GM, body, reply="welcome")
    assert game.send_mail(GM, "Synapse 3", reply="error").find_one(RAJ, "round", "Rain.")


@pytest.mark.parametrize(
    ("weapons", "count"),
    [
        ('a sabre, "Thorn" (Heavy Melee)', 1),
        ("Thorn, a sabre", 1),
        ("a sabre, called Thorn", 1),
        ("cutlass, Heavy Melee", 1),
        ("a sabre, Boomstick (Heavy Ranged)", 2),
        ("knife, bat", 2),
    ],
)
def test_comma_in_a_weapons_name_does_not_make_two(weapons, count):
    text = f"Name: Sue\nBody 1 Muscle 2 Synapse 2\nDefects: Jumpy\nWeapon: {weapons}"
    application = invite_sue("xombie").send_mail(SUE, text, reply="invitation").find_one(GM, "application")
    assert len(re.findall(r"(?:Melee|Ranged)\)", application.text)) == count


def test_whole_sheet_on_one_line_without_colons():
    text = "Name Sue, Body 2, Defects Paranoid, Skills Brawler, Weapon Connection"
    expected = {"Name": "Sue", "Body": "2", "Defects": "Paranoid", "Skills": "Brawler, Weapon Connection"}
    assert read_sheet(text, XOMBIE_KEYS).fields == expected


def test_sheet_with_very_many_fields_gets_its_first_error_only():
    text = "Name: Sue\n" + "".join(f"Key{number}: a, b\nstray\n" for number in range(300))
    assert (
        invite_sue("xombie").send_mail(SUE, text, reply="invitation").find_one(SUE).has_text("1 thing to fix")
    )


@pytest.mark.parametrize(
    ("lines", "gear", "note_count"),
    [
        ("shotgun, pool cue\nhes 38, ex TA (not a commando)", "shotgun, pool cue", 1),
        ("lighter, six pack\nbouncer, slept through the evacuation", "lighter, six pack", 1),
        ("lighter\nslept through the whole evacuation", "lighter", 1),
        ("lighter, rope\nfire axe, a very large torch", "lighter, rope, fire axe, a very large torch", 0),
        ("lighter, a big yellow\nraincoat, torch", "lighter, a big yellow\nraincoat, torch", 0),
    ],
)
def test_keyless_line_joins_a_list_only_as_items_or_wrapped_text(lines, gear, note_count):
    typed_sheet = read_sheet(f"Name: Sue\nGear: {lines}", XOMBIE_KEYS)
    assert (typed_sheet.fields["Gear"], len(typed_sheet.notes)) == (gear, note_count)


@pytest.mark.parametrize("ending", ["\nP x", "Priya x", "p xx", "\nPip xoxo", "\nPriya :)"])
def test_decorated_signature_is_not_part_of_a_secret(ending):
    typed_sheet = read_sheet(f"Name: Sue\nSecret: bitten\n{ending}", XOMBIE_KEYS, ["priya"])
    assert (typed_sheet.fields["Secret"], typed_sheet.remarks) == ("bitten", [ending.strip()])


def test_prose_sheet_has_a_stat_set_moves_and_gear():
    game = invite_sue("outcast")
    text = "I'll be Sue. Third set of stats. Pistol. Scary, huh, not a talker and might come in handy"
    game.send_mail(SUE, text, reply="invitation")
    receipt = game.send_mail(SUE, "Yes that's what I meant", reply="error").find_one(SUE)
    assert receipt.has_text("Cool +2, Bright +1", "heavy pistol", "Scary, huh?", "Not a talker", "in handy")


@pytest.mark.parametrize(
    ("reply", "expected_moves"),
    [
        ("ok Scary huh and one tough bastard then", "Scary, huh?; One tough bastard; Street honor"),
        ("scary huh and street honour", "Scary, huh?; Street honor"),
        ("no that's not what I said\nMoves: haunted by the, come in handy", "Haunted by the past"),
    ],
)
def test_reply_to_an_error_selects_terms(reply, expected_moves):
    game = invite_sue("outcast")
    sheet = (
        "Name: Sue\nPlaybook: Thinker\nStats: 1\nMoves: street honor, you pick\nResources: medicine and food"
    )
    game.send_mail(SUE, sheet, reply="invitation")
    receipt = game.send_mail(SUE, reply, reply="error").find_one(SUE)
    assert receipt.has_text(expected_moves, "Food 1, Drugs 1")
    assert "Description" not in receipt.text


def test_revision_names_the_removed_items():
    game = GameDriver("outcast")
    game.send_mail(GM, f"/add {SUE}\n{SHEETS['outcast']}, rope", reply="welcome")
    mails = game.send_mail(GM, "/add Sue\nGear: armored clothing, a rope", reply="welcome")
    assert mails.find_one(GM).has_text("removes: shotgun.")


@pytest.mark.parametrize("dash", [" - ", " – ", "—", "- "])
def test_dashed_key_below_a_full_line_starts_a_field(dash):
    fields = {
        "name": "Sue",
        "stats": "4",
        "backstory": "she worked at the petrol station until the night that it all began",
        "secret": "she left her brother locked in the back of a van outside the town",
        "moves": "haunted by the past / one tough bastard / street honor / street honor",
        "gear": "shotgun, motorcycle",
    }
    text = "\n".join(f"{key}{dash}{value}" for key, value in fields.items())
    application = invite_sue("outcast").send_mail(SUE, text, reply="invitation").find_one(GM, "application")
    assert application.has_text("shotgun (2 harm", "Backstory: she worked", "Secret: she left")
