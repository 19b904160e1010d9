"""Handling a short reply that corrects how a post was read, or answers its question. It is never story."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.game.commands.asides import send_remark_to_gm
from pbem.game.commands.context import CommandContext
from pbem.game.lifecycle.timeline import record_whisper
from pbem.game.messages.blocks import Block, Text
from pbem.game.messages.builders.post_receipt import build_choice_blocks
from pbem.game.model import MessageKind, PostEntry, ProseReading
from pbem.game.parsing.post_corrections import (
    Correction,
    find_best_names,
    get_pattern,
    has_name_as_subject,
    is_action_name,
    is_answer_phrase,
    is_noun_phrase,
    list_keywords,
    parse_correction,
    score_keyword,
)
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.processing.receipts import offer_to_post
from pbem.game.session.prose import declare_actions, find_order_error, interpret_prose
from pbem.rules import ActionMenu, ActionOption, Order, Post, Target, Tool
from pbem.rules.names import format_list
from pbem.rules.toolkit.reader.lexicon import ATTACK
from pbem.rules.toolkit.reader.picks import match_choice, parse_pick
from pbem.rules.toolkit.reader.proposal import build_default_proposal
from pbem.rules.toolkit.reader.reading import Interpretation, read_prose
from pbem.rules.words import remove_article

MAX_LISTED_NAME_COUNT = 6

_ARGUMENT_DELIMITER = re.compile(r" (?:with|using) ", re.IGNORECASE)
_DESCRIPTION = re.compile(r"[^\d,]{3,60}")
_CORRECTED_KINDS = (MessageKind.RECEIPT, MessageKind.ROUND)
_ACTION_COUNT_HINT = "To set the number of actions, number each one on a line of its own."
_FREESTYLE_HINT = (
    'Each action is read from its own words. To change one, send it again under its number: "1. …".'
)
_SINGLE_ACTION_HINT = "The number of actions is read from the post."


@dataclass(frozen=True, slots=True)
class Resolution:
    """The orders that a correction determines or, if there are none, the reason."""

    orders: Sequence[Order] = ()
    reason: str = ""
    cancels_action: bool = False  # the post's earlier action is removed, whether or not there are `orders`
    closes_question: bool = False  # the writer declines every choice, and the post stays as it is


def resolve_correction(context: CommandContext, text: str) -> Resolution | None:
    """Return the result of `text` as a correction of the sender's post, or None if it is not one."""
    message = context.message
    if message.context.kind not in _CORRECTED_KINDS or message.audience_choice or message.has_attachments:
        return None
    correction = parse_correction(remove_sign_off(text), context.seat.name)
    if correction is None or context.prose.is_explicitly_public:
        return None
    entry = _get_answered_entry(context)
    if correction.is_reversal and entry and entry.orders:  # later prose replaces any order but a typed one
        resolution = _CorrectionResolver(context, entry, correction).interpret_sentence()
        if resolution.orders:
            return resolution
    if message.context.kind is MessageKind.ROUND:  # only a reversal that changes the action is a correction
        reversal = (
            _CorrectionResolver(context, entry, correction).resolve_reply()
            if entry and correction.is_reversal
            else None
        )
        return reversal if reversal and reversal.orders else None
    if entry is not None:
        return _CorrectionResolver(context, entry, correction).resolve_reply()
    if correction.is_explicit and 0 < message.context.round < context.session.round.number:
        return Resolution(reason=f"Round {message.context.round} is already published.")
    return None


def report_unapplied_correction(context: CommandContext, text: str, reason: str) -> None:
    """Add `reason` and any open question to the receipt, with an offer to publish `text` as story."""
    entry = _get_answered_entry(context)
    blocks: list[Block] = [Text(f"Your post is unchanged. {reason}", "alert")]
    if entry and entry.reading and entry.reading.is_open:
        blocks += [
            Text("Reply with a number:"),
            *build_choice_blocks(context.session, entry.reading.choices),
        ]
        _show_answer_to_gm(context, text)
    elif entry:
        blocks.append(Text('To rewrite it, reply "/post" with the new text below.'))
    context.receipt.add_blocks(*blocks)
    offer_to_post(context, text, condition="If that was story")


def _show_answer_to_gm(context: CommandContext, text: str) -> None:
    """List an unclear answer in the draft, where the GM decides the question, or send it if that has gone."""
    if context.session.machine.is_in_review:
        send_remark_to_gm(context, text)
    else:
        record_whisper(context.session.main_round, context.seat, "the GM", text)


def resolve_described_target(context: CommandContext, order: Order) -> Order:
    """Return an illegal attack `order` with the name of the enemy that it describes, or else `order`.

    The description, as in `/attack vicar with bat`, is resolved as in prose. It must share no word with an
    enemy's name, so that an order about a fallen or ambiguous enemy is still refused.
    """
    session = context.session
    post = Post(context.seat.name)
    phrase = _ARGUMENT_DELIMITER.split(order.args)[0]
    if not _DESCRIPTION.fullmatch(phrase) or not find_order_error(session, post, [order]):
        return order
    menu = declare_actions(session, post) or ActionMenu()
    is_attack = any(option.command_name == order.name and ATTACK in option.intents for option in menu.options)
    if not is_attack or find_best_names(phrase, session.ruleset.enemies(session.world.current)):
        return order
    enemies = [replace(enemy, is_crowd=False) for enemy in menu.enemies]
    option = ActionOption(f"/{order.name} {{target}}", (ATTACK,), targets=enemies)
    target_menu = ActionMenu([option], enemies, menu.allies, is_fight=True)
    orders = interpret_prose(session, post, target_menu, f"I attack the {remove_article(phrase)}.").orders
    if len(orders) != 1:
        return order
    resolved_order = replace(order, args=orders[0].args + order.args[len(phrase) :])
    return order if find_order_error(session, post, [resolved_order]) else resolved_order


def _get_answered_entry(context: CommandContext) -> PostEntry | None:
    round = context.session.round
    is_current = context.message.context.round in (0, round.number)
    return round.entries.get(context.seat.name) if is_current else None


def _get_argument(item: Target | Tool) -> str:
    return item.name if item.argument is None else item.argument


def _expand_subject(words: str) -> str:
    return re.sub(r"^im\b", "I am", words)


class _CorrectionResolver:
    def __init__(self, context: CommandContext, entry: PostEntry, correction: Correction) -> None:
        self._session = context.session
        self._correction = correction
        self._post = Post(context.seat.name)
        self._menu = declare_actions(self._session, self._post) or ActionMenu()
        self._reading = entry.reading or ProseReading()
        self._orders = entry.as_post(context.seat.name).orders
        self._has_explicit_orders = bool(entry.orders)
        command_names = {order.name for order in [*self._orders, *self._reading.choices]}
        self._options = [option for option in self._menu.options if option.command_name in command_names]
        self._targets = {target.name: target for option in self._options for target in option.targets}
        self._tools = {tool.name: tool for option in self._options for tool in option.tools}
        self._names = [*self._targets, *self._tools]

    def resolve_reply(self) -> Resolution | None:
        correction = self._correction
        if self._declines_action():
            return self._remove_action()
        if correction.denies_attack and not (correction.rejects_choices and self._reading.is_open):
            return self._resolve_denial()
        if correction.disputes_count:
            return Resolution(reason=_ACTION_COUNT_HINT if self._menu.is_freestyle else _SINGLE_ACTION_HINT)
        if self._reading.is_open and (choice := self._match_choice()):
            return Resolution([choice])
        if resolution := self._resolve_self_reference() or self._resolve_action_name():
            return resolution
        is_contradiction = correction.is_contradiction and not correction.is_explicit
        if is_contradiction and self._menu.is_freestyle and self._orders:
            return Resolution(self.interpret_sentence().orders, _FREESTYLE_HINT)
        has_writer = not set(list_keywords(self._post.character)).isdisjoint(correction.intended.split())
        if has_writer or not is_noun_phrase(correction.intended, self._names):
            return self.interpret_sentence() if correction.is_explicit else self._resolve_unclear_answer()
        if not (correction.is_explicit or self._reading.is_open or self._is_implicit_correction()):
            return None
        if not correction.is_explicit and has_name_as_subject(correction.intended, self._targets):
            return Resolution(reason=self._describe_choices()) if self._reading.is_open else None
        return self._resolve_noun_phrase()

    def _declines_action(self) -> bool:
        """Return whether the reply says that the post takes no action, and asks for nothing else."""
        correction = self._correction
        reading = self._reading
        if correction.denies_action or not reading.is_open:
            return correction.denies_action
        if correction.rejects_choices:
            return not correction.intended or bool(
                get_pattern("action_denial").fullmatch(correction.intended)
            )
        is_yes_no_question = len(reading.choices) == 1 or Interpretation(reason=reading.reason).is_doubtful
        return correction.is_refusal and is_yes_no_question

    def _remove_action(self) -> Resolution:
        if self._reading.is_open:
            return Resolution(closes_question=True)
        if self._has_explicit_orders:  # the reply may describe only the prose beside them
            return Resolution(reason='To take no action, reply "/pass".')
        return Resolution(cancels_action=True) if self._orders else Resolution(reason="It takes no action.")

    def _resolve_self_reference(self) -> Resolution | None:
        """Make the writer the target, if the reply is only a word such as "herself"."""
        correction = self._correction
        name = self._post.character
        if name not in self._targets or not get_pattern("self_reference").fullmatch(correction.intended):
            return None
        return self._replace_arguments([name], [])

    def _resolve_action_name(self) -> Resolution | None:
        """Select the option that the reply only names, whether or not the question offered it."""
        if not (self._reading.is_open or self._correction.is_explicit):
            return None
        options = [
            option
            for option in self._menu.options
            if any(is_action_name(self._correction.intended, name) for name in option.names)
        ]
        if len(options) != 1:
            return None
        orders = build_default_proposal(options[0]).build_orders()
        if len(orders) == 1:
            return self._validate_orders(orders)
        commands = format_list((f'"{order}"' for order in orders), "or")
        return Resolution(reason=f"For that, reply {commands}.")

    def _resolve_unclear_answer(self) -> Resolution | None:
        """Repeat an open question if the reply is worded as an answer and states no action."""
        correction = self._correction
        if not (self._reading.is_open and (correction.has_marker or is_answer_phrase(correction.intended))):
            return None
        interpretation = interpret_prose(self._session, self._post, self._menu, correction.intended)
        has_action = interpretation.orders or (interpretation.choices and not interpretation.is_doubtful)
        if has_action or interpretation.is_refusal:
            return None
        return Resolution(reason=self._describe_choices())

    def _resolve_denial(self) -> Resolution:
        """Replace the post's action with the one that the reply states, or else with none."""
        correction = self._correction
        sentence = _expand_subject(correction.intended)
        interpretation = interpret_prose(self._session, self._post, self._menu, sentence)
        if interpretation.orders and not interpretation.reason:
            return Resolution(interpretation.orders, cancels_action=True)
        if correction.rejected and correction.intended and is_noun_phrase(correction.intended, self._names):
            return self._resolve_noun_phrase()  # `I'm not attacking Frank, the mummy`
        reason = interpretation.reason or "The rest of your reply is not an action that is possible now."
        return Resolution(reason=reason if sentence else "", cancels_action=True)

    def _match_choice(self) -> Order | None:
        choices = self._reading.choices
        intended = self._correction.intended
        number = 1 if len(choices) == 1 and get_pattern("affirmation").fullmatch(intended) else None
        number = number or parse_pick(intended)
        if number and number <= len(choices):
            return choices[number - 1]
        return match_choice(intended, choices)

    def _is_implicit_correction(self) -> bool:
        """Return whether the reply is only a name from the menu, or has such a name and "no" or "not"."""
        correction = self._correction
        keywords = list_keywords(f"{correction.intended} {correction.rejected}")
        matches = [any(score_keyword(keyword, name) for name in self._names) for keyword in keywords]
        if correction.has_marker:
            return any(matches) or bool(
                self._names and get_pattern("other_choice").fullmatch(correction.intended)
            )
        return bool(matches) and all(matches)

    def _selects_other(self) -> bool:
        correction = self._correction
        is_only_rejection = bool(correction.rejected) and not correction.intended
        return is_only_rejection or bool(get_pattern("other_choice").fullmatch(correction.intended))

    def interpret_sentence(self) -> Resolution:
        words = self._correction.intended.removeprefix("to ")
        sentence = f"I {words}" if words != self._correction.intended else _expand_subject(words)
        interpretation = interpret_prose(self._session, self._post, self._menu, sentence)
        if interpretation.reason or not interpretation.orders:
            return Resolution(reason=interpretation.reason or self._describe_choices())
        return self._validate_orders(interpretation.orders)

    def _resolve_noun_phrase(self) -> Resolution:
        tools = find_best_names(self._correction.intended, self._tools)
        return self._replace_arguments(self._find_targets(), tools)

    def _replace_arguments(self, targets: list[str], tools: list[str]) -> Resolution:
        """Replace the target, the tool or both in the order, or in the first choice, that has them."""
        if len(targets) > 1 or len(tools) > 1:
            names = targets if len(targets) > 1 else tools
            return Resolution(reason=f"That fits {format_list(names[:MAX_LISTED_NAME_COUNT])}.")
        reading = self._reading
        candidates = reading.choices if reading.is_open else self._orders
        replacements = (self._replace_names(order, targets, tools) for order in candidates)
        orders = list(dict.fromkeys(filter(None, replacements)))
        question = Interpretation(reason=reading.reason)
        if reading.is_open and not (targets or question.is_target_unclear or question.is_doubtful):
            del orders[1:]  # the first has the target that the post implies
        offered_orders = [choice for choice in reading.choices if reading.is_open and choice in orders]
        if not tools and question.is_target_unclear:
            del offered_orders[1:]  # the first has the tool that the post implies
        matches = offered_orders or orders
        if len(matches) == 1:
            return self._validate_orders(matches)
        if tools and not matches:
            return Resolution(reason="The weapon is read from the words of the post.")
        return Resolution(reason="That fits several choices." if matches else self._describe_choices())

    def _find_targets(self) -> list[str]:
        correction = self._correction
        if not self._selects_other():
            return find_best_names(correction.intended, self._targets) or self._find_described_targets()
        current_arguments = " ".join(order.args for order in self._orders)
        rejected_names = find_best_names(correction.rejected or current_arguments, self._targets)
        return [name for name in self._targets if rejected_names and name not in rejected_names]

    def _find_described_targets(self) -> list[str]:
        """Return the enemy that the scene describes as the reply does, as in "the one in the top hat"."""
        phrase = self._correction.intended
        if len(self._targets) < 2 or not phrase.startswith("the ") or find_best_names(phrase, self._tools):
            return []
        # The reader accepts any description for a crowd, which would make every phrase a match.
        enemies = [replace(enemy, is_crowd=False) for enemy in self._menu.enemies]
        option = ActionOption("/attack {target}", (ATTACK,), targets=enemies)
        scene = "\n\n".join(self._session.round.scene_texts)
        menu = ActionMenu([option], enemies, self._menu.allies, is_fight=True)
        orders = read_prose(f"I attack {phrase}.", self._post.character, menu, scene).orders
        arguments = [order.args for order in orders]
        return [name for name, target in self._targets.items() if _get_argument(target) in arguments]

    def _replace_names(self, order: Order, targets: list[str], tools: list[str]) -> Order | None:
        """Return `order` with each of `targets` and `tools`, or None if it has no argument to replace."""
        options = [option for option in self._options if option.command_name == order.name]
        # Several options may share a command, and differ in the text before their first placeholder.
        options.sort(key=lambda option: not f"{order} ".startswith(option.command.partition("{")[0]))
        option = next(iter(options), None)
        if option is None or not (targets or tools):
            return None
        arguments = f" {order.args} "
        replacements: list[tuple[list[str], Sequence[Target | Tool]]] = [(targets, option.targets)]
        if "{tool}" in option.command or not targets:
            replacements.append((tools, option.tools))
        for names, items in replacements:
            new_values = [_get_argument(item) for item in items if item.name in names]
            old_values = [value for value in map(_get_argument, items) if value and f" {value} " in arguments]
            if names and not (new_values and old_values):
                return None
            if names:
                arguments = arguments.replace(f" {max(old_values, key=len)} ", f" {new_values[0]} ", 1)
        return Order(order.name, arguments.strip())

    def _validate_orders(self, orders: Sequence[Order]) -> Resolution:
        if not self._reading.is_open and all(order in self._orders for order in orders):
            return Resolution(reason=f'It already counts as "{orders[0]}".')
        error = find_order_error(self._session, self._post, orders)
        return Resolution(reason=error) if error else Resolution(orders)

    def _describe_choices(self) -> str:
        if self._reading.is_open:
            return "It is not clear which choice you mean."
        sentences = [
            f"The {label} can be: {', '.join(list(names)[:MAX_LISTED_NAME_COUNT])}."
            for label, names in (("target", self._targets), ("weapon", self._tools))
            if names
        ]
        reason = "Your correction names nothing that its action can use."
        return " ".join([reason, *sentences]) if sentences else "Your mail reads as a correction of it."
