"""The remarks in a GM's answer to a draft: each goes to the table as talk, or to nobody."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pbem.game.commands.context import CommandContext
from pbem.game.messages.blocks import Text
from pbem.game.parsing.answers.classifier import Answer
from pbem.game.parsing.answers.remarks import (
    addresses_player,
    addresses_table,
    is_addressed_remark,
    is_talk_in_answer,
)
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.talk import find_talk
from pbem.game.processing.answer_questions import quote_text

MAX_PARAGRAPH_COUNT = 50  # later paragraphs are not searched for remarks to a player

_CLOSING_WORDS = re.compile(r"^(the end[.!]) +", re.IGNORECASE | re.MULTILINE)  # story, even before a remark


def mark_talk(context: CommandContext, text: str, may_approve: bool, finishes_game: bool) -> str:
    """Return `text` with `OOC:` before each paragraph that is a remark to a player or to the table."""
    if context.session.main_round.is_split:  # talk would reach every group
        return text
    paragraphs = (_CLOSING_WORDS.sub("\\1\n\n", text) if finishes_game else text).split("\n\n")
    remarks = [
        paragraph
        for previous, paragraph in pairwise(["", *paragraphs[:MAX_PARAGRAPH_COUNT]])
        if not previous.rstrip().endswith(":")  # which introduces a letter or a sign
        and (
            is_addressed_remark(paragraph, context.cast)
            or (may_approve and is_talk_in_answer(paragraph, context.cast, finishes_game))
        )
    ]
    if not remarks or find_asides(text, context.cast) or find_talk(text):
        return text
    _report_talk(context, remarks)
    return "\n\n".join(
        f"OOC: {paragraph.strip()}" if paragraph in remarks else paragraph for paragraph in paragraphs
    )


def relay_personal_remarks(context: CommandContext, answer: Answer, finishes_game: bool) -> None:
    """Move each courtesy to a named player from `answer.remarks` to the table's talk."""
    is_for_players = addresses_table if finishes_game else addresses_player
    if texts := [remark for remark in answer.remarks if is_for_players(remark, context.cast)]:
        answer.remarks = [remark for remark in answer.remarks if remark not in texts]
        context.broadcast.talk_texts += texts
        _report_talk(context, texts)


def report_remarks(context: CommandContext, remarks: Sequence[str]) -> None:
    """Add `remarks`, which nobody else gets, to the receipt."""
    if remarks:
        context.omitted_remarks += remarks
        text = f"Left out, as not being story: {quote_text(' '.join(remarks))}"
        context.receipt.outcome_blocks.append(Text(text, "quiet"))


def _report_talk(context: CommandContext, texts: Sequence[str]) -> None:
    text = f"Sent to the table out of character: {quote_text(' '.join(texts))}"
    context.receipt.outcome_blocks.append(Text(text, "quiet"))
