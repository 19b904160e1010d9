"""A sheet's attacks, and the rolls of one attack."""

import re
from dataclasses import replace
from typing import NamedTuple

from pbem.rules import Offer, Refusal, Tone, fold
from pbem.rules.expressions import Expression, has_dice_notation, parse_expression
from pbem.rulesets.freeform.mechanics.checks import Check, build_check, split_figure_name
from pbem.rulesets.freeform.mechanics.damage import Context, apply_damage, parse_damage
from pbem.rulesets.freeform.mechanics.figures import list_roll_values
from pbem.rulesets.freeform.mechanics.visibility import show_enemies
from pbem.rulesets.freeform.models import AC, FreeformWorld, StatBlock
from pbem.rulesets.freeform.rulebook import SYSTEMS, WORDS, build_key_set, get_canonical_key
from pbem.rulesets.freeform.sheets.attack_lines import (
    AttackLine,
    parse_attack_line,
    parse_named_attack_line,
    split_attack_list,
)

ATTACK_PURPOSE = "inline"
ROLL_UNDER_PATTERN = re.compile(r"(\d+)%|1?d(?:100|%) ?<= ?(\d+)")

_NON_ATTACK_KEYS = build_key_set(WORDS.non_attack_keys, WORDS.prose_keys, WORDS.background_keys)
_RESERVED_KEYS = _NON_ATTACK_KEYS | build_key_set(WORDS.creatable_figures, WORDS.creatable_lists)
_ATTACK_LABEL_PATTERN = re.compile(r"[^\W\d](?!.* [-+])[\w '’()-]*")


class Attack(NamedTuple):
    weapon: str
    check: Check
    damage: Expression
    damage_label: str

    def __str__(self) -> str:
        is_target_shown = self.check.system.difficulties and self.check.figure is not None
        to_hit_text = f"{self.check.figure}%" if is_target_shown else self.check.expression
        return f"{to_hit_text} to hit, {self.damage} {self.damage_label}".strip()


def parse_new_attacks(stat_block: StatBlock, text: str) -> dict[str, str]:
    """Return the lines of `text`, such as `Grasp d20+3, 1d6+1`, by label, or {} if it is anything else.

    `hp -3, 1d6` is not an attack, because its label is the name of another entry of `stat_block`.
    """
    weapons = list_attack_lines(stat_block)
    lines = {}
    for label, value in split_attack_list(text):
        entry = stat_block.find_entry(label)
        is_other_entry = entry.label not in weapons if entry else get_canonical_key(label) in _RESERVED_KEYS
        if is_other_entry or not _ATTACK_LABEL_PATTERN.fullmatch(label):
            return {}
        lines[entry.label if entry else label] = value
    return lines


def list_attack_lines(stat_block: StatBlock) -> dict[str, AttackLine]:
    """Return the attacks of `stat_block` by label. Separate `Attack` and `Damage` entries form one attack."""
    lines = {}
    for entry in stat_block.entries.values():
        if isinstance(entry.value, int) or get_canonical_key(entry.label) in _NON_ATTACK_KEYS:
            continue
        named_line = parse_named_attack_line(entry.value)
        is_named = named_line and fold(named_line.to_hit) in map(fold, list_roll_values(stat_block))
        if line := parse_attack_line(entry.value) or (named_line if is_named else None):
            lines[entry.label] = line
    to_hit_entry = stat_block.find_entry("Attack")
    damage_entry = stat_block.find_entry("Damage")
    if to_hit_entry and damage_entry:
        value = to_hit_entry.value
        to_hit_text = (
            value if isinstance(value, str) else f"{value}%" if to_hit_entry.note == "%" else f"{value:+}"
        )
        if line := parse_attack_line(f"{to_hit_text} to hit, {damage_entry.value}"):
            lines.setdefault(to_hit_entry.label, line)
    return lines


def build_attack(
    world: FreeformWorld, stat_block: StatBlock, weapon: str, modifiers: str = "", extra_damage: str = ""
) -> Attack:
    """Return the attack `weapon`. Raise `Refusal` if it is missing, or cannot be rolled with `modifiers`."""
    line = list_attack_lines(stat_block).get(weapon)
    if line is None:
        raise Refusal(f"The sheet has no attack called {weapon}.")
    damage, damage_label = parse_damage(line.damage, list_roll_values(stat_block))
    if extra_damage:
        damage = parse_expression(f"{damage}{extra_damage}", list_roll_values(stat_block))
    return Attack(
        weapon, _build_to_hit_check(world, stat_block, line.to_hit, modifiers), damage, damage_label
    )


def _build_to_hit_check(world: FreeformWorld, stat_block: StatBlock, to_hit: str, modifiers: str) -> Check:
    if match := ROLL_UNDER_PATTERN.fullmatch(to_hit):  # in any system
        options = world.options.model_copy(update={"system": "percentile"})
        return build_check(
            FreeformWorld(options=options), stat_block, "", int(match[1] or match[2]), modifiers
        )
    if has_dice_notation(to_hit):
        check = build_check(world, stat_block, "", to_hit, modifiers)
        return replace(check, system=SYSTEMS["d20"]) if world.system.difficulties else check
    value = int(to_hit) if to_hit[0] in "+-" else split_figure_name(world, stat_block, to_hit)[1]
    return build_check(world, stat_block, "", value, modifiers)


def resolve_attack(context: Context, attacker: str, attack: Attack, target: str) -> list[int]:
    """Roll `attack`, apply its damage to `target` on a hit, and return the totals.

    If `target` is empty or lacks a figure that is needed, both rolls are made and the GM decides.
    """
    world = context.world
    show_enemies(world, [attacker, target])
    check = attack.check
    if target and check.dc is None:
        check = replace(check, dc=world.combatants[target].find_figure(AC))
    result = check.expression.roll(context.dice, attacker, ATTACK_PURPOSE)
    outcome = check.find_outcome(result)
    weapon_text = "" if get_canonical_key(attack.weapon) == "attack" else f" with {attack.weapon}"
    text = f"{attacker} attacks {target}".strip() + weapon_text
    is_undecided = bool(target) and outcome is None
    if is_undecided:
        text += f", and hits an AC of {result.total} or less"
    elif outcome:
        text += ", and hits" if outcome.rank else ", and misses"
    remark = (
        replace(check, dc=None).format_outcome(result)
        if not check.system.dc
        else check.format_outcome(result)
    )
    context.tell_table(f"{text} ({remark})" if remark else text, attacker, result)
    if outcome and not outcome.rank:
        return [result.total]
    damage = attack.damage.roll(context.dice, attacker, ATTACK_PURPOSE)
    damage_text = f"Damage ({attack.damage_label})" if attack.damage_label else "Damage"
    context.tell_table(f"{damage_text}, if it hits" if is_undecided else damage_text, attacker, damage)
    amount = max(damage.total, 0)
    if target and outcome:
        apply_damage(context, target, amount, attacker)
        if (check.find_natural_face(result) or 0) > 1 and not world.combatants[target].is_down:
            _offer_critical_damage(context, attacker, target, [roll.label for roll in damage.rolls])
    elif target:
        offer = Offer("It hits", f"/adjust {target} hp -{amount}")
        text = (
            f"{target} has no ac, so whether {attacker}'s {result.total} hits is left to you. "
            f'With an AC, as in "/ac {target} 12", the results say whether it hits.'
        )
        context.tell_gm(text, attacker, tone=Tone.DECISION, offer=offer)
    return [result.total, damage.total]


def _offer_critical_damage(context: Context, attacker: str, target: str, dice_labels: list[str]) -> None:
    if dice_labels:
        offer = Offer("Roll the damage dice again", f"/adjust {target} hp -{'+'.join(dice_labels)}")
        text = f"{attacker}'s hit on {target} may be critical. Only ordinary damage is counted."
        context.tell_gm(text, attacker, tone=Tone.DECISION, offer=offer)
