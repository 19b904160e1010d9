"""Calling the prose reader for one character in the published world."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from pbem.game.session.session import GameSession
from pbem.rules import ActionMenu, Call, Command, Order, Post, Refusal, When, Who
from pbem.rules.toolkit.reader.lexicon import ATTACK
from pbem.rules.toolkit.reader.reading import (
    MAX_CHOICE_COUNT,
    Interpretation,
    list_likely_actions,
    read_prose,
)

MAX_EARLIER_SCENE_COUNT = 3


def find_immediate_command(session: GameSession, name: str) -> Command | None:
    """Return the players' command `name` if it takes effect at once, and None if it is an order."""
    commands = (command for command in session.ruleset.commands if name in command.usage)  # a fast filter
    return next(
        (
            command
            for command in commands
            if command.name == name and command.when is not When.ORDER and Who.PLAYER in command.who
        ),
        None,
    )


def declare_actions(session: GameSession, post: Post, allows_commands: bool = False) -> ActionMenu | None:
    """Return the ruleset's action menu for `post`. Unless `allows_commands`, the menu has only orders."""
    menu = session.ruleset.declare_actions(session.world.current, post)
    if menu is None or allows_commands:
        return menu
    options = [option for option in menu.options if not find_immediate_command(session, option.command_name)]
    return replace(menu, options=options)


def find_order_error(session: GameSession, post: Post, orders: Sequence[Order]) -> str:
    """Return the reason why `post` would be illegal with `orders` added, or "". No state is modified."""
    post_orders = []
    try:
        for order in orders:
            command = find_immediate_command(session, order.name)
            if command and command.run:
                dice = session.dice.create_round_dice()
                command.run(
                    Call(
                        world=session.world.create_copy(),
                        dice=dice,
                        args=order.args,
                        character=post.character,
                    )
                )
            else:
                post_orders.append(order)
        session.ruleset.check_orders(
            session.world.current, Post(post.character, orders=(*post_orders, *post.orders))
        )
    except Refusal as refusal:
        return refusal.message
    return ""


def interpret_prose(session: GameSession, post: Post, menu: ActionMenu, text: str) -> Interpretation:
    """Return the interpretation of `text`, a part of `post`.

    If the target is unclear in this round's scene, earlier scenes are searched too.
    """
    find_error = cache(partial(find_order_error, session, post))  # a check may copy the whole world

    def read_with_scene(paragraphs: Sequence[str]) -> Interpretation:
        return read_prose(
            text,
            post.character,
            menu,
            "\n\n".join(paragraphs),
            lambda orders: find_error(tuple(orders)),
            is_standing_order=post.auto,
        )

    interpretation = read_with_scene(session.round.scene_texts)
    if interpretation.is_target_unclear and (earlier_paragraphs := _list_earlier_scenes(session)):
        return read_with_scene([*earlier_paragraphs, *session.round.scene_texts])
    return interpretation


def interpret_repeat_request(session: GameSession, post: Post, menu: ActionMenu) -> Interpretation:
    """Return a question that offers the previous round's legal orders, or else the likely ones of `menu`.

    If the only choice is an attack on the only enemy, and the previous round had no other order, it is done.
    """
    command_names = {option.command_name for option in menu.options}
    previous_orders = _list_previous_orders(session, post.character)
    choices = [
        order
        for order in previous_orders
        if order.name in command_names and not find_order_error(session, post, [order])
    ]
    reason = "This is what the last round's post did."
    if not choices:
        likely_actions = list_likely_actions(menu, lambda orders: find_order_error(session, post, orders))
        choices = [_parse_order(offer.command) for offer, _ in likely_actions]
        reason = "The last round has no action that can be repeated."
    attack_names = {option.command_name for option in menu.options if ATTACK in option.intents}
    is_only_attack = all(order.name in attack_names for order in [*previous_orders, *choices])
    if is_only_attack and len(choices) == len(menu.enemies) == 1:
        return Interpretation(tuple(choices))
    return Interpretation(choices=tuple(choices[:MAX_CHOICE_COUNT]), reason=reason)


def _parse_order(command_text: str) -> Order:
    name, _, args = command_text.removeprefix("/").partition(" ")
    return Order(name, args)


def _list_previous_orders(session: GameSession, character: str) -> list[Order]:
    main_round = session.get_published_round(session.round.number - 1)
    rounds = main_round.groups.values() if main_round else ()
    entries = (round.entries[character] for round in rounds if character in round.entries)
    return [order for entry in entries for order in entry.as_post(character).orders]


def _list_earlier_scenes(session: GameSession) -> list[str]:
    numbers = range(max(session.round.number - MAX_EARLIER_SCENE_COUNT, 1), session.round.number)
    rounds = filter(None, map(session.get_published_round, numbers))
    return [paragraph for round in rounds for paragraph in round.scene_texts]
