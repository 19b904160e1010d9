"""Rolls that name a figure or an attack of the sheet: `[[Stealth adv]]`, `[[Longbow at Goblin 2]]`."""

import re
from difflib import get_close_matches
from itertools import islice

from pbem.rules import Order, Post, Refusal, fold
from pbem.rules.expressions import RollRequest, StatValues, has_dice_notation, is_meant_as_roll
from pbem.rules.expressions.limits import MAX_ROLL_COUNT
from pbem.rules.expressions.stats import find_stat_name, index_stats
from pbem.rules.names import find_matching_names
from pbem.rulesets.freeform.mechanics.attacks import build_attack, list_attack_lines
from pbem.rulesets.freeform.mechanics.checks import Check, build_check, is_check_suffix, split_figure_name
from pbem.rulesets.freeform.mechanics.figures import list_rollable_figures
from pbem.rulesets.freeform.models import FreeformWorld, StatBlock
from pbem.rulesets.freeform.orders import (
    ATTACK_ORDER,
    PREPOSITION_PATTERN,
    DeclaredAttack,
    extract_attack_options,
    extract_extra_damage,
    parse_attack_order,
)

_SHORT_INLINE_PATTERN = re.compile(r"\[\[([^\[\]\n]{1,40})\]\]")
_SINGLE_BRACKET_PATTERN = re.compile(r"(?<!\[)\[([^\[\]\n=]{1,60})(?:=[^\[\]\n]{0,20})?\](?![\](])")
_SPEECH_PATTERN = re.compile(r'["“][^"“”]{0,500}["”]')
# `rolling for stealth`, `roll a d20+2`, `makes a Stealth check`
_PROSE_ROLL_PATTERN = re.compile(
    r"\b(?:roll(?:s|ing)?:? (?:(?:for|an?|my|his|her|their) ){0,2}(?=(?P<object>[^.,;!?\n]{1,40}))"
    r"|(?P<subject>[^\W\d]{2,20}(?: [^\W\d]{2,20})??)(?= (?:check|roll)\b))",
    re.IGNORECASE,
)
_DICE_PATTERN = re.compile(r"\d{0,3}d\d{1,3}(?: ?[-+] ?\d{1,3})?\b", re.IGNORECASE)
_POOL_PATTERN = re.compile(r"(?:(?P<label>[^\W\d]+):? )?(?P<count>\d{1,2})d(?![\w%]| \d)", re.IGNORECASE)


def parse_named_roll(world: FreeformWorld, character: str, text: str) -> list[RollRequest]:
    """Return the rolls for `text` such as `Stealth adv` or `Longbow at Goblin 2`, or [] for other text."""
    stat_block = world.characters[character]
    text = " ".join(text.split())
    repeat_count = 1
    if match := re.match(r"([1-9])x (?=[^\W\d])", text):
        repeat_count = int(match[1])
        text = text[match.end() :]
    if requests := _parse_damage_roll(world, stat_block, text):
        return requests * repeat_count
    if args := _convert_inline_attack(world, stat_block, text):
        args += f" x{repeat_count}" if repeat_count > 1 else ""
        return _build_attack_requests(world, character, parse_attack_order(world, character, args))
    requests = list(map(_build_check_request, _parse_checks(world, stat_block, text))) * repeat_count
    if len(requests) > MAX_ROLL_COUNT:
        raise Refusal(f"Make 1 to {MAX_ROLL_COUNT} rolls at a time.")
    return requests


def list_unrolled_remarks(post: Post, stat_values: StatValues) -> list[str]:
    """Return a remark on the first short text in double brackets that is not a roll, if there is one."""
    for match in _SHORT_INLINE_PATTERN.finditer(post.text):
        if not is_meant_as_roll(match[1], stat_values):
            return [f"{match[0]} is not rolled: it has neither dice nor just a name from your sheet."]
    return []


def list_single_bracket_remarks(post: Post, stat_values: StatValues) -> list[str]:
    """Return a remark on the first roll that is in single brackets, if there is one."""
    for match in islice(_SINGLE_BRACKET_PATTERN.finditer(post.text), MAX_ROLL_COUNT):
        if is_meant_as_roll(match[1], stat_values):
            advice = f'Reply "[[{match[1].strip()}]]" to roll it.'
            return [f"{match[0]} is not rolled, because a roll needs double brackets. {advice}"]
    return []


def list_prose_roll_remarks(world: FreeformWorld, post: Post) -> list[str]:
    """Return a remark on the first roll that `post` asks for in words, unless it has an inline roll."""
    if "[[" in post.text or post.order(ATTACK_ORDER.name):
        return []
    for match in islice(_PROSE_ROLL_PATTERN.finditer(_SPEECH_PATTERN.sub(" ", post.text)), MAX_ROLL_COUNT):
        subject = match["subject"] or ""
        texts = [match["object"]] if match["object"] else [subject, subject.rpartition(" ")[2]]
        for text in texts:
            if roll_text := _find_leading_roll(world, world.characters[post.character], text):
                return [f'A roll needs double brackets. Reply "[[{roll_text}]]" to make it.']
    return []


def _find_leading_roll(world: FreeformWorld, stat_block: StatBlock, text: str) -> str:
    """Return the dice or figure that starts `text`, a d20 for a skill that the sheet lacks, or ""."""
    if dice_match := _DICE_PATTERN.match(text):
        return dice_match[0]
    if name := split_figure_name(world, stat_block, text)[0]:
        return name
    skill = _find_leading_skill(world, text)
    return f"d20 {skill}" if skill else ""


def _find_leading_skill(world: FreeformWorld, text: str) -> str:
    """Return the skill of the system that starts `text`, or ""."""
    skills = [skill for names in world.system.fallbacks.values() for skill in names]
    return find_stat_name(text, 0, index_stats(dict.fromkeys(skills)))


def _parse_checks(world: FreeformWorld, stat_block: StatBlock, text: str) -> list[Check]:
    """Return a check for each figure of `Stealth, Perception adv`, or the one check of any other `text`."""
    parts = re.split(r"[,;] (?:and )?| and ", text)
    if len(parts) > 1 and all(split_figure_name(world, stat_block, part)[0] for part in parts):
        checks = list(filter(None, (_parse_check(world, stat_block, part) for part in parts)))
        if len(checks) == len(parts):
            return checks
    check = _parse_check(world, stat_block, text)
    return [check] if check else []


def _parse_check(world: FreeformWorld, stat_block: StatBlock, text: str) -> Check | None:
    name, value, suffix = split_figure_name(world, stat_block, text)
    if not name:
        if world.system.is_pool and (match := _POOL_PATTERN.match(text)):
            return build_check(
                world, stat_block, match["label"] or match[0], int(match["count"]), text[match.end() :]
            )
        _reject_misspelt_figure(world, stat_block, text)
        return None
    if not is_check_suffix(name, suffix) or (isinstance(value, str) and not world.system.is_die_size):
        return None
    if world.system.has_ability_scores and value not in (0, 1) and suffix == f" +{value}":
        message = f"{name} is already +{value}, so it is not clear whether to add {value} again."
        raise Refusal(message, f"[[{name}]] or [[{name}+{value}]]")
    return build_check(world, stat_block, name, value, suffix)


def _build_check_request(check: Check) -> RollRequest:
    dc_text = "" if check.dc is None else f" against DC {check.dc}"
    return RollRequest(check.expression, f"{check.title}{dc_text}", check.reason, check.format_outcome)


def _parse_damage_roll(world: FreeformWorld, stat_block: StatBlock, text: str) -> list[RollRequest]:
    """Return the damage roll for `text` such as `Longbow damage`, or []."""
    text, extra_damage = extract_extra_damage(stat_block, text)
    for weapon in list_attack_lines(stat_block):
        if fold(text) in (fold(f"{weapon} damage"), fold(f"{weapon} dmg")):
            attack = build_attack(world, stat_block, weapon, "", extra_damage)
            return [RollRequest(attack.damage, f"{weapon} damage", attack.damage_label)]
    return []


def _convert_inline_attack(world: FreeformWorld, stat_block: StatBlock, text: str) -> str:
    """Return the arguments of `/attack` for `text`, or "" if it does not start with an attack."""
    weapons = list_attack_lines(stat_block)
    figure_name = split_figure_name(world, stat_block, text)[0]
    order_match = re.fullmatch(r"(?i)attack ((?:.+ )?with (\S+).*)", text)
    if order_match and find_matching_names(order_match[2], weapons):
        return "" if figure_name else order_match[1]
    if not find_matching_names(re.split(r"[ +:,]", text)[0], weapons):
        return ""
    text, extra_damage = extract_extra_damage(stat_block, text)
    weapon_text, *target_texts = PREPOSITION_PATTERN.split(text, maxsplit=1)
    weapon_text, modifiers, repeat_count = extract_attack_options(weapon_text)
    if has_dice_notation(weapon_text):
        return ""
    weapon = find_stat_name(weapon_text, 0, index_stats(weapons))
    if fold(weapon_text) not in map(fold, weapons):
        if len(weapon) > len(figure_name):  # `Longbow attack`, `Longbow: Goblin 2`
            remaining_text = weapon_text[len(weapon) :]
            target_texts.insert(0, re.sub(r"(?i)^[ :,-]*(?:(?:attack|roll|to hit)\b ?)*", "", remaining_text))
            weapon_text = weapon
        elif figure_name or not find_matching_names(weapon_text, weapons):
            return ""
    count_text = f"x{repeat_count}" if repeat_count > 1 else ""
    return f"{' '.join(target_texts)} with {weapon_text} {modifiers} {extra_damage} {count_text}"


def _build_attack_requests(
    world: FreeformWorld, character: str, declared: DeclaredAttack
) -> list[RollRequest]:
    """Return the to-hit and damage rolls of each `declared` attack.

    Each request has the `/attack` order, which a post executes instead of the rolls. `/roll` only rolls them.
    """
    attack = declared.build_attack(world, character)
    title = f"{attack.weapon} at {declared.target_label}" if declared.target else attack.weapon
    attack_order = Order(ATTACK_ORDER.name, str(declared))
    damage_title = f"{attack.weapon} damage {attack.damage_label}".strip() + ", not taken off anyone's hp"
    return [
        RollRequest(attack.check.expression, title, "", attack.check.format_outcome, attack_order),
        RollRequest(attack.damage, damage_title, "", order=attack_order),
    ] * declared.repeat_count


def _reject_misspelt_figure(world: FreeformWorld, stat_block: StatBlock, text: str) -> None:
    """Raise `Refusal` if `text` is close to the name of a figure or an attack."""
    labels = [*list_rollable_figures(stat_block, world.system), *list_attack_lines(stat_block)]
    name_text = PREPOSITION_PATTERN.split(text)[0][:40]
    if has_dice_notation(text):
        return
    if close_labels := get_close_matches(name_text.lower(), [label.lower() for label in labels], 1, 0.8):
        raise Refusal(
            f'Your sheet has no "{name_text}".', close_labels[0].capitalize() + text[len(name_text) :]
        )
    skill = _find_leading_skill(world, text)
    if skill and is_check_suffix(skill, text[len(skill) :]):
        raise Refusal(f'Your sheet has no "{skill}". Write the dice out.', f"d20+2 {skill}")
