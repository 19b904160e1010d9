"""Look up and add moves and playbooks: `/moves`, `/playbook`, `/newmove` and `/newplaybook`."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from pbem.rules import Call, Refusal, Sheet, When, Who, command, fold
from pbem.rulesets.outcast.creation import match_playbook
from pbem.rulesets.outcast.models.constants import SUPPLIES
from pbem.rulesets.outcast.models.parsing import normalize_line, parse_labelled_numbers
from pbem.rulesets.outcast.models.playbooks import Move, Playbook, normalize_playbook_name
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import find_move
from pbem.rulesets.outcast.views.reference import describe_move, describe_playbook

MAX_CUSTOM_ENTRY_COUNT = 100

EntryT = TypeVar("EntryT", Move, Playbook)

_KEYS_BY_RANGE_PATTERN = {r"10 ?\+": "Success", r"7 ?[-–] ?9": "Partial", r"6 ?[-–]": "Miss"}
_MOVE_TEXT_KEYS = ("playbook", "when", "text", "roll", "xp", "success", "partial", "miss", "follows")
_MOVE_LIST_KEYS = ("options", "gear", "also")
_MOVE_KEY_SYNONYMS = {"when": ("Trigger",), "text": ("Description",), "roll": ("Stat",), "success": ("Hit",)}
_STAT_SET_SEPARATOR_PATTERN = re.compile(r"[;\n]|(?<=/.\d),|(?<=/\d),")
_MOVE_FORM = "/newmove Jury-rig\nRoll: Bright\n10+: It works.\n7-9: It works once. [price]"
_PLAYBOOK_FORM = "/newplaybook Medic\nStats: +1/-1/0/+2; +2/-1/0/+1\nGear: scalpel (1 harm, Hand)"


@command("/moves [MOVE]", Who.MEMBER | Who.GUEST, When.QUERY, reference=True)
def handle_moves(call: Call[OutcastWorld]) -> None:
    """What your moves do, or any one move."""
    world = call.world
    moves = (
        world.list_moves(world.survivors[call.character]) if call.character else list(world.moves.values())
    )
    if fold(call.args):
        requested_move = find_move(call.args, world.moves.values())
        if not requested_move:
            raise Refusal(f"There is no such move. Choose from {'; '.join(world.moves)}.")
        moves = [requested_move]
    call.reply("A roll is 2d6 and a stat: 10 or more succeeds, 7 to 9 succeeds at a price, 6 or less misses.")
    for move in moves:
        call.reply(describe_move(move))


@command("/playbook [NAME]", Who.MEMBER | Who.GUEST, When.QUERY, reference=True)
def handle_playbook(call: Call[OutcastWorld]) -> None:
    """What a playbook offers, or a list of them all."""
    if not fold(call.args):
        call.reply(f"Playbooks: {', '.join(playbook.name for playbook in call.world.playbooks.values())}.")
        return
    playbook = match_playbook(call.world, call.args)
    call.reply(f'A sheet with "Playbook: {playbook.name}" has these choices.')
    for line in describe_playbook(call.world, playbook):
        call.reply(line.removeprefix("- "))


@command("/newmove NAME", Who.GM, block=True)
def handle_new_move(call: Call[OutcastWorld]) -> None:
    """Add a move, with lines below for Playbook, When, Roll, 10+, 7-9, 6-, Options, Gear and XP."""
    block = call.block
    for range_pattern, key in _KEYS_BY_RANGE_PATTERN.items():
        block = re.sub(rf"(?im)^[ \t]*(?:on )?{range_pattern}[ \t]*[:,]?", f"{key}:", block)
    sheet = Sheet.parse(block)
    fields: dict[str, Any] = {
        key: " ".join(sheet.get(key, *_MOVE_KEY_SYNONYMS.get(key, ())).split()) for key in _MOVE_TEXT_KEYS
    }
    fields |= {key: sheet.items(key) for key in _MOVE_LIST_KEYS}
    synonyms = [synonym for key_synonyms in _MOVE_KEY_SYNONYMS.values() for synonym in key_synonyms]
    new_move = _build_entry(Move, call, sheet, fields, _MOVE_FORM, synonyms)
    options = call.world.options
    other_moves = [move for move in options.moves if fold(move.name) != fold(new_move.name)]
    options.moves = [*other_moves, new_move]
    call.reply(f"Added {describe_move(new_move)}")


@command("/newplaybook NAME", Who.GM, block=True)
def handle_new_playbook(call: Call[OutcastWorld]) -> None:
    """Add a playbook, with lines below for Stats (sets such as 0/+1/+2/-1), Gear, Pick, Stash and Moves."""
    sheet = Sheet.parse(call.block)
    fields = {
        "stats": [text for text in _STAT_SET_SEPARATOR_PATTERN.split(sheet.get("Stats")) if text.strip()],
        "gear": sheet.items("Gear"),
        "picks": [re.split(r"(?i) or ", alternatives) for alternatives in sheet.items("Pick")],
        "stash": parse_labelled_numbers(sheet.get("Stash"), SUPPLIES),
        "moves": sheet.get("Moves"),
        "brings": sheet.get("Brings"),
        "strict": sheet.get("Strict"),
        "looks": sheet.items("Looks"),
    }
    new_playbook = _build_entry(Playbook, call, sheet, fields, _PLAYBOOK_FORM)
    options = call.world.options
    key = normalize_playbook_name(new_playbook.name)
    other_playbooks = [
        playbook for playbook in options.playbooks if normalize_playbook_name(playbook.name) != key
    ]
    options.playbooks = [*other_playbooks, new_playbook]
    call.reply(
        f'Added the playbook {new_playbook.name}. A sheet takes it with "Playbook: {new_playbook.name}".'
    )


def _build_entry(
    model: type[EntryT],
    call: Call[OutcastWorld],
    sheet: Sheet,
    fields: dict[str, Any],
    form: str,
    key_synonyms: Sequence[str] = (),
) -> EntryT:
    """Validate the non-empty `fields`, whose keys are the stored keys of `model`, and return the instance.

    Raise `Refusal` if the game has no capacity left, `sheet` has an unknown key, or validation fails.
    """
    options = call.world.options
    if len(options.moves) + len(options.playbooks) >= MAX_CUSTOM_ENTRY_COUNT:
        raise Refusal(f"A game holds at most {MAX_CUSTOM_ENTRY_COUNT} moves and playbooks of its own.")
    if unknown_fields := sheet.others(*fields, *key_synonyms):
        valid_keys = ", ".join(key.title() for key in fields)
        raise Refusal(f'There is no line called "{next(iter(unknown_fields))}". Use: {valid_keys}.', form)
    document = {key: value for key, value in fields.items() if value}
    document["name"] = normalize_line(call.args) or sheet.get("Name")
    try:
        return model.model_validate(document)
    except ValidationError as error:
        first_error = error.errors()[0]
        location = f"{str(first_error['loc'][0]).title()}: " if first_error["loc"] else ""
        message = first_error["msg"].removeprefix("Value error, ").rstrip(".")
        raise Refusal(f"{location}{message}.", form) from None
