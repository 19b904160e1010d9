"""The implementation of each `[bracketed]` effect in a move's text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from pbem.rules import Offer, Tone, Turn
from pbem.rules.names import format_list
from pbem.rulesets.outcast.mechanics.choices import open_choice
from pbem.rulesets.outcast.mechanics.enemies import damage_enemy, is_zombie_name
from pbem.rulesets.outcast.mechanics.experience import mark_xp
from pbem.rulesets.outcast.mechanics.harm import deal_harm, heal_harm
from pbem.rulesets.outcast.mechanics.requests import FIND_OFFER, create_cost_offer
from pbem.rulesets.outcast.mechanics.rolls import add_modifier
from pbem.rulesets.outcast.mechanics.supplies import change_supply, format_pool, lock_starting_allocation
from pbem.rulesets.outcast.mechanics.trust import add_trust, change_trust, compute_betrayal_loss
from pbem.rulesets.outcast.models.constants import TRACK_LENGTH
from pbem.rulesets.outcast.models.effects import Effect, parse_effects
from pbem.rulesets.outcast.models.playbooks import Option
from pbem.rulesets.outcast.models.survivor import Choice, RollModifier, Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import Action

ESCALATION_OPTIONS = (Option(text="a blame game"), Option(text="violence"))


@dataclass(frozen=True, slots=True)
class EffectContext:
    """The action whose effects are being applied, and the survivor who performs it."""

    turn: Turn[OutcastWorld]
    actor: Survivor
    action: Action

    @property
    def move_name(self) -> str:
        return self.action.move.name

    @property
    def target_survivor(self) -> Survivor | None:
        return self.turn.world.survivors.get(self.action.target)

    def announce_result(self, text: str) -> None:
        self.turn.tell_table(text, self.actor.name)

    def request_decision(self, request: str, offer: Offer | None = None) -> None:
        """Ask the GM, in the draft, to decide `request`."""
        text = f'For {self.actor.name}\'s "{self.move_name}", {request}.'
        self.turn.tell_gm(text, self.actor.name, tone=Tone.DECISION, offer=offer)


def apply_effects(context: EffectContext, move_text: str) -> None:
    """Apply each bracketed effect in `move_text`, in order."""
    for effect, amount in parse_effects(move_text):
        EFFECT_HANDLERS[effect](context, amount)


def _request_cost(context: EffectContext, request: str) -> None:
    """Ask the GM to decide `request`, unless a ruling has already harmed or infected the actor."""
    if not context.actor.has_ruled_harm:
        context.request_decision(request, create_cost_offer(context.actor.name))


def _deal_limited_harm(turn: Turn[OutcastWorld], survivor: Survivor, harm: int) -> None:
    """Deal `harm`, reduced to a non-lethal amount if the player of `survivor` is absent."""
    if any(post.character == survivor.name and (post.auto or post.absent) for post in turn.posts):
        harm = min(harm, TRACK_LENGTH - 1 - survivor.harm + turn.world.get_armor(survivor))
    deal_harm(turn, survivor, max(0, harm))


def _open_opponent_choice(
    context: EffectContext, opponent: Survivor, options: tuple[Option, ...], distrusted_name: str = ""
) -> None:
    choice = Choice(
        move_name=context.move_name,
        remaining_count=1,
        options=options,
        round=context.turn.world.round,
        distrusted_name=distrusted_name,
    )
    open_choice(context.turn, opponent, choice)


# General effects


def _apply_choose(context: EffectContext, count: int) -> None:
    choice = Choice(
        move_name=context.move_name,
        remaining_count=count,
        options=context.action.move.options,
        round=context.turn.world.round,
    )
    preferences = f"{context.actor.preferences}, {context.action.preferences}"
    open_choice(context.turn, context.actor, choice, preferences)


def _apply_price(context: EffectContext, _amount: int) -> None:
    other_names = context.turn.world.list_other_names(context.actor)
    examples = [
        '"/resources food -1"',
        *(f'"/trust {name} {context.actor.name} -1"' for name in other_names[:1]),
    ]
    _request_cost(context, f"name the price: {format_list([*examples, 'Harm'], 'or')}")


def _apply_find(context: EffectContext, _amount: int) -> None:
    context.request_decision("award supplies or /gear", FIND_OFFER)


def _apply_gm_move(context: EffectContext, _amount: int) -> None:
    _request_cost(context, "which missed, make your move")


def _apply_xp(context: EffectContext, amount: int) -> None:
    mark_xp(context.turn, context.actor, f'"{context.move_name}"', amount)


def _apply_advantage(context: EffectContext, _amount: int) -> None:
    add_modifier(context.turn, context.actor, RollModifier(is_advantage=True, cause=context.move_name))


def _apply_ongoing_advantage(context: EffectContext, _amount: int) -> None:
    modifier = RollModifier(
        is_advantage=True, cause=context.move_name, is_ongoing=True, ends_with_situation=True
    )
    add_modifier(context.turn, context.actor, modifier)


def _apply_disadvantage(context: EffectContext, _amount: int) -> None:
    add_modifier(context.turn, context.actor, RollModifier(is_advantage=False, cause=context.move_name))


def _apply_harm(context: EffectContext, harm: int) -> None:
    _deal_limited_harm(context.turn, context.actor, harm)


def _apply_heal(context: EffectContext, harm: int) -> None:
    if patient := context.target_survivor:
        heal_harm(context.turn, patient, harm)


def _apply_trust(context: EffectContext, change: int) -> None:
    """Add `change` to the target's Trust in the actor.

    A gain awards XP for each `hinders_trust` move that either survivor has.
    """
    actor = context.actor
    target = context.target_survivor
    if target is actor:
        return
    participants = [actor]
    if target:
        if change_trust(context.turn, target, actor.name, change) <= 0:
            return
        participants.append(target)
    else:
        context.announce_result(f"{actor.name} gains a point of Trust.")
    for survivor in participants:
        for move in context.turn.world.list_moves(survivor):
            if move.hinders_trust:
                mark_xp(context.turn, survivor, f'"{move.name}"')


def _apply_supply_change(supply: str, context: EffectContext, change: int) -> None:
    world = context.turn.world
    change_supply(world, supply, change)
    lock_starting_allocation(world)
    context.announce_result(format_pool(world))


# Effects of the Fight move


def _apply_strike(context: EffectContext, _amount: int) -> None:
    target = context.action.target
    weapon = context.action.weapon
    harm = weapon.harm if weapon else 0
    target_text = f"{target} " if target else ""
    weapon_text = f"with {weapon.name}" if weapon else "unarmed"
    context.announce_result(f"{context.actor.name} strikes {target_text}{weapon_text} for {harm} Harm.")
    if target in context.turn.world.active_enemies:
        damage_enemy(context.turn, target, harm, context.actor.name)
    elif context.target_survivor and not context.target_survivor.has_ruled_harm:
        offer = Offer("It lands", f"/harm {target} {harm}")
        context.request_decision(f"say whether the blow lands on {target}", offer)


def _apply_strike_back(context: EffectContext, _amount: int) -> None:
    """Deal a placed enemy's Harm to the actor, unless a ruling has already set the cost."""
    name = context.actor.name
    enemy = context.turn.world.enemies.get(context.action.target)
    if not enemy:
        _request_cost(context, "say what the fight costs")
    elif not context.actor.has_ruled_harm:
        offer = Offer("Infect instead", f"/infect {name}") if is_zombie_name(context.action.target) else None
        commands = "/harm or /infect" if offer else "/harm"
        text = f"{name} is struck back by {context.action.target}, unless you {commands} instead."
        context.turn.tell_gm(text, name, tone=Tone.GUESS, offer=offer)
        _deal_limited_harm(context.turn, context.actor, enemy.harm)


# Effects of the Outcast playbook's moves


def _apply_haunt(context: EffectContext, _amount: int) -> None:
    context.actor.is_haunted = True


def _confirm_betrayal(context: EffectContext) -> bool:
    """Return whether an `[avenge]` move takes effect now, and ask the GM about a claim of betrayal.

    A built-in move that the GM did not request waits for the GM's answer, unless the claimed Trust was lost
    in this round or the last.
    """
    actor = context.actor
    action = context.action
    if action.is_ruled or action.move in context.turn.world.options.moves or not action.target:
        return True
    claimed_loss = compute_betrayal_loss(actor, action.target, action.details)
    recent_loss = actor.recent_trust_losses.get(action.target)
    if recent_loss and claimed_loss <= recent_loss.amount:
        offer = Offer("There was none", f"/veto {actor.name}: ")
        context.request_decision(f"the Trust lost in {action.target} counts as a betrayal", offer)
        return True
    context.announce_result(f"{actor.name} accuses {action.target} of betrayal, and no Harm is dealt.")
    offer = Offer("There was one", f"/move {actor.name} {context.move_name} {action.target} {claimed_loss}")
    context.request_decision(f"say whether there was a betrayal by {action.target}", offer)
    return False


def _apply_avenge(context: EffectContext, _amount: int) -> None:
    """Deal Harm equal to the Trust lost, and deduct any part of that loss that is not yet deducted."""
    if not _confirm_betrayal(context):
        return
    actor = context.actor
    target = context.action.target
    claimed_loss = compute_betrayal_loss(actor, target, context.action.details)
    traitor = context.target_survivor
    if not traitor:
        context.announce_result(f"{actor.name} pays the betrayal back with {claimed_loss} Harm.")
        if target in context.turn.world.active_enemies:
            damage_enemy(context.turn, target, claimed_loss, actor.name)
        return
    recent_loss = actor.recent_trust_losses.pop(traitor.name, None)
    recorded_loss = min(claimed_loss, recent_loss.amount if recent_loss else 0)
    additional_loss = -add_trust(actor, traitor.name, recorded_loss - claimed_loss)
    total_loss = recorded_loss + additional_loss
    context.announce_result(
        f"{actor.name} has lost {total_loss} Trust in {traitor.name} (now {actor.trust[traitor.name]:+})."
    )
    _deal_limited_harm(context.turn, traitor, total_loss)


def _apply_rattle(context: EffectContext, _amount: int) -> None:
    if opponent := context.target_survivor:
        modifier = RollModifier(is_advantage=False, cause=context.move_name, stat="Cool")
        add_modifier(context.turn, opponent, modifier)
    else:
        context.announce_result("The opponent has Disadvantage on their next Cool move.")


def _apply_escalate(context: EffectContext, _amount: int) -> None:
    if opponent := context.target_survivor:
        _open_opponent_choice(context, opponent, ESCALATION_OPTIONS)
    else:
        context.request_decision("choose for the opponent between a blame game and violence")


def _apply_shame(context: EffectContext, _amount: int) -> None:
    name = context.actor.name
    other_names = context.turn.world.list_other_names(context.actor)
    context.announce_result(f"Someone of the opponent's choosing loses a point of Trust in {name}.")
    if opponent := context.target_survivor:
        options = tuple(Option(text=other_name) for other_name in other_names)
        _open_opponent_choice(context, opponent, options, distrusted_name=name)
    else:
        offer = (
            Offer(f"It is {other_names[0]}", f"/trust {other_names[0]} {name} -1") if other_names else None
        )
        context.request_decision("choose for the opponent who loses Trust", offer)


EFFECT_HANDLERS: Mapping[Effect, Callable[[EffectContext, int], None]] = {
    Effect.CHOOSE: _apply_choose,
    Effect.PRICE: _apply_price,
    Effect.GM_MOVE: _apply_gm_move,
    Effect.FIND: _apply_find,
    Effect.XP: _apply_xp,
    Effect.ADVANTAGE: _apply_advantage,
    Effect.ONGOING_ADVANTAGE: _apply_ongoing_advantage,
    Effect.DISADVANTAGE: _apply_disadvantage,
    Effect.HARM: _apply_harm,
    Effect.HEAL: _apply_heal,
    Effect.TRUST: _apply_trust,
    Effect.GAS: partial(_apply_supply_change, "Gas"),
    Effect.FOOD: partial(_apply_supply_change, "Food"),
    Effect.DRUGS: partial(_apply_supply_change, "Drugs"),
    Effect.STRIKE: _apply_strike,
    Effect.STRIKE_BACK: _apply_strike_back,
    Effect.HAUNT: _apply_haunt,
    Effect.AVENGE: _apply_avenge,
    Effect.RATTLE: _apply_rattle,
    Effect.ESCALATE: _apply_escalate,
    Effect.SHAME: _apply_shame,
}
