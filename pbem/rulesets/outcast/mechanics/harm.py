"""Harm, Infection and injuries."""

from pbem.rules.ruleset import RuleContext
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND, TRACK_LENGTH
from pbem.rulesets.outcast.models.survivor import Loss, Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.rulebook import load_rulebook


def deal_harm(
    context: RuleContext[OutcastWorld], survivor: Survivor, harm: int, ignore_armor: bool = False
) -> None:
    """Deal `harm`, less Armor, to `survivor`. A pending injury replaces any Harm that passes the Armor."""
    name = survivor.name
    absorbed_harm = 0 if ignore_armor else min(harm, context.world.get_armor(survivor))
    net_harm = harm - absorbed_harm
    if net_harm and survivor.pending_injury:
        injury = survivor.pending_injury
        add_injury(survivor, injury)
        context.tell_table(f"{name} takes no Harm, but is {format_injury(injury)}.", name)
        return
    if net_harm:
        survivor.recent_harm.append(Loss(amount=net_harm, round=context.world.round))
        survivor.harm = min(DEFAULT_UPPER_BOUND, survivor.harm + net_harm)
        if survivor.is_haunted:
            survivor.haunted_harm += net_harm
    armor_note = f" ({harm} less {absorbed_harm} Armor)" if absorbed_harm else ""
    context.tell_table(
        f"{name} takes {net_harm or 'no'} Harm{armor_note}. {format_condition(survivor)}", name
    )


def heal_harm(context: RuleContext[OutcastWorld], survivor: Survivor, harm: int) -> None:
    """Remove up to `harm` Harm. `survivor` is revived only if their Harm is exactly `TRACK_LENGTH`."""
    name = survivor.name
    if survivor.is_eliminated:
        context.tell_table(f"{name} is beyond help.", name)
        return
    if not survivor.harm:
        context.tell_table(f"{name} has no Harm to heal.", name)
        return
    healed_harm = min(max(harm, 0), survivor.harm)
    revival_note = " and is revived" if healed_harm and survivor.harm == TRACK_LENGTH else ""
    survivor.harm -= healed_harm
    context.tell_table(f"{name} heals {healed_harm} Harm{revival_note}. {format_condition(survivor)}", name)


def format_condition(survivor: Survivor) -> str:
    tracks = f"Now at Harm {survivor.harm} of {TRACK_LENGTH}"
    if survivor.infection:
        tracks += f", Infection {survivor.infection} of {TRACK_LENGTH}"
    if survivor.incapacity:
        return f"{tracks}: {survivor.incapacity}."
    return f"{tracks}: worse each day without Drugs." if survivor.is_worsening else f"{tracks}."


def list_available_injuries(survivor: Survivor) -> list[str]:
    return [injury for injury in load_rulebook().stats_by_injury if injury not in survivor.injuries]


def get_tradable_harm(survivor: Survivor) -> int:
    """Return the recent Harm that an injury can replace, or 0 if `survivor` would still be unable to act."""
    if not (survivor.recent_harm and list_available_injuries(survivor)):
        return 0
    harm = survivor.recent_harm[-1].amount
    return harm if max(survivor.harm - harm, survivor.infection) < TRACK_LENGTH else 0


def add_injury(survivor: Survivor, injury: str) -> None:
    """Add `injury` to `survivor`, and clear `pending_injury`."""
    survivor.injuries.append(injury)
    survivor.pending_injury = ""


def trade_harm(context: RuleContext[OutcastWorld], survivor: Survivor, injury: str) -> None:
    """Replace the last element of `survivor.recent_harm` with `injury`."""
    reverted_harm = min(survivor.harm, survivor.recent_harm.pop().amount)
    survivor.harm -= reverted_harm
    survivor.haunted_harm = max(0, survivor.haunted_harm - reverted_harm)
    add_injury(survivor, injury)
    summary = f"{survivor.name} is {format_injury(injury)} in place of {reverted_harm} Harm."
    context.tell_table(f"{summary} {format_condition(survivor)}", survivor.name)


def format_injury(injury: str) -> str:
    return f"{injury} (-1 {load_rulebook().stats_by_injury[injury]})"
