"""Create or revise a survivor from a sheet."""

import re
from collections.abc import Iterable

from pbem.rules import Refusal, Sheet, fold, match_name, whole_number
from pbem.rules.names import format_list
from pbem.rulesets.outcast.mechanics.supplies import change_supply, format_supplies, replace_supply_aliases
from pbem.rulesets.outcast.models.constants import STATS, SUPPLIES
from pbem.rulesets.outcast.models.gear import Gear
from pbem.rulesets.outcast.models.parsing import (
    extract_keywords,
    extract_numbers,
    normalize_line,
    parse_labelled_numbers,
)
from pbem.rulesets.outcast.models.playbooks import BASIC_PLAYBOOK, Move, Playbook, normalize_playbook_name
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import split_move
from pbem.rulesets.outcast.rulebook import load_rulebook

MAX_STARTING_ITEM_COUNT = 30

_PLAYBOOK_KEYS = ("Playbook", "Class")
_GEAR_KEYS = ("Gear", "Weapon", "Armor", "Armour", "Vehicle", "Equipment", "Keepsakes")
SHEET_KEYS = (*_PLAYBOOK_KEYS, *_GEAR_KEYS, *STATS, "Stats", "Moves", "Resources")
_CONJUNCTION_PATTERN = re.compile(r"(?i) (?:and|&) (?![^()]*\))")
_MOVE_SEPARATOR_PATTERN = re.compile(r"(?i)^(?:[\W\d]|and\b)+")


def list_sheet_terms() -> dict[str, list[str]]:
    """Return the built-in playbooks, moves and gear choices by sheet key, for `Ruleset.sheet_terms`."""
    rulebook = load_rulebook()
    moves = [move for move in rulebook.moves if not move.is_in_playbook(BASIC_PLAYBOOK)]
    gear = [item for playbook in rulebook.playbooks for items in playbook.gear_choices for item in items]
    return {
        "Playbook": [f"the {playbook.name}" for playbook in rulebook.playbooks],
        "Moves": [re.sub("[,?]", "", name) for move in moves for name in (move.name, *move.aliases)],
        "Gear": [name for item in gear for name in (item.name, *item.aliases)],
    }


def match_playbook(world: OutcastWorld, input_text: str = "") -> Playbook:
    """Return the playbook that `input_text` names, or the default for "".

    Raise `Refusal` if it is unknown.
    """
    playbooks = world.playbooks
    key = normalize_playbook_name(input_text or load_rulebook().playbooks[0].name)
    if key not in playbooks:
        name = match_name(key, [playbook.name for playbook in playbooks.values()], "playbook")
        key = normalize_playbook_name(name)
    return playbooks[key]


def list_starting_moves(world: OutcastWorld, playbook: Playbook) -> list[Move]:
    """Return the moves that a sheet for `playbook` may select."""
    moves = [move for move in world.moves.values() if not move.is_in_playbook(BASIC_PLAYBOOK)]
    if playbook.is_strict:
        return [move for move in moves if move.is_in_playbook(playbook.name) or not move.playbook]
    return moves


def format_stats(values: Iterable[int]) -> str:
    """Format `values`, which are in the order of `STATS`, as `Nice -1, Sick +2, Cool 0, Bright +1`."""
    return ", ".join(f"{stat} {format_signed(value)}" for stat, value in zip(STATS, values, strict=True))


def format_signed(value: int) -> str:
    return f"{value:+}" if value else "0"


def format_move_name(move: Move) -> str:
    return f"{move.name} (XP)" if move.is_xp_move else move.name


def enrol_survivor(world: OutcastWorld, sheet: Sheet) -> list[str]:
    """Add or revise the survivor that `sheet` describes, and return remarks for its author."""
    playbook = match_playbook(world, sheet.get(*_PLAYBOOK_KEYS))
    if fold(sheet.name) in map(fold, world.enemies):
        raise Refusal(f"An enemy is called {sheet.name}. Choose another name.")
    survivor = world.survivors.get(sheet.name) or Survivor(name=sheet.name, playbook="")
    survivor.base_stats = _parse_stats(sheet, playbook)
    survivor.starting_moves = [move.name for move in _parse_moves(world, sheet, playbook, survivor)]
    survivor.starting_gear, remarks = _parse_gear(sheet, playbook)
    survivor.background = sheet.others(*SHEET_KEYS)
    if survivor.playbook != playbook.name:
        survivor.playbook = playbook.name
        survivor.stash = playbook.create_stash()
    contribution = _parse_contribution(sheet, playbook)
    if contribution:
        hint = "" if sheet.get("Resources") else ' A "Resources:" line on your sheet chooses.'
        remarks.append(f"You bring the group {format_supplies(contribution)}.{hint}")
    _replace_contribution(world, survivor, contribution)
    world.survivors[survivor.name] = survivor
    return remarks


def convert_panel(world: OutcastWorld, sheet: Sheet) -> Sheet:
    """Convert the copied panel `sheet` to the form's fields. The playbook is read from the panel's title."""
    name, separator, playbook_name = sheet.get("Name").rpartition(", the ")
    title_fields = {"Name": name, "Playbook": playbook_name} if separator else {}
    granted_gear = {str(item) for move in world.moves.values() for item in move.gear}
    gear_text = ", ".join(item_text for item_text in sheet.items("Gear") if item_text not in granted_gear)
    return Sheet({**sheet.fields, **title_fields, "Gear": gear_text})


def _parse_stats(sheet: Sheet, playbook: Playbook) -> dict[str, int]:
    """Return the stats on `sheet`, written as labelled values, four bare numbers, or a stat set's number."""
    stat_lines = [f"{stat} {sheet.get(stat)}" for stat in STATS if sheet.get(stat)]
    input_text = " ".join([sheet.get("Stats"), *stat_lines])
    numbers = extract_numbers(input_text)
    sets_by_number = {str(number): stat_set for number, stat_set in enumerate(playbook.stat_sets, 1)}
    if len(numbers) == 1 and numbers[0] in sets_by_number and sheet.get("Stats"):
        return dict(zip(STATS, sets_by_number[numbers[0]], strict=True))
    numbers_by_stat = parse_labelled_numbers(input_text, STATS) if len(numbers) == len(STATS) else {}
    values = tuple(whole_number(numbers_by_stat[stat], stat) for stat in STATS if stat in numbers_by_stat)
    if values not in playbook.stat_sets:
        menu = "; ".join(
            f"({number}) {format_stats(stat_set)}" for number, stat_set in sets_by_number.items()
        )
        raise Refusal(
            f"The {playbook.name} takes one of these sets of stats: {menu}.",
            _suggest_stats(sheet, values, playbook),
        )
    return dict(zip(STATS, values, strict=True))


def _suggest_stats(sheet: Sheet, values: tuple[int, ...], playbook: Playbook) -> str:
    """Return a `Stats` line with the stat set of `playbook` that is nearest to `values`.

    Each single-stat field of `sheet` is appended with a blank value, which clears it.
    """
    stat_set = min(
        playbook.stat_sets,
        key=lambda stat_set: sum(abs(left - right) for left, right in zip(stat_set, values, strict=False)),
    )
    return "\n".join([f"Stats: {format_stats(stat_set)}", *(f"{stat}:" for stat in STATS if sheet.get(stat))])


def _parse_moves(world: OutcastWorld, sheet: Sheet, playbook: Playbook, survivor: Survivor) -> list[Move]:
    allowed_moves = list_starting_moves(world, playbook)
    hint = "Choose from " + "; ".join(map(format_move_name, allowed_moves))
    form = _suggest_moves([], allowed_moves, playbook)
    unparsed_text = re.sub(r"\([^()]*\)", "", ", ".join(sheet.items("Moves")))
    moves: list[Move] = []
    repeated_moves: list[Move] = []
    while fold(unparsed_text := _MOVE_SEPARATOR_PATTERN.sub("", unparsed_text)):
        move, remainder = split_move(unparsed_text, world.moves.values())
        if not move or move not in allowed_moves:
            name = unparsed_text.partition(",")[0][:60]
            raise Refusal(f'"{name}" is not a move that the {playbook.name} can start with. {hint}.', form)
        if move.name in survivor.learned_moves:
            raise Refusal(f'"{move.name}" can be taken only once. {hint}.', form)
        (repeated_moves if move in moves else moves).append(move)
        unparsed_text = remainder

    form = _suggest_moves(moves, allowed_moves, playbook)
    max_count = playbook.starting_move_count
    min_count = min(max_count, len(allowed_moves)) if playbook.is_strict else 0
    if repeated_moves and len(moves) < min_count:
        raise Refusal(f'"{repeated_moves[0].name}" can be taken only once. {hint}.', form)
    if not min_count <= len(moves) <= max_count:
        count_text = str(max_count) if playbook.is_strict else f"up to {max_count}"
        raise Refusal(f"The {playbook.name} starts with {count_text} moves, not {len(moves)}. {hint}.", form)
    xp_move_names = [move.name for move in allowed_moves if move.is_xp_move]
    if playbook.is_strict and xp_move_names and moves and not any(move.is_xp_move for move in moves):
        raise Refusal(f"At least one move must be an XP move: {format_list(xp_move_names, 'or')}.", form)
    return moves


def _suggest_moves(chosen_moves: list[Move], allowed_moves: list[Move], playbook: Playbook) -> str:
    """Return a valid `Moves` line that retains as many of `chosen_moves` as possible."""
    candidates = [*chosen_moves, *(move for move in allowed_moves if move not in chosen_moves)]
    moves = candidates[: playbook.starting_move_count]
    xp_moves = [move for move in candidates if move.is_xp_move]
    if playbook.is_strict and xp_moves and xp_moves[0] not in moves:
        moves[-1:] = xp_moves[:1]
    return "Moves: " + "; ".join(move.name.replace(",", "") for move in moves)


def _parse_gear(sheet: Sheet, playbook: Playbook) -> tuple[list[Gear], list[str]]:
    """Return the starting gear and remarks. An item not in `playbook` is a keepsake with no Harm or Armor."""
    item_texts = [
        item_text
        for key in _GEAR_KEYS
        for entry in sheet.items(key)
        for item_text in _CONJUNCTION_PATTERN.split(normalize_line(entry))
    ]
    if len(item_texts) > MAX_STARTING_ITEM_COUNT:
        raise Refusal(f"A survivor starts with at most {MAX_STARTING_ITEM_COUNT} things.")
    gear = list(playbook.gear)
    remarks = []
    for alternatives in playbook.gear_choices:
        selected_gear = [
            item for item in alternatives if any(_is_same_item(item, text) for text in item_texts)
        ]
        menu = format_list((item.name for item in alternatives), "or")
        if len(selected_gear) > 1:
            raise Refusal(
                f"The {playbook.name} starts with only one of these: {menu}.",
                "Gear: "
                + ", ".join(
                    text
                    for text in item_texts
                    if not any(_is_same_item(item, text) for item in selected_gear[1:])
                ),
            )
        if not selected_gear:
            remarks.append(f"You may still add one of these to Gear, with /sheet: {menu}.")
        gear += selected_gear
    if keepsake_names := _list_keepsake_names(item_texts, gear, playbook):
        remarks.append(f"Kept as keepsakes, with no Harm or Armor: {format_list(keepsake_names)}.")
    return gear + [Gear(name=name) for name in keepsake_names], remarks


def _list_keepsake_names(item_texts: list[str], gear: list[Gear], playbook: Playbook) -> list[str]:
    """Return the names in `item_texts` that match neither `gear`, the playbook's fixed gear nor a supply."""
    fixed_gear_keywords = extract_keywords(" ".join(item.name for item in playbook.gear))
    unmatched_texts = (text for text in item_texts if not any(_is_same_item(item, text) for item in gear))
    names = (text.partition("(")[0].strip()[:60] for text in unmatched_texts)
    return [name for name in names if extract_keywords(name) - fixed_gear_keywords and not _is_supply(name)]


def _is_same_item(gear: Gear, item_text: str) -> bool:
    """Return whether `item_text` names `gear` before any preposition: `photo of my motorcycle` does not."""
    noun_phrase = re.sub(
        r"(?i)^(?!some sort|a? ?(?:set|pair|suit) )(.*?) (?:of|for|from) .*", r"\1", item_text
    )
    return gear.is_named_in(noun_phrase)


def _is_supply(item_text: str) -> bool:
    return bool(re.fullmatch(r"(?i)\+?\d (?:gas|food|drugs?)", item_text))


def _parse_contribution(sheet: Sheet, playbook: Playbook) -> dict[str, int]:
    """Return the supply counts that `sheet` adds to the group's pool. The default supply is Food."""
    total_count = playbook.contribution_count
    if not total_count:
        return {}
    input_text = ", ".join(sheet.items("Resources") or filter(_is_supply, sheet.items("Gear"))) or "Food"
    input_text = replace_supply_aliases(input_text)
    if not extract_numbers(input_text):
        names = _CONJUNCTION_PATTERN.sub(",", input_text).split(",")
        if unknown_names := [name.strip() for name in names if not _list_supplies(name)]:
            raise Refusal(
                f"The resources are {format_list(SUPPLIES)}, and {unknown_names[0][:60]} is none of them.",
                f"Resources: {total_count} {(_list_supplies(input_text) or ['Food'])[0]}",
            )
        supplies = _list_supplies(input_text)
        input_text = " ".join(f"{supply} {total_count // len(supplies)}" for supply in supplies)
    numbers = parse_labelled_numbers(input_text, SUPPLIES)
    contribution = {supply: whole_number(number, supply, 0) for supply, number in numbers.items()}
    if sum(contribution.values()) != total_count:
        raise Refusal(
            f"The {playbook.name} brings {total_count} resources.", f"Resources: {total_count} Food"
        )
    return contribution


def _list_supplies(text: str) -> list[str]:
    return [supply for supply in SUPPLIES if extract_keywords(supply) <= extract_keywords(text)]


def _replace_contribution(world: OutcastWorld, survivor: Survivor, contribution: dict[str, int]) -> None:
    """Replace the previous contribution of `survivor` to the pool with `contribution`."""
    for supply in SUPPLIES:
        previous_count = survivor.contributed_supplies.get(supply, 0)
        change_supply(world, supply, contribution.get(supply, 0) - previous_count)
    survivor.contributed_supplies = contribution
