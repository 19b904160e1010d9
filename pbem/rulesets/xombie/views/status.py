"""The headline, prompts, offers and panels of the world, filtered by audience."""

from collections.abc import Iterator

from pbem.rules import Audience, Offer, Panel, Row, View
from pbem.rules.names import format_list
from pbem.rules.toolkit.panels import build_enemy_panel
from pbem.rules.wording import counted
from pbem.rulesets.xombie.mechanics.awards import PAY_ALL_OFFER, format_award_value, list_proposable_awards
from pbem.rulesets.xombie.mechanics.game_time import format_minutes, get_minutes_until_injection
from pbem.rulesets.xombie.mechanics.levels import find_affordable_purchases
from pbem.rulesets.xombie.mechanics.move import DEATH_BLOW_EXTRA_ACTION_COUNT
from pbem.rulesets.xombie.mechanics.traits import build_traits, can_act, has_trait_command
from pbem.rulesets.xombie.models import Character, Enemy, XombieWorld
from pbem.rulesets.xombie.rulebook import MINUTES_PER_HOUR

INJECTION_REMINDER_MINUTES = 2 * MINUTES_PER_HOUR


def build_view(world: XombieWorld, audience: Audience) -> View:
    prompts = []
    offers = []
    if character := world.characters.get(audience.character):
        prompts = list(_build_prompts(world, character))
        offers = list(_build_offers(world, character))
    elif audience.gm and (awards := list_proposable_awards(world)):
        award_list = format_list(f"{award.name} ({format_award_value(award)})" for award in awards)
        prompts = [f"Unpaid awards: {award_list}."]
        offers = [PAY_ALL_OFFER]
    panels = [panel for panel in _build_panels(world, audience) if panel.rows]
    return View(_format_headline(world), prompts, offers, panels)


def _format_headline(world: XombieWorld) -> str:
    fight = world.pit_fight or world.active_battle
    if not fight:
        return "VICTORY!" if world.has_new_victory else ""
    headline = "PIT FIGHT!" if world.pit_fight else "BATTLE!"
    if fight.round_number != 1:
        headline += f" #{fight.round_number}"
    return f"VICTORY! On to a new {headline}" if world.has_new_victory else headline


def _build_prompts(world: XombieWorld, character: Character) -> Iterator[str]:
    battle = world.active_battle
    action_limit = character.get_effective_stat("synapse")
    if battle and character.name in battle.death_blows:
        yield (
            f"The DEATH BLOW on {battle.death_blows[character.name]} is yours. Take up to "
            f"{action_limit + DEATH_BLOW_EXTRA_ACTION_COUNT} actions. There is no roll, and the whole scene "
            "gets one grade."
        )
        return
    if world.pit_fight and character.name not in world.pit_fight.fighters:
        yield f"{format_list(world.pit_fight.fighters)} are in the pit."
    elif not can_act(character) and not world.pit_fight:
        remedy = "an injection (/inject)" if character.is_variant else "rest after the fight, or medical aid"
        if character.needs_vat:
            remedy = "a soak in a vat"
        yield "You are dead." if character.is_dead else f"You are knocked out. You can recover with {remedy}."
        return
    elif battle and not world.standing_enemies:
        names = format_list(battle.death_blows)
        yield f"The finish belongs to {names}." if names else "Every enemy is down."
        return
    elif battle or world.pit_fight:
        yield f"You have {counted(action_limit, 'action')}. The better the telling, the more Flair you earn."
    for trait in build_traits(character):
        yield from trait.build_prompts(world)
    if character.is_variant and _is_injection_due_soon(character):
        yield _format_injection_reminder(character)


def _is_injection_due_soon(character: Character) -> bool:
    return get_minutes_until_injection(character) <= INJECTION_REMINDER_MINUTES


def _format_injection_reminder(character: Character) -> str:
    remaining_minutes = get_minutes_until_injection(character)
    if remaining_minutes > 0:
        return f"Your next injection is due in {format_minutes(remaining_minutes)}."
    return "Your next injection is due: each hour costs 1 Body."


def _build_offers(world: XombieWorld, character: Character) -> Iterator[Offer]:
    if character.is_dead:
        return
    for purchase_name, price in find_affordable_purchases(world, character).items():
        label = f"+1 {purchase_name.title()}" if purchase_name.islower() else f"Learn {purchase_name}"
        yield Offer(f"{label} for {price} XP", f"/spend {purchase_name}")
    needs_fluid = character.is_variant and (character.healable_damage or _is_injection_due_soon(character))
    if needs_fluid and character.is_standing and character.injection_count:
        yield Offer("Take an injection", "/inject")
    if world.standing_enemies and has_trait_command(character, "perceive"):
        yield Offer("Size up the enemy", "/perceive")


def _build_panels(world: XombieWorld, audience: Audience) -> Iterator[Panel]:
    if world.pit_fight:
        fighters = world.pit_fight.fighters
        yield Panel(
            "The pit", [Row(name, fighter.body, fighter.max_body) for name, fighter in fighters.items()]
        )
    if world.active_battle:
        yield _build_enemy_panel(world, audience)
    scene_rows = []
    if world.elapsed_minutes:
        scene_rows.append(Row("Game time", f"{format_minutes(world.elapsed_minutes)} since the start"))
    if audience.gm and world.conditions:
        scene_rows.append(Row("Conditions", ", ".join(world.conditions)))
    yield Panel("The scene", scene_rows)


def _build_enemy_panel(world: XombieWorld, audience: Audience) -> Panel:
    enemies = world.enemies
    return build_enemy_panel(
        audience,
        sorted(enemies, key=lambda name: not enemies[name].points),
        lambda name: _format_enemy_stats(enemies[name]),
        lambda name: "standing" if enemies[name].points else "down",
    )


def _format_enemy_stats(enemy: Enemy) -> str:
    if not enemy.points:
        return "down"
    living_suffix = ", living" if enemy.is_living else ""
    return f"{enemy.points} of {enemy.max_points} {enemy.points_label}, Threat {enemy.threat}{living_suffix}"
