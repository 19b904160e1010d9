"""Parsing of a post into a `Move`. The receipt and the resolver share it, so their results agree."""

from dataclasses import replace

from pbem.rules import ActionMenu, Post
from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.reader.blows import summarise_action
from pbem.rules.toolkit.reader.picks import is_repeat_request
from pbem.rules.toolkit.reader.refusals import find_retraction_offset
from pbem.rules.wording import counted
from pbem.rulesets.xombie.actions import build_blow_menu
from pbem.rulesets.xombie.mechanics.lexicon import remove_unmatched_article
from pbem.rulesets.xombie.mechanics.move import (
    DEATH_BLOW,
    DEATH_BLOW_EXTRA_ACTION_COUNT,
    Action,
    Assist,
    Move,
)
from pbem.rulesets.xombie.mechanics.traits import build_traits, get_hand_count
from pbem.rulesets.xombie.models import PREVIOUS_ACTION_COUNTER, Character, Enemy, Ruling, XombieWorld
from pbem.rulesets.xombie.moves.action_list import (
    INTENTS_BY_ASSIST,
    count_blows,
    find_action_with_intent,
    infer_actions,
    parse_labelled_actions,
)
from pbem.rulesets.xombie.moves.weapon_use import infer_weapon_use
from pbem.rulesets.xombie.orders import find_pvp_opponent, parse_assist_order

DEFAULT_ACTION_TEXT = "A plain attack."


def parse_move(world: XombieWorld, character: Character, post: Post) -> Move:
    """Return the `Move` for `post`, with the GM's rulings and the traits applied. `world` is not changed."""
    if offset := find_retraction_offset(post.text, character.name):
        post = replace(post, text=post.text[offset:].lstrip())
    battle = world.active_battle
    fight = world.pit_fight or battle
    move = Move(
        world=world,
        character=character,
        post=post,
        traits=build_traits(character),
        ruling=world.rulings.get(character.name) or Ruling(),
        action_limit=character.get_effective_stat("synapse"),
        round_number=fight.round_number if fight else 1,
    )
    if battle and (enemy_name := battle.death_blows.get(character.name)):
        move.single_grade_reason = DEATH_BLOW
        move.target = world.enemies[enemy_name]
        move.action_limit += DEATH_BLOW_EXTRA_ACTION_COUNT
    else:
        select_target(move)
    menu = build_blow_menu(world, character)
    _parse_actions(move, menu)
    infer_weapon_use(move, menu, get_hand_count(character))
    if not move.is_death_blow:
        for trait in move.traits:
            trait.modify_move(move)
    return move


def select_target(move: Move) -> None:
    """Set `move.target`, unless there is no battle or the post attacks another character.

    The order of preference is a requested enemy that is standing, a requested enemy that was defeated in
    this round, the first standing enemy (for an `auto` post, the one of lowest Threat), and the last enemy.
    """
    world = move.world
    battle = world.active_battle
    if not battle or find_pvp_opponent(world, move.post):
        return
    requested_enemies = _find_requested_enemies(move)
    standing_enemies = world.standing_enemies
    if move.post.auto:
        standing_enemies = sorted(standing_enemies, key=lambda enemy: enemy.threat)
    candidates = (
        [enemy for enemy in requested_enemies if enemy.points]
        or [enemy for enemy in requested_enemies if enemy.name in battle.defeated_this_round]
        or standing_enemies
        or [world.enemies[name] for name in battle.defeated_this_round[-1:]]
        or list(world.enemies.values())[-1:]
    )
    move.target = candidates[0] if candidates else None
    move.is_against_undead = bool(move.target and not move.target.is_living)


def _find_requested_enemies(move: Move) -> list[Enemy]:
    """Return the enemies that the GM's ruling or `/target` matches."""
    enemies = move.world.enemies
    if len(enemies) < 2:
        return []
    target_order = move.post.order("target")
    order_text = target_order.args if target_order else ""
    target_text = move.ruling.target_name or remove_unmatched_article(order_text, enemies)
    names = find_matching_names(target_text, enemies)
    return [enemies[name] for name in names]


def _parse_actions(move: Move, menu: ActionMenu) -> None:
    post = move.post
    ordered_assists = _list_ordered_assists(move)
    max_count = _get_ruled_action_count(move) or move.action_limit
    move.actions = parse_labelled_actions(post.text, max_count, move.character_name, menu)
    move.has_inferred_actions = any(not action.label for action in move.actions)
    if not move.actions and post.text.strip():
        _infer_unlabelled_actions(move, menu)
    elif not move.actions and not ordered_assists:
        move.actions = [Action(DEFAULT_ACTION_TEXT)]
    for assist in ordered_assists:
        if not move.list_assists(assist):
            _add_assist(move, assist, menu)
    for number, action in enumerate(move.actions, 1):
        action.is_vetoed = number in post.vetoed_actions
    if len(move.actions) > move.action_limit:
        move.remarks.append(_format_excess_action_remark(move))


def _format_excess_action_remark(move: Move) -> str:
    limit_source = "A Death Blow" if move.single_grade_reason else f"Synapse {move.action_limit}"
    excess_count = len(move.actions) - move.action_limit
    effect = "one beyond that earns" if excess_count == 1 else f"{excess_count} beyond that earn"
    return f"{limit_source} allows {counted(move.action_limit, 'action')}, so the {effect} nothing."


def _get_ruled_action_count(move: Move) -> int:
    """Return the action count that the GM gave with `/correct` or implied with `/flair`, or else 0."""
    post = move.post
    has_one_grade_per_action = not (move.single_grade_reason or post.vetoed_actions or post.order("inject"))
    implied_count = len(move.ruling.grades) if has_one_grade_per_action else 0
    return min(move.ruling.corrections.get("actions", implied_count), move.action_limit)


def _get_repeated_action_count(move: Move) -> int:
    """Return the action count of the previous post if this post only says "same again", or else 0."""
    if "actions" in move.ruling.corrections or not is_repeat_request(move.post.text):
        return 0
    return min(move.character.fight_counters.get(PREVIOUS_ACTION_COUNTER, 0), move.action_limit)


def _infer_unlabelled_actions(move: Move, menu: ActionMenu) -> None:
    text = move.post.text
    name = move.character_name
    move.has_inferred_actions = True
    if action_count := _get_ruled_action_count(move) or _get_repeated_action_count(move):
        actions = infer_actions(text, action_count, name, menu) or [Action(text)]
        move.actions = actions + [Action(actions[-1].text) for _ in range(action_count - len(actions))]
        return
    move.actions = infer_actions(text, move.ruling.corrections.get("actions", move.action_limit), name, menu)
    if count_blows(text, name, menu) > move.action_limit and not move.single_grade_reason:
        move.remarks.append(
            f"Synapse {move.action_limit} allows {counted(move.action_limit, 'action')}. Any blow beyond "
            "that is read as part of the last, and earns nothing of its own."
        )


def _list_ordered_assists(move: Move) -> list[Assist]:
    if move.post.auto or move.is_death_blow:
        return []
    assists = [parse_assist_order(order)[0] for order in move.post.orders if order.name == "assist"]
    return [Assist.INJECT, *assists] if move.post.order("inject") else assists


def _add_assist(move: Move, assist: Assist, menu: ActionMenu) -> None:
    """Mark the first action of `move` that describes `assist` as that Assist, or else insert a new action."""
    counted_actions = move.actions[: move.action_limit]
    action = find_action_with_intent(counted_actions, INTENTS_BY_ASSIST[assist], move.character_name, menu)
    action = action or _find_peaceful_action(move, menu)
    if action:
        action.assist = assist
        return
    index = min(len(move.actions), move.action_limit - 1)
    move.actions.insert(
        index, Action("An injection." if assist is Assist.INJECT else f"{assist}.", assist=assist)
    )


def _find_peaceful_action(move: Move, menu: ActionMenu) -> Action | None:
    """Return the action whose text describes an ordered Assist, or None if the Assist is a further one.

    That is the first action of a post without an attack, or the first without a blow if no action is spare.
    """
    post = move.post
    actions = [action for action in move.actions[: move.action_limit] if not action.assist]
    has_no_attack = (post.idle or bool(post.inferred)) and not post.order("target")
    if has_no_attack and not _get_ruled_action_count(move):
        return next(iter(actions), None)
    if len(move.actions) < move.action_limit:
        return None
    summaries = ((action, summarise_action(action.text, move.character_name, menu)) for action in actions)
    return next((action for action, summary in summaries if not summary.is_hostile), None)
