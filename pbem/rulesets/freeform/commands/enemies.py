"""`/enemy`, which stores enemy stats that only GMs can see, from one line or a pasted stat block."""

import re
from collections.abc import Collection
from contextlib import suppress

from pbem.rules import Call, Refusal, Sheet, Who, command, fold
from pbem.rules.expressions import is_expression, parse_expression
from pbem.rules.toolkit.enemies import (
    EnemyGroup,
    allocate_enemy_names,
    extract_enemy_count,
    format_enemy_names,
    parse_enemy_group,
    require_enemy_capacity,
)
from pbem.rules.toolkit.name_groups import get_name_stem, split_name_groups
from pbem.rules.toolkit.quantities import MULTIPLIER_PATTERN
from pbem.rulesets.freeform.creation import describe_attacks
from pbem.rulesets.freeform.mechanics.attacks import list_attack_lines
from pbem.rulesets.freeform.mechanics.damage import report_event
from pbem.rulesets.freeform.mechanics.figures import derive_ability_modifiers
from pbem.rulesets.freeform.mechanics.missing_figures import describe_missing_figures
from pbem.rulesets.freeform.mechanics.visibility import (
    list_alluded_enemies,
    list_mentioned_enemies,
    show_enemies,
)
from pbem.rulesets.freeform.models import HP, FreeformWorld, StatBlock, Visibility
from pbem.rulesets.freeform.rulebook import get_canonical_key
from pbem.rulesets.freeform.sheets.attack_lines import split_attack_list
from pbem.rulesets.freeform.sheets.fields import FIGURE_KEYS
from pbem.rulesets.freeform.sheets.normalizer import normalize_sheet
from pbem.rulesets.freeform.sheets.stat_blocks import count_stat_block_lines
from pbem.rulesets.freeform.views import format_enemy_entries

MAX_ENEMY_COUNT = 100
MAX_ARGUMENTS_LENGTH = 500
MAX_SUGGESTED_NAME_COUNT = 8

_KEY_PATTERN = r"[^\W\d_]+"
_VALUE_PATTERN = r"[-+−–]?d?\d[^\s,;]*"
_STAT_PATTERN = re.compile(rf"({_KEY_PATTERN}(?: {_KEY_PATTERN})*?)(?: ?[:=] ?| )({_VALUE_PATTERN})")
# `84 hp`, unless the number belongs to the name or to another key, as in `Troll 2 hp 84`.
_NO_VALUE = rf"\b(?! ?[:=]? ?{_VALUE_PATTERN})"
_VALUE_FIRST_PATTERN = re.compile(
    rf"(?<= )(\d+) ?(hp|ac)(?:{_NO_VALUE}|(?= \d+ ?(?:hp|ac){_NO_VALUE}))", re.IGNORECASE
)
# The first pattern that matches captures the enemy's name.
_NAME_PATTERNS = (
    # Up to a colon.
    re.compile(rf"([^:,]+):(?! ?{_VALUE_PATTERN})"),
    # Up to the first stat. In `Big Goblin 2 hp 7`, the capital letter prevents `Goblin 2` from being a stat.
    re.compile(
        rf"(.+?),? (?![A-Z][a-z]+ \d+ (?![A-Z][a-z]))(?={_KEY_PATTERN}(?: ?[:=] ?| ){_VALUE_PATTERN})"
    ),
    re.compile(r"(.+)"),
)
_NUMBERED_NAME_PATTERN = re.compile(r"[^\d:,]+ [A-Z][a-z]+ \d+(?:[-–]\d+)?")
_FIRST_RANGE_PATTERN = re.compile(r"(\D+) 1[-–]([1-9]\d{0,5})")  # `Monk 1-3` is `Monk x3`
_STATE_PATTERN = re.compile(
    r"(?P<names>.+?)[:,]? (?:is |are )?"
    r"(?P<state>gone|flees?|fled|escape[sd]?|dead|dies?|died|killed|slain|destroyed|alive"
    r"|show|shown|visible|reveal|hide|hidden)\.?",
    re.IGNORECASE,
)
_VISIBILITIES = {
    **dict.fromkeys(("show", "shown", "visible", "reveal"), Visibility.SHOWN),
    **dict.fromkeys(("hide", "hidden"), Visibility.HIDDEN),
}
_VISIBILITY_PATTERN = re.compile(r",? \(?(show|shown|visible|hidden)\)?\.?$", re.IGNORECASE)


@command("/enemy NAME KEY VALUE…", Who.GM, common=True, count_block_lines=count_stat_block_lines)
def handle_enemy(call: Call[FreeformWorld]) -> None:
    """Keep an enemy's numbers, or a stat block pasted below. Also: NAME dead, gone, shown or hidden."""
    if len(call.args) > MAX_ARGUMENTS_LENGTH:
        raise Refusal(f"Give a name and a few figures, in up to {MAX_ARGUMENTS_LENGTH} characters.")
    args = " ".join(call.args.split())
    if not call.block and _change_state(call, args):
        return
    visibility_match = _VISIBILITY_PATTERN.search(args)
    world = call.world
    args = args[: visibility_match.start()] if visibility_match else args
    group, stats = _parse_enemy(args, call.block, world.enemies)
    has_armed_enemy = any(list_attack_lines(enemy) and not enemy.is_down for enemy in world.enemies.values())
    reported_text = describe_missing_figures(world) if has_armed_enemy else ""
    names = _select_enemy_names(call, group, stats)
    for name in names:
        stat_block = world.enemies.setdefault(name, StatBlock())
        for label, value in stats.items():
            entry = stat_block.find_entry(label)
            stat_block.set_entry(entry.label if entry else label, value)
        _roll_hit_dice(call, name)
        if world.system.has_ability_scores:
            derive_ability_modifiers(stat_block)
        if visibility_match:
            stat_block.visibility = _VISIBILITIES[visibility_match[1].lower()]
    _report_entries(call, names)
    for remark in describe_attacks(world, stat_block):
        call.reply(remark)
    missing_text = describe_missing_figures(world) if list_attack_lines(stat_block) else ""
    if missing_text not in reported_text:
        call.reply(missing_text)
    show_mentioned_enemies(call)


def _roll_hit_dice(call: Call[FreeformWorld], name: str) -> None:
    """Replace dice in the HP entry of the enemy `name`, as in `hp 2d8+6`, with a secret roll of them."""
    stat_block = call.world.enemies[name]
    entry = stat_block.find_entry(HP)
    if entry and isinstance(entry.value, str) and is_expression(entry.value):
        result = parse_expression(entry.value).roll(call.dice.secret_dice, name, HP)
        call.tell_gm(f"{name}'s {entry.label}", sum=result)
        stat_block.set_entry(entry.label, str(max(result.total, 1)))


def _report_entries(call: Call[FreeformWorld], names: list[str]) -> None:
    """Reply with the entries of the enemies `names`, on one line for those whose entries are equal."""
    names_by_text: dict[str, list[str]] = {}
    for name in names:
        text = format_enemy_entries(call.world.enemies[name], is_complete=True) or "no numbers yet"
        names_by_text.setdefault(text.rstrip("."), []).append(name)
    for text, group_names in names_by_text.items():
        call.reply(f"{format_enemy_names(group_names)}: {text}. Only GMs see this.")


def show_mentioned_enemies(call: Call[FreeformWorld]) -> None:
    """Mark as shown each enemy that the GM's public narration names, and report any allusion."""
    if names := list_mentioned_enemies(call.world, call.scene):
        show_enemies(call.world, names)
        call.tell_gm(
            f"Your narration names {format_enemy_names(names)}, so the players' mail lists them, without "
            f'numbers. To prevent that, send "/enemy {names[0]} hidden".'
        )
    if names := list_alluded_enemies(call.world, call.scene):
        call.tell_gm(
            f"Your narration may mean {format_enemy_names(names)}, which the players' mail does not list. "
            f'To list that name, send "/enemy {", ".join(names[:MAX_SUGGESTED_NAME_COUNT])} shown".'
        )


def _change_state(call: Call[FreeformWorld], args: str) -> bool:
    """Apply `Goblin 1-2 dead` or `Ogre hidden`. Return False if `args` describes an enemy instead."""
    world = call.world
    match = _STATE_PATTERN.fullmatch(args)
    if not match:
        return False
    state = re.sub(r"^(?:fle|escape).*", "gone", match["state"].lower())
    try:
        names, remaining_text = split_name_groups(match["names"], world.enemies, world.enemies, "enemy")
    except Refusal:
        if state in _VISIBILITIES or (
            match["state"].istitle() and match["names"].istitle()
        ):  # `Restless Dead`
            return False
        raise
    if remaining_text:
        return False
    for name in names:
        is_public = world.is_shown(name) and state != "gone" and state not in _VISIBILITIES
        report_event(call, is_public, f"{name} is {_apply_state(world, name, state)}.", "")
    return True


def _apply_state(world: FreeformWorld, name: str, state: str) -> str:
    """Apply the word `state` to the enemy `name`, and return the adjective for it."""
    stat_block = world.enemies[name]
    if state == "gone":
        world.remove_combatant(name)
        return state
    if state in _VISIBILITIES:
        stat_block.visibility = _VISIBILITIES[state]
        return stat_block.visibility.value
    stat_block.set_dead(state != "alive")
    return "dead" if stat_block.is_dead else state


def _parse_enemy(args: str, block: str, enemy_names: Collection[str]) -> tuple[EnemyGroup, dict[str, str]]:
    """Return the group and its stats. Those in `args` override those of the stat block `block`."""
    args, count = _extract_count(_VALUE_FIRST_PATTERN.sub(r"\2 \1", args))
    min_name_length = _measure_known_name(args, enemy_names)
    args, attacks = _extract_attacks(args, min_name_length)
    if block and _NUMBERED_NAME_PATTERN.fullmatch(args) and not _ends_with_figure(args):
        min_name_length = len(args)
    group, stats_text = _split_enemy_group(args, count, min_name_length)
    sheet = Sheet.parse(normalize_sheet(block, group.name))
    if not group.name and sheet.get("Name"):
        group = parse_enemy_group(sheet.get("Name"), count)
    return group, sheet.others() | _parse_stats(stats_text) | attacks


def _measure_known_name(args: str, enemy_names: Collection[str]) -> int:
    """Return the length of the start of `args` that names `enemy_names`, or another number of their kind."""
    lengths = [0]
    with suppress(Refusal):
        remaining_text = split_name_groups(args, enemy_names, enemy_names)[1]
        lengths.append(len(args.removesuffix(remaining_text).rstrip(" ,:")))
    for stem in set(map(get_name_stem, enemy_names)):
        if match := re.match(rf"{re.escape(stem)} \d+(?:[-–]\d+)?\b", args, re.IGNORECASE):
            lengths.append(match.end())
    return max(lengths)


def _ends_with_figure(args: str) -> bool:
    """Return whether the number that ends `args` follows a standard key, as in `Ogre Luck 3`."""
    return get_canonical_key(args.split()[-2]) in FIGURE_KEYS


def _extract_attacks(args: str, name_length: int) -> tuple[str, dict[str, str]]:
    """Return `args` without its trailing attacks, as in `hp 7, Scimitar: d20+4, 1d6+2`, and the attacks."""
    for match in re.finditer(r"(?:[\d%)][,;]?|[,;:]) (?=[^\W\d_])", args):
        attacks = split_attack_list(args[match.end() :])
        if attacks and not re.search(r"\s\d", attacks[0][0]):
            return args[: match.end()].rstrip(" ,;:"), dict(attacks)
    name = args[: max(name_length, len(args.partition(" ")[0]))]
    attacks = split_attack_list(args[len(name) :].lstrip())
    return (name, dict(attacks)) if attacks and " " not in attacks[0][0] else (args, {})


def _select_enemy_names(call: Call[FreeformWorld], group: EnemyGroup, stats: dict[str, str]) -> list[str]:
    """Return the existing enemies that `stats` amends, or else a new name for each of `group`."""
    enemies = call.world.enemies
    try:
        names, remaining_text = split_name_groups(group.name, enemies, enemies)
    except Refusal:
        names, remaining_text = [], ""
    is_exact = len(names) > 1 or fold(group.name) in map(fold, names)
    stat_blocks = [enemies[name] for name in names]
    if is_exact and not (remaining_text or group.count or _is_restatement(group, stat_blocks, stats)):
        return names
    if not stats and remaining_text.islower() and names[-1][-1].isdigit():
        raise Refusal(
            f'"{remaining_text[:40]}" is neither a figure nor dead, gone, shown or hidden.',
            f"/condition {names[0]} {remaining_text[:40]}",
        )
    if match := _FIRST_RANGE_PATTERN.fullmatch(group.name):
        group = EnemyGroup(match[1], int(match[2]))
    require_enemy_capacity(group, len(enemies), MAX_ENEMY_COUNT)
    return allocate_enemy_names(call, group, enemies, call.world.characters)


def _split_enemy_group(args: str, count: int | None, min_name_length: int) -> tuple[EnemyGroup, str]:
    """Return the name that starts `args` with its count, and the text after them."""
    name_match = next(filter(None, (pattern.match(args) for pattern in _NAME_PATTERNS)), None)
    if not name_match:
        return EnemyGroup(""), ""
    name_length = max(name_match.end(1), min_name_length)
    return parse_enemy_group(args[:name_length], count), args[name_length:].lstrip(" ,:")


def _extract_count(args: str) -> tuple[str, int | None]:
    """Return `args` without its enemy count, and that count or None.

    The multiplier must be beside the name or end the line. In `claws 1d6 x2` it belongs to the stat.
    """
    match = MULTIPLIER_PATTERN.search(args)
    if not match:
        return args, None
    preceding_text = args[: match.start()]
    is_beside_name = not re.search(r"[\d:]", preceding_text)
    if not is_beside_name and not (match.end() == len(args) and re.search(r" \d+,? $", preceding_text)):
        return args, None
    return " ".join(f"{preceding_text} {args[match.end() :]}".split()), extract_enemy_count(match[0])[1]


def _parse_stats(stats_text: str) -> dict[str, str]:
    """Return the values in `stats_text` by label, with any other text as the `note`."""
    stats = {
        label.removeprefix("and "): value.rstrip(".") for label, value in _STAT_PATTERN.findall(stats_text)
    }
    if note := " ".join(_STAT_PATTERN.sub("", stats_text).split()).strip(" ,;."):
        stats["note"] = note
    return stats


def _is_restatement(group: EnemyGroup, stat_blocks: list[StatBlock], stats: dict[str, str]) -> bool:
    """Return whether `stats` repeats every key of `stat_blocks`, and so describes a new enemy of that name.

    A numbered name with a further key, or a range of such names, is an amendment.
    """
    old_keys = set(stat_blocks[0].entries)
    new_keys = set(map(fold, stats))
    if group.name[-1].isdigit() and (len(stat_blocks) > 1 or new_keys != old_keys):
        return False
    return bool(old_keys) and old_keys <= new_keys
