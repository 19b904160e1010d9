"""Converting a GM's correction of how a post was read to the equivalent commands."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from pbem.game.parsing.answers.request_words import has_phrase, normalize_sentence
from pbem.game.parsing.answers.requests import UNKNOWN_RULE_NAME, find_requests
from pbem.game.parsing.answers.sentences import MAX_SENTENCE_LENGTH
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.processing.error_messages import has_placeholder
from pbem.game.processing.prose_rulings import find_ruling_command
from pbem.game.processing.request_commands import (
    format_command,
    list_named_characters,
    propose_ruleset_command,
)
from pbem.game.session.prose import declare_actions, interpret_prose
from pbem.game.session.session import GameSession
from pbem.rules import Order, Post, When
from pbem.rules.toolkit.reader.picks import match_choice

_ELLIPSIS = re.compile(
    r"(?P<subject>\w+(?: \w+)??)(?P<predicate> (?:is|was) .{1,200}?),?"
    r" and so (?:is|was) (?P<other>\w+(?: \w+)?)\W*"
)
_STATED_MEANING = re.compile(
    r"(?P<subject>\w+(?: \w+){0,2}?) (?:obviously |clearly )?mean[st] (?P<object>.+)"
)
_CLAUSE_DELIMITER = re.compile(r"[,;]|\s[-–—]+\s|\s(?:and|so|but)\s")


def propose_corrections(session: GameSession, cast: Cast, sentence: str) -> list[str]:
    """Return a command for each clause of `sentence`, or [] unless each says what a post does."""
    if "?" in sentence or has_phrase("<not_a_correction>", [normalize_sentence(sentence, cast)]):
        return []
    commands = [
        propose_ruleset_command(session, cast, clause, When.RULING)
        or _propose_choice(session, cast, clause)
        or _propose_action(session, cast, clause, sentence)
        for sentence in _expand_ellipsis(session, cast, sentence)
        for clause in _CLAUSE_DELIMITER.split(sentence)
        if (words := normalize_sentence(clause, cast)) and not has_phrase("^<correction_filler>$", [words])
    ]
    return list(dict.fromkeys(commands)) if all(commands) else []


def _expand_ellipsis(session: GameSession, cast: Cast, sentence: str) -> list[str]:
    """Return one sentence for each character of `Sue is shooting it, and so is Raj`, or else `sentence`."""
    match = _ELLIPSIS.fullmatch(sentence)
    if match is None or not list_named_characters(session, cast, match["other"]):
        return [sentence]
    return [f"{subject}{match['predicate']}" for subject in (match["subject"], match["other"])]


def list_requested_commands(session: GameSession, cast: Cast, text: str) -> list[str]:
    """Return each complete command that `text` asks for or mentions, to offer it to the GM."""
    core_commands = (
        format_command(session, cast, request, text)
        for request in find_requests(text, cast)
        if request.rule_name != UNKNOWN_RULE_NAME
    )
    commands = [
        *list_ruleset_commands(session, cast, text),
        *filterfalse(has_placeholder, filter(None, core_commands)),
    ]
    return list(dict.fromkeys(filter(None, commands or [find_ruling_command(session, text)])))


def explains_command(session: GameSession, cast: Cast, text: str, segments: Sequence[MessageSegment]) -> bool:
    """Return whether `text` asks only for commands in `segments`, or says what they rule that a post does."""
    typed_commands = {f"/{segment.name} {segment.args}".strip() for segment in segments if segment.name}
    if not typed_commands:
        return False
    if (commands := list_requested_commands(session, cast, text)) and typed_commands.issuperset(commands):
        return True
    ruling_names = {command.name for command in session.ruleset.commands if command.when is When.RULING}
    arguments = " ".join(segment.args for segment in segments if segment.name in ruling_names)
    names = set(list_named_characters(session, cast, text))
    is_statement = has_phrase("^<stated_action>", [normalize_sentence(text, cast)])
    return is_statement and bool(names) and names <= set(list_named_characters(session, cast, arguments))


def list_ruleset_commands(session: GameSession, cast: Cast, text: str) -> list[str]:
    """Return the ruleset's command for each clause of `text` that asks for one."""
    commands = (
        propose_ruleset_command(session, cast, clause, when)
        for clause in _CLAUSE_DELIMITER.split(text[:MAX_SENTENCE_LENGTH].replace(". ", ", "))
        for when in (When.NOW, When.RULING, When.CIRCUMSTANCE)
    )
    return list(dict.fromkeys(filter(None, commands)))


def _propose_choice(session: GameSession, cast: Cast, clause: str) -> str:
    """Return `/act` with the choice of an open question that `Sue means the cop` selects, or ""."""
    match = _STATED_MEANING.fullmatch(clause.strip(" .!"))
    names = list_named_characters(session, cast, match["subject"]) if match else []
    entry = session.main_round.find_group(names[0]).entries.get(names[0]) if len(names) == 1 else None
    choice = match and entry and entry.reading and match_choice(match["object"], entry.reading.choices)
    return f"/act {names[0]} {choice}" if choice else ""


def _propose_action(session: GameSession, cast: Cast, clause: str, sentence: str) -> str:
    """Return `/act` with the order that `sentence` gives to the subject of its `clause`, if that is new."""
    is_emphatic = has_phrase("^<emphatic_action>$", [normalize_sentence(sentence, cast)])
    if not (is_emphatic or has_phrase("^<stated_action>", [normalize_sentence(clause, cast)])):
        return ""
    name = next(iter(list_named_characters(session, cast, clause)), None)
    if name is None:
        return ""
    with session.enter_group_of(name):
        entry = session.round.entries.get(name)
        order = _read_order(session, name, sentence) if entry else None
        is_new = entry and order and order not in entry.as_post(name).orders
    return f"/act {name} {order}" if is_new else ""


def _read_order(session: GameSession, name: str, sentence: str) -> Order | None:
    """Return the only order of the character `name` that `sentence` can mean, or None."""
    post = Post(name, sentence)
    menu = declare_actions(session, post)
    if menu is None or not menu.is_fight:
        return None
    interpretation = interpret_prose(session, post, menu, sentence)
    is_sole_target = interpretation.is_target_unclear and len(menu.enemies) == 1
    orders = interpretation.choices if is_sole_target else interpretation.orders
    return orders[0] if len(orders) == 1 and (is_sole_target or not interpretation.reason) else None
