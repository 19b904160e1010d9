"""Commands that set the audience of the text below them."""

import re

from pbem.game.commands.asides import separate_asides
from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.recipient_lists import split_recipient_names
from pbem.game.state_machine import (
    IN_ANY_PHASE,
    IN_PLAY,
    UNTIL_FINISHED,
    Trigger,
)
from pbem.rules import Refusal, Who, fold

MAX_TITLE_LENGTH = 60
MAX_SPEAKER_NAME_LENGTH = 40
_SPEAKER_END = re.compile(r":|\s[-–—]\s|\s(?=[\"“])")
_QUOTED_NAME = re.compile(r"^[\"“]([^\"“”]*)[\"”]$")
_GM_OR_PLAYER = Who.GM | Who.PLAYER
_PRIVATE_TRAITS = Trait.BLOCK | Trait.PRIVATE | Trait.ROUTES_PROSE


@register_command(
    "/scene [TITLE]",
    Who.GM,
    help_phases=UNTIL_FINISHED,
    traits=Trait.FOLLOWED_BY_PROSE | Trait.ROUTES_PROSE | Trait.NEEDS_RESUME | Trait.PUBLISHES_TEXT,
)
def handle_scene(context: CommandContext, segment: MessageSegment) -> None:
    """Narrate to the table. The first one opens round 1."""
    machine = context.session.machine
    if machine.is_paused and machine.can_fire(Trigger.START):
        raise Refusal('The game is paused. Put "/resume" on the line above.', form="/resume")
    if context.answers_application and not context.prose.is_explicitly_public:
        _keep_answer_private(context)
    context.prose.set_public_default()
    title = segment.get_text()
    if len(title) > MAX_TITLE_LENGTH:
        context.prose.add_prose(title)
        title = ""
    context.prose.add_title(title)
    context.requests.scene = MessageSegment(segment.name, title, segment.start, segment.end)


def _keep_answer_private(context: CommandContext) -> None:
    """Send the prose so far, which answers an application, to the applicant alone."""
    applicant = context.session.roster.get_seat(context.message.context.partner_seat_id)
    context.prose.add_aside([applicant] if applicant else [], context.prose.public_text)
    context.prose.public_texts.clear()


@register_command(
    "/as NAME",
    Who.GM,
    help_phases=IN_PLAY,
    traits=Trait.FOLLOWED_BY_PROSE | Trait.ROUTES_PROSE | Trait.PUBLISHES_TEXT,
)
def handle_as(context: CommandContext, segment: MessageSegment) -> None:
    """Speak the lines below as a non-player character, until "/end"."""
    name, *remainder = _SPEAKER_END.split(segment.args, maxsplit=1)
    name = _QUOTED_NAME.sub(r"\1", name.strip())
    if not 0 < len(name) <= MAX_SPEAKER_NAME_LENGTH:
        raise Refusal(
            "Give the speaker's name, and their words on the lines below it.", form="/as NAME: WORDS"
        )
    if player_name := next(
        (other for other in context.session.roster.players if fold(other) == fold(name)), None
    ):
        raise Refusal(f"{player_name} is a player's character.", form=f"/act {player_name}")
    context.prose.set_speaker(name)
    context.prose.add_prose("".join(remainder).strip())


@register_command(
    "/whisper NAME", _GM_OR_PLAYER, phases=IN_ANY_PHASE, help_phases=IN_PLAY, traits=_PRIVATE_TRAITS
)
def handle_whisper(context: CommandContext, segment: MessageSegment) -> None:
    """Send the lines below to one or more characters, or to "gm". The GM sees every whisper."""
    roster = context.session.roster
    seats = {name: seat for name, seat in context.get_player_seats().items() if seat is not context.seat}
    if not context.seat.is_gm or len(roster.gms) > 1:
        seats["GM"] = roster.gms[0]
    names, first_line = split_recipient_names(roster.replace_player_name(segment.args), seats)
    recipients = list({seats[name].id: seats[name] for name in names}.values())
    context.prose.switch_to_private(recipients, segment).parts.append(segment.get_text(first_line))


@register_command("/note", _GM_OR_PLAYER, traits=_PRIVATE_TRAITS)
def handle_note(context: CommandContext, segment: MessageSegment) -> None:
    """Keep the lines below as a private note. "/status" shows the latest."""
    context.prose.switch_to_private([], segment).parts.append(segment.get_text())


@register_command(
    "/ooc",
    _GM_OR_PLAYER,
    phases=IN_ANY_PHASE,
    help_phases=UNTIL_FINISHED,
    traits=Trait.BLOCK | Trait.ROUTES_PROSE,
)
def handle_ooc(context: CommandContext, segment: MessageSegment) -> None:
    """Send the lines below to the table, out of character."""
    if not segment.get_text():
        raise Refusal("There is nothing below it to send.", form="/ooc YOUR WORDS")
    if text := separate_asides(context, segment.get_text()):
        context.broadcast.talk_texts.append(text)


@register_command(
    "/end",
    Who.ANYONE,
    phases=IN_ANY_PHASE,
    traits=Trait.FOLLOWED_BY_PROSE | Trait.ROUTES_PROSE | Trait.DESTRUCTIVE,
)
def handle_end(context: CommandContext, segment: MessageSegment) -> None:
    """End a whisper, a note or any other block."""
    context.prose.switch_to_default()
