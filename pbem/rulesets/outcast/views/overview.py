"""The group and enemy panels, and the prompts and offers for each audience."""

from collections import defaultdict
from collections.abc import Iterator

from pbem.rules import Audience, Offer, Panel, Row, View
from pbem.rules.names import format_list
from pbem.rules.toolkit.panels import build_enemy_panel
from pbem.rulesets.outcast.mechanics.choices import format_remaining_options
from pbem.rulesets.outcast.mechanics.enemies import format_enemy
from pbem.rulesets.outcast.mechanics.experience import format_available_improvements, list_improvable_stats
from pbem.rulesets.outcast.mechanics.harm import get_tradable_harm, list_available_injuries
from pbem.rulesets.outcast.mechanics.highlights import list_highlighters
from pbem.rulesets.outcast.mechanics.supplies import format_supplies
from pbem.rulesets.outcast.mechanics.trust import list_unused_bond_types
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.rulebook import load_rulebook

LAST_TRUST_PROMPT_ROUND = 2


def build_view(world: OutcastWorld, audience: Audience) -> View:
    panels = _build_panels(world, audience)
    if audience.gm:
        return View(prompts=list(_generate_gm_prompts(world)), panels=panels)
    if survivor := world.survivors.get(audience.character):
        prompts = list(_generate_player_prompts(world, survivor))
        return View(prompts=prompts, offers=list(_generate_offers(world, survivor)), panels=panels)
    return View(panels=panels)


def _build_panels(world: OutcastWorld, audience: Audience) -> list[Panel]:
    group_rows = [Row("Day", world.day), Row("Supplies", format_supplies(world.supplies))]
    if not world.supplies["Food"]:
        group_rows.append(Row("Hunger", "everyone rolls at a Disadvantage"))
    panels = [Panel("The group", group_rows)]
    if enemies := world.active_enemies:
        panels.append(
            build_enemy_panel(
                audience, list(enemies), lambda name: format_enemy(enemies[name]), lambda _: "standing"
            )
        )
    return panels


def _generate_player_prompts(world: OutcastWorld, survivor: Survivor) -> Iterator[str]:
    harm = get_tradable_harm(survivor)
    if survivor.incapacity and harm:
        yield f"{survivor.name} is dead, unless you trade your last {harm} Harm for an injury this round."
    elif survivor.incapacity:
        yield f"{survivor.name} cannot act: {survivor.incapacity}."
    elif harm:
        yield f"Until this round closes you may trade your last {harm} Harm for an injury."
    if survivor.is_eliminated:
        return
    for choice in survivor.choices:
        gear_hint = " Name a find after a colon." if choice.grants_gear else ""
        menu = format_remaining_options(choice)
        yield f'Choose {choice.remaining_count} for "{choice.move_name}", with /choose: {menu}.{gear_hint}'
    if survivor.unspent_improvement_count:
        improvements = format_available_improvements(world, survivor)
        yield f"You have an improvement to spend with /improve. {improvements}"
    if survivor.needs_drugs:
        yield "You will worsen when the day ends, unless you are treated or take /drugs."
    if world.round <= LAST_TRUST_PROMPT_ROUND and world.list_other_names(survivor):
        yield from _generate_trust_prompts(world, survivor)
    if not survivor.incapacity:
        yield f"Your moves: {_format_moves_by_stat(world, survivor)}."


def _format_moves_by_stat(world: OutcastWorld, survivor: Survivor) -> str:
    names_by_stat: defaultdict[str, list[str]] = defaultdict(list)
    for move in world.list_moves(survivor):
        if move.roll_stat:
            names_by_stat[move.roll_stat].append(move.name)
    return "; ".join(f"{format_list(names, 'or')} (+{stat})" for stat, names in names_by_stat.items())


def _generate_trust_prompts(world: OutcastWorld, survivor: Survivor) -> Iterator[str]:
    if bond_types := list_unused_bond_types(survivor):
        partners = format_list(bond_type.partner_description for bond_type in bond_types)
        yield f'Trust round: pick {partners}. Reply "/trust" to see how.'
    elif len(highlighters := list_highlighters(world, survivor)) > 1 and not survivor.highlighted_by:
        names = format_list(highlighters)
        yield f'You trust {names} alike. Say who highlights a stat for you: "/trust NAME most".'
    unhighlighted_names = [
        other.name
        for other in world.survivors.values()
        if other.trust and not other.highlighted_by and list_highlighters(world, other) == [survivor.name]
    ]
    if unhighlighted_names:
        names = format_list(unhighlighted_names)
        yield f'Most trusted by {names}, you pick a stat whose misses earn XP: "/highlight NAME STAT".'


def _generate_offers(world: OutcastWorld, survivor: Survivor) -> Iterator[Offer]:
    if get_tradable_harm(survivor):
        for injury in list_available_injuries(survivor):
            label = f"{injury}: -1 {load_rulebook().stats_by_injury[injury]}"
            yield Offer(label, f"/injury {injury.lower()}")
    if survivor.unspent_improvement_count:
        for stat in list_improvable_stats(survivor):
            yield Offer(f"+1 {stat}", f"/improve {stat.lower()}")
    if world.active_enemies and not survivor.incapacity:
        yield Offer("Run", "/move run")


def _generate_gm_prompts(world: OutcastWorld) -> Iterator[str]:
    survivors = [survivor for survivor in world.survivors.values() if not survivor.is_eliminated]
    names = [survivor.name for survivor in survivors if "gm" not in survivor.highlights]
    if names and world.round == 1:
        yield f'A miss on a highlighted stat earns XP. Send "/highlight NAME STAT" for {format_list(names)}.'
    if names := [survivor.name for survivor in survivors if survivor.is_haunted]:
        yield f"When the situation is over, /safe settles Haunted by the past for {format_list(names)}."
    if names := [survivor.name for survivor in survivors if survivor.needs_drugs]:
        yield f"Without Drugs, /day worsens {format_list(names)}."
