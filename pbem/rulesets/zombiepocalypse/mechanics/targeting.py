"""Parsing and validating the arguments of `/attack`."""

import re
from dataclasses import dataclass

from pbem.rules import Refusal, fold, match_name
from pbem.rules.names import find_matching_names, format_list
from pbem.rulesets.zombiepocalypse.mechanics.equipment import require_ammunition
from pbem.rulesets.zombiepocalypse.mechanics.item_parsing import match_item
from pbem.rulesets.zombiepocalypse.mechanics.movement import find_approach_hex
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.mechanics.weapons import (
    create_fists,
    list_legal_attacks,
    list_zombies_visible_from,
    select_best_weapon,
)
from pbem.rulesets.zombiepocalypse.models import Creature, Hex, Item, Survivor
from pbem.rulesets.zombiepocalypse.models.hexes import format_distance
from pbem.rulesets.zombiepocalypse.rulebook import MELEE_RANGE, find_exact_kind

MAX_TARGET_COUNT = 8
_MAX_ARGS_LENGTH = 400
_MAX_WEAPON_WORD_COUNT = 5

_NEAREST_PATTERN = re.compile(r"(?:the |a )?(?:nearest|closest)? ?(?:zombie|enemy|one)?", re.I)
_WEAPON_SEPARATOR_PATTERN = re.compile(r"(?:^|,? )(?:with|using|w/) ", re.I)
_TARGET_SEPARATOR_PATTERN = re.compile(r",|&|\b(?:and|then|or)\b|(?<=\d) (?=[a-z]\d)", re.I)
_SEQUENTIAL_PATTERN = re.compile(r"\b(then|or)\b", re.I)
_CLUB_CLAUSE_PATTERN = re.compile(r",? as (?:an? )?(?:club|melee weapon)\b", re.I)
_GUN_NAME_PATTERN = re.compile(r"(?:gun|pistol|rifle|cannon|launcher|thrower|blaster)s?(?: \d+)?$", re.I)
_MELEE_RANGE_TEXT = f"Melee reaches {format_distance(MELEE_RANGE)}, or {MELEE_RANGE + 1} with the free step."


@dataclass
class AttackPlan:
    item: Item
    attacker_hex: Hex  # after any free step
    target_hex: Hex  # of the first attack
    targets: list[Creature]  # empty for a splash attack on an empty hex
    is_sequential: bool  # attack each target until it dies, instead of alternating between targets
    needs_ruling: bool = False  # `item` is an unknown gun, which fires only after the GM's `/weapon`


def plan_attack(state: RoundState, survivor: Survivor, args: str) -> AttackPlan:
    """Return the attack that `args` describes. If it is illegal, raise `Refusal` with the legal attacks."""
    normalized_args = " ".join(args.split())[:_MAX_ARGS_LENGTH].strip(".,!")
    normalized_args, club_clause_count = _CLUB_CLAUSE_PATTERN.subn("", normalized_args)
    target_text, weapon_text = _split_target_and_weapon(survivor, normalized_args)
    try:
        return _build_plan(state, survivor, target_text, weapon_text, bool(club_clause_count))
    except Refusal as refusal:
        raise _add_suggestions(state, survivor, refusal) from None


def _build_plan(
    state: RoundState, survivor: Survivor, target_text: str, weapon_text: str, is_club: bool
) -> AttackPlan:
    target_hex, targets = _parse_targets(state, survivor, target_text)
    distance = survivor.hex.get_distance(target_hex)
    if weapon_text:
        item = match_item(weapon_text, [*survivor.items, create_fists()], "weapon")
    else:
        item = _select_default_weapon(survivor, distance)
    if is_club and not item.attack_spec.is_melee:
        raise Refusal(f"The {item.name} cannot be used as a club.")
    _check_weapon(state, survivor, item)
    if not is_club and _is_unknown_gun(item):
        return AttackPlan(item, survivor.hex, target_hex, targets, is_sequential=False, needs_ruling=True)
    attacker_hex = survivor.hex
    needs_step = item.attack_spec.is_melee and distance == MELEE_RANGE + 1
    if needs_step and not state.tallies[survivor.name].distance_moved:
        max_steps = min(survivor.get_speed(state.options), 1)
        attacker_hex = find_approach_hex(state, survivor.hex, target_hex, max_steps, MELEE_RANGE)
    plan = AttackPlan(item, attacker_hex, target_hex, targets, bool(_SEQUENTIAL_PATTERN.search(target_text)))
    _check_targets(state, survivor, plan)
    return plan


def _split_target_and_weapon(survivor: Survivor, args: str) -> tuple[str, str]:
    """Return the target text and weapon text of `Z1 with axe`, `with axe at Z1`, `Z1 axe` or `axe Z1`."""
    segments = _WEAPON_SEPARATOR_PATTERN.split(args, maxsplit=1)
    has_separator = len(segments) > 1
    if has_separator and segments[0]:
        return segments[0], segments[1]
    words = segments[-1].split()
    item_names = {fold(item.name) for item in survivor.items}
    for word_count in range(min(len(words), _MAX_WEAPON_WORD_COUNT), 0, -1):
        prefix_split = (words[:word_count], words[word_count:])
        suffix_split = (words[-word_count:], words[:-word_count])
        for weapon_words, target_words in (prefix_split, suffix_split):
            weapon_text = " ".join(weapon_words)
            if fold(weapon_text) in item_names or find_exact_kind(weapon_text):
                return " ".join(target_words).strip(", "), weapon_text
    if has_separator:
        return "", segments[1]
    return args, ""


def _select_default_weapon(survivor: Survivor, distance: int) -> Item:
    """Return the weapon for an order that names none.

    If no weapon is usable, return the weapon that causes the most informative refusal.
    """
    if best_weapon := select_best_weapon(survivor, distance):
        return best_weapon
    melee_weapon = select_best_weapon(survivor, MELEE_RANGE, melee_only=True) or create_fists()
    if distance == MELEE_RANGE + 1 and melee_weapon.kind != "fists":
        return melee_weapon
    return next((item for item in survivor.weapons if item.attack_spec.is_in_range(distance)), melee_weapon)


def _is_unknown_gun(item: Item) -> bool:
    """Return whether `item` is named like a gun but is not a weapon. It must not become a club by default."""
    return item.weapon_spec is None and bool(_GUN_NAME_PATTERN.search(item.name))


def _check_weapon(state: RoundState, survivor: Survivor, item: Item) -> None:
    state.require_ready_in_fight(survivor, item)
    if item.needs_reload:
        require_ammunition(state, survivor, item)
        reason = "has stalled" if item.attack_spec.fuel_dice else "is empty"
        raise Refusal(f"The {item.name} {reason}: /reload it first.", form=f"/reload {item.name}")


def _parse_targets(state: RoundState, survivor: Survivor, text: str) -> tuple[Hex, list[Creature]]:
    """Return the first target's hex and all targets.

    A zombie's name takes precedence over a hex label: `Z1` is a zombie, and `hex Z1` is a hex.
    """
    world = state.world
    text = re.sub(r"^(?:at|on) ", "", text, flags=re.I)
    if _NEAREST_PATTERN.fullmatch(text):
        zombies = list_zombies_visible_from(world, survivor.hex)
        if not zombies:
            raise Refusal(f"{survivor.name} has no zombie in sight.")
        return zombies[0].hex, [zombies[0]]
    visible_hexes = world.get_visible_hexes()
    candidates: dict[str, Creature] = {
        name: zombie for name, zombie in world.zombies.items() if zombie.hex in visible_hexes
    }
    candidates |= {name: other for name, other in world.survivors.items() if other is not survivor}
    is_single_name = bool(find_matching_names(text, candidates))
    if not is_single_name and Hex.parse_label(text) and not text.upper().startswith("Z"):
        target_hex = state.board.parse_hex(text)
        return target_hex, [zombie for zombie in world.list_visible_zombies() if zombie.hex == target_hex]
    if not candidates:
        raise Refusal(f"{survivor.name} has no zombie in sight.")
    targets = _match_living_targets([text] if is_single_name else _split_target_names(text), candidates)
    return targets[0].hex, targets


def _split_target_names(text: str) -> list[str]:
    names = [name for name in _TARGET_SEPARATOR_PATTERN.split(text) if name.strip()]
    return names[:MAX_TARGET_COUNT] or [text]


def _match_living_targets(names: list[str], candidates: dict[str, Creature]) -> list[Creature]:
    """Return the `candidates` that `names` match, except dead ones. Raise `Refusal` if all are dead."""
    creatures = [candidates[match_name(name, candidates, "target in sight")] for name in names]
    targets = [creature for creature in creatures if not creature.is_dead]
    if not targets:
        verb = "is" if len(creatures) == 1 else "are"
        raise Refusal(f"{format_list(creature.name for creature in creatures)} {verb} already dead.")
    return targets


def _check_targets(state: RoundState, survivor: Survivor, plan: AttackPlan) -> None:
    """Raise `Refusal` if a target is hidden or out of range, or if only a splash weapon could attack it."""
    spec = plan.item.attack_spec
    labelled_hexes = [(target.name, target.hex) for target in plan.targets]
    for label, position in labelled_hexes or [(str(plan.target_hex), plan.target_hex)]:
        if position not in state.board.get_visible_hexes(plan.attacker_hex):
            raise Refusal(f"A wall stands between {survivor.name} and {label}.")
        if not spec.is_in_range(plan.attacker_hex.get_distance(position)):
            message = (
                f"{label} is out of range for the {plan.item.name} ({spec.format_range()}), "
                f"at {format_distance(survivor.hex.get_distance(position))} from {survivor.name}."
            )
            if spec.is_melee:
                raise Refusal(f"{message} {_MELEE_RANGE_TEXT}", f"/move toward {label}")
            raise Refusal(message)
    if not plan.targets and not spec.has_splash:
        raise Refusal(f"There is no zombie at {plan.target_hex}, and the {plan.item.name} does not splash.")


def _add_suggestions(state: RoundState, survivor: Survivor, refusal: Refusal) -> Refusal:
    """Return a copy of `refusal` that suggests the legal attacks, or else a move toward a zombie."""
    attacks = [
        f"{zombie.name} with {item.name}" for zombie, item in list_legal_attacks(state.world, survivor)
    ]
    if attacks:
        message = f"{refusal.message} {survivor.name} could attack {format_list(attacks, 'or')}."
        return Refusal(message, refusal.form or f"/attack {attacks[0]}")
    zombies = list_zombies_visible_from(state.world, survivor.hex)
    move_command = f"/move toward {zombies[0].name}" if zombies else ""
    return Refusal(refusal.message, refusal.form or move_command)
