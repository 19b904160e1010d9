"""The `error` message: every error in a mail, and the state that lets a short reply correct them."""

import re
from difflib import get_close_matches

from pbem.game.commands.errors import (
    CommandError,
    EndingRefusal,
    MessageRejected,
    PrivateRollRefusal,
    RequestRefusal,
    SheetRefusal,
    UnknownCommandRefusal,
)
from pbem.game.commands.hints import get_synonym_target
from pbem.game.commands.registry import get_core_command_names
from pbem.game.messages.blocks import Block, Bullets, Offers, Text, Verbatim, Writing
from pbem.game.messages.buttons import APPROVE_BUTTON, POST_BUTTON, YES_NO_BUTTONS
from pbem.game.model import ErrorLocation, HeldMessage, IncomingMessage, MessageKind
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.rolls import INLINE_ROLL_PREFIX
from pbem.game.processing.sheet_corrections import format_sheet_command
from pbem.rules import Offer
from pbem.rules.names import format_list
from pbem.rules.wording import counted

MAX_LISTED_ERROR_COUNT = 20

_NAMED_COMMAND = re.compile(r"(?<![\w/])/([a-z]+)")
_END_LINE = re.compile(r"^/end$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\b(?!(?:HP|XP|GM|DC)\b)[A-Z]{2,}\b|[\[…]")
_QUOTED_TEXT = re.compile(r'"([^"/\n]{1,60})"')
_STORY_BUTTON = Offer("Those words are story", "Story")
_SKIP_BUTTON = Offer("Do the rest without it", "/skip")


def build_error_message(
    message: IncomingMessage, rejection: MessageRejected
) -> tuple[list[Block], HeldMessage | None]:
    """Return the blocks of the error, and the message that its token holds."""
    text = message.text if rejection.held_text is None else rejection.held_text
    lines = text.splitlines()
    errors = sorted(rejection.errors, key=lambda error: error.segment.start if error.segment else -1)
    errors = errors[:MAX_LISTED_ERROR_COUNT]
    locations = [location for error in errors if (location := _locate_error(error))]
    typed_text = _END_LINE.sub("", message.text)  # a correction joins its parts with `/end`
    original_blocks = [Text("You wrote:", "quiet"), Verbatim(typed_text)] if typed_text.strip() else []
    if len(locations) < len(errors):
        return [*_describe_error(errors[0], ""), *original_blocks], None

    held_message = HeldMessage(
        message=message.model_copy(update={"text": text}),
        error_location=locations[0],
        other_error_locations=locations[1:],
        story_text=rejection.story_text,
    )
    if rejection.held_text is not None and locations[0].start == locations[0].end:
        buttons = [APPROVE_BUTTON, *([_STORY_BUTTON] if rejection.story_text else [])]
        blocks = [*_describe_error(errors[0], ""), Offers(buttons, said=True)]
        if any(map(lex_command, lines)):
            blocks.append(Text("Your commands are held, and will be done with your answer."))
    elif locations[0].is_request:
        blocks = _describe_requests(errors, locations, lines, message.context.kind is MessageKind.DRAFT)
        original_blocks = original_blocks if len(lines) > 1 else []
    elif len(errors) == 1 and isinstance(errors[0].refusal, SheetRefusal):
        return _describe_sheet_error(errors[0].refusal, locations[0], lines), held_message
    elif len(errors) == 1 and locations[0].command == "sheet":
        instructions = Text("Your sheet is held. Reply with only the lines that you want to add or change.")
        blocks = [*_describe_error(errors[0], lines[locations[0].start]), instructions]
    else:
        blocks = _describe_invalid_lines(errors, locations, lines)
        if len([line for line in lines if line.strip()]) == 1:
            original_blocks = []
    if rejection.preview:
        introduction = "This narration is kept, and the table will read it if you answer this mail:"
        if message.context.kind is MessageKind.APPLICATION:
            introduction = "This is kept, and only the applicant will read it:"
        blocks += [Text(introduction), Writing(rejection.preview)]
    return [*blocks, *original_blocks], held_message


def _describe_sheet_error(refusal: SheetRefusal, location: ErrorLocation, lines: list[str]) -> list[Block]:
    """Return the error blocks for a mail whose errors are all in one sheet."""
    has_other_text = any(map(str.strip, [*lines[: location.start], *lines[location.end :]]))
    outcome = (
        "Nothing in your mail was done yet. The sheet"
        if has_other_text
        else "The sheet is not accepted yet. It"
    )
    command_line = format_sheet_command(location, lines)
    instructions = "It is held. Reply with only the lines that you want to add or change"
    if refusal.accepted_text:
        instructions += ', or with "Yes" to send it as shown'
    label = "Send this sheet" if refusal.accepted_text else "Finish this sheet"
    return [
        Text(f"{outcome} has {counted(len(refusal.problems), 'thing')} to fix:", "alert"),
        *_build_sheet_blocks(refusal),
        Text(f"{instructions}."),
        Offers([Offer(label, f"{command_line}\n{refusal.corrected_sheet}")], said=True),
    ]


def _build_sheet_blocks(refusal: SheetRefusal) -> list[Block]:
    keys = refusal.changed_keys
    changes = f', with a suggestion for {format_list(keys)} that needs your "Yes"' if keys else ""
    return [Bullets(refusal.problems), Text(f"Here it is again{changes}:"), Verbatim(refusal.corrected_sheet)]


def _describe_invalid_lines(
    errors: list[CommandError], locations: list[ErrorLocation], lines: list[str]
) -> list[Block]:
    cause = "this line" if len(errors) == 1 else f"these {len(errors)} lines"
    blocks: list[Block] = [Text(f"Nothing in your mail was done, because of {cause}:")]
    for error, location in zip(errors, locations, strict=True):
        blocks += [Verbatim(lines[location.start]), *_describe_error(error, lines[location.start])]
    if len(errors) > 1:
        instructions = "The rest is held. Reply with the corrected lines alone, and all of it will be done."
        blocks += [Text(instructions), Offers([Offer("Do the rest without them", "/skip")])]
    elif len([line for line in lines if line.strip()]) > 1:
        instructions = "The rest is held. Reply with the corrected line alone, and all of it will be done."
        blocks += [Text(instructions), Offers([_SKIP_BUTTON])]
    return blocks


def _describe_error(error: CommandError, invalid_line: str) -> list[Block]:
    refusal = error.refusal
    if isinstance(refusal, SheetRefusal):
        return _build_sheet_blocks(refusal)
    blocks: list[Block] = [Text(refusal.message, "alert")]
    example = refusal.form or error.usage
    if example and example != invalid_line.strip().lower():
        introduction = "Try" if refusal.form else "The command looks like this"
        blocks.append(Text(f'{introduction}: "{example}"'))
    if command := _get_proposed_command(error):
        blocks += [Text('Reply "Yes" for that.'), Offers([Offer("Make that ruling", command)], said=True)]
    return blocks


def _get_proposed_command(error: CommandError) -> str:
    """Return the command that `error` proposes for a line of prose, or "" if it has a placeholder."""
    form = error.refusal.form
    is_prose = error.segment is not None and not error.segment.name and not error.refusal.command
    return form if is_prose and lex_command(form) and not has_placeholder(form) else ""


def has_placeholder(command: str) -> bool:
    return _PLACEHOLDER.search(command) is not None


def _describe_requests(
    errors: list[CommandError], locations: list[ErrorLocation], lines: list[str], answers_draft: bool
) -> list[Block]:
    blocks: list[Block] = [Text("Nothing in your mail was done yet.")]
    for error, location in zip(errors, locations, strict=True):
        form = f' "{error.refusal.form}"' if error.refusal.form else ""
        blocks += [Verbatim(lines[location.start]), Text(error.refusal.message + form, "alert")]
    if all(location.proposed_command for location in locations):
        instruction = 'Reply "Yes" to do that, with the rest of your mail'
        button = YES_NO_BUTTONS[0]
    else:
        instruction = "Reply with the whole command, and all of your mail will be done"
        forms = "\n".join(filter(None, (error.refusal.form for error in errors)))
        button = Offer("Fill it in", forms) if forms else Offer("List the commands", "/help")
    text = f'{instruction}. Or reply "Post" to leave your words as they are, or "No" to drop the mail.'
    if answers_draft and len(lines) > 1:
        text += " If the rest of your mail approves the draft, it is published too."
    return [*blocks, Text(text), Offers([button, POST_BUTTON, YES_NO_BUTTONS[1]], said=True)]


def _locate_error(error: CommandError) -> ErrorLocation | None:
    segment = error.segment
    if segment is None:
        return None
    private_names = get_core_command_names(Trait.PRIVATE)
    # `/vote` is not a misspelling of `/note`.
    is_public = segment.name in get_core_command_names(Trait.PUBLISHES_TEXT)
    is_private = get_synonym_target(segment.name) in private_names or (
        not is_public and get_close_matches(segment.name, private_names, cutoff=0.65)
    )
    # An unknown command may have been intended to make the following text private.
    is_unknown = isinstance(error.refusal, UnknownCommandRefusal)
    is_roll_error = not segment.name and error.refusal.command.startswith(INLINE_ROLL_PREFIX)
    refusal = error.refusal
    quotation = _QUOTED_TEXT.search(refusal.message) if segment.name else None
    return ErrorLocation(
        invalid_text=quotation[1] if quotation else "",
        explanation=refusal.message if quotation else "",
        corrected_sheet=refusal.accepted_text if isinstance(refusal, SheetRefusal) else "",
        proposed_command=_get_proposed_command(error),
        is_request=isinstance(refusal, RequestRefusal),
        is_ending=isinstance(refusal, EndingRefusal),
        command=segment.name,
        start=segment.start,
        end=segment.end,
        private=bool(is_private or is_unknown),
        suggested_commands=_NAMED_COMMAND.findall(error.refusal.form),
        invalid_roll=error.refusal.command if is_roll_error else "",
        is_roll_private=isinstance(error.refusal, PrivateRollRefusal),
    )
