"""`/resources`, `/share` and `/gear`."""

from pydantic import ValidationError

from pbem.rules import Call, Refusal, When, Who, adjusted, command, whole_number
from pbem.rules.toolkit.items import format_item_list, list_removed_names, require_item_entries
from pbem.rulesets.outcast.commands.arguments import parse_survivor
from pbem.rulesets.outcast.commands.deferred import defer_until_after_rolls
from pbem.rulesets.outcast.mechanics.supplies import (
    change_supply,
    format_pool,
    format_supplies,
    lock_starting_allocation,
    replace_supply_aliases,
)
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND, SUPPLIES
from pbem.rulesets.outcast.models.gear import Gear, is_gear_note
from pbem.rulesets.outcast.models.parsing import extract_keywords, has_phrase, parse_labelled_numbers
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import STARTING_SUPPLIES, OutcastWorld


@command("/resources gas 2 food -1 drugs +1", Who.GM, When.CIRCUMSTANCE)
@defer_until_after_rolls("resources")
def handle_gm_resources(call: Call[OutcastWorld]) -> None:
    """Set the group's supplies, or move them with a sign. Alone, it shows them."""
    world = call.world
    changes = _parse_supplies(call.args)
    if not changes:
        call.reply(format_pool(world))
        return
    for supply, change in changes.items():
        whole_number(
            change, supply, -DEFAULT_UPPER_BOUND, DEFAULT_UPPER_BOUND
        )  # raises `Refusal` if out of range
        current_count = world.supplies[supply]
        change_supply(world, supply, adjusted(current_count, change) - current_count)
    lock_starting_allocation(world)
    call.tell_table(format_pool(world))


@command("/resources gas 1 food 3 drugs 2", Who.PLAYER)
def handle_resources(call: Call[OutcastWorld]) -> None:
    """Show the group's supplies or, until they are first used, split its 6 points."""
    world = call.world
    numbers = _parse_supplies(call.args)
    if not numbers:
        call.reply(format_pool(world))
        return
    if world.starting_allocation is None:
        raise Refusal(f"The supplies are in use, so only the GM can change them now. {format_pool(world)}")
    point_count = sum(STARTING_SUPPLIES.values())
    allocation = {
        supply: whole_number(numbers.get(supply, "0"), supply, 0, point_count) for supply in SUPPLIES
    }
    allocated_count = sum(allocation.values())
    if allocated_count != point_count:
        raise Refusal(f"The group splits {point_count} points, and these come to {allocated_count}.")
    for supply, count in allocation.items():
        change_supply(world, supply, count - world.starting_allocation[supply])
    world.starting_allocation = allocation
    call.tell_table(f"{call.character} splits the supplies. {format_pool(world)}")


@command("/share 1 gas", Who.PLAYER)
def handle_share(call: Call[OutcastWorld]) -> None:
    """Move supplies from your own stash to the group's."""
    stash = call.world.survivors[call.character].stash
    numbers = _parse_supplies(call.args)
    is_in_stock = all(
        0 < whole_number(number, supply) <= stash.get(supply, 0) for supply, number in numbers.items()
    )
    if not numbers or not is_in_stock:
        raise Refusal(f"Share what your stash holds: {format_supplies(stash) or 'nothing'}.")
    for supply, number in numbers.items():
        stash[supply] -= int(number)
        change_supply(call.world, supply, int(number))
    call.tell_table(f"{call.character} shares from a stash. {format_pool(call.world)}")


@command("/gear NAME machete (2 harm, Hand)", Who.GM, When.CIRCUMSTANCE)
@defer_until_after_rolls("gear")
def handle_gear(call: Call[OutcastWorld]) -> None:
    """Give a survivor a piece of gear, or take one away with "/gear NAME loses ITEM"."""
    survivor, remainder = parse_survivor(call.world, call.args)
    verb, _, item_text = remainder.partition(" ")
    if has_phrase(verb, "loses", "lose", "drops", "drop", "remove"):
        _take_gear(call, survivor, item_text)
    else:
        _give_gear(call, survivor, remainder.removesuffix(" to"))


def _give_gear(call: Call[OutcastWorld], survivor: Survivor, item_text: str) -> None:
    entries = require_item_entries(item_text, is_gear_note)
    try:
        new_items = [Gear.model_validate(text) for entry in entries for text in entry.list_copies()]
    except ValidationError:
        raise Refusal(
            f"Name the item, with any Harm or Armor (up to {DEFAULT_UPPER_BOUND}) in brackets."
        ) from None
    for new_item in new_items:
        _remove_unrated_namesake(survivor, new_item)
    survivor.acquired_gear += new_items
    call.tell_table(f"{survivor.name} gains: {format_item_list(map(str, new_items))}.", survivor.name)


def _remove_unrated_namesake(survivor: Survivor, new_item: Gear) -> None:
    """If `new_item` has a rating or a tag, remove an item with the same name that has none."""
    for item in survivor.inventory if new_item.is_rated else ():
        if not item.is_rated and extract_keywords(item.name) == extract_keywords(new_item.name):
            _remove_gear(survivor, item.name)
            return


def _take_gear(call: Call[OutcastWorld], survivor: Survivor, item_text: str) -> None:
    removed_names = []
    for entry in require_item_entries(item_text):
        for item_name in list_removed_names(entry, (item.name for item in survivor.inventory)):
            _remove_gear(survivor, item_name)
            removed_names.append(item_name)
    call.tell_table(f"{survivor.name} loses: {format_item_list(removed_names)}.", survivor.name)


def _remove_gear(survivor: Survivor, item_name: str) -> None:
    """Delete acquired gear, or mark starting gear as lost so that a revised sheet does not restore it."""
    if acquired_item := next((item for item in survivor.acquired_gear if item.name == item_name), None):
        survivor.acquired_gear.remove(acquired_item)
    else:
        survivor.lost_gear_names.append(item_name)


def _parse_supplies(args: str) -> dict[str, str]:
    numbers = parse_labelled_numbers(replace_supply_aliases(args), SUPPLIES)
    if extract_keywords(args) and not numbers:
        raise Refusal("Name Gas, Food or Drugs, each with a number.")
    return numbers
