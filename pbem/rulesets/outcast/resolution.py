"""Describe a post for its receipt, and resolve the posts of a round."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.rules import ActionMenu, Offer, Post, Reading, Refusal, Tone, Turn
from pbem.rules.names import format_list
from pbem.rules.toolkit.reader.reading import read_prose
from pbem.rulesets.outcast.actions import DRUG_WORDS, DRUGS_OPTION
from pbem.rulesets.outcast.commands.checks import CHECK_RULES, remove_answered_checks
from pbem.rulesets.outcast.commands.deferred import apply_deferred_rulings
from pbem.rulesets.outcast.mechanics.choices import (
    apply_selections,
    format_options,
    format_remaining_options,
    format_selections,
    parse_selections,
)
from pbem.rulesets.outcast.mechanics.enemies import end_fight
from pbem.rulesets.outcast.mechanics.harm import (
    format_injury,
    get_tradable_harm,
    list_available_injuries,
    trade_harm,
)
from pbem.rulesets.outcast.mechanics.moves import list_triggered_moves, perform_action
from pbem.rulesets.outcast.mechanics.rolls import explain_modifiers, list_modifiers
from pbem.rulesets.outcast.mechanics.stated_choices import list_stated_selections
from pbem.rulesets.outcast.mechanics.stated_injuries import find_stated_injury
from pbem.rulesets.outcast.mechanics.suggestions import suggest_move
from pbem.rulesets.outcast.mechanics.trust import compute_betrayal_loss
from pbem.rulesets.outcast.models.constants import MAX_STABLE_LEVEL, TRACK_LENGTH
from pbem.rulesets.outcast.models.effects import Effect
from pbem.rulesets.outcast.models.parsing import extract_keywords
from pbem.rulesets.outcast.models.playbooks import Move
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import Action, parse_action, parse_actions


def read_post(world: OutcastWorld, post: Post) -> Reading:
    survivor = world.survivors[post.character]
    actions = parse_actions(world, post)
    remarks = []
    if len([order for order in post.orders if order.name == "move"]) > len(actions):
        remarks.append("You make one roll a round, so your latest /move replaces the one before.")
    for action in actions:
        remarks += _generate_remarks(world, survivor, action)
    remarks += _describe_stated_choices(survivor, post)
    remarks += _explain_unneeded_drugs(world, survivor, post)
    return Reading([str(action) for action in actions], remarks)


def resolve_round(turn: Turn[OutcastWorld]) -> None:
    """Perform all actions, those with `[avenge]` first, and then apply the deferred rulings."""
    world = turn.world
    had_active_enemies = bool(world.active_enemies)
    _apply_stated_choices(turn)
    active_survivors = [survivor for survivor in world.survivors.values() if not survivor.incapacity]
    planned_actions = {post.character: _plan_actions(turn, post) for post in turn.posts}
    for post in turn.posts:
        turn.results[post.character] = {"total": 0, "move": "", "outcome": ""}
        if not (had_active_enemies or planned_actions[post.character]):
            suggest_move(turn, post)
    action_queue = [
        (world.survivors[post.character], action)
        for post in turn.posts
        for action in planned_actions[post.character]
    ]
    action_queue.sort(key=lambda entry: not entry[1].move.has_effect(Effect.AVENGE))
    idle_names = [
        post.character
        for post in turn.posts
        if post.by_default
        and not planned_actions[post.character]
        and not world.survivors[post.character].incapacity
    ]
    for survivor, action in action_queue:
        if not survivor.incapacity:
            perform_action(turn, survivor, action, planned_actions)
    for name in idle_names:
        turn.tell_table(f"{name} keeps their head down.", name)
    remove_answered_checks(turn, planned_actions)
    CHECK_RULES.resolve_checks(turn)
    fallen_survivors = [survivor for survivor in active_survivors if survivor.incapacity]
    apply_deferred_rulings(turn)
    for survivor in fallen_survivors:
        _report_death(turn, survivor)
    if had_active_enemies and world.enemies and not world.active_enemies:
        end_fight(turn)
    world.round += 1
    for survivor in world.survivors.values():
        _clear_expired_state(world, survivor)


def _describe_stated_choices(survivor: Survivor, post: Post) -> Iterator[str]:
    """Yield each choice that the prose of `post` makes, and a reminder of each that it only mentions."""
    stated_selections = list_stated_selections(survivor, post.text)
    for _, selections in stated_selections:
        yield f"With this round's results, you choose: {format_list(selections.values())}."
    keywords = extract_keywords(post.text)
    for choice in () if stated_selections else survivor.choices:
        if any(extract_keywords(option.text) <= keywords for option in choice.options):
            yield f'To choose for "{choice.move_name}", use /choose: {format_remaining_options(choice)}.'
    harm = get_tradable_harm(survivor)
    if injury := find_stated_injury(survivor, post.text):
        yield f"With this round's results, you are {format_injury(injury)} in place of {harm} Harm."
    elif harm and "injury" in keywords:
        injuries = format_list(list_available_injuries(survivor), "or")
        yield f"To trade {harm} Harm for an injury, send /injury with {injuries}."


def _apply_stated_choices(turn: Turn[OutcastWorld]) -> None:
    for post in turn.posts:
        survivor = turn.world.survivors[post.character]
        text = "" if post.vetoed else post.text
        for choice, selections in list_stated_selections(survivor, text):
            apply_selections(turn, survivor, choice, selections)
        if injury := find_stated_injury(survivor, text):
            trade_harm(turn, survivor, injury)


def _report_death(turn: Turn[OutcastWorld], survivor: Survivor) -> None:
    """Ask the GM to confirm a death that the rolls caused, unless a ruling has reverted it."""
    if survivor.harm >= TRACK_LENGTH:
        name = survivor.name
        condition = ", unless their player takes an injury next round" if get_tradable_harm(survivor) else ""
        offer = Offer("Spare them", f"/adjust {name} harm {TRACK_LENGTH - 1}")
        turn.tell_gm(f"{name} dies{condition}.", name, tone=Tone.DECISION, offer=offer)


def _explain_unneeded_drugs(world: OutcastWorld, survivor: Survivor, post: Post) -> list[str]:
    """Return a remark if the prose of `post` takes Drugs that would have no effect on `survivor`."""
    if survivor.is_worsening or not any(word in post.text.lower() for word in DRUG_WORDS):
        return []
    menu = ActionMenu([DRUGS_OPTION], allies=world.list_other_names(survivor))
    if not read_prose(post.text, survivor.name, menu).orders:
        return []
    return [f"No Drugs are spent: they help only with Harm or Infection above {MAX_STABLE_LEVEL}."]


def _generate_remarks(world: OutcastWorld, survivor: Survivor, action: Action) -> Iterator[str]:
    move = action.move
    if move.roll_stat and (modifiers := list_modifiers(world, survivor, move.roll_stat)):
        yield f"On this roll, {explain_modifiers(modifiers)}."
    if move.has_effect(Effect.TRUST, Effect.HEAL, Effect.AVENGE, Effect.RATTLE) and not action.target:
        yield f'"{move.name}" names no survivor, so the GM plays the other side.'
    elif move.has_effect(Effect.AVENGE):
        trust_loss = compute_betrayal_loss(survivor, action.target, action.details)
        yield f"The betrayal counts as {trust_loss} Trust lost. A number after the name changes that."
        yield "The GM has the last word on whether there was a betrayal."
    patient = world.survivors.get(action.target)
    if move.has_effect(Effect.HEAL) and patient and not patient.harm:
        yield f"{patient.name} has no Harm to heal."
    for possible_move in (move, *list_triggered_moves(world, survivor, move)):
        options = possible_move.options
        if selections := parse_selections(f"{survivor.preferences}, {action.preferences}", options):
            yield f"If you get to choose: {format_selections(selections)}."
        elif options:
            yield f"You may list preferences now with /choose: {format_options(options)}."


def _plan_actions(turn: Turn[OutcastWorld], post: Post) -> list[Action]:
    """Return the actions to perform for `post`, after vetoes and the GM's `/move` ruling."""
    name = post.character
    survivor = turn.world.survivors[name]
    if post.vetoed or survivor.incapacity:
        return []
    try:
        ordered_actions = [] if post.passed else parse_actions(turn.world, post)
        actions = [
            action for number, action in enumerate(ordered_actions, 1) if number not in post.vetoed_actions
        ]
        if survivor.ruled_move:
            ruled_action = parse_action(turn.world, survivor, survivor.ruled_move, post.text)
            actions = [action for action in actions if not _is_replaced_by(action.move, ruled_action.move)]
            return [*actions, replace(ruled_action, is_ruled=True)]
    except Refusal as refusal:
        turn.tell_table(f"{name}'s move comes to nothing. {refusal.message}", name)
        return []
    return actions


def _is_replaced_by(move: Move, ruled_move: Move) -> bool:
    return move == ruled_move or bool(move.roll_stat and ruled_move.roll_stat)


def _clear_expired_state(world: OutcastWorld, survivor: Survivor) -> None:
    survivor.preferences = ""
    survivor.ruled_move = ""
    survivor.has_ruled_harm = False
    survivor.recent_harm = [loss for loss in survivor.recent_harm if world.is_recent(loss.round)]
    survivor.recent_trust_losses = {
        name: loss for name, loss in survivor.recent_trust_losses.items() if world.is_recent(loss.round)
    }
    survivor.choices = [
        choice for choice in survivor.choices if choice.is_persistent or world.is_recent(choice.round)
    ]
