"""The groups of names and the list edits of `/adjust`."""

from contextlib import suppress
from random import Random

import pytest

from pbem.rules import Refusal
from pbem.rules.toolkit.list_edits import edit_list
from pbem.rules.toolkit.name_groups import split_name_groups

PARTY = ["Sue", "Raj", "All Thumbs"]
GOBLINS = ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 13"]
NAMES = [*PARTY, *GOBLINS, "Goblin boss", "Z1", "Z2"]


@pytest.mark.parametrize(
    ("text", "expected_names", "expected_text"),
    [
        ("all hp -1", PARTY, "hp -1"),
        ("All Thumbs hp -1", ["All Thumbs"], "hp -1"),
        ("Goblin 1-3 hp -1", GOBLINS[:3], "hp -1"),
        ("goblins 2 to 3: hp 0", GOBLINS[1:3], "hp 0"),
        ("Z1-Z2 hp 0", ["Z1", "Z2"], "hp 0"),
        ("Goblin 1 -3 hp", ["Goblin 1"], "-3 hp"),
        ("Goblin 1, 3 and Sue hp -1", ["Goblin 1", "Goblin 3", "Sue"], "hp -1"),
        ("Goblins 1 and 3 hp -1", ["Goblin 1", "Goblin 3"], "hp -1"),
        ("all the goblins hp -1", GOBLINS, "hp -1"),
        ("the goblin boss hp -1", ["Goblin boss"], "hp -1"),
        ("enemies hp -1", NAMES[3:], "hp -1"),
        ("Sue, hp 3", ["Sue"], "hp 3"),
        ("Sue quarry Raj", ["Sue"], "quarry Raj"),
        ("Sue, Thumbs, Raj hp -1", ["Sue", "All Thumbs", "Raj"], "hp -1"),
        ("everyone except Sue and Raj hp -1", ["All Thumbs"], "hp -1"),
        ("all (but not Raj) hp -1", ["Sue", "All Thumbs"], "hp -1"),
        ("goblins apart from Goblin 13: hp 0", GOBLINS[:3], "hp 0"),
    ],
)
def test_a_group_of_names_is_split_from_the_rest(text, expected_names, expected_text):
    assert split_name_groups(text, NAMES, PARTY) == (expected_names, expected_text)


@pytest.mark.parametrize(
    "text", ["Goblin hp 1", "Goblin 1-9 hp 1", "Sue and Bob hp 1", "Goblin 1, 7 hp 1", "Sue but Sue", ""]
)
def test_an_unknown_or_ambiguous_name_is_refused(text):
    with pytest.raises(Refusal):
        split_name_groups(text, NAMES, PARTY)


@pytest.mark.parametrize(
    ("list_text", "change", "expected"),
    [
        ("hammer, shield, rope", "-rope", "hammer, shield"),
        ("hammer, shield and rope", "- rope", "hammer, shield"),
        ("hammer, hempen rope (50 ft, knotted)", "-rope", "hammer"),
        ("hammer", "+sword +1, map -hammer", "sword +1, map"),
        ("none", "+50 feet of rope", "50 feet of rope"),
        ("rope", "-rope", "none"),
        ("3 torches, arrows (20)", "-torch, -2 arrows", "2 torches, arrows (18)"),
        ("2 torches, map", "-torch", "torch, map"),
        ("3 torches, map", "-torches", "map"),
        ("potion, 1,200 gp", "+potion, +50 gp", "potion x2, 1250 gp"),
        ("- rope\n- flint and steel", "+map", "rope, flint and steel, map"),
    ],
)
def test_a_list_is_edited(list_text, change, expected):
    assert edit_list(list_text, change) == expected


@pytest.mark.parametrize("change", ["-lantern", "-4 torches", "-potion"])
def test_a_missing_or_ambiguous_item_is_refused(change):
    with pytest.raises(Refusal):
        edit_list("3 torches, potion of healing, potion of flying", change)


def test_one_word_does_not_remove_a_line_without_commas():
    with pytest.raises(Refusal, match="no commas"):
        edit_list("hammer shield rope", "-rope")


def test_any_text_is_split_or_refused():
    generator = Random(1)
    words = [
        "Goblin",
        "goblins",
        "1",
        "1-3",
        "2",
        "and",
        ",",
        "all",
        "the",
        "Sue",
        "-",
        ":",
        "Z1",
        "to",
        "hp",
    ]
    split_count = 0
    for _ in range(1000):
        with suppress(Refusal):
            names, _ = split_name_groups(" ".join(generator.choices(words, k=5)), NAMES, PARTY)
            assert names and set(names) <= set(NAMES)
            split_count += 1
    assert split_count > 100
