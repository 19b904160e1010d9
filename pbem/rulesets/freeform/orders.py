"""A player's orders, and the arguments of `/attack`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.rules import Order, Post, Refusal, match_name, order
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.items import match_item_name
from pbem.rules.toolkit.reader.lexicon import get_lexicon
from pbem.rules.words import Words, remove_article
from pbem.rulesets.freeform.mechanics.attacks import (
    Attack,
    build_attack,
    list_attack_lines,
    parse_new_attacks,
)
from pbem.rulesets.freeform.mechanics.figures import list_dice_labels
from pbem.rulesets.freeform.mechanics.visibility import index_known_enemies
from pbem.rulesets.freeform.models import FreeformWorld, StatBlock

MAX_ATTACK_COUNT = 6  # per command

ATTACK_ORDER = order(
    "/attack ENEMY with WEAPON", "Attack with a line of your sheet. Add adv, +2 or x2.", common=True
)
# This order occurs only in the `/odds` simulation, in which each combatant attacks a standing opponent.
SIMULATED_ORDER = Order("simulate")

PREPOSITION_PATTERN = re.compile(r"(?:^| )(?:at|on|against|vs\.?|->) ", re.IGNORECASE)
_MODIFIER_PATTERN = (
    r"(?:with )?(?:adv|advantage|dis|disadv|disadvantage"
    r"|(?:(?:an?|one|two) |(?<=[^\W\d] )[12] (?=\w+ dice))?(?:bonus|penalty) di(?:c?e))"
    r"|(?:(?<= )[-+]|\+)(?:\d*d)?\d+"
)

_WEAPON_CLAUSE_PATTERN = re.compile(
    r"(?:^| )(?:with|using) (?:(?:an?|the|my|his|her|their) )?"
    r"(?P<line>.{1,200}?)(?= (?:at|on|against|with|adv\w*|dis(?:adv\w*)?|x\d|twice)\b|$)",
    re.IGNORECASE,
)


class DeclaredAttack(NamedTuple):
    target: str  # empty if none was named
    weapon: str
    modifiers: str
    repeat_count: int
    extra_damage: str = ""  # the sheet's dice lines that a hit adds, such as `+Sneak attack`
    target_label: str = ""  # the name by which the player knows `target`

    def __str__(self) -> str:
        count_text = f"x{self.repeat_count}" if self.repeat_count > 1 else ""
        text = f"{self.target_label} with {self.weapon} {self.modifiers} {self.extra_damage} {count_text}"
        return " ".join(text.split())

    def build_attack(self, world: FreeformWorld, character: str) -> Attack:
        return build_attack(
            world, world.characters[character], self.weapon, self.modifiers, self.extra_damage
        )


def extract_extra_damage(stat_block: StatBlock, text: str) -> tuple[str, str]:
    """Return `text` without each added dice line, as in `plus Sneak attack`, and those lines as terms."""
    terms = []
    for label in list_dice_labels(stat_block):
        pattern = rf"(?i)(?:\+ ?|,? (?:plus|with|and) |, ){re.escape(label)}(?!\w)"
        text, match_count = re.subn(pattern, "", text, count=1)
        terms += [f"+{label}"] * match_count
    return text, " ".join(terms)


def extract_attack_options(text: str) -> tuple[str, str, int]:
    """Return `text` without any `adv`, `+2` or `x2`, those modifiers, and the number of attacks."""
    words = Words(re.sub(r"(?<=\S)\+", " +", text))
    repeat_count = 2 if words.take("twice") else words.times("The number of attacks", MAX_ATTACK_COUNT) or 1
    modifiers = []
    while match := words.take(_MODIFIER_PATTERN):
        modifiers.append(match[0])
    return words.rest, " ".join(sorted(modifiers, key=lambda modifier: modifier[0] not in "+-")), repeat_count


def extract_attack_line(stat_block: StatBlock, args: str) -> tuple[str, dict[str, str]]:
    """Return `args` without the dice of `with Oar d20+3, 1d8`, and that attack line by its label.

    Dice that differ from an existing entry of `stat_block` stay in `args`, since they may be for one roll.
    """
    match = _WEAPON_CLAUSE_PATTERN.search(args)
    lines = parse_new_attacks(stat_block, match["line"]) if match else {}
    if not match or len(lines) != 1:
        return args, {}
    [(label, value)] = lines.items()
    entry = stat_block.find_entry(label)
    if entry and entry.value != value:
        return args, {}
    return f"{args[: match.start()]} with {label}{args[match.end() :]}".strip(), lines


def format_new_attack(world: FreeformWorld, target: str, weapon: str) -> str:
    """Return the order that adds `weapon`, with the system's example dice, and attacks `target` with it."""
    return " ".join(f"/attack {target} with {weapon[:40] or 'Strike'} {world.system.example_attack}".split())


def split_target_and_weapon(text: str) -> tuple[str, str]:
    """Return the target and the weapon of `Goblin 2 with Longbow` or `Longbow at Goblin 2`."""
    target_text, *weapon_texts = re.split(r"(?i)(?:^| )(?:with|using) ", text, maxsplit=1)
    if not weapon_texts and PREPOSITION_PATTERN.search(text):
        *weapon_texts, target_text = PREPOSITION_PATTERN.split(text, maxsplit=1)
    return target_text, "".join(weapon_texts)


def match_weapon(world: FreeformWorld, name: str, input_text: str) -> str:
    """Return the attack that `input_text` names, or the first if it is empty. Otherwise raise `Refusal`."""
    weapons = list(list_attack_lines(world.combatants[name]))
    if not weapons:
        line = f"{input_text[:40] or 'Sword'} {world.system.example_attack}"
        raise Refusal(f'{name} has no attack. "/adjust {name} {line}" adds one, with your own dice.')
    return match_item_name(input_text, weapons, "attack") if input_text else weapons[0]


def parse_attack_order(world: FreeformWorld, character: str, args: str) -> DeclaredAttack:
    """Parse `Goblin 2 with Longbow adv` or `Longbow at Goblin 2`. Raise `Refusal` if it is not legal."""
    stat_block = world.characters[character]
    text, extra_damage = extract_extra_damage(stat_block, extract_attack_line(stat_block, args)[0])
    text, modifiers, repeat_count = extract_attack_options(text)
    target_text, weapon_text = split_target_and_weapon(text)
    if not list_attack_lines(stat_block):
        raise Refusal(
            f"{character} has no attack. Add your own dice to the command: to hit, and then damage.",
            format_new_attack(world, target_text, weapon_text),
        )
    weapon = match_weapon(world, character, weapon_text)
    if not weapon_text and len(weapons := list_attack_lines(stat_block)) > 1:
        raise Refusal(
            f"Say which attack: {format_list(weapons, 'or')}.", f"/attack {target_text} with {weapon}"
        )
    build_attack(world, stat_block, weapon, modifiers, extra_damage)
    target_label, target = _match_target(world, character, target_text)
    return DeclaredAttack(target, weapon, modifiers, repeat_count, extra_damage, target_label)


def describe_attack_order(world: FreeformWorld, character: str, args: str) -> str:
    """Return the receipt line of `/attack`, with a warning if the attacker or a shown target is down."""
    declared = parse_attack_order(world, character, args)
    for name in filter(None, (character, declared.target)):
        if world.combatants[name].is_down and world.is_shown(name):
            return f"Attack {declared}. {name} is already down, so as things stand it is not made."
    lines = extract_attack_line(world.characters[character], args)[1]
    return f"Attack {declared}" + "".join(f" ({value}, kept on your sheet)" for value in lines.values())


def _match_target(world: FreeformWorld, character: str, input_text: str) -> tuple[str, str]:
    """Return the label and the name of the enemy or other character that `input_text` refers to.

    A refusal lists only known enemies.
    """
    if not input_text:
        return "", ""
    names = index_known_enemies(world, input_text) | {
        name: name for name in world.characters if name != character
    }
    input_name = input_text if find_matching_names(input_text, names) else remove_article(input_text)
    first_word, _, remaining_text = input_name.partition(" ")
    ordinal = get_lexicon().ordinals.get(first_word.lower())
    if ordinal and not find_matching_names(input_name, names):
        input_name = f"{remaining_text} {ordinal}"
    label = match_name(input_name, names, "target")
    return label, names[label]


def iterate_active_orders(post: Post) -> Iterator[Order]:
    """Yield the orders of `post` that are not vetoed."""
    orders: Sequence[Order] = () if post.vetoed else post.orders
    return (order for number, order in enumerate(orders, 1) if number not in post.vetoed_actions)
