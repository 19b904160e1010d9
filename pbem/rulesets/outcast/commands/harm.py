"""`/harm`, `/infect`, `/heal` and `/injury`."""

from pbem.rules import Call, Refusal, When, Who, command, match_name
from pbem.rules.names import find_matching_names, format_list
from pbem.rulesets.outcast.commands.arguments import parse_survivors
from pbem.rulesets.outcast.commands.deferred import defer_until_after_rolls
from pbem.rulesets.outcast.mechanics.harm import (
    deal_harm,
    format_condition,
    format_injury,
    heal_harm,
    list_available_injuries,
    trade_harm,
)
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND, TRACK_LENGTH
from pbem.rulesets.outcast.models.gear import parse_weapon_class
from pbem.rulesets.outcast.models.parsing import has_phrase, parse_amount, split_words
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.rulebook import load_rulebook

_ARMOR_PIERCING_PHRASES = ("ap", "piercing", "no armor", "ignore armor", "ignores armor", "ignoring armor")


@command("/harm NAME 3 [ap]", Who.GM, When.CIRCUMSTANCE, common=True)
@defer_until_after_rolls("harm")
def handle_harm(call: Call[OutcastWorld]) -> None:
    """Deal Harm, less the best Armor unless you add "ap"."""
    survivors, remainder = parse_survivors(call.world, call.args)
    harm = parse_amount(
        remainder, "Harm", default=parse_weapon_class(remainder), minimum=-DEFAULT_UPPER_BOUND
    )
    ignore_armor = has_phrase(remainder.lower().replace("mour", "mor"), *_ARMOR_PIERCING_PHRASES)
    for survivor in survivors:
        if harm < 0:
            heal_harm(call, survivor, -harm)
        else:
            survivor.has_ruled_harm = True
            deal_harm(call, survivor, harm, ignore_armor)


@command("/infect NAME", Who.GM, When.CIRCUMSTANCE, common=True)
@defer_until_after_rolls("infect")
def handle_infect(call: Call[OutcastWorld]) -> None:
    """Give 1 Infection in place of a zombie's Harm."""
    survivors, remainder = parse_survivors(call.world, call.args)
    amount_text = " ".join(remainder.split()[:2])
    for survivor in survivors:
        change = parse_amount(
            amount_text, "Infection", default=1, minimum=-TRACK_LENGTH, maximum=TRACK_LENGTH
        )
        survivor.infection = max(0, min(TRACK_LENGTH, survivor.infection + change))
        if change > 0:
            survivor.has_ruled_harm = True
            if survivor.is_haunted:
                survivor.haunted_harm += 1
        verb = "takes" if change >= 0 else "sheds"
        call.tell_table(
            f"{survivor.name} {verb} {abs(change)} Infection. {format_condition(survivor)}", survivor.name
        )


@command("/heal NAME 1 [infection, or an injury]", Who.GM, When.CIRCUMSTANCE)
@defer_until_after_rolls("heal")
def handle_heal(call: Call[OutcastWorld]) -> None:
    """Take away Harm, Infection or an injury. Healing from 6 Harm revives."""
    survivors, remainder = parse_survivors(call.world, call.args)
    healed_injuries = [injury for injury in load_rulebook().stats_by_injury if has_phrase(remainder, injury)]
    amount = parse_amount(remainder, "Healing", default=1, minimum=1)
    for survivor in survivors:
        name = survivor.name
        if healed_injuries:
            survivor.injuries = [injury for injury in survivor.injuries if injury not in healed_injuries]
            call.tell_table(f"{name} is not {format_list(healed_injuries, 'or')} any more.", name)
        elif has_phrase(remainder, "infection") and not survivor.is_eliminated:
            survivor.infection = max(0, survivor.infection - amount)
            call.tell_table(f"{name}'s Infection eases to {survivor.infection} of {TRACK_LENGTH}.", name)
        else:
            heal_harm(call, survivor, amount)


@command("/injury shocked", Who.PLAYER, common=True)
def handle_injury(call: Call[OutcastWorld]) -> None:
    """Take -1 to a stat in place of the Harm that you just took, or else of the next."""
    survivor = call.world.survivors[call.character]
    if has_phrase(call.args, "none", "off", "cancel"):
        survivor.pending_injury = ""
        call.reply("You will take the next Harm as Harm.")
        return
    injury = _parse_injury(call.args, survivor)
    if has_phrase(call.args, "next") or not survivor.recent_harm:
        survivor.pending_injury = injury
        call.reply(f"The next time you would take Harm, you will be {format_injury(injury)} instead.")
        return
    trade_harm(call, survivor, injury)


def _parse_injury(args: str, survivor: Survivor) -> str:
    """Return the injury that `args` names, directly or by stat. Raise `Refusal` if `survivor` has it."""
    available_injuries = list_available_injuries(survivor)
    if not available_injuries:
        raise Refusal("You have all four injuries already, so Harm stays Harm.")
    injuries_by_term = {
        term: injury for injury, stat in load_rulebook().stats_by_injury.items() for term in (injury, stat)
    }
    words = (word for word in split_words(args) if len(word) > 2)
    matches = (
        injuries_by_term[term] for word in words for term in find_matching_names(word, injuries_by_term)
    )
    injury = next(matches, None) or match_name(args, available_injuries, "injury")
    if injury not in available_injuries:
        menu = format_list(map(format_injury, available_injuries), "or")
        raise Refusal(f"You are {injury} already. Choose from {menu}.")
    return injury
