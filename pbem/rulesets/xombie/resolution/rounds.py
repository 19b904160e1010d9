"""The steps that are common to every kind of round."""

from pbem.rules import Post, Turn
from pbem.rulesets.xombie.commands.checks import CHECK_RULES
from pbem.rulesets.xombie.mechanics.assists import attempt_injection
from pbem.rulesets.xombie.mechanics.awards import propose_awards
from pbem.rulesets.xombie.mechanics.health import advance_dressings
from pbem.rulesets.xombie.mechanics.levels import add_flair
from pbem.rulesets.xombie.mechanics.move import GUNFIRE_CONDITION, NOISE_CONDITION, Assist
from pbem.rulesets.xombie.mechanics.scenes import advance_cue_cooldowns, record_scene_stems, report_cues
from pbem.rulesets.xombie.mechanics.traits import build_traits
from pbem.rulesets.xombie.models import Character, XombieContext, XombieWorld
from pbem.rulesets.xombie.moves.action_list import parse_labelled_actions
from pbem.rulesets.xombie.resolution.battle_round import BattleRoundResolver
from pbem.rulesets.xombie.resolution.duels import resolve_first_blood_duels, resolve_pit_round

RESULT_KEYS = ("attack", "threat", "damage", "flair")
SINGLE_ROUND_CONDITIONS = (GUNFIRE_CONDITION, NOISE_CONDITION)


def resolve_round(turn: Turn[XombieWorld]) -> None:
    world = turn.world
    turn.results |= {post.character: dict.fromkeys(RESULT_KEYS, 0) for post in turn.posts}
    world.has_new_victory = False
    record_scene_stems(turn)
    scene_text = " ".join([turn.scene, *(enemy.name for enemy in world.standing_enemies)])
    for post in turn.posts:
        _execute_diceless_orders(world.get_acting_character(post.character), post, turn)
    # Cues are computed first, because the end of a battle clears the conditions that suppress them.
    cue_context = XombieContext(world=world, dice=turn.dice)
    for post in turn.posts:
        report_cues(world.characters[post.character], scene_text, post.text, cue_context)
    _resolve_posts(turn)
    CHECK_RULES.resolve_checks(turn)
    for post in turn.posts:
        add_flair(world.characters[post.character], turn.results[post.character]["flair"], turn)
    turn.events += cue_context.events
    propose_awards(turn)
    _clear_round_state(world)


def _execute_diceless_orders(character: Character, post: Post, turn: Turn[XombieWorld]) -> None:
    """Execute the traits' orders and, outside a battle, an injection."""
    if post.vetoed or character.is_dead:
        return
    for trait in build_traits(character):
        trait.execute_orders(post, turn)
    if turn.world.active_battle or post.auto or not character.is_standing:
        return
    if inject_order := post.order("inject"):
        attempt_injection(character, inject_order.args, "", turn)
        return
    for action in parse_labelled_actions(post.text):
        if action.assist is Assist.INJECT:
            attempt_injection(character, "", action.text, turn)
            return


def _resolve_posts(turn: Turn[XombieWorld]) -> None:
    world = turn.world
    if world.pit_fight:
        resolve_pit_round(turn, world.pit_fight)
        return
    if world.active_battle:
        BattleRoundResolver(turn, world.active_battle).resolve_moves()
    else:
        _resolve_noncombat_round(turn)
    resolve_first_blood_duels(turn)
    advance_dressings(turn)


def _resolve_noncombat_round(turn: Turn[XombieWorld]) -> None:
    turn.world.battle = None
    for character in turn.world.characters.values():
        for trait in build_traits(character):
            trait.on_noncombat_round(turn)


def _clear_round_state(world: XombieWorld) -> None:
    for character in world.characters.values():
        character.round_purchases = []
        advance_cue_cooldowns(character)
    world.rulings = {}
    world.new_conditions = []
    world.conditions = [
        condition
        for condition in world.conditions
        if condition.partition(" for ")[0] not in SINGLE_ROUND_CONDITIONS
    ]
