"""Declare and parse the `/move` order: its move, target, weapon and tool."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pbem.rules import Order, Post, Refusal, fold, order
from pbem.rules.names import MAX_NAME_WORD_COUNT, find_matching_names, format_list
from pbem.rules.toolkit.name_search import extract_name
from pbem.rules.toolkit.reader.reading import find_attack_details
from pbem.rulesets.outcast.actions import declare_actions
from pbem.rulesets.outcast.models.effects import Effect
from pbem.rulesets.outcast.models.gear import Gear
from pbem.rulesets.outcast.models.parsing import WORD_PATTERN, has_phrase, normalize_line
from pbem.rulesets.outcast.models.playbooks import Move
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld

MAX_PROSE_LENGTH = 2000  # only this many leading characters are searched for a survivor's name

_SELF_WORDS = ("me", "my", "own", "self", "myself", "herself", "himself", "itself", "themself", "themselves")

MOVE_ORDER = order(
    "/move MOVE [NAME]",
    "Make a move: one roll a round, and any that need no dice.",
    repeats=True,
    common=True,
)


@dataclass(frozen=True, slots=True)
class Action:
    """A parsed `/move` order."""

    move: Move
    target: str = ""  # the name of a survivor or a placed enemy; the GM plays any other target
    details: str = ""  # the arguments without the move and the target
    weapon: Gear | None = None
    tool: Gear | None = None
    is_ruled: bool = False  # the GM ordered this move

    @property
    def preferences(self) -> str:
        """The part of `details` after a colon, a comma, a parenthesis, "choose" or "prefer"."""
        return "".join(re.split(r"(?i)[:,(]|\b(?:choose|prefer)\b", self.details, maxsplit=1)[1:])

    def __str__(self) -> str:
        text = self.move.name
        if self.move.roll_stat:
            text += f" (+{self.move.roll_stat})"
        if self.target:
            text += f" on {self.target}"
        if equipment := self.weapon or self.tool:
            text += f" with {equipment}"
        return text


def split_move(text: str, moves: Iterable[Move]) -> tuple[Move | None, str]:
    """Return the move that `text` starts with, or None, and the remaining text.

    The longest complete name or alias takes precedence over an unambiguous abbreviation.
    """
    moves = list(moves)
    text = re.sub(r"(?i)^\(?xp\) ?", "", normalize_line(text))
    moves_by_key = {fold(alias): move for move in moves for alias in move.aliases}
    moves_by_key |= {fold(move.name): move for move in moves}
    word_ends = [match.end() for match in WORD_PATTERN.finditer(text)][:MAX_NAME_WORD_COUNT]
    for end in reversed(word_ends):
        if move := moves_by_key.get(fold(text[:end])):
            return move, text[end:]
    moves_by_name = {move.name: move for move in moves}
    for end in reversed(word_ends):
        matches = find_matching_names(text[:end], moves_by_name)
        if len(matches) == 1 and len(fold(text[:end])) > 2:
            # `text` may quote more of the name, from a later word on, than `find_matching_names` accepts.
            name_ends = [word_end for word_end in word_ends if fold(text[:word_end]) in fold(matches[0])]
            return moves_by_name[matches[0]], text[max([end, *name_ends]) :]
    return None, text


def find_move(text: str, moves: Iterable[Move]) -> Move | None:
    """Return the element of `moves` that `text` starts with, or None."""
    move, _ = split_move(text, moves)
    return move


def is_roll_order(world: OutcastWorld, move_order: Order) -> bool:
    """Return whether `move_order` names a move that has a roll, or whose parent move has a roll."""
    move = find_move(move_order.args, world.moves.values())
    return bool(move and (move.roll_stat or move.parent_move))


def parse_action(world: OutcastWorld, survivor: Survivor, args: str, prose: str = "") -> Action:
    """Parse the `/move` arguments `args`. A target or weapon that they omit is inferred from `prose`.

    Raise `Refusal` if `survivor` does not have the move, or if its target is a defeated enemy.
    """
    move, remainder = _parse_available_move(world, survivor, args)
    gear = world.list_gear(survivor)
    prose_target = prose_weapon = ""
    if move.has_effect(Effect.HEAL, Effect.TRUST):
        prose_target, _ = extract_name(prose[:MAX_PROSE_LENGTH], world.list_other_names(survivor))
    elif prose and move.has_effect(Effect.STRIKE):
        prose_target, prose_weapon = find_attack_details(
            prose, survivor.name, declare_actions(world, Post(survivor.name))
        )
    target, details = _select_target(world, survivor, move, remainder, prose_target)
    weapon = _select_weapon(gear, remainder, prose_weapon) if move.has_effect(Effect.STRIKE) else None
    tool = next((item for item in gear if item.is_tool and item.is_named_in(remainder)), None)
    return Action(move, target, details, weapon, tool if move.roll_stat else None)


def parse_actions(world: OutcastWorld, post: Post) -> list[Action]:
    """Return the actions of `post`: the last rolled move that it orders, and each move that has no roll."""
    survivor = world.survivors[post.character]
    actions_by_slot: dict[str, Action] = {}
    for post_order in post.orders:
        if post_order.name == "move":
            action = parse_action(world, survivor, post_order.args, "" if post.inferred else post.text)
            slot = "" if action.move.roll_stat else action.move.name  # all rolled moves share one slot
            actions_by_slot[slot] = action
    if actions_by_slot and survivor.incapacity:
        raise Refusal(f"{survivor.name} can make no move: {survivor.incapacity}.", command="move")
    return list(actions_by_slot.values())


def _parse_available_move(world: OutcastWorld, survivor: Survivor, args: str) -> tuple[Move, str]:
    """Return the move that `args` starts with, or its parent move if it has one, and the remaining text."""
    available_moves = world.list_moves(survivor)
    move, remainder = split_move(args, world.moves.values())
    if move and move in available_moves:
        if move.parent_move:
            move = find_move(move.parent_move, available_moves) or move
        return move, remainder
    hint = "Choose from " + "; ".join(available_move.name for available_move in available_moves)
    if move:
        raise Refusal(f'{survivor.name} does not have "{move.name}". {hint}.', command="move")
    problem = f'There is no move called "{normalize_line(args)[:60]}"' if args.strip() else "Say which move"
    raise Refusal(f"{problem}. {hint}.", "/move keep your cool", "move")


def _select_target(
    world: OutcastWorld, survivor: Survivor, move: Move, args: str, prose_target: str
) -> tuple[str, str]:
    """Return the name of the target, which may be empty, and `args` without it.

    A strike targets a survivor only if `args` names them. Healing and Trust default to `prose_target`.
    """
    other_names = world.list_other_names(survivor)
    candidate_names = [*other_names, *world.active_enemies]
    can_heal = move.has_effect(Effect.HEAL)
    if can_heal:
        candidate_names.append(survivor.name)
    target, details = extract_name(args, candidate_names, allow_prefix=not move.options)
    if target:
        return target, details
    if move.has_effect(Effect.STRIKE):
        target = _select_default_enemy(world, args, prose_target)
    elif move.has_effect(Effect.HEAL, Effect.TRUST) and not fold(args):
        target = prose_target
    if can_heal and not target and (not fold(args) or has_phrase(args, *_SELF_WORDS)):
        target = survivor.name
    return target, details


def _select_default_enemy(world: OutcastWorld, args: str, prose_target: str) -> str:
    """Return `prose_target`, else the first active enemy. Raise `Refusal` if `args` names a defeated one."""
    active_names = list(world.active_enemies)
    defeated_name, _ = extract_name(args, world.enemies)
    if defeated_name:
        hint = f"Still standing: {format_list(active_names)}." if active_names else "No enemy is left."
        raise Refusal(f"{defeated_name} is down already. {hint}", command="move")
    return prose_target or next(iter(active_names), "")


def _select_weapon(gear: list[Gear], args: str, prose_weapon: str) -> Gear | None:
    """Return the weapon in `gear` that `args` names, else `prose_weapon`, else the most harmful.

    A result of None means an unarmed attack.
    """
    if has_phrase(args, "unarmed", "fists", "bare hands", "barehanded"):
        return None
    weapons = sorted((item for item in gear if item.harm), key=lambda item: -item.harm)
    ordered_weapon = next((weapon for weapon in weapons if weapon.is_named_in(args)), None)
    return (
        ordered_weapon
        or next((weapon for weapon in weapons if weapon.name == prose_weapon), None)
        or next(iter(weapons), None)
    )
