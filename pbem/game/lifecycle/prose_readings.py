"""Interpreting a post's prose as orders. The prose is read once, on arrival, and the result is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from pbem.game.lifecycle.world_changes import commit_change, distribute_events
from pbem.game.messages.buttons import create_act_button
from pbem.game.model import PostEntry, ProseReading, Seat, WorldChange
from pbem.game.session.prose import (
    declare_actions,
    find_immediate_command,
    interpret_prose,
    interpret_repeat_request,
)
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.rules import GM, ActionMenu, Event, Offer, Order, Post, Tone, World
from pbem.rules.toolkit.reader.picks import is_repeat_request, match_choice
from pbem.rules.toolkit.reader.proposal import get_argument
from pbem.rules.toolkit.reader.reading import Interpretation

_NO_ACTION_TEXT = "The words take no action."


def update_reading(
    session: GameSession, character: str, entry: PostEntry, addition: PostEntry
) -> list[Order]:
    """Set the reading of `entry`, into which `addition` has just been merged.

    Return the immediate commands, such as `/spend`, that the new prose asks for.
    """
    previous = entry.reading
    if previous and any(order in previous.choices for order in addition.orders):
        entry.orders = [
            order for order in entry.orders if order in addition.orders or order not in previous.choices
        ]
    post = Post(character, entry.text, tuple(entry.orders), entry.subject)
    menu = declare_actions(session, post, allows_commands=not addition.proxy_author)
    if menu is None:
        entry.reading = None
        return []
    if entry.passed:
        entry.reading = ProseReading(is_fight=menu.is_fight, follows_pass=True)
        return []
    is_continued = previous is not None and previous.is_fight == menu.is_fight
    reading = (
        _retain_reading(previous, menu, addition)
        if previous and is_continued
        else ProseReading(is_fight=menu.is_fight)
    )
    entry.reading = reading
    if previous and not addition.text:
        return []
    is_whole_text = previous is None or (is_continued and menu.is_freestyle and not previous.follows_pass)
    menu = _prefer_used_tools(menu, reading.orders)
    interpretation = interpret_prose(session, post, menu, entry.text if is_whole_text else addition.text)
    if reading.is_open and (choice := match_choice(addition.text, reading.choices)):
        interpretation = Interpretation((*reading.orders, choice))
    elif menu.is_fight and not interpretation.orders and is_repeat_request(addition.text):
        interpretation = interpret_repeat_request(session, post, menu)
    _apply_interpretation(reading, interpretation, menu)
    commands = [order for order in reading.orders if find_immediate_command(session, order.name)]
    reading.orders = [order for order in reading.orders if order not in commands]
    return commands


def _prefer_used_tools(menu: ActionMenu, orders: Sequence[Order]) -> ActionMenu:
    """Return `menu` with the tool of each of `orders` as its option's default, for a change of target."""
    options = list(menu.options)
    for order, (index, option) in product(orders, enumerate(menu.options)):
        if order.name == option.command_name and "{tool}" in option.command and not option.is_extra:
            tools = [
                replace(tool, is_reserve=not order.args.endswith(f" {get_argument(tool)}"))
                for tool in option.tools
            ]
            if not all(tool.is_reserve for tool in tools):
                options[index] = replace(option, tools=tools)
    return replace(menu, options=options)


def _retain_reading(previous: ProseReading, menu: ActionMenu, addition: PostEntry) -> ProseReading:
    """Return a copy of `previous` without the orders that are no longer options in `menu`."""
    command_names = {option.command_name for option in menu.options}
    is_answered = any(order in previous.choices for order in addition.orders)
    return ProseReading(
        orders=[order for order in previous.orders if order.name in command_names],
        choices=previous.choices,
        reason=previous.reason,
        is_open=previous.is_open and not is_answered and previous.choices[0].name in command_names,
        is_fight=previous.is_fight,
        follows_pass=previous.follows_pass,
    )


def _apply_interpretation(reading: ProseReading, interpretation: Interpretation, menu: ActionMenu) -> None:
    """Merge `interpretation` into `reading`.

    A later action or refusal replaces the earlier action; purely descriptive prose changes nothing.
    """
    says_nothing = not (interpretation.orders or interpretation.reason or interpretation.is_refusal)
    if says_nothing or (interpretation.is_doubtful and reading.orders):
        return
    extra_names = {option.command_name for option in menu.options if option.is_extra}
    new_names = {order.name for order in interpretation.orders}
    is_only_extra = bool(new_names) and new_names <= extra_names and not interpretation.reason
    retained_orders = [
        order
        for order in reading.orders
        if order.name not in new_names and (is_only_extra or order.name in extra_names)
    ]
    reading.orders = [*retained_orders, *interpretation.orders]
    if not is_only_extra or any(order in reading.choices for order in interpretation.orders):
        reading.choices = list(interpretation.choices)
        reading.reason = interpretation.reason
        reading.is_open = bool(interpretation.choices)


def execute_commands(session: GameSession, seat: Seat, commands: Sequence[Order]) -> list[Event]:
    """Run the immediate `commands` for `seat`, and return the events for its receipt.

    A command that prose has already triggered in this round is skipped, so that a rewritten post does not
    repeat it.
    """
    events: list[Event] = []
    for command in commands:
        executed_commands = session.round.prose_commands.setdefault(seat.name, [])
        audience = get_audience(seat)
        if command in executed_commands:
            events.append(
                Event(audience, f'"{command}" was done already. To do it again, send that command.')
            )
            continue
        executed_commands.append(command)
        command_events = commit_change(session, WorldChange(order=command, character=seat.character))
        distribute_events(session, command_events, seat)
        events.append(Event(audience, f'Your words were read as "{command}".'))
        events += [event for event in command_events if audience.hears(event.audience)]
    return events


def close_question(session: GameSession, character: str) -> None:
    entry = session.round.entries.get(character)
    if entry and entry.reading:
        entry.reading.is_open = False
        entry.reading.choices = []
        entry.reading.reason = ""


def read_standing_order(session: GameSession, post: Post) -> Post:
    """Return the automatic `post` with the orders that its prose is interpreted as."""
    menu = declare_actions(session, post)
    if menu is None or post.passed or not post.text:
        return post
    orders = interpret_prose(session, post, menu, post.text).orders
    return replace(post, orders=(*orders, *post.orders), inferred=orders, idle=not orders)


def build_round_post(session: GameSession, character: str, entry: PostEntry) -> Post:
    """Return the `Post` to resolve for `entry`. If `entry` has no reading, its prose is interpreted now."""
    if entry.reading is None and not entry.provisional:
        update_reading(session, character, entry, PostEntry(proxy_author=character))
    post = entry.as_post(character)
    if _is_outside_fight(session, post, entry):
        return replace(post, orders=tuple(entry.orders), inferred=(), idle=True)
    return post


def _is_outside_fight(session: GameSession, post: Post, entry: PostEntry) -> bool:
    """Return whether a fight is in progress, and `entry` is table talk or predates the fight."""
    if entry.passed or (entry.reading.is_fight if entry.reading else not entry.provisional):
        return False
    menu = session.ruleset.declare_actions(session.world.current, post)
    return menu is not None and menu.is_fight


def iterate_reading_events(session: GameSession, post: Post, ruled_world: World) -> Iterator[Event]:
    """Yield the draft's report of how the prose of `post` was read. `ruled_world` has the GM's rulings."""
    name = post.character
    entry = session.round.entries.get(name)
    if post.vetoed or post.passed or entry is None or entry.reading is None:
        return
    if _is_outside_fight(session, post, entry):
        if not entry.orders:
            text = f"{name} posted before the fight began, and so takes no action in it."
            yield Event(GM, text, name, tone=Tone.DECISION, offer=create_act_button(name))
        return
    if post.inferred:
        orders_text = " and ".join(f'"{order}"' for order in post.inferred)
        yield Event(GM, f"The words were read as {orders_text}.", name, tone=Tone.GUESS)
    if not post.orders and _is_action_ruled(session, post, ruled_world):
        return
    if entry.reading.is_open:
        yield from _iterate_question_events(session, name, entry.reading)
    elif entry.reading.is_fight and not post.orders:
        yield Event(GM, f"{_NO_ACTION_TEXT} {entry.reading.reason}".strip(), name, tone=Tone.GUESS)


def _is_action_ruled(session: GameSession, post: Post, ruled_world: World) -> bool:
    """Return whether a ruling has set the action of `post`, so that its menu has no main action left."""

    def has_main_action(world: World) -> bool:
        menu = session.ruleset.declare_actions(world, post)
        return menu is not None and not all(option.is_extra for option in menu.options)

    has_rulings = bool(session.round.pre_resolution_changes)
    return has_rulings and not has_main_action(ruled_world) and has_main_action(session.world.current)


def remove_overruled_guesses(events: Sequence[Event]) -> list[Event]:
    """Return `events` without "no action" for each post from which the ruleset inferred an action."""
    guesses = [event for event in events if event.tone is Tone.GUESS]
    acting_names = {guess.about for guess in guesses if not guess.text.startswith(_NO_ACTION_TEXT)}
    return [
        event
        for event in events
        if not (event.about in acting_names and event.text.startswith(_NO_ACTION_TEXT))
    ]


def _iterate_question_events(session: GameSession, name: str, reading: ProseReading) -> Iterator[Event]:
    outcome = "nothing more" if reading.orders else "nothing"
    text = f"{name} has not yet said what their post does, so for now it does {outcome}. {reading.reason}"
    for choice in reading.choices:
        if find_immediate_command(session, choice.name):
            yield Event(GM, f'{text} They may mean "{choice}".', name, tone=Tone.DECISION)
        else:
            yield Event(
                GM, text, name, tone=Tone.DECISION, offer=Offer(choice.label, f"/act {name} {choice}")
            )
        text = "Or:"
