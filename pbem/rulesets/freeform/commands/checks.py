"""The GM's `/check`: an immediate roll from each named sheet, and any damage that depends on it."""

import re
from dataclasses import replace
from typing import NamedTuple

from pbem.rules import Call, Refusal, Who, command, fold
from pbem.rules.expressions import Expression, format_stat_choices, has_dice_notation
from pbem.rules.expressions.stats import find_stat_name, index_stats
from pbem.rules.toolkit.checks import CalledCheck, parse_called_checks
from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rules.words import Words
from pbem.rulesets.freeform.mechanics.checks import Check, build_check, set_dc, split_figure_name
from pbem.rulesets.freeform.mechanics.damage import apply_damage, parse_damage, report_event
from pbem.rulesets.freeform.mechanics.figures import list_roll_values
from pbem.rulesets.freeform.models import HP, FreeformWorld, SheetEntry, StatBlock
from pbem.rulesets.freeform.rulebook import SYSTEMS, build_key_set, get_canonical_key

CHECK_PURPOSE = "check"
DAMAGE_PURPOSE = "damage"
DAMAGE_ACTOR = "Check"

_DAMAGE_DICE = r"\d*d(?!20|100)\d"
_DAMAGE_CLAUSE_PATTERN = re.compile(
    r"(?:(?<!dc): ?(?=(?:half )?d?\d)"
    r"|,? \(?(?=\d\w*/\d*d\d)"  # `SAN 1/1d6`
    rf"|,? (?:or take|or lose|or|for|take|taking) (?={_DAMAGE_DICE})"
    rf"|,? (?={_DAMAGE_DICE}.*\b(?:half|damage)\b))"
    r"(?!.*\bdc\b)",
    re.IGNORECASE,
)


class _Damage(NamedTuple):
    on_failure: Expression
    on_success: Expression | None
    is_halved: bool
    label: str


@command("/check NAME|all WHAT [DC 13] [secret] [: 2d10 half]", Who.GM, common=True)
def handle_check(call: Call[FreeformWorld]) -> None:
    """Roll a figure from each sheet, at once. Damage after a colon comes off those who fail."""
    world = call.world
    words = Words(call.args)
    is_secret = bool(words.take(r"[(\[]?(?:in )?secret(?:ly)?\W*$"))
    check_text, *damage_texts = _DAMAGE_CLAUSE_PATTERN.split(words.text, maxsplit=1)
    called_checks = parse_called_checks(check_text, world.combatants, world.characters)
    called_checks = [
        called for called in called_checks if not world.combatants[called.name].is_down
    ] or called_checks
    is_secret = is_secret or called_checks[0].is_secret
    damage = _parse_damage(damage_texts[0]) if damage_texts else None
    checks = _build_checks(world, called_checks, is_secret, "".join(damage_texts))
    successes = {name: _roll_check(call, name, check, is_secret) for name, check in checks.items()}
    if damage is None:
        return
    if None in successes.values():
        raise Refusal("Damage depends on success, so give a DC.", "/check all Dex save DC 13: 2d10 half")
    subject = next(iter(checks.values())).label
    is_self_damaging = get_canonical_key(subject) in build_key_set(world.system.self_damaging_figures)
    _apply_check_damage(call, successes, damage, subject if is_self_damaging else HP, is_secret)


def _build_checks(
    world: FreeformWorld, called_checks: list[CalledCheck], is_secret: bool, damage_text: str
) -> dict[str, Check]:
    """Return each `Check` by name. If a roll adds a figure that only some sheets have, the others add 0."""
    subject = called_checks[0].subject
    labels = {called.name: _find_figure_label(world, called.name, subject) for called in called_checks}
    label = next(filter(None, labels.values()), "")
    has_dice = has_dice_notation(subject)
    missing_names = [name for name in labels if not labels[name] and (label or not has_dice)]
    if missing_names and not (label and (world.system.is_additive or has_dice)):
        dc = called_checks[0].dc
        options_text = (f" DC {dc}" if dc else "") + (" secret" if is_secret else "")
        options_text += f": {damage_text}" if damage_text else ""
        raise _create_missing_figure_refusal(world, list(labels), missing_names, subject, options_text)
    checks = {}
    for called in called_checks:
        stat_block = world.combatants[called.name]
        if called.name in missing_names:
            entries = stat_block.entries | {fold(label): SheetEntry.from_text(label, "+0")}
            check = _build_check(world, StatBlock(entries=entries), called)
            checks[called.name] = replace(
                check, reason=f"{check.reason} (no {label} on the sheet, so +0)".strip()
            )
        else:
            checks[called.name] = _build_check(world, stat_block, called)
    return checks


def _find_figure_label(world: FreeformWorld, name: str, subject: str) -> str:
    """Return the figure of `name` that `subject` rolls or adds, as in `Wits` and `d20+Wits`, or ""."""
    stat_block = world.combatants[name]
    if label := split_figure_name(world, stat_block, subject)[0]:
        return label
    values = index_stats(list_roll_values(stat_block))
    labels = (find_stat_name(subject, match.end(), values) for match in re.finditer(r"[-+] ?", subject))
    return next(filter(None, labels), "") if has_dice_notation(subject) else ""


def _create_missing_figure_refusal(
    world: FreeformWorld, names: list[str], missing_names: list[str], subject: str, options_text: str
) -> Refusal:
    """Return a `Refusal` whose suggestion has plain dice only if none of `names` has the figure."""
    subject = subject[:60]
    verb = "has" if len(missing_names) == 1 else "have"
    message = f'{format_enemy_names(missing_names)} {verb} no figure called "{subject}".'
    if other_names := [name for name in names if name not in missing_names]:
        return Refusal(
            f"{message} Check the others by name, and write the dice out in a second /check.",
            f"/check {', '.join(other_names)} {subject}{options_text}",
        )
    stat_block = world.combatants[names[0]]
    if len(names) == 1:
        message += f" {format_stat_choices(list_roll_values(stat_block))}"
    dice_text = build_check(world, stat_block, "", 1 if world.system.is_pool else 0).expression
    return Refusal(
        f"{message} Name another figure, or write the dice out.",
        f"/check {', '.join(names)} {dice_text} {subject}{options_text}",
    )


def _build_check(world: FreeformWorld, stat_block: StatBlock, called: CalledCheck) -> Check:
    """Return the `Check` for a subject such as `Stealth`, `hard Listen` or `2d6+Cool`.

    Raise `Refusal` if any part of `called.subject` cannot be evaluated.
    """
    subject = called.subject
    name, value, suffix = split_figure_name(world, stat_block, subject)
    if name and (not has_dice_notation(suffix) or suffix.lstrip().startswith(("+", "-"))):
        check = build_check(world, stat_block, name, value, suffix)
        _validate_reason(world, check.reason)
    else:
        check = build_check(world, stat_block, "", subject)
        check = replace(check, system=SYSTEMS["d20"]) if called.dc is not None else check
    return check if called.dc is None else set_dc(check, called.dc)


def _validate_reason(world: FreeformWorld, reason: str) -> None:
    """Raise `Refusal` if `reason` is a second check or a condition, which would not be applied."""
    if find_stat_name(re.sub(r"^and ", "", reason), 0, index_stats(world.combatants)):
        raise Refusal("Write a /check on its own line for each figure.")
    if re.search(r"\d rounds?\b", reason):
        raise Refusal("A check gives no condition. Send /condition once you have seen who fails.")


def _roll_check(call: Call[FreeformWorld], name: str, check: Check, is_secret: bool) -> bool | None:
    """Roll and report `check`. Return whether it succeeds, or None if it has no success condition."""
    is_public = not is_secret and call.world.is_shown(name)
    result = check.expression.roll(call.dice if is_public else call.dice.secret_dice, name, CHECK_PURPOSE)
    text = " ".join(
        filter(None, [name, "rolls", check.title, check.reason, "in secret" if is_secret else ""])
    )
    text += "" if check.dc is None else f" against DC {check.dc}"
    outcome_text = check.format_outcome(result)
    report_event(call, is_public, f"{text}, {outcome_text}" if outcome_text else text, "", result)
    outcome = check.find_outcome(result)
    return None if outcome is None else outcome.rank > 0


def _parse_damage(text: str) -> _Damage:
    """Parse `2d10 fire, half on a success`, or `1/1d6`: the damage on a success and on a failure."""
    words = Words(text if "(" in text else text.replace(")", ""))
    is_halved = bool(
        words.take(r"(?:save for )?(?:half|halved)(?: damage)?(?: on (?:an? )?(?:success|save|pass))?")
    )
    pair_match = re.fullmatch(r"([^/ ]+) ?/ ?(\d*d\d.*|(?<=\b\d/)\d+.*)", words.rest, re.IGNORECASE)
    on_failure, label = parse_damage(pair_match[2] if pair_match else words.rest, {})
    label = label.removesuffix("damage").strip()
    return _Damage(on_failure, parse_damage(pair_match[1], {})[0] if pair_match else None, is_halved, label)


def _apply_check_damage(
    call: Call[FreeformWorld], successes: dict[str, bool | None], damage: _Damage, label: str, is_secret: bool
) -> None:
    """Roll `damage` once, and apply it to each name in `successes` according to that name's result.

    It is subtracted from the figure that `damage.label` names, if there is one, and otherwise from `label`.
    """
    world = call.world
    is_public = not is_secret and any(map(world.is_shown, successes))

    def roll_damage(expression: Expression, title: str) -> int:
        result = expression.roll(
            call.dice if is_public else call.dice.secret_dice, DAMAGE_ACTOR, DAMAGE_PURPOSE
        )
        if result.rolls:
            report_event(call, is_public, f"{title} ({damage.label})" if damage.label else title, "", result)
        return max(result.total, 0)

    failure_amount = roll_damage(damage.on_failure, "Damage")
    success_amount = failure_amount // 2 if damage.is_halved else 0
    if damage.on_success:
        success_amount = roll_damage(damage.on_success, "Damage on a success")
    for name, is_success in successes.items():
        is_figure = (
            get_canonical_key(damage.label) != HP
            and world.combatants[name].find_figure(damage.label) is not None
        )
        if amount := success_amount if is_success else failure_amount:
            apply_damage(call, name, amount, "", damage.label if is_figure else label, is_secret)
