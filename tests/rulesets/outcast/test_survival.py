import pytest

from tests.rulesets.outcast.driver import BORYS, HANNA, OutcastDriver, get_address
from tests.support import GM


def test_armor_subtracts_from_harm():
    game = OutcastDriver("/harm Tamara 3", "/harm Hanna 3", "/harm 3 to borys.", "/harm Borys 1")
    assert [game[name]["harm"] for name in ("Tamara", "Hanna", "Borys")] == [3, 2, 1]
    game.send_gm_commands("/harm Borys and Hanna +2 ap")
    assert [game[name]["harm"] for name in ("Tamara", "Hanna", "Borys")] == [3, 4, 3]


def test_weapon_description_determines_harm():
    game = OutcastDriver()
    for weapon, harm in {"unarmed": 0, "light": 1, "heavy": 2, "well-made": 2, "heavy, well made": 3}.items():
        game.send_gm_commands("/adjust Tamara harm 0", f"/harm Tamara {weapon}")
        assert game["Tamara"]["harm"] == harm, weapon


def test_a_number_in_the_gms_reason_is_not_the_amount():
    game = OutcastDriver("/harm Tamara: 2, falling 3 floors", "/infect Tamara bitten by two of them")
    assert (game["Tamara"]["harm"], game["Tamara"]["infection"]) == (2, 1)


def test_only_the_highest_armor_applies():
    assert OutcastDriver("/harm Hanna 3", sheets=[HANNA | {"Gear": "shotgun, armor"}])["Hanna"]["harm"] == 1


def test_harm_ruling_does_not_change_the_sheet_before_approval():
    game = OutcastDriver()
    game.close_round()
    assert game.send_rulings("/harm Tamara 2").find_one(kind="draft").has_text("Tamara takes 2 Harm")
    assert game["Tamara"]["harm"] == 0
    game.send_rulings("/approve")
    assert game["Tamara"]["harm"] == 2


def test_six_harm_can_be_revived_but_seven_cannot_and_six_infection_turns():
    game = OutcastDriver("/harm Tamara 6", "/harm Hanna 8", "/infect Borys 5")
    assert game.send_invalid_mail("Tamara", "/move run").has_text("dead")
    game.play_move("Borys", "treat Tamara", [6, 6], "/heal Hanna 3", "/infect Borys")
    assert [game[name]["state"] for name in ("Tamara", "Hanna", "Borys")] == ["alive", "dead", "turned"]
    assert game["Tamara"]["harm"] == 5


@pytest.mark.parametrize(
    ("injury", "move", "total"),
    [
        ("shocked", "run", 6),
        ("Crushed", "fight", 5),
        ("disenchanted", "manipulate", 4),
        ("broken.", "scavenge", 7),
    ],
)
def test_injury_reverts_the_last_harm_and_lowers_its_stat(injury, move, total):
    game = OutcastDriver("/harm Tamara 1", "/harm Tamara 6")
    game.send_player_mail("Tamara", f"/injury {injury}")
    assert game["Tamara"]["harm"] == 1
    assert game.play_move("Tamara", move, [3, 3]) == total
    assert game.send_invalid_mail("Tamara", f"/injury {injury}").has_text("already")


def test_injury_without_recent_harm_replaces_the_next_harm():
    game = OutcastDriver("/harm Tamara 1")
    game.publish_round()
    game.publish_round()
    game.send_player_mail("Tamara", "/injury shocked")
    assert (game["Tamara"]["harm"], game["Tamara"]["cool"]) == (1, 1)
    game.send_gm_commands("/harm Tamara 3", "/harm Tamara 1")
    assert (game["Tamara"]["harm"], game["Tamara"]["cool"]) == (2, 0)


def test_day_worsens_tracks_above_three_and_consumes_food():
    game = OutcastDriver("/harm Tamara 4", "/infect Tamara 3", "/harm Hanna 4", "/infect Hanna 4", "/day")
    assert [game[name][track] for name in ("Tamara", "Hanna") for track in ("harm", "infection")] == [
        5,
        3,
        3,
        5,
    ]
    assert [game["Hanna"][supply] for supply in ("gas", "food", "drugs")] == [2, 1, 2]


@pytest.mark.parametrize(
    "command", ["/day travel drugs Tamara", "/day, driving, with drugs", "/drugs tam\n/day travel"]
)
def test_drugs_prevent_worsening_for_one_day_and_travel_consumes_gas(command):
    game = OutcastDriver("/harm Tamara 4", command)
    assert [game["Tamara"][key] for key in ("harm", "gas", "food", "drugs")] == [4, 1, 1, 1]
    game.send_gm_commands("/day no travel")
    assert [game["Tamara"][key] for key in ("harm", "gas", "food")] == [5, 1, 0]


def test_gm_resources_command_accepts_several_formats():
    game = OutcastDriver()
    for input_text in (
        "gas 1 food 3",
        "Gas: 1, Food: 3, Drugs: 2",
        "1/3/2",
        "3 food, 1 gas",
        "gas -1 food +1",
    ):
        game.send_gm_commands("/resources 2/2/2", f"/resources {input_text}")
        assert [game["Hanna"][supply] for supply in ("gas", "food", "drugs")] == [1, 3, 2], input_text


def test_players_allocate_six_supply_points_until_one_is_used():
    game = OutcastDriver()
    assert game.send_invalid_mail("Hanna", "/resources 3/3/3").has_text("6 points")
    game.send_player_mail("Borys", "/resources food 4, drugs 2")
    game.send_gm_commands("/day")
    assert [game["Hanna"][supply] for supply in ("gas", "food", "drugs")] == [0, 3, 2]
    assert game.send_invalid_mail("Tamara", "/resources 2/2/2").has_text("only the GM")


def test_stash_is_separate_from_the_pool_until_shared():
    sheets = [HANNA | {"Playbook": "Cynic", "Stats": "1"}, BORYS | {"Playbook": "Athlete", "Stats": "1"}]
    game = OutcastDriver("/harm Borys 4", sheets=sheets)
    game.send_player_mail("Hanna", "/share 2 gas")
    game.send_player_mail("Borys", "/drugs")
    game.send_gm_commands("/day")
    assert [game["Borys"][key] for key in ("gas", "drugs", "harm")] == [4, 2, 4]
    assert game.send_invalid_mail("Hanna", "/share 1 gas").has_text("Gas 0")


def test_kill_announces_the_death_of_an_enemy():
    mails = OutcastDriver("/enemy Shambler x2").send_mail(GM, "/kill Shambler 1", reply="round")
    assert mails.find_one(to=get_address("Hanna")).has_text("Shambler 1 is dead.")
