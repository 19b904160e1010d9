"""Inferring `/vote` from a reply to a ballot, or from "I vote…" in any other mail."""

import re

from pbem.game.commands.context import CommandContext
from pbem.game.messages.builders.ballots import list_open_ballots
from pbem.game.model import Ballot, IncomingMessage, Seat
from pbem.game.parsing.ballots import find_option
from pbem.game.parsing.lexer import has_command
from pbem.game.parsing.prose import mask_speech
from pbem.game.parsing.sheets.choices import has_remark, list_named_options
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.session.session import GameSession
from pbem.rules.names import format_list

_STATED_VOTE = re.compile(r"(?:^|[.!?] )(I vote [^.!?\n]{1,120})(?=[.!\n]|\Z)", re.IGNORECASE | re.MULTILINE)


def infer_vote(session: GameSession, seat: Seat, message: IncomingMessage) -> str:
    """Return the text of `message` with `/vote OPTION` if it selects an option of a ballot, or else ""."""
    if not (session.state.ballots and seat.is_player) or has_command(message.text):
        return ""
    text = remove_sign_off(message.text)
    for ballot in session.state.ballots:
        if ballot.number == message.context.ballot_number:
            return _infer_answer(ballot, text)
    match = _STATED_VOTE.search(mask_speech(text))
    ballots = list_open_ballots(session, seat) if match else []
    options = [option for ballot in ballots if match and (option := find_option(ballot, match[1]))]
    if len(options) != 1:
        return ""
    return f"{text}\n/vote {options[0]}" if has_remark(text, options[0]) else f"/vote {options[0]}"


def _infer_answer(ballot: Ballot, text: str) -> str:
    """Return `/vote` for `text`, a reply to `ballot`. Its other words go to the GM, unless it is secret."""
    option = find_option(ballot, text)
    if not option:  # `/vote` reports an unclear choice; as prose, a secret vote would reach the GM
        is_vote = bool(list_named_options(text, ballot.options)) and (ballot.is_secret or "?" not in text)
        return f"/vote {' '.join(re.sub('[:?]', '', text).split())}" if is_vote else ""
    if not has_remark(text, option):
        return f"/vote {option}"
    if not ballot.is_secret:
        return f"{text}\n/vote {option}"
    single_line = " ".join(re.sub(r"[:?\n]", ". ", text).split())  # `/vote` reports the omitted remark
    return f"/vote {single_line if find_option(ballot, single_line) == option else option}"


def report_missing_vote(context: CommandContext) -> None:
    """Tell a player whose reply to a ballot selects no option that they have not voted."""
    number = context.message.context.ballot_number
    for ballot in list_open_ballots(context.session, context.seat) if number else ():
        if ballot.number == number and context.seat.is_player and context.seat.character not in ballot.votes:
            commands = format_list((f'"/vote {option}"' for option in ballot.options), "or")
            context.receipt.add_text(f"You have not voted yet. Reply {commands}.")
