"""Merging the reply to an error into the message that the error holds."""

import re

from pbem.game.commands.registry import get_core_command_names
from pbem.game.model import (
    STORY_CONFIRMATION,
    WHOLE_MAIL,
    ErrorLocation,
    HeldMessage,
    IncomingMessage,
    MessageKind,
)
from pbem.game.parsing.addresses import ADDRESS_PATTERN
from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.answers.confirmations import MAX_ANSWER_LENGTH, Choice, parse_choice
from pbem.game.parsing.answers.remarks import is_interjection, is_opening_dismissal
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.command_parser import APPROVE_COMMAND, FINISH_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import has_command, lex_command
from pbem.game.parsing.prose import GM_NAME, split_words
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.processing.held_text import SKIP_COMMAND, HeldText, get_command_name
from pbem.game.processing.line_corrections import correct_error, correct_errors
from pbem.game.processing.sheet_corrections import (
    accept_corrected_sheets,
    accepts_sheet,
    holds_sheet,
)
from pbem.game.processing.story_claims import confirm_doubted_story

MAX_SHORT_ANSWER_WORD_COUNT = 8
MAX_SCANNED_LINE_COUNT = 200
RESENT_FRACTION = 0.8  # a reply that repeats this fraction of the held text replaces the whole text

_POST_ANSWER = re.compile(r"\s*post(?: it)?[\s.!]*", re.IGNORECASE)


def apply_correction(held: HeldMessage, reply: IncomingMessage) -> IncomingMessage | None:
    """Return the held message with `reply` merged in, or None if `reply` is an independent message.

    An approval does not resolve an invalid line: the held message is returned with that line unchanged.
    """
    assert held.error_location
    new_lines = reply.text.strip().splitlines()
    if not new_lines:  # the reply may supply a file that the held message lacked
        return held.message.with_files_of(reply) if reply.files else None
    new_lines = _remove_lead_in(new_lines, held)
    if has_match("skip_line", " ".join(split_words(reply.text[:MAX_ANSWER_LENGTH]))):
        new_lines = [f"/{SKIP_COMMAND}"]
    name = get_command_name(new_lines[0])
    if held.is_stale_answer:
        return _confirm_stale_answer(held, reply, name)
    if held.story_text and (story_text := confirm_doubted_story(held.story_text, reply.text)):
        return held.message.model_copy(update={"text": story_text}).with_files_of(reply)
    if _confirms_story(held, reply):
        return held.message.model_copy(update={"confirmed_questions": [STORY_CONFIRMATION]})
    if held.error_location.is_ending and (name == FINISH_COMMAND or _is_plain_yes(reply.text)):
        return _append_finish(held.message, new_lines if name == FINISH_COMMAND else [f"/{FINISH_COMMAND}"])
    return _merge_reply(held, reply, new_lines, name)


def _remove_lead_in(lines: list[str], held: HeldMessage) -> list[str]:
    """Return `lines` without a first line such as "oh ok" or "sorry, my bad", if a command follows it."""
    later_lines = "\n".join(lines[1:]).strip().splitlines()
    # "No" or "Not yet" above the command may refuse the approval that a held answer to a draft has.
    is_request = bool(held.error_location and held.error_location.is_request)
    may_drop_answer = is_request and held.message.context.kind is not MessageKind.DRAFT
    is_short_answer = may_drop_answer and len(lines[0].split()) <= MAX_SHORT_ANSWER_WORD_COUNT
    is_lead_in = is_interjection(lines[0]) or (is_short_answer and not get_command_name(lines[0]))
    is_lead_in = is_lead_in and "yes" not in lines[0].lower()
    if later_lines and is_opening_dismissal(lines[0]) and _survives_dismissal(later_lines, held):
        return later_lines
    return later_lines if is_lead_in and later_lines and lex_command(later_lines[0]) else lines


def _survives_dismissal(lines: list[str], held: HeldMessage) -> bool:
    """Return whether `lines`, below "never mind", still answer the error.

    "Never mind" may retract a held approval, so `lines` must then approve again or be `/skip`.
    """
    names = [get_command_name(line) for line in lines[:MAX_SCANNED_LINE_COUNT]]
    held_names = map(get_command_name, held.message.text.splitlines()[:MAX_SCANNED_LINE_COUNT])
    is_explicit = names[0] == SKIP_COMMAND or APPROVE_COMMAND in names
    return bool(names[0]) and (is_explicit or APPROVE_COMMAND not in held_names)


def _append_finish(message: IncomingMessage, finish_lines: list[str]) -> IncomingMessage:
    """Return `message` followed by `finish_lines`, with the confirmation of `/finish` already given."""
    lines = message.text.splitlines()
    lines = finish_lines if _repeats_text(finish_lines, lines) else [*lines, "", *finish_lines]
    update = {"text": "\n".join(lines), "confirmed_questions": [*message.confirmed_questions, WHOLE_MAIL]}
    return message.model_copy(update=update)


def _merge_reply(
    held: HeldMessage, reply: IncomingMessage, new_lines: list[str], name: str
) -> IncomingMessage | None:
    """Merge `new_lines`, the text of `reply`, into the held message. `name` is their first command."""
    assert held.error_location
    lines = held.message.text.splitlines()
    held_text = HeldText.split_lines(lines, held.error_location)
    is_resent = name != SKIP_COMMAND and _repeats_text(new_lines, [*held_text.before, *held_text.after])
    is_unresolved = (
        name == APPROVE_COMMAND
        and held_text.invalid
        and held.error_location.command not in (APPROVE_COMMAND, "sheet")
    )
    locations = [held.error_location, *held.other_error_locations]
    corrected_lines: list[str] | None
    if all(location.corrected_sheet for location in locations) and accepts_sheet(reply.text):
        corrected_lines = accept_corrected_sheets(lines, locations)
    elif all(location.proposed_command for location in locations) and _is_plain_yes(reply.text):
        corrected_lines = _accept_proposed_commands(lines, locations)
    elif is_resent and len(new_lines) > 1 and (name or not holds_sheet(held.error_location)):
        corrected_lines = new_lines
    elif held.error_location.is_request and (not name or _is_plain_yes(reply.text)):
        corrected_lines = _complete_request(held_text, reply.text)
    elif is_unresolved:
        corrected_lines = (
            lines if APPROVE_COMMAND in map(get_command_name, lines) else [*lines, "", "/end", "/approve"]
        )
        corrected_lines = [*corrected_lines, *(["/end", *new_lines[1:]] if new_lines[1:] else [])]
    elif held.other_error_locations and name:
        corrected_lines = correct_errors(lines, locations, new_lines)
    else:
        corrected_lines = correct_error(held_text, new_lines)
    if corrected_lines is None and not name and _disputes_error(held, reply):
        return held.message  # its error is reported again, so that its narration stays held
    if corrected_lines is None:
        return None
    # Held text retains its arrival time, but new text must not inherit it.
    has_prose = not all(map(get_command_name, filter(str.strip, new_lines)))
    adds_text = not is_resent and (name == "post" or (bool(held.error_location.command) and has_prose))
    is_unknown_request = held.error_location.is_request and not held.error_location.suggested_commands
    omitted_lines = held_text.invalid if is_unknown_request and name and not is_resent else []
    update = {
        "text": "\n".join(corrected_lines),
        "has_inferred_commands": held.message.has_inferred_commands or held.error_location.is_request,
        "omitted_texts": [*held.message.omitted_texts, *omitted_lines],
        "confirmed_questions": [],
        "arrived_at": reply.arrived_at if adds_text else held.message.arrived_at,
    }
    return held.message.model_copy(update=update).with_files_of(reply)


def _disputes_error(held: HeldMessage, reply: IncomingMessage) -> bool:
    """Return whether `reply` only comments on an error in a GM's answer to a draft."""
    if held.message.context.kind is not MessageKind.DRAFT or has_command(reply.text):
        return False
    answer = classify_answer(reply.text, Cast(GM_NAME, ()))
    return bool(answer.objections) and not (answer.needs_change or answer.narration)


def _confirm_stale_answer(held: HeldMessage, reply: IncomingMessage, name: str) -> IncomingMessage | None:
    """Return the held message if `reply` confirms it, None if `reply` is a query, or else `reply`."""
    assert held.error_location
    is_approval = name == APPROVE_COMMAND and len(remove_sign_off(reply.text).strip().splitlines()) == 1
    if _is_plain_yes(reply.text) or (
        is_approval and APPROVE_COMMAND in held.error_location.suggested_commands
    ):
        return held.message.model_copy(update={"arrived_at": reply.arrived_at}).with_files_of(reply)
    return None if name in get_core_command_names(Trait.QUERY) else reply


def _confirms_story(held: HeldMessage, reply: IncomingMessage) -> bool:
    """Return whether `reply` is "Post", in answer to an error about requests in prose."""
    location = held.error_location
    return bool(location and location.is_request) and _POST_ANSWER.fullmatch(reply.text) is not None


def _is_plain_yes(text: str) -> bool:
    """Return whether `text` is "Yes" or an equivalent, other than a word that approves a draft."""
    return parse_choice(text) == (Choice.YES, "") and not has_match(
        "approve_word", " ".join(split_words(text))
    )


def _complete_request(held_text: HeldText, text: str) -> list[str] | None:
    """Return the held lines with any address in `text` added to the request, or None if `text` is long.

    The request is then reported again, so that a short answer never becomes narration.
    """
    if len(text.split()) > MAX_SHORT_ANSWER_WORD_COUNT or has_command(text):
        return None
    addresses = ADDRESS_PATTERN.findall(text.lower())
    line = " ".join([held_text.invalid[0].rstrip(".!?"), *addresses]) if addresses else held_text.invalid[0]
    return held_text.replace_invalid([line])


def _accept_proposed_commands(lines: list[str], locations: list[ErrorLocation]) -> list[str]:
    for location in sorted(locations, key=lambda location: -location.start):
        lines = [*lines[: location.start], location.proposed_command, "", *lines[location.end :]]
    return lines


def _repeats_text(new_lines: list[str], held_lines: list[str]) -> bool:
    new_text = " ".join(" ".join(new_lines).casefold().split())
    lines = [" ".join(line.casefold().split()) for line in held_lines if line.strip()][:200]
    repeated_length = sum(len(line) for line in lines if line in new_text)
    return bool(lines) and repeated_length >= RESENT_FRACTION * sum(map(len, lines))
