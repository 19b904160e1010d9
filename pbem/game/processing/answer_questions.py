"""Wording the response to a GM's answer that has an objection."""

from collections.abc import Sequence

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.messages.blocks import Text
from pbem.game.parsing.answers.classifier import Objection
from pbem.game.parsing.command_parser import (
    MessageSegment,
)
from pbem.game.processing.prose_rulings import propose_ruling_command
from pbem.game.processing.reading_corrections import list_requested_commands
from pbem.game.processing.request_commands import list_named_characters
from pbem.rules import Refusal, Tone
from pbem.rules.names import format_list

MAX_QUOTE_LENGTH = 200
MAX_OFFERED_COMMAND_COUNT = 3

_HOW_TO_ANSWER = 'Reply "Approve" to publish, or "Veto: REASON" to reopen the round.'
_HOW_TO_ANSWER_APPLICATION = (
    'Reply "Approve" to accept it, with any changed lines of the sheet below, '
    'or "Veto: REASON" to send it back.'
)
_HOW_TO_CHANGE = (
    ' To change it first, "/veto NAME: REASON" strikes a post, and /edit "OLD" "NEW" corrects words.'
)
_EARLIER_NARRATION_NOTE = (
    ' Your earlier narration still goes out with the round, unless you send "/withdraw".'
)
_CHANGE_RULES = frozenset({"qualified_approval", "requested_change", "objection"})
_RULE_DESCRIPTIONS = {
    "retraction": "takes an answer back",
    "refusal": "holds the draft back",
    "deferred_answer": "puts your answer off",
    "qualified_approval": "approves only in part, or on a condition",
    "partial_agreement": "approves only in part",
    "unmet_condition": "sets a condition",
    "requested_change": "asks for a change, which only a command can make",
    "question": "is a question",
}


def format_question(context: CommandContext, objections: Sequence[Objection], remarks: Sequence[str]) -> str:
    """Return the question whether the GM approves. It names what is left out: `objections` and `remarks`."""
    instructions = _HOW_TO_ANSWER_APPLICATION if context.answers_application else _HOW_TO_ANSWER
    if not objections:
        return f"Is that an approval? {instructions}"
    description = "is neither a plain approval nor story"
    if context.answers_application:
        description = "is not a plain approval"
    description = _RULE_DESCRIPTIONS.get(objections[0].rule, description)
    if commands := _list_requested_commands(context, objections) or _list_draft_offers(context, objections):
        instructions += f" To correct it first, reply {_format_commands(commands)}."
    elif objections[0].rule in _CHANGE_RULES and context.answers_draft:
        instructions += _HOW_TO_CHANGE
    omitted_texts = [*(objection.text for objection in objections[1:]), *remarks]
    omission = "Those words are left out"
    omission += f", and so is {quote_text(' '.join(omitted_texts))}" if omitted_texts else ""
    omission += "" if omission.endswith(('."', '!"', '?"')) else "."
    if context.session.round.narration:
        omission += _EARLIER_NARRATION_NOTE
    is_refused = any(objection.rule in ("refusal", "retraction") for objection in objections)
    opening = "" if is_refused else "Is that an approval? "
    return f"{opening}{quote_text(objections[0].text)} {description}. {omission} {instructions}"


def create_ruling_error(
    context: CommandContext, text: str, line_index: int, omitted_text: str
) -> CommandError:
    message = (
        'This reads like a ruling, which only a command can make. If it is story, put it below "/scene".'
    )
    if line_index == 0:
        message += " You then get a revised draft to approve." if context.answers_draft else ""
        message += f" Left out: {quote_text(omitted_text)}" if omitted_text else ""
    refusal = Refusal(message, propose_ruling_command(context.session, text))
    return CommandError(refusal, MessageSegment("", "", line_index, line_index + 1))


def report_omitted_objections(context: CommandContext, objections: Sequence[Objection]) -> None:
    """Add `objections`, which are beside a revision of the draft, to the receipt."""
    if not objections:
        return
    text = f"Not acted on, and left out of the story: {quote_text(_join_texts(objections))}"
    if commands := _list_requested_commands(context, objections):
        text += f" If you meant it, reply {_format_commands(commands)}."
    text += _EARLIER_NARRATION_NOTE if context.session.round.narration else ""
    context.receipt.outcome_blocks.append(Text(text, "quiet"))


def quote_text(text: str) -> str:
    return f'"{text[:MAX_QUOTE_LENGTH].strip()}"'


def _list_requested_commands(context: CommandContext, objections: Sequence[Objection]) -> list[str]:
    if not context.answers_draft:
        return []
    commands = list_requested_commands(context.session, context.cast, _join_texts(objections))
    return [command for command in commands if command not in context.message.text]


def _list_draft_offers(context: CommandContext, objections: Sequence[Objection]) -> list[str]:
    """Return the commands that the draft offers for the first character whom `objections` name."""
    name = next(iter(list_named_characters(context.session, context.cast, _join_texts(objections))), None)
    if name is None or not context.answers_draft:
        return []
    draft = context.session.main_round.find_group(name).draft
    events = sorted(draft.events if draft else [], key=lambda event: event.tone is not Tone.DECISION)
    return [event.offer.command for event in events if event.offer and name in event.offer.command]


def _join_texts(objections: Sequence[Objection]) -> str:
    return " ".join(objection.text for objection in objections)


def _format_commands(commands: Sequence[str]) -> str:
    return format_list([f'"{command}"' for command in commands[:MAX_OFFERED_COMMAND_COUNT]], "or")
