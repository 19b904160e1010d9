import pytest

from pbem.rules import Refusal
from tests.rulesets.zombiepocalypse.driver import MISS_FACES, RULESET, ZombiepocalypseDriver

STARTING_ITEMS = "shotgun, axe, medkit, flashlight, tent"
ADD_ADJACENT_ZOMBIE = "/zombie Z1 at C3"


def test_items_after_the_first_four_slots_are_stored():
    ann_stats = ZombiepocalypseDriver(STARTING_ITEMS, bag="backpack")["Ann"]
    assert (ann_stats["slots"], ann_stats["slots_used"], ann_stats["stored"]) == (10, 6, ["tent"])


@pytest.mark.parametrize(
    ("bag", "expected_slots"),
    [
        *[("", 4), ("none", 4), ("handbag", 6), ("Satchel", 6), ("pocketbook", 6), ("small bag", 6)],
        *[("large bag", 8), ("a sack", 8), ("my old Backpack.", 10)],
    ],
)
def test_a_bag_adds_slots_and_takes_none(bag, expected_slots):
    for ann_stats in (ZombiepocalypseDriver(bag=bag)["Ann"], ZombiepocalypseDriver(bag)["Ann"]):
        assert (ann_stats["slots"], ann_stats["slots_used"]) == (expected_slots, 0)


@pytest.mark.parametrize(
    ("items", "expected_slots"),
    [
        *[(name, 2) for name in ("Sleeping Bag", "tent", "gas can", "50' rope", "2x4 wooden plank")],
        *[(name, 1) for name in ("medkit", "rations", "drink bottle", "canteen", "tool kit", "lockpicks")],
        *[(name, 1) for name in ("laptop", "cellphone", "change of clothes", "flashlight", "box of nails")],
        *[(name, 1) for name in ("string", "light amp goggles", "IR goggles", "silencer", "teddy bear")],
        *[("watch, wallet, keys", 0), ("2 medkits", 2), ("medkit x3", 3), ("3 grenades", 1)],
        *[("12 gauge shotgun", 1), ("an axe and a tent", 3), ("anvil (4 slots)", 4), ("bow and arrows", 1)],
    ],
)
def test_equipment_takes_its_slots(items, expected_slots):
    assert ZombiepocalypseDriver(items)["Ann"]["slots_used"] == expected_slots


def test_a_worn_item_acquired_in_play_takes_a_slot():
    assert ZombiepocalypseDriver("watch", "/give Ann gold watch")["Ann"]["slots_used"] == 1


@pytest.mark.parametrize(
    ("sheet", "expected_reason"),
    [
        (f"Items: {STARTING_ITEMS}", "takes 6 slots"),
        ("Bag: backpack\nItems: axe, club, sword, pistol, shield", "four weapons"),
        ("Bag: backpack\nItems: 11 rations", "only 10"),
        ("Bag: backpack\nItems: sack", "one bag"),
        ("Bag: wheelbarrow", "not a bag"),
        ("Skill: Running, Cooking", "one skill"),
    ],
)
def test_a_sheet_that_exceeds_a_limit_is_refused(sheet, expected_reason):
    with pytest.raises(Refusal, match=expected_reason):
        ZombiepocalypseDriver().enrol_sheet(f"Name: Bob\n{sheet}")


def test_a_revised_sheet_preserves_injuries_and_consumed_items():
    driver = ZombiepocalypseDriver(
        "pistol, rations", ADD_ADJACENT_ZOMBIE, "/take Ann rations", "/adjust Ann injuries 1"
    )
    driver.play_round("/attack Z1", hit=MISS_FACES)
    driver.enrol_sheet("Name: Ann\nSkill: Cooking\nItems: pistol, rations, rope")
    ann_stats = driver["Ann"]
    assert ann_stats["wielded"] == ["pistol", "rope"]
    assert ann_stats["shots"] == {"pistol": 5}
    assert ann_stats["injuries"] == 1


def test_a_stored_weapon_takes_a_round_to_ready():
    driver = ZombiepocalypseDriver("tent, rope, pistol", ADD_ADJACENT_ZOMBIE, bag="sack")
    with pytest.raises(Refusal, match="stored") as exception_info:
        driver.read_post("/attack Z1 with pistol")
    driver.play_round(exception_info.value.form)
    driver.play_round("/attack Z1 with pistol", hit=MISS_FACES)
    assert driver["Ann"]["shots"]["pistol"] == 5


def test_a_swap_takes_two_rounds_in_a_fight_and_no_time_outside_one():
    driver = ZombiepocalypseDriver("tent, rope, pistol", ADD_ADJACENT_ZOMBIE, bag="sack")
    driver.play_round("/swap pistol for rope")
    assert driver["Ann"]["stored"] == ["pistol"]
    driver.play_round("/swap pistol for rope")
    assert driver["Ann"]["stored"] == ["rope"]
    driver.run_gm_command("/clear")
    driver.play_round("/ready rope for tent\n/move C8")
    assert (driver["Ann"]["stored"], driver["Ann"]["hex"]) == (["tent"], "C8")


def test_drop_is_free_and_releases_capacity_for_take():
    driver = ZombiepocalypseDriver("axe, club, sword, pistol", ADD_ADJACENT_ZOMBIE, "/loot rifle at D2")
    with pytest.raises(Refusal, match="four weapons"):
        driver.read_post("/take rifle")
    driver.play_round("/drop club\n/take rifle")
    assert driver["Ann"]["wielded"] == ["axe", "sword", "pistol", "rifle"]
    assert [(str(pile.hex), pile.items[0].name) for pile in driver.world.loot_sources] == [("C2", "club")]


def test_a_second_bag_replaces_the_first_and_a_full_one_cannot_be_dropped():
    driver = ZombiepocalypseDriver(STARTING_ITEMS, "/loot C2 backpack", bag="satchel")
    driver.play_round("/take backpack")
    assert driver["Ann"]["slots"] == 10
    with pytest.raises(Refusal, match="only 4"):
        driver.read_post("/drop backpack")


def test_two_survivors_cannot_take_the_same_item():
    driver = ZombiepocalypseDriver("", "/loot medkit C2").add_survivor("Bob", "C2")
    driver.play_round("/take medkit", {"Bob": "/take medkit"})
    assert (driver["Ann"]["slots_used"], driver["Bob"]["slots_used"]) == (1, 0)


@pytest.mark.parametrize("input_text", ["Bob pistol", "the pistol to bob", "to Bob: pistol."])
def test_give_transfers_an_item_with_its_state(input_text):
    driver = ZombiepocalypseDriver("pistol (2 shots)").add_survivor("Bob", "C3", "pistol")
    driver.play_round(f"/give {input_text}")
    assert (driver["Ann"]["shots"], driver["Bob"]["shots"]) == ({}, {"pistol": 6, "pistol 2": 2})


def test_a_pistol_carries_three_clips_in_its_slot_and_more_take_another():
    driver = ZombiepocalypseDriver("pistol", ammunition=True)
    assert (driver["Ann"]["clips"], driver["Ann"]["slots_used"]) == ({"pistol": 3}, 1)
    driver.run_gm_command("/give Ann 1 pistol clip")
    assert (driver["Ann"]["clips"], driver["Ann"]["slots_used"]) == ({"pistol": 4}, 2)


def test_clips_run_out_only_under_the_ammunition_rule():
    driver = ZombiepocalypseDriver("axe, crossbow (2 clips)", ADD_ADJACENT_ZOMBIE, ammunition=True)
    for order in ("/attack Z1 with crossbow", "/reload", "/attack Z1 with crossbow"):
        driver.play_round(order, hit=MISS_FACES)
    for order in ("/reload", "/attack Z1 with crossbow"):
        with pytest.raises(Refusal, match=r"out of ammunition.*axe"):
            driver.read_post(order)
    driver.world.options.ammunition = False
    assert "Reload the crossbow" in driver.read_post("/reload")


def test_equipment_used_as_a_weapon_is_ruined_and_counts_as_one():
    driver = ZombiepocalypseDriver(
        "medkit, axe, club, sword", ADD_ADJACENT_ZOMBIE, "/adjust Z1 injuries 1", bag="sack"
    ).add_survivor("Bob", "C1")
    driver.play_round("/attack Z1 with medkit", hit=[4], damage=[3])
    assert driver.list_roll_totals("damage") == [3]
    with pytest.raises(Refusal, match="has none"):
        driver.read_post("/heal Bob")
    with pytest.raises(Refusal, match="four weapons"):
        driver.run_gm_command("/give Ann pistol")


@pytest.mark.parametrize(("orders", "is_retained"), [("", False), ("/drop club\n", True)])
def test_an_improvised_fifth_weapon_is_retained_only_if_another_is_dropped(orders, is_retained):
    driver = ZombiepocalypseDriver("screwdriver, axe, club, sword, pistol", ADD_ADJACENT_ZOMBIE, bag="sack")
    driver.play_round(f"{orders}/attack Z1 with screwdriver", hit=[4], damage=[6])
    assert driver["Z1"]["dead"]
    assert ("screwdriver" in driver["Ann"]["wielded"]) == is_retained


def test_adjust_sets_the_kind_of_an_improvised_weapon():
    driver = ZombiepocalypseDriver("shovel", ADD_ADJACENT_ZOMBIE, "/adjust Ann weapon shovel axe")
    driver.play_round("/attack Z1 with shovel", hit=[4], damage=[3])
    assert driver.list_roll_totals("damage") == [4]


def test_armor_reduces_speed_and_absorbs_an_injury_for_one_point_and_a_kill_for_two():
    driver = ZombiepocalypseDriver("armor 4", ADD_ADJACENT_ZOMBIE, armor=True)
    for damage, armor, injuries in ((3, 4, 0), (4, 3, 0), (6, 1, 0), (6, 0, 0), (4, 0, 1)):
        driver.play_round(dice={"Z1": {"hit": [4], "damage": [damage]}})
        ann_stats = driver["Ann"]
        assert ann_stats["armor"] == armor
        assert ann_stats["injuries"] == injuries
        assert ann_stats["speed"] == 6 - armor - injuries


def test_armor_is_ignored_unless_its_rule_is_on():
    driver = ZombiepocalypseDriver("armor 2", ADD_ADJACENT_ZOMBIE)
    driver.play_round(dice={"Z1": {"hit": [4], "damage": [4]}})
    assert (driver["Ann"]["injuries"], driver["Ann"]["speed"]) == (1, 5)


@pytest.mark.parametrize(
    ("skill", "items", "is_night", "input_text", "expected_total"),
    [
        ("Lockpicking", "", False, "lockpicking", 4),
        ("Lockpicking", "", False, "", 4),
        ("Lockpicking", "lockpicks", False, "pick the lock", 5),
        ("Lockpicking", "lockpicks", False, "climbing", 3),
        ("Cooking", "lockpicks", False, "lockpicking", 3),
        ("Cooking", "light amp goggles", True, "perception", 4),
        ("Cooking", "light amp goggles", False, "perception", 2),
        ("Cooking", "IR goggles", True, "perception", 4),
        ("Cooking", "IR goggles", True, "perception for zombies", 2),
        ("Cooking", "IR goggles", False, "perception", 2),
    ],
)
def test_skill_and_gear_modify_a_check(skill, items, is_night, input_text, expected_total):
    driver = ZombiepocalypseDriver(items, skill=skill, night=is_night)
    public_text = driver.play_round(f"/check {input_text}", check=[3])
    assert driver.list_roll_totals("check") == [expected_total]
    assert ("passes" in public_text) == (expected_total >= 4)


def test_a_medkit_heals_one_injury_of_another_character_on_a_check():
    driver = ZombiepocalypseDriver("medkit", "/adjust Ann injuries 1", skill="First Aid").add_survivor(
        "Bob", "C3"
    )
    driver.run_gm_command("/adjust Bob injuries +2")
    with pytest.raises(Refusal, match="another character"):
        driver.read_post("/heal Ann")
    for face, injuries, expected_slots in ((3, 2, 1), (4, 1, 0)):
        driver.play_round("/heal Bob", check=[face])
        assert (driver["Bob"]["injuries"], driver["Ann"]["slots_used"]) == (injuries, expected_slots)


def test_items_of_a_dead_survivor_stay_on_the_map_after_removal():
    driver = ZombiepocalypseDriver().add_survivor("Bob", "C3", "medkit")
    driver.run_gm_command("/kill Bob")
    RULESET.remove(driver.world, "Bob")
    driver.play_round("/take medkit")
    assert "medkit" in driver["Ann"]["wielded"]
