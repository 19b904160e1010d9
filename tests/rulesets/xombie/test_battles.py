import pytest

from pbem.rulesets.xombie.rulebook import RULEBOOK
from tests.rulesets.xombie.driver import (
    HORDE_COMMAND,
    LOSING_DICE,
    TWO_ATTACK_POST,
    WINNING_DICE,
    XombieDriver,
    build_sheet,
)
from tests.support import ANN, GM, RAJ, SUE

BRUTE_COMMAND = "/named Big Brute body 1 threat 1"


def create_two_player_game(scene=HORDE_COMMAND, **settings):
    return XombieDriver(build_sheet(), build_sheet("Raj"), scene=scene, **settings)


@pytest.mark.parametrize(("threat", "damage", "body"), [(3, 1, 2), (4, 0, 2), (6, 0, 1)])
def test_the_sign_of_the_result_decides_who_takes_damage(threat, damage, body):
    game = XombieDriver()
    result = game.play_round(attack=(1, 1), threat=(threat,))
    assert result == {"auto": False, "attack": 4, "threat": threat, "damage": damage, "flair": 2}
    assert (game["Horde"]["points"], game["Sue"]["body"]) == (500 - damage, body)


def test_the_draft_shows_the_sums_and_players_see_no_hidden_values():
    game = XombieDriver(build_sheet(weapon="bat"), scene="/horde points 437 threat 2")
    game.play_round(threat=(2, 5))
    assert game.draft.has_text("2d6 (3, 4) + Synapse 2 + bat 1 = 10", "Attack 10 - 2d6 (2, 5) = 3")
    assert game.draft.has_text("Threat rolls 7, and the Horde goes from 437 to 434 points")
    assert not any(
        mail.has_text(secret)
        for mail in game.get_mailbox(SUE)
        for secret in ("437", "434", "threat", "(2, 5)")
    )


def test_kill_takes_an_enemy_out_of_the_fight():
    game = XombieDriver(scene="/horde points 40 threat 1\n/named The Sergeant body 3 threat 1")
    game.send_gm_mail("/kill The Sergeant")
    assert game.send_gm_mail("/kill Sergeant").find_one(kind="receipt").has_text("already down")
    assert (game["The Sergeant"]["points"], game["Horde"]["points"]) == (0, 40)


def test_subjects_number_the_rounds_of_each_battle_and_defeated_enemies_stay_listed():
    game = XombieDriver(scene="/horde points 9 threat 1")
    game.play_round()
    game.play_round()
    game.play_round("I rest.")
    assert game["Horde"] == {"points": 0, "threat": 1}
    game.play_round("I rest.", BRUTE_COMMAND)
    assert list(game.state["enemies"]) == ["Big Brute"]
    subjects = [mail.subject.partition(": ")[2] for mail in game.get_mailbox(SUE).find_all(kind="round")]
    assert subjects == ["BATTLE!", "BATTLE! #2", "VICTORY!", "", "BATTLE!"]


@pytest.mark.parametrize(
    ("command_text", "expected_name"),
    [
        ("/horde 12 points, threat 3", "Horde"),
        ("/Horde Clown Zombies threat=3 points: 12.", "Clown Zombies"),
        ("/horde 12 3", "Horde"),
        ("/horde The Living Dead points 12 threat 3", "The Living Dead"),
        ("/horde Bikers points 12 threat 3 (living)", "Bikers"),
        ("/named Unit 7, body 12, threat 3", "Unit 7"),
        ('/named "Big Smiley" with 12 body and 3 threat', "Big Smiley"),
    ],
)
def test_enemy_command_syntax_variants_are_parsed(command_text, expected_name):
    assert XombieDriver(scene=command_text).state["enemies"] == {expected_name: {"points": 12, "threat": 3}}


def test_an_invalid_enemy_command_is_refused():
    game = XombieDriver()
    invalid_commands = (
        "/horde points ten threat 1",
        "/horde points 10",
        "/horde points 0 threat 1",
        "/named body 3 threat 1",
        "/horde points 5 threat 5000",
        "/named Sue body 3 threat 1",
    )
    for command_text in invalid_commands:
        game.send_invalid_mail(GM, command_text)
    assert list(game.state["enemies"]) == ["Horde"]


def test_a_post_attacks_the_enemy_it_names_else_the_first_standing():
    game = XombieDriver(scene=f"{HORDE_COMMAND}\n/named Big Brute body 9 threat 1")
    for post in ("1. I hit one.", "I hit the brute.", "/target big\nI wade into the horde."):
        game.play_round(post)
    game.play_round(rulings="/correct Sue target Brute")
    assert (game["Horde"]["points"], game["Big Brute"]["points"]) == (492, 6)
    assert game.send_invalid_mail(SUE, "/target Nessie").has_text("Horde or Big Brute")


@pytest.mark.parametrize(
    ("post", "target"),
    [
        ("I duck past the horde and hit Big Brute.", "Big Brute"),
        ("I ignore Big Brute and wade into the horde.", "Horde"),
        ("I dodge Big Brute's fist and stab him.", "Big Brute"),
    ],
)
def test_an_avoided_enemy_is_not_preferred_as_the_target(post, target):
    game = XombieDriver(scene="/horde points 50 threat 1\n/named Big Brute body 50 threat 1")
    game.play_round(post)
    assert [name for name, enemy in game.state["enemies"].items() if enemy["points"] < 50] == [target]


def test_a_tossed_weapon_gives_no_bonus_and_is_not_reported_as_held():
    game = XombieDriver(build_sheet(weapon="bat"), build_sheet("Raj"))
    assert game.play_round("I throw my bat to Raj [Action 1, Assist: Toss Item]")["attack"] == 7 + 2
    assert not game.draft.has_text("bat in hand")


def test_an_assist_label_may_be_a_line_prefix():
    game = XombieDriver(build_sheet(), build_sheet("Raj"))
    receipt = game.send_post("Sue", "1. Human Shield: I cover Raj\n2. I hit one").find_one(
        to=SUE, kind="receipt"
    )
    assert receipt.has_text("Assist: Human Shield, for Raj")


def test_a_post_after_the_enemy_is_defeated_earns_flair_and_takes_no_damage():
    game = create_two_player_game("/horde points 3 threat 1")
    game.send_post("Raj", **WINNING_DICE)
    game.send_post("Sue", **LOSING_DICE)
    game.publish_round()
    assert (game.get_result()["flair"], game.get_result()["damage"], game["Sue"]["body"]) == (2, 0, 2)


def test_the_death_blow_awaits_only_the_killer_and_has_one_grade_and_no_roll():
    game = create_two_player_game(BRUTE_COMMAND)
    assert game.play_round()["damage"] == 1
    assert game.published_mails.find_one(to=SUE, kind="round").has_text("Death Blow", "4 actions")
    assert not game.published_mails.find_all(to=RAJ, has="Death Blow")
    assert not game.published_mails.find_all(has="VICTORY!")
    receipt = game.send_post("Sue", "1. A.\n2. B.\n3. C.\n4. D.", subject="[test] DEATH BLOW").find_one(
        kind="receipt"
    )
    assert not receipt.has_text("beyond")
    game.advance_time("11m")
    assert game.send_invalid_mail(GM, "/flair Sue 1 2").has_text("one grade")
    assert "VICTORY!" in game.send_gm_mail("/flair Sue 3\n/approve").find_one(to=RAJ).subject
    assert game.get_result() == {"auto": False, "attack": 0, "threat": 0, "damage": 0, "flair": 3}


def test_a_missed_death_blow_still_defeats_the_enemy():
    game = XombieDriver(scene=BRUTE_COMMAND)
    game.play_round()
    game.publish_round()
    assert "VICTORY!" in game.published_mails.find_one(to=SUE).subject and game.get_result()["flair"] == 0


def test_other_characters_are_awaited_during_a_death_blow_if_enemies_remain():
    game = create_two_player_game(f"{BRUTE_COMMAND}\n{HORDE_COMMAND}")
    game.play_round()
    game.send_post("Sue", "I finish it.")
    game.advance_time("11m")
    assert game.state["phase"] == "collecting"
    game.publish_round(Raj=WINNING_DICE)
    assert (game.get_result()["attack"], game["Horde"]["points"]) == (0, 492)


def test_an_automatic_post_earns_no_flair_or_death_blow_and_uses_no_ammunition():
    game = XombieDriver(
        build_sheet(defects="Gun Shy"),
        scene=BRUTE_COMMAND,
        setup="/give Sue bazooka (Super Heavy Ranged, 2 shots)",
    )
    game.publish_round(Sue=WINNING_DICE)
    assert game.get_result() == {"auto": True, "attack": 9, "threat": 1, "damage": 1, "flair": 0}
    assert game.published_mails.find_one(to=SUE).has_text("VICTORY!")
    assert game.send_mail(SUE, "/status", reply="round").find_one(to=SUE).has_text("2 shots left")


def test_lethal_rules_kill_at_zero_body_but_never_a_missing_player():
    game = XombieDriver(build_sheet(body=1), build_sheet("Raj", body=1), lethal=True)
    game.send_post("Sue", **LOSING_DICE)
    game.publish_round(Raj=LOSING_DICE)
    assert (game["Sue"]["dead"], game["Raj"]["dead"]) == (True, False)
    assert game.draft.has_text("Everyone is knocked out", "/endbattle")
    game.send_gm_mail("/endbattle\n/time 12h")
    assert (game["Sue"]["body"], game["Raj"]["body"]) == (0, 1)


@pytest.mark.parametrize(("is_lethal", "expected_level"), [(False, 2), (True, 1)])
def test_a_character_who_is_killed_reaches_no_level(is_lethal, expected_level):
    game = XombieDriver(build_sheet(body=1), lethal=is_lethal)
    game.send_gm_mail(f"/adjust Sue flair {RULEBOOK.level_flair_costs[0] - 1}")
    game.send_post("Sue", **LOSING_DICE)
    game.publish_round()
    assert game["Sue"]["level"] == expected_level


def test_a_knocked_out_character_is_not_awaited_and_makes_no_attack():
    game = create_two_player_game(setup="/adjust Raj body 0")
    game.send_post("Sue", **WINNING_DICE)
    game.advance_time("11m")
    assert game.state["phase"] == "review"
    game.send_gm_mail("/approve")
    assert game.send_post("Raj").find_one(kind="receipt").has_text("words only")
    game.publish_round()
    assert game.get_result("Raj")["attack"] == 0


def test_a_pass_or_a_veto_of_every_action_causes_no_roll_flair_or_damage():
    game = XombieDriver()
    for post, rulings in (("/pass", ""), (TWO_ATTACK_POST, "/veto Sue action 1: no\n/veto Sue action 2: no")):
        assert not any(game.play_round(post, rulings, **LOSING_DICE).values()) and game["Sue"]["body"] == 2


@pytest.mark.parametrize("grades", ["4 3", "3"])
def test_a_vetoed_action_earns_no_flair(grades):
    result = XombieDriver().play_round(rulings=f"/flair Sue {grades}\n/veto Sue action 1: no")
    assert (result["flair"], result["damage"]) == (3, 8)


def test_a_retreat_is_reported_and_endbattle_is_not_a_victory():
    game = XombieDriver()
    game.play_round("I retreat up the ramp.", "/endbattle")
    assert game.draft.has_text("retreat", "/endbattle")
    assert game.published_mails.find_one(to=SUE).subject == "[test] Round 2"


def test_adjusting_the_last_enemy_to_zero_points_wins_the_battle():
    game = XombieDriver()
    game.play_round(rulings="/adjust Horde points 0")
    assert "VICTORY!" in game.published_mails.find_one(to=SUE).subject


def test_human_shield_takes_the_named_allys_wound_in_any_posting_order():
    game = XombieDriver(build_sheet(), build_sheet("Raj"), build_sheet("Ann"))
    game.send_post("Ann", **LOSING_DICE)
    game.send_post("Raj", **LOSING_DICE)
    game.send_post("Sue", "I leap before Raj. [Action 1, Assist: Human Shield]", **WINNING_DICE)
    game.publish_round("/flair Sue 4")
    assert [game[name]["body"] for name in ("Sue", "Raj", "Ann")] == [1, 2, 1]
    assert (game.get_result()["flair"], game.get_result()["damage"]) == (2, 8)
    assert game.published_mails.find_one(to=ANN).has_text("Sue takes the blow for Raj")


@pytest.mark.parametrize(
    ("text", "expected_flair"),
    [
        ("I put myself in the way.", 2),
        ("Sue plants her feet between the horde and the boy, bat held across her chest.", 2),
        ("I step in front of Raj.\n\nI hit one.", 3),
    ],
)
def test_prose_beside_an_assist_order_is_a_further_action_only_if_it_attacks(text, expected_flair):
    assert create_two_player_game().play_round(f"/assist shield Raj\n{text}")["flair"] == expected_flair


def test_use_item_removes_one_die_down_to_zero():
    post = "I pick the lock. [Action 1, Assist: Use Item]"
    assert [XombieDriver(build_sheet(muscle=muscle)).play_round(post)["attack"] for muscle in (2, 1)] == [
        3 + 2,
        2,
    ]


def test_a_tossed_weapon_is_usable_in_the_same_round_as_a_found_weapon():
    game = XombieDriver(build_sheet(weapon="bat"), build_sheet("Raj", level=6))
    game.send_post("Sue", "I lob my bat to Raj. [Assist: Toss Item]", **WINNING_DICE)
    game.send_post("Raj", "1. I swing the bat.", **WINNING_DICE)
    game.publish_round("/flair Raj 3")
    assert (game.get_result("Raj")["attack"], game.get_result("Raj")["flair"]) == (9 + 1, 3)
    assert game.play_round()["attack"] == 9


@pytest.mark.parametrize("post", ["/inject Raj", "I jab Raj. [Action 1, Assist: Inject Embalming Fluid]"])
def test_an_injection_revives_a_variant_as_an_assist(post):
    game = XombieDriver(build_sheet(), build_sheet("Raj", species="Variant"), setup="/adjust Raj body 0")
    assert game.play_round(post)["flair"] == 2
    assert (game["Raj"]["body"], game["Raj"]["injections"]) == (1, 3)


def test_players_fight_each_other_only_under_the_house_rule():
    assert create_two_player_game().send_invalid_mail(SUE, "/target Raj").has_text("/pitfight")


@pytest.mark.parametrize(("defence_faces", "expected_bodies"), [((3, 3), [2, 1]), ((3, 4), [1, 2])])
def test_first_blood_goes_to_the_defender_on_a_tie_and_earns_no_flair(defence_faces, expected_bodies):
    game = create_two_player_game("", pvp=True)
    game.send_post("Sue", "/target Raj\nI slap him.", attack=(3, 4))
    game.publish_round(Raj={"attack": defence_faces})
    assert [game[name]["body"] for name in ("Sue", "Raj")] == expected_bodies
    assert game["Sue"]["flair"] == 0


def test_a_pit_fight_adds_flair_to_the_next_attack_and_changes_no_sheet():
    game = XombieDriver(build_sheet(), build_sheet("Raj"), build_sheet("Ann"), scene="/pitfight Sue vs Raj")
    initial_characters = game.state["characters"]
    attacks = []
    for _ in range(2):
        game.send_post("Sue", attack=(3, 4))
        game.send_post("Raj", attack=(1, 1))
        game.advance_time("11m")
        published_mails = game.send_gm_mail("/flair Sue 5 2\n/approve")
        attacks.append(game.get_result()["attack"])
    assert attacks == [9, 9 + 7] and game.state["characters"] == initial_characters
    assert published_mails.find_one(to=ANN).has_text("Sue wins the pit fight")
