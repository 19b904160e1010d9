"""Handling a player's mail that is wholly out of character, although it has no `OOC:` marker."""

import re

from pbem.game.commands.context import CommandContext
from pbem.game.lifecycle.posts import submit_post
from pbem.game.messages.blocks import Block, Glossary, Offers
from pbem.game.messages.builders.absence import build_away_blocks
from pbem.game.messages.builders.relay import relay_talk
from pbem.game.messages.buttons import NEW_CHARACTER_BUTTON
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.model import PARAGRAPH_SEPARATOR, PostEntry
from pbem.game.parsing.addresses import ADDRESS_PATTERN
from pbem.game.parsing.lexer import has_command
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.table_talk import TableTalk, Topic, classify_table_talk
from pbem.game.processing.receipts import offer_to_post
from pbem.game.session.characters import is_dead
from pbem.rules import Offer, Who

_ACRONYM = re.compile(r"\b[A-FH-Z]{2}\b")  # XP or HP, but not GM


def process_unmarked_talk(context: CommandContext, text: str, talk: TableTalk) -> None:
    """Relay `text` as talk, pass the round if `talk` asks to, and suggest the command for its topic."""
    session = context.session
    seat = context.seat
    is_pass = Topic.PASS in talk.topics and is_post_awaited(context)
    if is_pass:
        result = submit_post(session, seat, seat, PostEntry(passed=True), context.message, replaces=False)
        context.receipt.add_blocks(*result.receipt_blocks)
        if talk.clause_count == 1:
            return
    if has_command(context.message.text):
        _relay_text(context, text, "Your remark")
    else:
        _relay_text(context, text)
        _add_advice(context, talk)
    if not (is_pass or (is_dead(session, seat.character) and has_command(context.message.text))):
        offer_to_post(context, text, context.message.files, "If that was your post")


def extract_talk_paragraphs(context: CommandContext, text: str) -> str:
    """Relay as talk the first or last paragraph of a post if it is out of character, and return the rest."""
    paragraphs = text.split(PARAGRAPH_SEPARATOR)
    for index in (0, -1):
        is_introduced = any(paragraph.rstrip().endswith(":") for paragraph in paragraphs[:index])
        if len(paragraphs) < 2 or is_introduced or context.message.has_attachments:
            break
        talk = classify_table_talk(paragraphs[index], context.cast)
        is_certain = talk and (Topic.DEPARTURE in talk.topics or not talk.unknown_clause_count)
        if talk and is_certain and Topic.PASS not in talk.topics:
            _relay_text(context, paragraphs.pop(index), "One paragraph")
            _add_advice(context, talk, has_post=True)
    return PARAGRAPH_SEPARATOR.join(paragraphs)


def _add_advice(context: CommandContext, talk: TableTalk, has_post: bool = False) -> None:
    session = context.session
    seat = context.seat
    receipt = context.receipt
    if Topic.DEPARTURE in talk.topics:
        receipt.add_text(
            'You are still in the game. To leave it, reply "/leave". '
            f"The GM can hand {seat.name} to someone else."
        )
        receipt.add_blocks(Offers([Offer("Leave the game", "/leave")], said=True))
        addresses = ADDRESS_PATTERN.findall(context.message.text.lower())
        address = addresses[0] if len(addresses) == 1 else "ADDRESS"
        advice = f'"/handover {seat.name} {address}" gives the character to someone else.'
        session.messages.send_notice(ALL_GMS, f"{seat.name}'s player may be leaving", advice)
    elif is_dead(session, seat.character):
        receipt.add_blocks(Offers([NEW_CHARACTER_BUTTON]))
    elif Topic.ABSENCE in talk.topics:
        receipt.add_blocks(*build_away_blocks(session, seat, context.message))
    elif is_post_awaited(context) and not has_post:
        instructions = session.ruleset.how_to_post if Topic.RULES_QUESTION in talk.topics else ""
        receipt.add_text(f"Reply to this mail with your post. {instructions}".strip())
    if Topic.RULES_QUESTION in talk.topics:
        receipt.add_blocks(*_describe_related_commands(context))
        receipt.add_text('"/help" lists what you can do, and "/status" shows your sheet and the deadline.')


def _describe_related_commands(context: CommandContext) -> list[Block]:
    """Return the help of each ruleset command whose name, or an acronym in whose help, the message has."""
    words = set(split_words(context.message.text))
    entries = [
        (command.usage, command.summary)
        for command in context.session.ruleset.commands
        if Who.PLAYER in command.who
        and not words.isdisjoint([command.name, *map(str.lower, _ACRONYM.findall(command.summary))])
    ]
    return [Glossary(entries)] if entries else []


def is_post_awaited(context: CommandContext) -> bool:
    session = context.session
    return session.machine.is_collecting and context.seat in session.list_missing_players(session.now)


def _relay_text(context: CommandContext, text: str, subject: str = "Your mail") -> None:
    """Send `text` to the table or, if posts are sealed, only to the GMs, in case it was a post."""
    session = context.session
    if session.state.settings.table == "open":
        relay_talk(session, context.seat, text, "out of character", context.file_router.claim_files())
        context.receipt.add_text(
            f"{subject} reads as out of character, so the table got it as talk, not as story."
        )
    else:
        context.prose.add_aside(session.roster.gms, text)
        context.receipt.add_text(f"{subject} reads as out of character, so it is not in the story.")
