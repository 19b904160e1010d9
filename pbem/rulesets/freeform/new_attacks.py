"""Attacks that a post makes or declares although the character's sheet lacks them."""

import re
from contextlib import suppress
from itertools import islice

from pbem.rules import Dice, Order, Post, Refusal, Turn
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.own_adjustments import apply_own_adjustment
from pbem.rulesets.freeform.mechanics.attacks import list_attack_lines, parse_new_attacks
from pbem.rulesets.freeform.models import FreeformWorld
from pbem.rulesets.freeform.orders import ATTACK_ORDER, extract_attack_line, iterate_active_orders
from pbem.rulesets.freeform.sheets.attack_lines import split_attack_list

MAX_SCANNED_LINE_COUNT = 20

_FIELD_LINE_PATTERN = re.compile(r"^ *[^\W\d_][\w '’-]{0,30}: .{1,100}$", re.MULTILINE)


def _list_new_attack_lines(
    ruleset: AdjustableRuleset[FreeformWorld], world: FreeformWorld, post: Post
) -> dict[str, str]:
    """Return the attack lines, by label, that the orders of `post` add to its character's sheet."""
    lines: dict[str, str] = {}
    for order in iterate_active_orders(post):
        if order.name == ATTACK_ORDER.name:
            lines |= extract_attack_line(world.characters[post.character], order.args)[1]
        elif split_attack_list(order.args):
            lines |= _preview_attack_lines(ruleset, world, post.character, order)
    return {
        label: value
        for label, value in lines.items()
        if not world.characters[post.character].find_entry(label)
    }


def preview_new_attacks(
    ruleset: AdjustableRuleset[FreeformWorld], world: FreeformWorld, post: Post
) -> FreeformWorld:
    """Return a copy of `world` with the attack lines that `post` adds, or `world` if it adds none."""
    lines = _list_new_attack_lines(ruleset, world, post)
    if lines:
        world = world.model_copy(deep=True)
    for label, value in lines.items():
        world.characters[post.character].set_entry(label, value)
    return world


def list_attack_line_remarks(world: FreeformWorld, post: Post) -> list[str]:
    """Return a remark on the first line of prose, such as `Oar: d20+3, 1d8`, that the sheet lacks."""
    stat_block = world.characters[post.character]
    for match in islice(_FIELD_LINE_PATTERN.finditer(post.text), MAX_SCANNED_LINE_COUNT):
        for label, value in parse_new_attacks(stat_block, match[0].strip()).items():
            if not stat_block.find_entry(label):
                return [f'{label} is not on your sheet. Reply "/adjust {label} {value}" to add it.']
    return []


def _preview_attack_lines(
    ruleset: AdjustableRuleset[FreeformWorld], world: FreeformWorld, name: str, order: Order
) -> dict[str, str]:
    """Return the attack lines that `name` would have after the `/adjust` order `order`."""
    turn = Turn(world=world.model_copy(deep=True), dice=Dice("", ""))
    with suppress(Refusal):  # `read_post` and `resolve` report it
        apply_own_adjustment(ruleset, turn, name, order)
    stat_block = turn.world.characters[name]
    weapons = list_attack_lines(stat_block)
    return {entry.label: str(entry.value) for entry in stat_block.entries.values() if entry.label in weapons}
