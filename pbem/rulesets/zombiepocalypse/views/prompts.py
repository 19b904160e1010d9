"""The prompts and suggested commands in a player's view."""

from pbem.rules import Offer
from pbem.rulesets.zombiepocalypse.mechanics.weapons import find_reloadable_weapon, list_legal_attacks
from pbem.rulesets.zombiepocalypse.models import Survivor, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.hexes import format_distance
from pbem.rulesets.zombiepocalypse.rulebook import MELEE_RANGE

MAX_HEAL_OFFER_COUNT = 2


def build_prompts(world: ZombiepocalypseWorld, survivor: Survivor) -> list[str]:
    name = survivor.name
    if survivor.is_dead:
        return [f"{name} is dead. Ask the GM about a new survivor."]
    if survivor.is_burning:
        return [f"{name} is on fire, and can only try to put it out."]
    speed_text = format_distance(survivor.get_speed(world.options))
    if world.has_active_zombies:
        prompts = [
            f"{name} is at {survivor.hex}. "
            f"Choose one: attack, move up to {speed_text}, or do one other thing."
        ]
    else:
        prompts = [f"{name} is at {survivor.hex}, and can move {speed_text}."]
    if task := survivor.pending_task:
        prompts.append(f"With no other order, {name} finishes this: {task.order_name} {task.args}.")
    return prompts


def build_offers(world: ZombiepocalypseWorld, survivor: Survivor) -> list[Offer]:
    if survivor.is_dead:
        return []
    if survivor.is_burning:
        return [Offer("Put it out", "/extinguish")]
    offers = []
    if not survivor.is_staggered:
        for zombie, item in list_legal_attacks(world, survivor):
            offers.append(Offer(f"Attack {zombie.name}", f"/attack {zombie.name} with {item.name}"))
    if not survivor.pending_task and (empty_weapon := find_reloadable_weapon(survivor, world.options)):
        offers.append(Offer(f"Reload the {empty_weapon.name}", f"/reload {empty_weapon.name}"))
    if _can_deploy(survivor):
        offers.append(Offer("Deploy the machine gun", "/deploy"))
    if survivor.has_item_kind("medkit"):
        for patient in _list_adjacent_patients(world, survivor)[:MAX_HEAL_OFFER_COUNT]:
            offers.append(Offer(f"Heal {patient.name}", f"/heal {patient.name}"))
    return offers


def _can_deploy(survivor: Survivor) -> bool:
    if survivor.is_deployed:
        return False
    return any(item.kind == "machine gun" and survivor.is_item_ready(item) for item in survivor.weapons)


def _list_adjacent_patients(world: ZombiepocalypseWorld, healer: Survivor) -> list[Survivor]:
    return [
        survivor
        for survivor in world.living_survivors
        if survivor.injury_count and survivor is not healer and healer.get_distance(survivor) <= MELEE_RANGE
    ]
