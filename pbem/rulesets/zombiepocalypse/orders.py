"""Declaring, sequencing, executing and previewing the orders of a post.

A receipt is produced by executing the orders on a copy of the world that holds only what the players can
see. It therefore passes the same checks as the round will, and cannot reveal hidden state.
"""

import re
from collections.abc import Callable, Sequence

from pbem.rules import Dice, Order, Post, Reading, Refusal, Turn
from pbem.rules import order as declare_order
from pbem.rulesets.zombiepocalypse.actions import find_narrated_weapon
from pbem.rulesets.zombiepocalypse.mechanics import attacks, equipment, movement, skills, transfers
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.models import Survivor, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.hexes import HEX_PATTERN

MAX_ORDER_COUNT = 12

ORDER_COMMANDS = (
    declare_order(
        "/attack Z1 with shotgun", "Attack a zombie, several, or a hex.", group="action", common=True
    ),
    declare_order(
        "/move D5", "Move to a hex, or toward someone. One hex before an attack is free.", common=True
    ),
    declare_order("/reload [WEAPON]", "Reload a weapon, or restart a chainsaw.", group="action", common=True),
    declare_order("/deploy", "Set up a machine gun.", group="action"),
    declare_order("/ready ITEM", "Pull an item out of your bag.", group="action"),
    declare_order(
        "/swap ITEM for ITEM", "Trade a wielded item for a stored one, in two rounds.", group="action"
    ),
    declare_order("/refuel", "Fill a chainsaw from a gas can.", group="action"),
    declare_order("/heal NAME", "Treat one injury of a neighbour's with a medkit.", group="action"),
    declare_order("/check [SKILL]", "Make a skill check.", group="action"),
    declare_order("/extinguish", "Put yourself out when you are on fire.", group="action"),
    declare_order("/take ITEM", "Pick things up from your hex or the next.", group="action"),
    declare_order("/give NAME ITEM", "Hand things to a neighbour.", group="action"),
    declare_order("/drop ITEM", "Put things down. A wielded one takes no time.", repeats=True),
)

_ORDER_HANDLERS: dict[str, Callable[[RoundState, Survivor, str], str]] = {
    "attack": attacks.handle_attack,
    "move": movement.handle_move,
    "step": movement.handle_step,  # internal: `sequence_orders` derives it from a move
    "reload": equipment.handle_reload,
    "deploy": equipment.handle_deploy,
    "ready": equipment.handle_ready,
    "swap": equipment.handle_swap,
    "refuel": equipment.handle_refuel,
    "heal": skills.handle_heal,
    "check": skills.handle_check,
    "extinguish": skills.handle_extinguish,
    "take": transfers.handle_take,
    "give": transfers.handle_give,
    "drop": transfers.handle_drop,
}
_FREE_ORDER_NAMES = ("drop", "step")
_REPEATABLE_ORDER_NAMES = ("take", "give", "drop")  # for any other name, only the last order is executed
_ATTACK_ORIGIN_PATTERN = re.compile(rf"\bfrom ({HEX_PATTERN})\b", re.I)


def sequence_orders(orders: Sequence[Order]) -> list[Order]:
    """Return `orders` in execution order: as written, except that an attack is last.

    With an attack, a move or the attack's `from HEX` clause becomes a step.
    """
    last_order_by_name = {order.name: order for order in orders}
    effective_orders = [
        order
        for order in orders
        if order.name in _ORDER_HANDLERS
        and (order is last_order_by_name[order.name] or order.name in _REPEATABLE_ORDER_NAMES)
    ]
    attack = last_order_by_name.get("attack")
    if attack is None:
        return effective_orders
    preceding_orders = [
        Order("step", order.args) if order.name == "move" else order
        for order in effective_orders
        if order.name != "attack"
    ]
    if match := _ATTACK_ORIGIN_PATTERN.search(attack.args):
        preceding_orders = [order for order in preceding_orders if order.name != "step"]
        preceding_orders.append(Order("step", match[1]))
        attack = Order("attack", attack.args.replace(match[0], ""))
    return [*preceding_orders, attack]


def execute_order(state: RoundState, survivor: Survivor, order: Order) -> str:
    """Execute `order` and return its description for the receipt. Raise `Refusal` if it is illegal."""
    tally = state.tallies[survivor.name]
    order_name = order.name
    if survivor.is_burning:
        if order_name not in ("check", "extinguish"):
            raise Refusal(
                f"{survivor.name} is on fire, and can do nothing else until it is out.", form="/extinguish"
            )
        order_name = "extinguish"
    is_free = order_name in _FREE_ORDER_NAMES
    if state.is_fight and tally.action_count and not is_free:
        raise Refusal(
            f"In a fight, a round holds one attack, move or other action. {movement.REPLACE_ORDERS_HINT}"
        )
    previous_task = survivor.pending_task
    description = _ORDER_HANDLERS[order_name](state, survivor, order.args)
    if not is_free:
        tally.action_count += 1
        if survivor.pending_task is previous_task:  # an action that does not advance a task cancels it
            survivor.pending_task = None
    return description


def get_implicit_order(survivor: Survivor) -> Order | None:
    """Return the order that applies when none is given: extinguish a fire, or continue a pending task."""
    if survivor.is_burning:
        return Order("extinguish")
    if task := survivor.pending_task:
        return Order(task.order_name, task.args)
    return None


def preview_orders(world: ZombiepocalypseWorld, name: str, orders: Sequence[Order]) -> list[str]:
    """Execute `orders` for the survivor `name` on a copy of the visible world, and return their descriptions.

    Raise `Refusal`, with `command` set, for the first illegal order.
    """
    world_copy = _copy_for_preview(world, orders)
    state = RoundState(Turn(world=world_copy, dice=Dice("", "")))
    descriptions = []
    for order in orders:
        try:
            descriptions.append(execute_order(state, world_copy.survivors[name], order))
        except Refusal as refusal:
            command_name = "move" if order.name == "step" else order.name
            raise Refusal(refusal.message, refusal.form, command_name) from None
    return descriptions


def _copy_for_preview(world: ZombiepocalypseWorld, orders: Sequence[Order]) -> ZombiepocalypseWorld:
    """Return a deep copy of the visible world. A move modifies no zombie, so it shares those of `world`."""
    visible_world = world.copy_visible_state()
    if any(order.name != "move" for order in orders):
        return ZombiepocalypseWorld.model_validate_json(visible_world.model_dump_json())
    world_copy = ZombiepocalypseWorld.model_validate_json(visible_world.model_dump_json(exclude={"zombies"}))
    world_copy.zombies = visible_world.zombies
    return world_copy


def read_post(world: ZombiepocalypseWorld, post: Post) -> Reading:
    survivor = world.survivors[post.character]
    orders = sequence_orders(post.orders)
    if survivor.is_dead and orders:
        raise Refusal(f"{survivor.name} is dead.", command=post.orders[0].name)
    if len(orders) > MAX_ORDER_COUNT:
        raise Refusal(f"A post holds up to {MAX_ORDER_COUNT} orders. One order can list several items.")
    if orders or survivor.is_dead:
        return Reading(preview_orders(world, survivor.name, orders))
    if implicit_order := get_implicit_order(survivor):
        return Reading(remarks=[f"With no other order, {survivor.name} carries on with {implicit_order}."])
    if world.list_visible_zombies():
        remark = f"The post takes no action, so {survivor.name} holds at {survivor.hex}."
        return Reading(remarks=[remark])
    if weapon := find_narrated_weapon(world, post):
        remark = f"The map has no zombie in sight, so the {weapon.name} makes no roll and spends no shot."
        return Reading(remarks=[f"{remark} The GM decides what happens."])
    return Reading()
