"""Creating and revising a survivor from a sheet."""

from collections import Counter
from collections.abc import Sequence

from pbem.rules import Refusal, Sheet, fold, whole_number
from pbem.rulesets.zombiepocalypse.mechanics.inventory import add_items, format_item_names
from pbem.rulesets.zombiepocalypse.mechanics.item_parsing import list_item_entries, parse_items
from pbem.rulesets.zombiepocalypse.mechanics.skills import MAX_SKILL_LENGTH
from pbem.rulesets.zombiepocalypse.models import (
    WIELDED_SLOT_COUNT,
    Hex,
    HouseRules,
    Item,
    Survivor,
    ZombiepocalypseWorld,
)

MAX_ARMOR_POINTS = 99
_ITEM_LIST_KEYS = ("Weapons", "Items", "Inventory", "Equipment", "Gear")
SHEET_KEYS = ("Skill", "Armor", "Armour", "Bag", *_ITEM_LIST_KEYS)

CREATION_GUIDE = (
    "Make up one skill, such as Lockpicking, Climbing or Medicine. It adds 1 to its checks.\n"
    "You have 4 slots for items, and one bag adds more: "
    "a satchel 2, a sack 4, a backpack 6. Most things take one slot, and bulky ones such as a tent take two. "
    "Up to four may be weapons: an axe, a pistol, a shotgun and so on. List first what you want at hand, "
    "since all after the first four slots goes in the bag."
)
SHEET_FORM = "Name:\nSkill:\nBag:\nItems:\nAppearance:"


def enrol_survivor(world: ZombiepocalypseWorld, sheet: Sheet) -> list[str]:
    """Create or revise the survivor that `sheet` describes, and return remarks for the receipt."""
    name = sheet.name
    options = world.options
    if fold(name) in map(fold, world.zombies):
        raise Refusal(f"A zombie is already called {name}. Choose another name.")
    survivor = world.survivors.get(name) or Survivor(name=name, hex=_choose_start_hex(world))
    survivor.skill = _parse_skill(sheet)
    survivor.background = sheet.others(*SHEET_KEYS)
    _apply_gear_entries(world, survivor, _parse_gear_entries(sheet, options))
    used_slots = survivor.count_used_slots(options)
    if used_slots > survivor.slot_capacity:
        raise Refusal(
            f"{name} has {survivor.slot_capacity} slots, and the items take {used_slots}.",
            _suggest_capacity_correction(sheet, survivor),
        )
    if name not in world.survivors:
        _store_overflow_items(survivor, options)
    world.survivors[name] = survivor
    return _build_remarks(survivor, options)


def convert_panel(sheet: Sheet) -> Sheet:
    """Convert the copied panel `sheet`, which has a row for each weapon, to the form's fields."""
    item_names = [*sheet.items("Wielded"), *sheet.items("Stored")]
    weapon_keys = set(map(fold, item_names))
    fields = {key: value for key, value in sheet.fields.items() if fold(key) not in weapon_keys}
    bag_name = sheet.get("Slots").partition(" with the ")[2]
    return Sheet({"Bag": bag_name, "Items": ", ".join(item_names), **fields})


def _suggest_capacity_correction(sheet: Sheet, survivor: Survivor) -> str:
    """Return a sheet line that frees slots: `Bag: backpack`, or else `Items` without its last item."""
    if not survivor.bag or (sheet.get("Bag") and fold(sheet.get("Bag")) != "backpack"):
        return "Bag: backpack"
    return "Items: " + ", ".join(sheet.items("Items")[:-1])


def place_arrivals(world: ZombiepocalypseWorld, names: Sequence[str]) -> None:
    """Place the survivors `names` near the other survivors, since their hexes refer to another map."""
    arrivals = {name: world.survivors.pop(name) for name in names}
    for name, survivor in arrivals.items():
        survivor.hex = _choose_start_hex(world)
        world.survivors[name] = survivor


def _choose_start_hex(world: ZombiepocalypseWorld) -> Hex:
    """Return a free hex near the first living survivor, or else up to one move above the bottom edge."""
    board = world.board
    if survivors := world.living_survivors:
        center = survivors[0].hex
    else:
        margin = min(world.options.living_speed, board.row_count // 4)
        center = Hex((board.column_count - 1) // 2, board.row_count - 1 - margin)
    return next(board.allocate_positions(center, world.compute_occupancy()))


def _parse_skill(sheet: Sheet) -> str:
    skills = sheet.items("Skill")
    skill = skills[0] if skills else ""
    if len(skills) > 1 or len(skill) > MAX_SKILL_LENGTH:
        form = f"Skill: {skill if len(skill) <= MAX_SKILL_LENGTH else 'Lockpicking'}"
        raise Refusal("A survivor has one skill, named in a few words.", form)
    return skill


def _parse_gear_entries(sheet: Sheet, options: HouseRules) -> list[str]:
    """Return the lowercase entries for the bag, the items and the armor on `sheet`."""
    item_lists = [_parse_bag_field(sheet, options), *map(sheet.get, _ITEM_LIST_KEYS)]
    entries = [entry.lower() for item_list in item_lists for entry in list_item_entries(item_list)]
    bags = [item for item in parse_items(", ".join(entries), options) if item.extra_slots]
    if len(bags) > 1:
        raise Refusal("A survivor carries only one bag.", form="Bag: backpack")
    if armor_values := sheet.items("Armor", "Armour"):
        points_text = armor_values[0].lower().removesuffix("s").removesuffix("point")
        entries.append(f"armor {whole_number(points_text, 'Armor', 0, MAX_ARMOR_POINTS, 'Armor: 2')}")
    return entries


def _parse_bag_field(sheet: Sheet, options: HouseRules) -> str:
    """Return the text of the `Bag` field, or "" for no bag. Raise `Refusal` if it names another item."""
    bag_text = sheet.get("Bag")
    if fold(bag_text) in ("no", "nobag"):
        return ""
    if not all(item.extra_slots for item in parse_items(bag_text, options)):
        raise Refusal(
            f'"{bag_text[:40]}" is not a bag. '
            "Choose a satchel (+2 slots), a sack (+4), a backpack (+6) or none.",
            form="Bag: backpack",
        )
    return bag_text


def _apply_gear_entries(world: ZombiepocalypseWorld, survivor: Survivor, entries: list[str]) -> None:
    """Add and remove only the items in which `entries` differs from the previous sheet of `survivor`."""
    options = world.options
    previous_counts = Counter(survivor.sheet_entries)
    current_counts = Counter(entries)
    for entry in (previous_counts - current_counts).elements():
        for item in parse_items(entry, options):
            _remove_sheet_item(survivor, item)
    added_entries = list((current_counts - previous_counts).elements()) if previous_counts else entries
    items = [item for entry in added_entries for item in parse_items(entry, options, is_starting_gear=True)]
    replaced_items = add_items(survivor, items, options)
    world.add_loot(survivor.hex, replaced_items)
    survivor.sheet_entries = entries


def _remove_sheet_item(survivor: Survivor, sheet_item: Item) -> None:
    if sheet_item.extra_slots:
        survivor.bag = None
    elif sheet_item.kind == "armor":
        survivor.armor_points = 0
    elif carried_item := next((item for item in survivor.items if item.name == sheet_item.name), None):
        survivor.items.remove(carried_item)


def _store_overflow_items(survivor: Survivor, options: HouseRules) -> None:
    """Mark as stored each item that, in list order, does not lie entirely within the wielded slots."""
    used_slots = 0
    for item in survivor.items:
        used_slots += item.count_wielded_slots(options)
        item.is_stored = used_slots > WIELDED_SLOT_COUNT and item.size > 0


def _build_remarks(survivor: Survivor, options: HouseRules) -> list[str]:
    remarks = [
        f"{survivor.name} fills {survivor.count_used_slots(options)} of {survivor.slot_capacity} slots, "
        f"and stands at {survivor.hex}."
    ]
    if stored_items := [item for item in survivor.items if item.is_stored]:
        remarks.append(
            f"Stored in the bag: {format_item_names(stored_items)}. "
            "In a fight, pulling a thing out takes a round."
        )
    if unknown_items := [item for item in survivor.items if not item.kind]:
        remarks.append(
            f"Taken as plain equipment: {format_item_names(unknown_items)}. "
            "For a weapon, add its type in brackets, as in: pool cue (club)."
        )
    if not survivor.skill:
        remarks.append("No skill is chosen yet. A line such as Skill: Lockpicking adds one.")
    if survivor.armor_points and not options.armor:
        remarks.append("Armor counts only once the GM turns its rule on, with /set armor on.")
    return remarks
