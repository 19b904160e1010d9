"""Resolving a round: the survivors in posting order, then the zombies, then fire."""

from pbem.rules import Offer, Order, Post, Refusal, Tone, Turn
from pbem.rules.ruleset import StatValues
from pbem.rulesets.zombiepocalypse.actions import find_narrated_weapon
from pbem.rulesets.zombiepocalypse.commands.checks import CHECK_RULES
from pbem.rulesets.zombiepocalypse.mechanics.auto_control import choose_cautious_orders
from pbem.rulesets.zombiepocalypse.mechanics.damage import resolve_fire
from pbem.rulesets.zombiepocalypse.mechanics.movement import handle_partial_move
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState, RoundTally
from pbem.rulesets.zombiepocalypse.mechanics.zombies import resolve_zombie_phase
from pbem.rulesets.zombiepocalypse.models import Survivor, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.orders import (
    MAX_ORDER_COUNT,
    execute_order,
    get_implicit_order,
    sequence_orders,
)


def resolve_round(turn: Turn[ZombiepocalypseWorld]) -> None:
    world = turn.world
    state = RoundState(turn, {post.character for post in turn.posts if not (post.auto or post.absent)})
    world.known_terrain = world.compute_known_terrain()
    for post in turn.posts:
        survivor = world.survivors[post.character]
        if not (survivor.is_dead or post.vetoed):
            orders = [] if post.passed else sequence_orders(post.orders)[:MAX_ORDER_COUNT]
            _resolve_post(state, survivor, post, orders)
            if not (state.is_fight or post.passed or post.order("attack")):
                _report_narrated_shot(turn, post)
        survivor.is_staggered = False
    turn.results |= {post.character: {} for post in turn.posts}
    CHECK_RULES.resolve_checks(turn)
    resolve_zombie_phase(state)
    resolve_fire(state)
    _finish_round(state)
    for post in turn.posts:
        turn.results[post.character] |= _export_results(state.tallies[post.character])


def _report_narrated_shot(turn: Turn[ZombiepocalypseWorld], post: Post) -> None:
    """Offer the GM to deduct a shot that the prose of `post` fires outside a fight."""
    name = post.character
    weapon = find_narrated_weapon(turn.world, post)
    if weapon and weapon.loaded_shots:
        offer = Offer("Spend a shot", f"/adjust {name} {weapon.name} shots -1")
        text = f"{name} uses the {weapon.name} with no zombie in sight, so nothing is rolled or spent."
        turn.tell_gm(text, name, tone=Tone.DECISION, offer=offer)


def _resolve_post(state: RoundState, survivor: Survivor, post: Post, orders: list[Order]) -> None:
    """Execute the `orders` that are not vetoed, and then fallback orders if no action was taken or vetoed."""
    for action_number, order in enumerate(orders, 1):
        if action_number not in post.vetoed_actions:
            _attempt_order(state, survivor, order)
    if post.vetoed_actions or state.tallies[survivor.name].action_count or survivor.is_dead:
        return
    for order in _choose_fallback_orders(state, survivor, post):
        _attempt_order(state, survivor, order)


def _choose_fallback_orders(state: RoundState, survivor: Survivor, post: Post) -> list[Order]:
    """Return cautious orders if a missing player's standing orders had no effect.

    Otherwise return the order from `get_implicit_order`, if any.
    """
    is_auto_controlled = post.auto and not post.passed and not state.tallies[survivor.name].distance_moved
    if is_auto_controlled and (orders := choose_cautious_orders(state, survivor)):
        return orders
    if survivor.burning_round == 1:  # no implicit order in the round of ignition
        return []
    implicit_order = get_implicit_order(survivor)
    return [implicit_order] if implicit_order else []


def _attempt_order(state: RoundState, survivor: Survivor, order: Order) -> None:
    """Execute `order`. If it is refused, announce the first sentence of the reason and cancel its task."""
    try:
        _execute_with_partial_move(state, survivor, order)
    except Refusal as refusal:
        reason = refusal.message.partition(". ")[0].rstrip(".")
        state.announce_event(survivor, f"{survivor.name} cannot {order.name}: {reason}.")
        if survivor.pending_task and survivor.pending_task.order_name == order.name:
            survivor.pending_task = None


def _execute_with_partial_move(state: RoundState, survivor: Survivor, order: Order) -> None:
    """Execute `order`. If it is a move whose goal is unreachable, move as far as possible instead."""
    tally = state.tallies[survivor.name]
    try:
        execute_order(state, survivor, order)
    except Refusal:
        if order.name != "move" or survivor.is_burning or tally.action_count:
            raise
        handle_partial_move(state, survivor, order.args)
        tally.action_count += 1
        survivor.pending_task = None


def _finish_round(state: RoundState) -> None:
    """Reset the effects that last one round, record newly seen walls, and announce the end of a fight."""
    world = state.world
    for zombie in world.zombies.values():
        zombie.is_staggered = False
    for survivor in world.survivors.values():
        if not state.options.stagger_lingers:
            survivor.is_staggered = False
        survivor.gm_modifier = 0
    world.known_terrain = world.compute_known_terrain()
    if state.is_fight and not world.living_survivors:
        state.turn.tell_table("Nobody is left alive.")
    elif state.is_fight and not world.list_visible_zombies():
        state.turn.tell_table("No zombie is left standing in sight.")


def _export_results(tally: RoundTally) -> StatValues:
    """Return `tally` under the public keys of `results`."""
    return {
        "attacks": tally.attack_count,
        "hits": tally.hit_count,
        "kills": tally.kill_count,
        "moved": tally.distance_moved,
        "check": tally.check_total,
        "successes": tally.success_count,
        "wounds": tally.wound_count,
    }
