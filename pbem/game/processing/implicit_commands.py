"""Inferring the commands that a sender intended but did not type."""

import re
from itertools import takewhile

from pbem.game.commands.registry import get_core_command_names
from pbem.game.commands.sheet_validation import MAX_INPUT_LENGTH
from pbem.game.model import IncomingMessage, MessageKind, Seat, SeatRole
from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.answers.confirmations import Choice, is_courtesy, parse_choice
from pbem.game.parsing.answers.request_words import has_phrase
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.command_parser import SCENE_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import has_command, lex_command
from pbem.game.parsing.post_corrections import find_replacement
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.choices import find_choice, has_remark
from pbem.game.parsing.sheets.prose_fields import MAX_PROSE_LENGTH, extract_fields, infer_fields
from pbem.game.parsing.sheets.reader import INFERRED_MARKER, count_fields, is_addressed_to_gm, read_sheet
from pbem.game.parsing.sheets.vocabulary import NAME_KEY, WORDS, SheetKeys
from pbem.game.parsing.sign_offs import is_personal_name, remove_sign_off
from pbem.game.parsing.table_talk import classify_table_talk
from pbem.game.processing.amended_approvals import infer_amended_approval
from pbem.game.processing.exact_requests import replace_exact_requests
from pbem.game.processing.held_text import get_command_name
from pbem.game.processing.implicit_votes import infer_vote
from pbem.game.session.characters import is_replaceable, needs_character
from pbem.game.session.session import GameSession
from pbem.game.session.sheets import get_sheet_keys, normalize_sheet
from pbem.rules import fold
from pbem.rules.sheets import is_field_line, parse_field_key

MAX_SCANNED_LINE_COUNT = 200  # a sheet without `/sheet` must begin within this many lines

_GREETING_BEFORE_NAME = re.compile(r"\A\s*([^:\n]{1,40}[.!,]) (?=name:)", re.IGNORECASE)


def infer_implicit_command(session: GameSession, seat: Seat, message: IncomingMessage) -> IncomingMessage:
    """Insert an omitted command: the slash of `help`, `/premade` for a name, or `/sheet` above a form."""
    text = (
        _infer_bare_command(seat, message)
        or infer_offered_command(session, message)
        or _infer_admission(session, seat, message)
        or infer_amended_approval(session, seat, message)
        or _infer_scene(seat, message)
        or _infer_retraction(session, seat, message)
        or infer_vote(session, seat, message)
        or _infer_character_command(session, seat, message)
    )
    return (
        message.model_copy(update={"text": text})
        if text
        else replace_exact_requests(session, seat, message) or message
    )


def _infer_bare_command(seat: Seat, message: IncomingMessage) -> str:
    word = message.text.strip().removesuffix(".").lower()
    is_bare_command = word in get_core_command_names(Trait.SLASH_OPTIONAL)
    may_omit_slash = seat.is_player or (seat.role is SeatRole.INVITED and word == "help")
    return (
        f"/{word}"
        if is_bare_command and may_omit_slash and message.context.kind is not MessageKind.WHISPER
        else ""
    )


def infer_offered_command(session: GameSession, message: IncomingMessage) -> str:
    """Return `message` with its opening "Yes" replaced by the commands that a receipt offered, or else "".

    "OK" only acknowledges the receipt. A command that is typed below "Yes" overrides a similar offer.
    """
    reply_context = message.context
    if not (
        reply_context.offered_command
        and reply_context.sent_kind is not MessageKind.ERROR  # an error inherits the receipt's context
        and session.machine.is_in_play
        and message.text.lower().lstrip().startswith("y")
    ):
        return ""
    choice, remainder = parse_choice(message.text)
    if choice is not Choice.YES:
        return ""
    typed_lines = list(filter(lex_command, remainder.splitlines()))
    offered_lines = [
        line
        for line in reply_context.offered_command.splitlines()
        if not any(_is_similar_command(line, typed_line) for typed_line in typed_lines)
    ]
    return "\n".join([*offered_lines, "", remainder]).strip()


def _is_similar_command(offered_line: str, typed_line: str) -> bool:
    """Return whether two lines have one command, and a common argument unless `offered_line` has no name."""
    has_name = any(word.isalpha() for word in offered_line.split()[1:])
    is_same_command = get_command_name(offered_line) == get_command_name(typed_line)
    return is_same_command and (not has_name or offered_line.split()[1].lower() in typed_line.lower())


def _infer_admission(session: GameSession, seat: Seat, message: IncomingMessage) -> str:
    """Return `/admit NAME` if `message` is a GM's plain approval of the notice of a late post, or else ""."""
    author = session.roster.get_seat(message.context.partner_seat_id)
    if not (seat.is_gm and message.context.kind is MessageKind.NOTICE and author):
        return ""
    answer = classify_answer(message.text, session.roster.create_cast(seat))
    is_approval = answer.approves and not (answer.objections or answer.narration)
    is_admission = is_approval or has_phrase("^<admission>$", [" ".join(split_words(message.text))])
    return f"/admit {author.name}" if is_admission and "?" not in message.text else ""


def _infer_scene(seat: Seat, message: IncomingMessage) -> str:
    """Return a GM's reply to a round with `/scene` in place of "Add this to the story:", or else ""."""
    first_line, _, later_text = message.text.strip().partition("\n")
    remark, _, lead_in = f". {first_line}".rpartition(". ")
    if not (seat.is_gm and message.context.kind is MessageKind.ROUND and lead_in.rstrip().endswith(":")):
        return ""
    is_lead_in = has_match("lead_in", " ".join(split_words(lead_in))) and later_text.strip()
    return f"{remark[2:]}\n/{SCENE_COMMAND}\n{later_text}".strip() if is_lead_in else ""


def _infer_retraction(session: GameSession, seat: Seat, message: IncomingMessage) -> str:
    """Return `/post` or `/withdraw` if `message` opens with "scratch that", or else ""."""
    reply_context = message.context
    is_own_thread = reply_context.kind in (MessageKind.RECEIPT, MessageKind.ROUND)
    answers_offer = reply_context.held_message is not None  # the receipt was for talk, and not for the post
    if answers_offer or not (is_own_thread and seat.is_player and session.machine.is_collecting):
        return ""
    round = session.main_round.find_group(seat.character)
    replacement = find_replacement(remove_sign_off(message.text))
    if replacement is None or reply_context.round != round.number or seat.character not in round.entries:
        return ""
    if is_courtesy(replacement):
        return "/withdraw"
    is_talk = classify_table_talk(replacement, session.roster.create_cast(seat))  # "wrong thread, sorry"
    return f"/withdraw\n\n{replacement}" if is_talk else f"/post\n{replacement}"


def _infer_character_command(session: GameSession, seat: Seat, message: IncomingMessage) -> str:
    expects_sheet = message.context.kind is MessageKind.INVITATION or seat.role is SeatRole.INVITED
    if expects_sheet:
        return (
            _infer_premade(session, seat, message.text)
            or _infer_sheet(session, seat, message.text, True)
            or _infer_prose_sheet(session, seat, message.text, True)
        )
    if seat.is_between_characters or (seat.is_player and is_replaceable(session, seat.character)):
        return _infer_sheet(session, seat, message.text, False) or _infer_prose_sheet(
            session, seat, message.text, False
        )
    keys = [
        parse_field_key(line) for line in message.text.splitlines()[:MAX_SCANNED_LINE_COUNT] if ":" in line
    ]
    if seat.is_player and keys[:1] == [fold(NAME_KEY)] and not WORDS.secret_keys.isdisjoint(keys):
        # As a post, the text would publish the secret.
        return _infer_sheet(session, seat, message.text, False)
    return ""


def _infer_premade(session: GameSession, seat: Seat, text: str) -> str:
    """Return `/premade NAME` if `text` selects that character, or else "".

    A longer message is kept above the command.
    """
    if not (session.state.premades and needs_character(session, seat)) or has_command(text):
        return ""
    name = find_choice(text, session.state.premades)
    if not name or sum(map(bool, map(parse_field_key, text.splitlines()))) > 1:
        return ""
    has_message = has_remark(text, name) and not any(map(is_field_line, text.splitlines()))
    return f"{text}\n/premade {name}" if has_message else f"/premade {name}"


def _infer_sheet(session: GameSession, seat: Seat, text: str, is_expected: bool) -> str:
    """Return `text` with `/sheet` above its fields. Unless `is_expected`, they must include a name."""
    keys = get_sheet_keys(session, seat.address)
    lines = _GREETING_BEFORE_NAME.sub(r"\1\n", text).splitlines()
    command_index = next((index for index, line in enumerate(lines) if line.startswith("/")), len(lines))
    if _is_pasted_sheet(session, "\n".join(lines[:command_index])[:MAX_INPUT_LENGTH], keys):
        greeting_lines = list(takewhile(lambda line: not line.strip() or is_addressed_to_gm(line), lines))
        return "\n".join([*greeting_lines, "/sheet", *lines[len(greeting_lines) :]])
    field_counts = [count_fields(line, keys) for line in lines[: min(command_index, MAX_SCANNED_LINE_COUNT)]]
    start = next((index for index, count in enumerate(field_counts) if count), None)
    if start is None:
        return ""
    leading_lines = [line for line in lines[:start] if line.strip() and not is_addressed_to_gm(line)]
    if not leading_lines or (start == 1 and is_personal_name(lines[0].partition(",")[0])):
        start = 0  # a greeting goes to the GM with the application, and a title line is the name
    fields = read_sheet("\n".join(lines[start : len(field_counts)])[:MAX_INPUT_LENGTH], keys).fields
    is_revision = seat.application or seat.sheet
    is_sheet = NAME_KEY in fields or (is_expected and (sum(field_counts) > 1 or (is_revision and fields)))
    return "\n".join([*lines[:start], "/sheet", *lines[start:]]) if is_sheet else ""


def _infer_prose_sheet(session: GameSession, seat: Seat, text: str, is_expected: bool) -> str:
    """Return `/sheet` with the fields in the prose `text`, which is kept as a note, or else "".

    A question, or a message that is not `is_expected` to be a sheet, needs more explicit fields.
    """
    if (
        (is_expected and seat.character)
        or seat.application
        or len(text) > MAX_PROSE_LENGTH
        or has_command(text)
    ):
        return ""
    text = " ".join(text.split())
    keys = get_sheet_keys(session, seat.address)
    fields = extract_fields(text, keys)
    inferred_fields = infer_fields(text, keys)
    if "?" in text or not is_expected:
        is_sheet = len(fields) > 1 and len(inferred_fields | fields) > 2
    else:
        is_sheet = (
            len(fields) > 1 or NAME_KEY in inferred_fields | fields or len(inferred_fields | fields) > 2
        )
    if not is_sheet:
        return ""
    marker_lines = [INFERRED_MARKER] if inferred_fields.keys() - fields.keys() or len(fields) < 2 else []
    ordered_fields = dict.fromkeys(keys.form_keys, "") | inferred_fields | fields
    lines = [f"{key}: {value}" for key, value in ordered_fields.items() if value]
    return "\n".join(["/sheet", *marker_lines, *lines, f"Notes: {text}"])


def _is_pasted_sheet(session: GameSession, text: str, keys: SheetKeys) -> bool:
    """Return whether `text` has a name field only after normalisation, as a stat block or BBCode does."""
    normalized_text = normalize_sheet(session, text)
    has_name_line = any(keys.find_key(parse_field_key(line)) == NAME_KEY for line in text.splitlines())
    return (
        normalized_text != text and not has_name_line and NAME_KEY in read_sheet(normalized_text, keys).fields
    )
