"""Inference of the weapons that each action uses, and of whether it is hostile, unarmed or a tumble."""

from typing import NamedTuple

from pbem.rules import ActionMenu
from pbem.rules.toolkit.reader.blows import ActionSummary, Blow, summarise_action
from pbem.rules.toolkit.reader.mentions import find_weapon_kind
from pbem.rules.toolkit.reader.picks import is_repeat_request
from pbem.rules.wording import counted
from pbem.rules.words import add_definite_article
from pbem.rulesets.xombie.mechanics.move import Action, Move
from pbem.rulesets.xombie.mechanics.weapons import count_remaining_shots, sort_held_first
from pbem.rulesets.xombie.models import Weapon

_MELEE_MANNERS = ("cut", "strike")
_SWITCH_INTENTS = frozenset({"draw", "stow"})


class _UnspecifiedAttack(NamedTuple):
    """A hostile action that names no weapon, and the weapons that are held when it starts."""

    action: Action
    held_weapons: list[Weapon]


def infer_weapon_use(move: Move, menu: ActionMenu, hand_count: int) -> None:
    """Set the weapons and flags of each counted action that is not an Assist, then apply GM corrections.

    A held weapon is assumed to be used unless the post states otherwise.
    """
    usable_weapons = _select_usable_weapons(move)
    actions = [action for action in move.counted_actions if not action.assist]
    summaries = _summarise_actions(move, actions, menu)
    if missing_names := [name for summary in summaries for name in _list_missing_weapons(summary)]:
        move.remarks.append(
            f"The {missing_names[0]} is not on the sheet, so it adds nothing unless the GM gives it."
        )
    unspecified_attacks = _classify_actions(actions, summaries, usable_weapons, hand_count)
    has_explicit_unarmed_attack = any(action.is_unarmed for action in actions)
    refuses_to_shoot = has_explicit_unarmed_attack or any(summary.refuses_to_shoot for summary in summaries)
    _assign_default_weapons(unspecified_attacks, refuses_to_shoot and not move.uses_gun)
    stows_weapon = any(summary.stowed_tool_names for summary in summaries)
    if not (has_explicit_unarmed_attack or stows_weapon or move.used_weapons):
        move.passive_weapons = [weapon for weapon in move.character.held_weapons if not weapon.is_ranged]
    _apply_corrections(move, actions, usable_weapons)
    allowed_weapons = move.used_weapons[: 2 * hand_count]
    for action in actions:
        action.weapons = [weapon for weapon in action.weapons if weapon in allowed_weapons]
    if not move.single_grade_reason:
        _apply_switching_cost(move, actions, hand_count)


def _summarise_actions(move: Move, actions: list[Action], menu: ActionMenu) -> list[ActionSummary]:
    """Return a summary of each of `actions`. One that only says "again" has the previous summary."""
    summaries: list[ActionSummary] = []
    for action in actions:
        if summaries and is_repeat_request(action.text):
            summaries.append(summaries[-1])
        else:
            summaries.append(summarise_action(action.text, move.character_name, menu))
    return summaries


def _list_missing_weapons(summary: ActionSummary) -> list[str]:
    """Return the weapons, as opposed to scenery, that `summary` names and the character does not carry."""
    prop_names = (blow.prop_name for blow in summary.blows if blow.has_prop and blow.manner != "unarmed")
    return list(filter(find_weapon_kind, prop_names))


def describe_weapon_use(move: Move) -> list[str]:
    """Return verb phrases, such as "fires the pistol in 2 actions", that summarise the inference."""
    actions = move.counted_actions
    phrases = []
    for weapon in move.used_weapons:
        if weapon in move.passive_weapons or _is_only_held(move, weapon):
            phrases.append(f"has {add_definite_article(weapon.name)} in hand")
        else:
            verb = "fires" if weapon.is_gun else "uses"
            use_count = sum(1 for action in actions if weapon in action.weapons)
            phrases.append(f"{verb} {add_definite_article(weapon.name)} in {counted(use_count, 'action')}")
    if unarmed_actions := [action for action in actions if action.is_unarmed]:
        if all(action.weapons for action in unarmed_actions):
            phrases.append(f"also strikes unarmed in {len(unarmed_actions)} of them")
        else:
            phrases.append(f"strikes unarmed in {counted(len(unarmed_actions), 'action')}")
    if move.character.held_weapons and not move.used_weapons:
        phrases.append("uses no weapon")
    if any(action.has_tumble for action in actions):
        phrases.append("tumbles")
    return phrases


def _is_only_held(move: Move, weapon: Weapon) -> bool:
    """Return whether the melee `weapon` counts by default: neither the post nor the GM implies its use."""
    is_implied = any(
        action.has_explicit_weapons and weapon in action.weapons for action in move.counted_actions
    )
    return not (weapon.is_ranged or is_implied or "weapon" in move.ruling.corrections)


def _select_usable_weapons(move: Move) -> list[Weapon]:
    """Return the weapons that `move` may use, and add a remark for each empty held weapon.

    An automatic post never consumes limited ammunition.
    """
    usable_weapons = []
    for weapon in move.character.weapons:
        remaining_shots = count_remaining_shots(weapon, move.world.options)
        if remaining_shots == 0 and weapon.is_held:
            move.remarks.append(f"The {weapon.name} is empty.")
        if remaining_shots is None or (remaining_shots > 0 and not move.post.auto):
            usable_weapons.append(weapon)
    return usable_weapons


def _classify_actions(
    actions: list[Action], summaries: list[ActionSummary], usable_weapons: list[Weapon], hand_count: int
) -> list[_UnspecifiedAttack]:
    """Classify `actions` in order, tracking which weapons are held. Return the attacks with no weapon."""
    held_weapons = [weapon for weapon in usable_weapons if weapon.is_held]
    unspecified_attacks = []
    for action, summary in zip(actions, summaries, strict=True):
        _classify_action(action, summary, usable_weapons, held_weapons)
        has_prop = any(blow.has_prop for blow in summary.blows)
        is_specified = action.weapons or action.is_unarmed or _list_missing_weapons(summary)
        if action.is_hostile and not (is_specified or summary.stowed_tool_names):
            is_gun_excluded = has_prop or any(blow.manner in _MELEE_MANNERS for blow in summary.blows)
            weapons = [weapon for weapon in held_weapons if not (is_gun_excluded and weapon.is_ranged)]
            if weapons or not is_gun_excluded or not (has_prop or held_weapons):
                unspecified_attacks.append(_UnspecifiedAttack(action, weapons))
        handled_weapons = [weapon for weapon in usable_weapons if weapon.name in summary.handled_tool_names]
        kept_weapons = [
            weapon
            for weapon in held_weapons + handled_weapons
            if weapon.name not in summary.stowed_tool_names
        ]
        held_weapons = list({weapon.name: weapon for weapon in kept_weapons + action.weapons}.values())[
            -hand_count:
        ]
    return unspecified_attacks


def _classify_action(
    action: Action, summary: ActionSummary, usable_weapons: list[Weapon], held_weapons: list[Weapon]
) -> None:
    """Set the flags of `action`, and the weapons that it names or that its verbs imply."""
    action.is_hostile = summary.is_hostile
    action.is_unarmed = any(blow.manner == "unarmed" for blow in summary.blows)
    action.has_tumble = "tumble" in summary.intents
    action.has_weapon_switch = not _SWITCH_INTENTS.isdisjoint(summary.intents)
    blows = summary.blows or ([Blow("any", summary.handled_tool_names)] if summary.is_hostile else [])
    weapons = (weapon for blow in blows for weapon in _select_weapons(blow, usable_weapons, held_weapons))
    action.weapons = list({weapon.name: weapon for weapon in weapons}.values())
    action.has_explicit_weapons = bool(action.weapons)


def _select_weapons(blow: Blow, usable_weapons: list[Weapon], held_weapons: list[Weapon]) -> list[Weapon]:
    """Return the weapons that `blow` names, or else those that its manner implies."""
    named_weapons = [weapon for weapon in usable_weapons if weapon.name in blow.tool_names]
    named_weapons = [weapon for weapon in named_weapons if weapon in held_weapons] or named_weapons[:1]
    if blow.manner in _MELEE_MANNERS:
        melee_weapons = [weapon for weapon in named_weapons if not weapon.is_gun]
        return melee_weapons or [weapon for weapon in held_weapons if not (weapon.is_ranged or blow.has_prop)]
    if named_weapons or blow.manner != "shoot":
        return named_weapons
    ranged_weapons = [weapon for weapon in usable_weapons if weapon.is_ranged]
    return [weapon for weapon in held_weapons if weapon.is_ranged] or ranged_weapons[:1]


def _assign_default_weapons(
    unspecified_attacks: list[_UnspecifiedAttack], is_shooting_excluded: bool
) -> None:
    """Assign the held weapons to `unspecified_attacks`. An attack with no held weapon is unarmed."""
    for action, held_weapons in unspecified_attacks:
        action.weapons = [
            weapon for weapon in held_weapons if not (is_shooting_excluded and weapon.is_ranged)
        ]
        action.is_unarmed = not held_weapons


def _apply_corrections(move: Move, actions: list[Action], usable_weapons: list[Weapon]) -> None:
    """Apply the GM's `/correct` ruling. A count of N applies to the first N of `actions`."""
    corrections = move.ruling.corrections
    ruled_weapons = [weapon for weapon in usable_weapons if weapon.name == move.ruling.weapon_name]
    weapons = ruled_weapons or [weapon for weapon in usable_weapons if weapon.is_held]
    guns = [weapon for weapon in ruled_weapons or sort_held_first(usable_weapons) if weapon.is_gun][:1]
    if "weapon" in corrections:
        move.passive_weapons = []
    for index, action in enumerate(actions):
        if "weapon" in corrections:
            action.weapons = list(weapons) if index < corrections["weapon"] else []
        if "gun" in corrections:
            action.weapons = [weapon for weapon in action.weapons if not weapon.is_gun]
            if index < corrections["gun"]:
                action.weapons += guns
        if "unarmed" in corrections:
            action.is_unarmed = index < corrections["unarmed"]
        action.has_tumble = move.get_corrected_flag("tumble", action.has_tumble)


def _apply_switching_cost(move: Move, actions: list[Action], hand_count: int) -> None:
    """Cap one action at grade 1 for each weapon that is drawn or stowed, unless a trait waives the cap."""
    held_weapons = move.character.held_weapons
    drawn_weapons = [
        weapon for weapon in move.used_weapons if not weapon.is_held and not weapon.is_free_to_draw
    ]
    stowed_count = max(len(held_weapons) + len(drawn_weapons) - hand_count, 0) if drawn_weapons else 0
    inferred_cost = sum(
        1
        for weapon in drawn_weapons + held_weapons[:stowed_count]
        if not any(trait.is_free_to_draw(weapon) for trait in move.traits)
    )
    if action_cost := move.ruling.corrections.get("switch", inferred_cost):
        move.remarks.append(f"Changing weapons takes {counted(action_cost, 'action')}, at 1 Flair each.")
        for action in sorted(actions, key=_get_switching_sort_key)[:action_cost]:
            action.cap_grade(1, "changing weapons")


def _get_switching_sort_key(action: Action) -> tuple[bool, bool]:
    """Return a key that sorts non-hostile actions first, then those that draw or stow a weapon."""
    return action.is_hostile, not action.has_weapon_switch
