import pytest

from pbem.rules import TABLE, Audience, Refusal
from tests.rulesets.house.driver import RULESET, HouseDriver, build_post

MONSTER_STATS = [
    ("Zombie", 1, 6, 1, 2, 5),
    ("Zombie Baby", 1, 6, 1, 2, 10),
    ("Zombie Fido", 1, 6, 1, 5, 10),
    ("Wolfman", 2, 8, 4, 15, 15),
    ("Goon", 2, 8, 1, 5, 10),
    ("Frank", 2, 8, 2, 2, 10),
    ("Mummy", 3, 8, 2, 5, 10),
    ("Scarecrow", 2, 8, 2, 5, 10),
    ("Vampire", 5, 10, 3, 15, 25),
    ("Clown", 4, 10, 3, 10, 25),
]


@pytest.mark.parametrize(("kind", "hits", "die_sides", "attack_bonus", "speed", "defense"), MONSTER_STATS)
def test_each_monster_kind_has_its_rulebook_stats(kind, hits, die_sides, attack_bonus, speed, defense):
    driver = HouseDriver(f"/monster {kind}", "/adjust Joe hp 50")
    driver.play_round("/attack", skill_faces=[defense - 5], **{kind: [die_sides]})
    assert (driver[kind]["hits"], driver["Joe"]["hp"]) == (hits, 50 - (die_sides + attack_bonus - 5))
    assert driver.turn.dice.rolled[-1].sides == die_sides
    driver.play_round("/attack", skill_faces=[defense - 4])
    assert driver[kind]["hits"] == hits - 1
    for total in (speed - 1, speed):
        result = HouseDriver(f"/monster {kind}").play_round("/flee", skill_faces=[total - 4])
        assert (result["outcome"] == "success") == (total == speed)


def test_monster_damage_is_the_total_minus_defense_and_players_do_not_see_the_roll():
    driver = HouseDriver("/monster Frank")
    assert driver.play_round(build_post("Joe", passed=True), Frank=[4])["damage"] == 1
    assert "d8 (4) + 2 = 6" in driver.format_events() and "d8" not in driver.format_events(TABLE)


@pytest.mark.parametrize(
    ("gear", "weapon", "range_keyword", "bullet_cost"),
    [
        ("handgun", "handgun", "", 4),
        ("Colt revolver", "pistol", "", 4),
        ("rifle", "rifle", "far", 2),
        ("scoped rifle", "rifle", "", 1),
        ("rifle with scope", "rifle with scope", "", 1),
        ("rifle, scope", "rifle", "", 1),
        ("shotgun", "my gun", "", 1),
        ("shotgun", "shotgun", "far", 2),
        ("automatic", "automatic", "", 12),
        ("uzi", "automatic weapon once", "", 6),
        ("automatic rifle", "rifle", "", 12),
        ("semi-automatic pistol", "pistol", "", 4),
        ("machine gun", "machine gun", "", 12),
        ("nail gun", "nail gun", "", 0),
        ("handgun", "Guns", "", 4),
    ],
)
def test_each_firearm_spends_its_bullets_even_on_a_miss(gear, weapon, range_keyword, bullet_cost):
    driver = HouseDriver(f"/monster Frank {range_keyword}", Gear=f"{gear}, 20 bullets")
    driver.play_round(f"/attack Frank with {weapon}", skill_faces=[1, 1])
    assert (driver["Joe"]["bullets"], driver["Frank"]["hits"]) == (20 - bullet_cost, 2)


@pytest.mark.parametrize(
    ("targets_text", "bullet_count", "expected_bullet_count", "expected_hits"),
    [
        ("Zombie 1 and Zombie 3", 12, 0, [0, 1, 0]),
        ("zombie 2, 3", 12, 0, [1, 0, 0]),
        ("the zombies", 12, 0, [0, 0, 1]),
        ("Zombie 2", 12, 6, [1, 0, 1]),
        ("zombie", 11, 5, [0, 1, 1]),
    ],
)
def test_an_automatic_attacks_twice_while_it_has_bullets_and_a_target(
    targets_text, bullet_count, expected_bullet_count, expected_hits
):
    driver = HouseDriver("/monster Zombie x3", Gear=f"uzi, {bullet_count} bullets")
    driver.play_round(f"/attack {targets_text} with uzi", skill_faces=[6, 6])
    assert (driver["Joe"]["bullets"], [driver[f"Zombie {number}"]["hits"] for number in (1, 2, 3)]) == (
        expected_bullet_count,
        expected_hits,
    )


@pytest.mark.parametrize(
    ("order", "message_pattern"),
    [
        ("/attack Frank with handgun", "takes 4 bullets, and Joe has 3. Attack with bat or fists"),
        ("/attack Frank with rifle", "Choose from handgun, uzi, bat or fists"),
        ("/attack Frank with lamp", "with improvised lamp"),
        ("/attack Vampire", "Choose from Frank"),
        ("/attack Zombie 9", "Zombie 1 or Zombie 2"),
        ("/attack Goon", "already dead"),
        ("/attack Zombie 1 and Zombie 2 with bat", "Only an automatic"),
        ("/attack Frank and Zombie 1 with uzi", "too far apart"),
        ("/eat 1", "no food"),
    ],
)
def test_an_illegal_order_is_refused_with_the_legal_choices(order, message_pattern):
    gm_commands = ("/monster Frank far", "/monster Goon", "/monster 2 zombies", "/adjust Goon hits 0")
    with pytest.raises(Refusal, match=message_pattern):
        HouseDriver(*gm_commands, Gear="handgun, uzi, bat, 3 bullets").read_post(order)


@pytest.mark.parametrize(
    ("kind", "weapon", "expected_hits"),
    [
        ("Mummy", "torch", 1),
        ("Scarecrow", "Molotov cocktail", 0),
        ("Frank", "torch", 1),
        ("Mummy", "fire axe", 2),
    ],
)
def test_fire_counts_double_on_mummies_and_scarecrows(kind, weapon, expected_hits):
    driver = HouseDriver(f"/monster {kind}", Skills="Sports 6", Gear=weapon)
    driver.play_round(f"/attack {kind} with {weapon}", skill_faces=[6])
    assert driver[kind]["hits"] == expected_hits


def test_the_gm_can_correct_the_skill_and_the_fire():
    driver = HouseDriver("/monster Mummy", "/skill Joe Guns", "/fire Joe")
    driver.play_round("/attack Mummy with improvised lamp", skill_faces=[6])
    assert driver["Mummy"]["hits"] == 1


def test_a_weapon_selects_its_matching_skill():
    driver = HouseDriver("/monster Frank", Skills="Karate 6, Baseball 4, Gardening 3", Gear="bat, chainsaw")
    for weapon, skill in [("bat", "Baseball"), ("chainsaw", "Gardening"), ("bare hands", "Karate")]:
        assert skill in driver.read_post(f"/attack Frank with {weapon}").actions[0]


def test_an_attack_on_a_monster_killed_this_round_is_retargeted_or_spends_no_bullets():
    driver = HouseDriver("/monster Zombie x2")
    driver.add_character(Name="Sue")
    driver.add_character(Name="Ann")
    driver.play_round(*(build_post(name, "/attack Zombie 1 with handgun") for name in ("Joe", "Sue", "Ann")))
    assert [driver[name]["bullets"] for name in ("Joe", "Sue", "Ann")] == [8, 8, 12]
    assert RULESET.fight(driver.world).enemies_left == 0


@pytest.mark.parametrize(
    ("zombie_count", "rulings", "expected_damage"),
    [
        (2, [], [2, 2]),
        (3, [], [4, 2]),
        (9, [], [6, 6]),
        (2, ["/retarget Zombie 1 to Sue"], [2, 2]),
        (1, ["/retarget Zombie 1 Sue"], [0, 2]),
        (1, ["/retarget Zombie 1 nobody"], [0, 0]),
        (2, ["/retarget Zombie 1 nobody"], [0, 2]),
    ],
)
def test_monsters_are_distributed_evenly_with_at_most_three_on_each_character(
    zombie_count, rulings, expected_damage
):
    driver = HouseDriver(f"/monster Zombie x{zombie_count}")
    driver.add_character(Name="Sue")
    driver.run_commands(*rulings)
    driver.play_round("I wait.", build_post("Sue"), **{f"Zombie {number}": [6] for number in range(1, 10)})
    assert [7 - driver[name]["hp"] for name in ("Joe", "Sue")] == expected_damage


@pytest.mark.parametrize(
    ("face", "expected_hp", "expected_condition"), [(4, 7, "escaped"), (2, 5, "escaped"), (1, 1, "up")]
)
def test_a_secondary_success_escapes_after_one_attack(face, expected_hp, expected_condition):
    driver = HouseDriver("/monster Zombie x2", "/monster Zombie Fido", "/adjust Joe Physical 1")
    driver.play_round("/flee", skill_faces=[face], Zombie_1=[3], Zombie_2=[3], Zombie_Fido=[3])
    assert (driver["Joe"]["hp"], driver["Joe"]["condition"]) == (expected_hp, expected_condition)


def test_monsters_do_not_attack_or_return_after_the_party_escapes():
    driver = HouseDriver("/monster Frank")
    driver.play_round("/flee")
    assert driver.play_round(build_post("Joe", auto=True), Frank=[8])["damage"] == 0
    driver.run_commands("/monster Goon")
    assert list(RULESET.enemies(driver.world)) == ["Goon"] and driver["Joe"]["condition"] == "up"


@pytest.mark.parametrize(("face", "condition"), [(4, "unconscious"), (5, "unconscious"), (6, "dead")])
def test_zero_is_unconscious_and_minus_two_is_dead(face, condition):
    driver = HouseDriver("/monster Frank", "/adjust Joe hp 1")
    driver.play_round("I wait.", Frank=[face])
    assert driver["Joe"]["condition"] == condition and not RULESET.awaited(driver.world, "Joe")
    with pytest.raises(Refusal, match=condition):
        driver.read_post("/attack Frank")


def test_auto_control_fights_without_bullets_earns_no_mark_and_stops_at_unconscious():
    driver = HouseDriver("/monster Mummy x2", Skills="Guns 8, Baseball 6", Gear="handgun, bat, 12 bullets")
    driver.play_round(build_post("Joe", auto=True), skill_faces=[6], Mummy_1=[8], Mummy_2=[8])
    joe_stats = driver["Joe"]
    assert (
        driver["Mummy 1"]["hits"],
        joe_stats["bullets"],
        joe_stats["checks"]["Baseball"],
        joe_stats["hp"],
    ) == (2, 12, 0, 0)
    assert driver.play_round(build_post("Joe", passed=True), Mummy_1=[8])["damage"] == 0


def test_auto_control_flees_without_a_melee_skill():
    driver = HouseDriver("/monster Frank")
    driver.play_round(build_post("Joe", auto=True))
    assert (driver["Joe"]["condition"], driver["Joe"]["bullets"]) == ("escaped", 12)


def test_monsters_do_not_attack_an_absent_character():
    assert (
        HouseDriver("/monster Frank").play_round(build_post("Joe", passed=True, absent=True), Frank=[8])[
            "damage"
        ]
        == 0
    )


def test_allies_act_before_monsters_and_a_hostile_ally_attacks_as_a_monster():
    driver = HouseDriver("/monster Zombie", "/ally Bob physical 4, attack d6, skills Drive 4")
    assert driver.play_round("I wait.", Bob=[1], Zombie=[6])["damage"] == 0
    driver.run_commands("/ally bob hostile")
    assert driver.play_round("/attack Bob", skill_faces=[1], Bob=[3])["damage"] == 2
    assert driver["Bob"]["hits"] == 1


def test_an_ally_rolls_a_called_check():
    driver = HouseDriver("/ally Old Bob: Mental 5, Search d4, neutral", "/check Old Bob Search hard")
    driver.play_round("I wait.", Old_Bob=[2])
    assert (
        "Old Bob's Search check against Hard (10) is a secondary success (it partly works): d4 (2) + Mental 5"
        in driver.format_events()
    )


def test_eating_in_a_fight_remarks_on_delayed_healing_and_the_missing_attack():
    remarks = " ".join(
        HouseDriver("/monster Frank", "/adjust Joe hp 3", Gear="2 food").read_post("/eat 2").remarks
    )
    assert "with this round's results" in remarks and "makes no attack" in remarks


def test_only_the_last_attack_or_flight_of_a_post_counts():
    game = HouseDriver("/monster Zombie x2")
    text = "/attack Zombie 1\n/flee\n/attack Zombie 2"
    assert "only your last counts" in " ".join(game.read_post(text).remarks)
    game.play_round(text, skill_faces=[4, 4, 4])
    assert (game["Zombie 1"]["hits"], game["Zombie 2"]["hits"], game["Joe"]["bullets"]) == (1, 0, 8)


def test_a_repeated_check_is_rolled_once_and_its_guess_is_reported_once():
    game = HouseDriver()
    assert len(game.play_round("/check Jump\n/check Jump\n/check Climb")["totals"]) == 2
    assert game.format_events().count("No difficulty was given") == 1


@pytest.mark.parametrize(
    ("text", "rulings", "expected_damage"),
    [
        ("/check Sneak", [], 0),
        ("/check Sneak", ["/difficulty Joe hard"], 5),
        ("/check Sneak", ["/retarget Frank Joe"], 5),
        ("/check Sneak\n/attack Frank", [], 5),
    ],
)
def test_concealment_requires_a_success_and_no_attack(text, rulings, expected_damage):
    game = HouseDriver("/monster Frank", *rulings, Skills="Guns 6, Sneak 4")
    assert game.play_round(text, skill_faces=[4, 1], Frank=[8])["damage"] == expected_damage


def test_the_gm_is_asked_whether_a_passed_check_prevents_an_attack():
    game = HouseDriver("/monster Frank")
    game.play_round("/check Jump", skill_faces=[3])
    assert "Joe passed Jump, and is still attacked by Frank" in game.format_events()


def test_a_repeated_eat_order_heals_once():
    game = HouseDriver("/adjust Joe hp 4", Gear="6 food")
    game.play_round("/eat 3\n/eat 3")
    assert (game["Joe"]["hp"], game["Joe"]["food"]) == (7, 3)


@pytest.mark.parametrize(
    ("gear", "weapon"), [("vet's bag", "fists"), ("shotgun, 6 bullets", "shotgun"), ("shotgun", "fists")]
)
def test_the_suggested_attack_uses_a_usable_weapon(gear, weapon):
    game = HouseDriver("/monster Zombie", Skills="Guns 4, Brawling 6", Gear=gear)
    offer = RULESET.view(game.world, Audience(character="Joe")).offers[0]
    assert offer.command.endswith(f" with {weapon}")
