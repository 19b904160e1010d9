"""Separating the asides in a message's text, and queuing them for their readers."""

from pbem.game.commands.context import CommandContext
from pbem.game.model import AudienceChoice, Seat
from pbem.game.parsing.addresses import MAX_LABEL_WORD_COUNT
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.asides.aside import Aside
from pbem.game.parsing.asides.detector import find_argument_asides, find_asides
from pbem.game.parsing.prose import GM_NAME, Span, remove_spans
from pbem.rules import Refusal

MAX_ASIDE_COUNT = 50  # in one message

_GENERAL_REQUEST_RULES = frozenset({"asks_to_conceal", "excludes_a_reader", "label_excludes_readers"})


def separate_asides(context: CommandContext, text: str, is_whisper: bool = False) -> str:
    """Queue each aside in `text` as a whisper or a note, and return the remaining text.

    Unless the sender has chosen an audience, each unclear aside is recorded, which causes the message to be
    held.
    """
    asides = find_asides(text, context.cast)
    if is_whisper:  # a whisper is already private, so a request for privacy needs no confirmation
        asides = [aside for aside in asides if aside.rule not in _GENERAL_REQUEST_RULES]
    return _resolve_asides(context, text, asides)


def separate_argument_asides(context: CommandContext, arguments: str) -> str:
    """Queue each enclosed aside in a command's `arguments`, and return the remaining arguments."""
    return _resolve_asides(context, arguments, find_argument_asides(arguments, context.cast))


def separate_whisper_remainder(context: CommandContext, text: str) -> str:
    """Treat `text` as an unclear aside if it follows an `/end` that may close only a whisper's `/as`."""
    whisper = context.prose.possibly_open_text
    if whisper is None or not text.strip():
        return text
    readers = tuple(seat.character for seat in whisper.recipients if seat.is_player)
    aside = Aside(0, len(text), text, "ambiguous_end", readers, is_certain=False)
    return _resolve_asides(context, text, [aside])


def send_remark_to_gm(context: CommandContext, text: str) -> None:
    """Queue `text`, a command's free text, as a whisper to the GM unless it is a courtesy."""
    if not is_courtesy(text):
        context.prose.add_aside(list_private_recipients(context), text.lstrip(" -–—:,"))


def keep_unused_words(context: CommandContext, arguments: str, address_count: int = 1) -> None:
    """Keep the words beside the addresses in a GM's `arguments` as a note, unless they may be names."""
    words = [word for word in arguments.split() if "@" not in word]
    if len(words) > MAX_LABEL_WORD_COUNT * address_count:
        send_remark_to_gm(context, " ".join(words))


def _resolve_asides(context: CommandContext, text: str, asides: list[Aside]) -> str:
    choice = context.message.audience_choice
    if unclear_asides := [aside for aside in asides if not aside.is_clear]:
        if choice is AudienceChoice.PRIVATE:
            context.prose.add_aside(list_private_recipients(context), text)
            return ""
        if choice is None:
            context.prose.unclear_asides += [(text, aside) for aside in unclear_asides]
    return move_asides(
        context, text, [aside for aside in asides if aside.is_clear or choice is AudienceChoice.SPLIT]
    )


def move_asides(context: CommandContext, text: str, asides: list[Aside]) -> str:
    """Queue each of `asides` for its readers, and return the remainder of `text`."""
    if len(context.prose.private_texts) + len(asides) > MAX_ASIDE_COUNT:
        raise Refusal(f"A mail holds at most {MAX_ASIDE_COUNT} whispers and asides.")
    for aside in asides:
        context.prose.add_aside(list_readers(context, aside), aside.text)
    return remove_spans(text, [Span(aside.start, aside.end) for aside in asides])


def list_readers(context: CommandContext, aside: Aside) -> list[Seat]:
    if aside.readers in (None, (), (GM_NAME,)):
        return list_private_recipients(context)
    return [context.get_player_seats()[name] for name in aside.readers or ()]


def list_private_recipients(context: CommandContext) -> list[Seat]:
    """Return the recipients of the sender's private text: the first GM, or none if the sender is a GM."""
    return [] if context.seat.is_gm else context.session.roster.gms[:1]
