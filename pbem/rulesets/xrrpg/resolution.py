"""Resolving one round: initiative, the turns of both sides, and the end-of-round updates."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pbem.rules import Post, Tone, Turn
from pbem.rulesets.xrrpg.commands.checks import CHECK_RULES
from pbem.rulesets.xrrpg.mechanics.checks import CheckAction
from pbem.rulesets.xrrpg.mechanics.decay import increase_decay
from pbem.rulesets.xrrpg.mechanics.enemy_turns import resolve_enemy_turns
from pbem.rulesets.xrrpg.mechanics.fights import check_fight_outcome, roll_initiative
from pbem.rulesets.xrrpg.mechanics.game_time import advance_clock, pass_time, shorten_effects
from pbem.rulesets.xrrpg.mechanics.health import set_injury
from pbem.rulesets.xrrpg.mechanics.injuries import roll_injury_check
from pbem.rulesets.xrrpg.mechanics.powers import PowerAction
from pbem.rulesets.xrrpg.mechanics.resting import REST_DURATION_SECONDS, RestAction
from pbem.rulesets.xrrpg.mechanics.stamina import pay_stamina_cost
from pbem.rulesets.xrrpg.mechanics.turns import MAX_ACTION_COUNT, ActionContext
from pbem.rulesets.xrrpg.models import Character, Rulings, XeonWorld
from pbem.rulesets.xrrpg.orders.plans import TurnPlan, build_turn_plan
from pbem.rulesets.xrrpg.rulebook import MAX_WEAR, SECONDS_PER_TURN

_INITIAL_RESULT = {"attack": 0, "damage": 0, "check": 0, "success": False, "stamina": 0, "taken": 0}


def resolve_round(turn: Turn[XeonWorld]) -> None:
    world = turn.world
    is_fight_round = world.is_in_fight
    start_index = len(turn.events)
    initial_effects = [effect for character in world.living_characters for effect in character.effects]
    patients = [character for character in world.living_characters if character.injury or character.is_down]
    _apply_injury_rulings(turn, patients)
    plans = {post.character: _prepare_plan(turn, post) for post in turn.posts}
    if is_fight_round and turn.posts and not world.first_side:
        roll_initiative(turn)
    if is_fight_round and world.first_side == "enemies":
        resolve_enemy_turns(turn)
    _detach_opening_events(turn, start_index)
    rest_types = _resolve_character_turns(turn, plans)
    CHECK_RULES.resolve_checks(turn)
    if is_fight_round and world.first_side == "players":
        resolve_enemy_turns(turn)
    _apply_injury_rulings(turn, world.living_characters)
    _clear_round_state(world)
    if is_fight_round:
        advance_clock(turn, SECONDS_PER_TURN)
        check_fight_outcome(turn)
    elif rest_types:
        seconds = max(REST_DURATION_SECONDS[rest_type] for rest_type in rest_types.values())
        pass_time(turn, seconds, rest_types)
    else:
        shorten_effects(turn, initial_effects)


def _prepare_plan(turn: Turn[XeonWorld], post: Post) -> TurnPlan:
    """Initialize the character's result, apply their `/defend` order, and return their plan."""
    name = post.character
    turn.results[name] = dict(_INITIAL_RESULT)
    if post.vetoed or post.passed:
        return TurnPlan()
    plan = build_turn_plan(turn.world, post)
    if plan.defense_stat is not None:
        character = turn.world.characters[name]
        character.chosen_defense_stat = plan.defense_stat
        turn.tell_table(f"{name} now defends with {character.select_defense_stat()}.", name)
    _reconcile_with_rulings(turn, post, plan)
    return plan


def _reconcile_with_rulings(turn: Turn[XeonWorld], post: Post, plan: TurnPlan) -> None:
    """Add a power that the GM priced but `plan` lacks. Notify the GM of an unused DC."""
    name = post.character
    rulings = turn.world.rulings
    if name in rulings.power_prices and not any(isinstance(action, PowerAction) for action in plan.actions):
        retained_actions = [] if post.inferred else plan.actions[: MAX_ACTION_COUNT - 1]
        plan.actions = [*retained_actions, PowerAction(stamina=1)]
    has_called_check = any(check.name == name for check in turn.world.called_checks)
    if (
        name in rulings.check_dcs
        and not has_called_check
        and not any(isinstance(action, CheckAction | PowerAction) for action in plan.actions)
    ):
        turn.tell_gm(
            f"{name} ordered no check, so that DC goes unused. To call for one, use /check.",
            name,
        )


def _detach_opening_events(turn: Turn[XeonWorld], start_index: int) -> None:
    """Clear `about` on the results from `start_index` on, so that they are printed before the posts."""
    turn.events[start_index:] = [
        replace(event, about="") if event.tone is Tone.RESULT else event
        for event in turn.events[start_index:]
    ]


def _resolve_character_turns(turn: Turn[XeonWorld], plans: dict[str, TurnPlan]) -> dict[str, str]:
    """Execute `plans` in posting order. Return the rest type of each character who rests, by name."""
    rest_types: dict[str, str] = {}
    has_deep_rest = any(
        isinstance(action, RestAction) and action.rest_type == "deep"
        for plan in plans.values()
        for action in plan.actions
    )
    for post in turn.posts:
        character = turn.world.characters[post.character]
        plan = plans[post.character]
        is_cured_by_rest = has_deep_rest and character.wear >= MAX_WEAR
        if character.is_dying and not is_cured_by_rest:
            roll_injury_check(turn, character)
        could_act = turn.world.can_act(character)
        context = ActionContext(turn=turn, character=character, can_push=plan.has_push, rest_types=rest_types)
        _execute_actions(context, post, plan)
        _end_character_turn(turn.world, character, could_act)
    return rest_types


def _execute_actions(context: ActionContext, post: Post, plan: TurnPlan) -> None:
    character = context.character
    counts_by_dice_group = Counter[str]()
    for action_number, action in enumerate(plan.actions, 1):
        counts_by_dice_group[action.dice_group] += 1
        context.sequence_number = counts_by_dice_group[action.dice_group]
        if action_number in post.vetoed_actions:
            continue
        incapacity = context.world.get_incapacity(character)
        if incapacity and not isinstance(action, RestAction):
            context.tell_table(f"{character.name} is {incapacity}, and cannot act.")
            return
        if action.prepare_execution(context) and pay_stamina_cost(context, action, post.auto):
            action.apply_effects(context)
        while context.pending_decay and not character.is_dead:
            context.pending_decay -= 1
            increase_decay(context.turn, character)


def _end_character_turn(world: XeonWorld, character: Character, could_act: bool) -> None:
    """Release the grapple of an incapacitated `character`. Add stamina if `could_act` is true."""
    if not world.can_act(character):
        world.release_grapples(character.name)
    if could_act and not world.is_collapsed(character):
        character.stamina += world.compute_stamina_limits(character).per_turn
    world.normalize_stamina(character)


def _apply_injury_rulings(turn: Turn[XeonWorld], characters: Iterable[Character]) -> None:
    """Apply the injury rulings that no critical hit consumes: a change, a cure, or a narrative injury."""
    injury_rulings = turn.world.rulings.injuries
    for character in characters:
        if character.name not in injury_rulings:
            continue
        set_injury(turn, character, injury_rulings[character.name])
        if injury_rulings[character.name]:  # a cure also spares the character a critical hit in this round
            del injury_rulings[character.name]


def _clear_round_state(world: XeonWorld) -> None:
    """Clear the rulings, and the combat states that last for one round."""
    world.rulings = Rulings()
    for fighter in world.fighters.values():
        fighter.is_stunned = False
        fighter.drain_stacks = 0
