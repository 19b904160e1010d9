"""The `Reading` that shows a post's author how the post was parsed."""

import re
from dataclasses import replace

from pbem.rules import ActionMenu, Post, Reading, fold
from pbem.rules.names import format_list
from pbem.rules.toolkit.reader.names import find_mentioned_names
from pbem.rules.toolkit.reader.reading import read_prose
from pbem.rules.wording import counted
from pbem.rulesets.xombie.actions import build_healing_menu, build_spend_option, declare_actions
from pbem.rulesets.xombie.mechanics.assists import infer_assist_ally
from pbem.rulesets.xombie.mechanics.levels import compute_prices, format_shortfall
from pbem.rulesets.xombie.mechanics.lexicon import MAX_ANALYSED_TEXT_LENGTH, format_excerpt
from pbem.rulesets.xombie.mechanics.move import Action, Assist, Move
from pbem.rulesets.xombie.mechanics.traits import can_act, has_trait_command
from pbem.rulesets.xombie.models import Character, XombieWorld
from pbem.rulesets.xombie.moves.action_list import parse_labelled_actions
from pbem.rulesets.xombie.moves.builder import parse_move
from pbem.rulesets.xombie.moves.weapon_use import describe_weapon_use
from pbem.rulesets.xombie.orders import find_pvp_opponent, takes_part_in_battle

_MAX_PREFIX_LABEL_LENGTH = 20
_SPENDING_PATTERN = re.compile(r"(?i)xp\b|\b(?:exp|experience|spend|buy|points?|level up|upgrade)\b")
_XP_PATTERN = re.compile(r"(?i)xp\b")
_XP_SENTENCE_PATTERN = re.compile(r"(?i)(?<![^.!?\n])[^.!?\n]{0,200}xp\b[^.!?\n]*")


def build_reading(world: XombieWorld, character: Character, post: Post) -> Reading:
    reading = _read_actions(world, character, post)
    remarks = _explain_unaffordable_purchases(world, character, post)
    remarks = remarks or _explain_unread_purchase(world, character, post)
    return replace(reading, remarks=[*reading.remarks, *remarks])


def _explain_unread_purchase(world: XombieWorld, character: Character, post: Post) -> list[str]:
    """Return how to spend XP if the prose of `post` mentions XP and a purchase, but makes none."""
    if character.round_purchases or not _XP_PATTERN.search(post.text):
        return []
    names = find_mentioned_names(" ".join(_XP_SENTENCE_PATTERN.findall(post.text)), compute_prices(world))
    if not names:
        return []
    menu = declare_actions(world, post) or ActionMenu()
    interpretation = read_prose(post.text, character.name, menu)
    if any(order.name == "spend" for order in (*interpretation.orders, *interpretation.choices)):
        return []
    return [f'No XP is spent. To spend it, reply "/spend {names[0]}".']


def _explain_unaffordable_purchases(world: XombieWorld, character: Character, post: Post) -> list[str]:
    """Return the price of each purchase that the prose of `post` requests, and `character` cannot afford."""
    if not _SPENDING_PATTERN.search(post.text):
        return []
    prices = {
        name: price
        for name, price in compute_prices(world).items()
        if price > character.xp and name not in character.round_purchases
    }
    orders = (
        read_prose(post.text, character.name, ActionMenu([build_spend_option(prices)])).orders
        if prices
        else ()
    )
    return [
        f"No XP is spent. {format_shortfall(character, order.args, prices[order.args])}" for order in orders
    ]


def _read_actions(world: XombieWorld, character: Character, post: Post) -> Reading:
    if post.passed:
        return Reading()
    if not can_act(character) and not world.has_death_blow(post.character):
        state = "dead" if character.is_dead else "knocked out"
        return Reading(remarks=[f"{character.name} is {state}, so this post is words only."])
    opponent = find_pvp_opponent(world, post)
    is_pit_fighter = world.pit_fight and post.character in world.pit_fight.fighters
    if not (world.active_battle or is_pit_fighter or opponent):
        remarks = ["The injection is given with this round's results."] if post.order("inject") else []
        return Reading(_format_excerpts(post, parse_labelled_actions(post.text)), remarks)
    if world.active_battle and not takes_part_in_battle(world, post):
        remark = f"The post takes no action, so {character.name} does not roll."
        return Reading(remarks=[remark, *_explain_healing(world, character, post)])
    move = parse_move(world, character, post)
    remarks = _build_remarks(move)
    if opponent:
        remarks.append(f"You fight {opponent.name} to first blood, which earns no Flair.")
    action_lines = [
        excerpt + _format_assist_suffix(move, action)
        for excerpt, action in zip(_format_excerpts(post, move.actions), move.actions, strict=True)
    ]
    return Reading(action_lines, remarks)


def _explain_healing(world: XombieWorld, character: Character, post: Post) -> list[str]:
    """Return the reason why the healing in `post` is not an action, or [] if `post` has no healing."""
    interpretation = read_prose(post.text, character.name, build_healing_menu(world, character))
    if not (interpretation.orders or interpretation.choices) or interpretation.is_doubtful:
        return []
    if not has_trait_command(character, "patch"):
        return [f"Healing in a fight takes the Field Medic skill, which {character.name} does not have."]
    return ["In a fight, a Field Medic can only /patch a knocked-out Living ally."]


def _format_excerpts(post: Post, actions: list[Action]) -> list[str]:
    """Return an excerpt of each of `actions`.

    A sole action that starts `post` is omitted, because the receipt already quotes it.
    """
    excerpts = [format_excerpt(action.text) for action in actions]
    if len(excerpts) == 1:
        post_excerpt = format_excerpt(post.text, len(excerpts[0]) + _MAX_PREFIX_LABEL_LENGTH)
        if excerpts[0].rstrip("…") in post_excerpt:
            return ["A single action"]
    return excerpts


def _format_assist_suffix(move: Move, action: Action) -> str:
    if not action.assist:
        return ""
    if action.assist in (Assist.HUMAN_SHIELD, Assist.TOSS_ITEM) and (ally := infer_assist_ally(move, action)):
        return f" (Assist: {action.assist}, for {ally.name})"
    return f" (Assist: {action.assist})"


def _build_remarks(move: Move) -> list[str]:
    remarks = []
    if move.is_death_blow and move.target:
        remarks.append(
            f"This is your Death Blow on {move.target.name}: no roll, and one grade for all of it."
        )
    elif "deathblow" in fold(move.post.subject):
        remarks.append("You have no Death Blow to deal, so this is an ordinary post.")
    if move.has_inferred_actions and not move.single_grade_reason:
        quantifier = "Not every" if move.has_labelled_action else "No"
        remarks.append(
            f"{quantifier} action is labelled, so we guess that you take "
            f"{counted(len(move.actions), 'action')}. To be sure, number each one."
        )
    if not move.is_death_blow and (phrases := describe_weapon_use(move)):
        remarks.append(f"Our guess is that {move.character_name} {format_list(phrases)}.")
    is_only_aid = move.patient or all(action.assist for action in move.actions)
    if is_only_aid and move.target and not move.is_death_blow:
        remarks.append("By the rules, a post with no blow still rolls against the enemy.")
    if move.target and not move.single_grade_reason and len(move.world.standing_enemies) > 1:
        enemy_names = [enemy.name for enemy in move.world.standing_enemies]
        has_several_targets = (
            len(find_mentioned_names(move.post.text[:MAX_ANALYSED_TEXT_LENGTH], enemy_names)) > 1
        )
        opening = "A post has one roll, so its only target" if has_several_targets else "The target"
        remarks.append(f"{opening} is {move.target.display_name}; /target picks another.")
    return remarks + move.remarks
