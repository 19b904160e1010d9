"""`/edit`, which corrects the story without sending mail to the table."""

import re

from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.lifecycle.edits import edit_story
from pbem.game.messages.blocks import Text, Writing
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.state_machine import IN_ANY_PHASE
from pbem.rules import Refusal, Who

MAX_EDIT_LENGTH = 2000
EXCERPT_MARGIN = 80  # characters of context on each side of the correction

_ARGUMENT_PATTERNS = [
    re.compile(
        rf"(?:round )?(?P<number>\d{{1,9}})?[:,]? ?{quote}(?P<old>.+?){quote}{separator}"
        rf"{quote}(?P<new>.*){quote}\.?",
        re.IGNORECASE,
    )
    for quote, separator in [
        ('["“”„«»]', " ?(?:to|with|->|=>|→|,)? ?"),
        (
            "['‘’]",
            ",? (?:(?:to|with|->|=>|→) )?",
        ),  # the space distinguishes a quotation mark from an apostrophe
    ]
]


@register_command('/edit [ROUND] "OLD" "NEW"', Who.GM | Who.PLAYER, phases=IN_ANY_PHASE, help_phases=())
def handle_edit(context: CommandContext, segment: MessageSegment) -> None:
    """Correct the latest story text that has OLD: any as a GM, your own as a player."""
    patterns = _ARGUMENT_PATTERNS if len(segment.args) <= MAX_EDIT_LENGTH else []
    match = next(filter(None, (pattern.fullmatch(segment.args) for pattern in patterns)), None)
    if match is None or not match["old"].strip():
        raise Refusal(
            f"Put the old words and the new in quotation marks, in at most {MAX_EDIT_LENGTH:,} characters."
        )
    new_text = match["new"]
    if len(find_asides(new_text, context.cast)) > len(find_asides(match["old"], context.cast)):
        raise Refusal("The table reads the corrected text, so send its private part on a line of its own.")
    requested_number = int(match["number"] or 0) or None
    round_number, text = edit_story(context.session, context.seat, match["old"], new_text, requested_number)
    if text.strip():
        excerpt = _cut_excerpt(text, new_text)
        context.receipt.add_blocks(Text(f"Round {round_number} now reads:"), Writing(excerpt))
    else:
        context.receipt.add_text(f"That text is removed from round {round_number}.")


def _cut_excerpt(text: str, new_text: str) -> str:
    """Return the last `new_text` in `text`, with the whole words within `EXCERPT_MARGIN` of it."""
    position = max(text.rfind(new_text), 0)
    start = position - EXCERPT_MARGIN
    end = position + len(new_text) + EXCERPT_MARGIN
    before = "…" + text[start:position].partition(" ")[2] if start > 0 else text[:position]
    after = text[position:end].rsplit(" ", 1)[0] + "…" if end < len(text) else text[position:]
    return before + after
