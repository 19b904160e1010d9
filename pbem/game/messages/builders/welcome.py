"""The `invitation` message, and the `welcome` message of each role."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pbem.game.messages.blocks import (
    Block,
    Bullets,
    Files,
    Glossary,
    Heading,
    Offers,
    Section,
    Text,
    Verbatim,
    Writing,
)
from pbem.game.messages.builders.premades import build_premade_blocks
from pbem.game.messages.builders.recap import build_catch_up_blocks
from pbem.game.messages.builders.round import send_round
from pbem.game.messages.builders.situation import build_sheet_panels
from pbem.game.model import MessageKind, Seat, SeatRole
from pbem.game.parsing.sheets.vocabulary import DESCRIPTION_KEY, WORDS
from pbem.game.scheduling.pace import describe_pace
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.game.session.sheets import get_form
from pbem.rules import Offer, When, Who, fold

_SETUP_COMMANDS = [
    ("/set title TEXT", "Name the game."),
    ("/invite ADDRESS…", "Send players a form, with your pitch below it. You approve each sheet."),
    ("/add ADDRESS", "Or seat a player yourself, with their sheet on the lines below."),
    ("/premade", "Offer a ready-made character, with its sheet on the lines below."),
    ("/set pace 2d", "Change how long a round lasts."),
    ("/scene TITLE", "Start the first round, with your opening on the lines below."),
]
_HELP_COMMAND = ("/help all", "Everything else.")


def send_gm_welcome(session: GameSession, seat: Seat) -> None:
    is_in_setup = session.machine.is_in_setup
    blocks: list[Block] = [
        Text(
            f"You are the GM of {_describe_game(session)}. Run it by replying to its mails, "
            "with each command on its own line."
        ),
        Glossary([*_SETUP_COMMANDS, _HELP_COMMAND] if is_in_setup else [_HELP_COMMAND]),
        Text('When a round closes you get a draft of the results. Reply "Approve", and the table gets them.'),
        Text(
            'In play, "/close" ends a round early, "/extend 1d" gives more time, "/invite" adds a newcomer, '
            'and "/handover NAME ADDRESS" gives a character to someone else. "/help" has enemies and rulings.'
        ),
    ]
    if is_in_setup:
        _, form = get_form(session, seat.address)
        blocks += [Section("What a sheet looks like"), Verbatim(form)]
    _send_welcome(session, seat, blocks)


def send_player_welcome(session: GameSession, seat: Seat, needs_recap: bool) -> None:
    is_in_setup = session.machine.is_in_setup
    pace = describe_pace(session.state.settings.pace)
    progress = "Round 1 follows." if is_in_setup else "The story is under way."
    with session.enter_group_of(seat.character):
        prompts = session.world.get_view(get_audience(seat)).prompts if is_in_setup else ()
    blocks = [
        Text(f"You play {seat.name} in {session.ruleset.title}, with a round {pace}. {progress}"),
        Text(f"Reply to each round's mail. {session.ruleset.how_to_post}"),
        *build_sheet_panels(session, seat),
        *map(Text, prompts),
        Text(
            f"Miss a deadline, and {seat.name} is played cautiously. "
            '"GM:" lines reach only the GM, who sees all whispers.'
        ),
        Offers([Offer("Set my time zone", "/me timezone "), Offer("Help", "/help")], is_compact=True),
    ]
    _send_welcome(session, seat, blocks, needs_recap)


def send_observer_welcome(session: GameSession, seat: Seat) -> None:
    text = f'You are watching {_describe_game(session)}. You get its public mail. Reply "/leave" to stop.'
    _send_welcome(session, seat, [Text(text)])


def send_invitation(session: GameSession, seat: Seat, preface: Sequence[Block] = ()) -> None:
    """Send the form to someone who is invited, or to a member who needs a new character."""
    instructions, form = get_form(session, seat.address)
    premade_blocks = list(build_premade_blocks(session, has_buttons=True))
    blocks = [*preface, *_build_introduction_blocks(session, seat)]
    if premade_blocks:
        blocks += [
            Section("Take a ready-made character"),
            Text("Reply with one of these names, and that character is yours."),
            *premade_blocks,
            Section("Or make your own"),
        ]
    blocks += [
        Text("Reply with this form filled in. The choices are explained below."),
        Verbatim(form),
        Offers([Offer("Fill in the form", f"/sheet\n{form}")], said=True),
        Section("Making a character"),
        *_build_instruction_blocks(instructions),
        Text(_describe_visibility(form)),
        *_build_reference_blocks(session),
        *_build_credit_blocks(session),
    ]
    title = session.state.settings.title
    subject = f"An invitation to {title}" if title else ""
    if seat.role is not SeatRole.INVITED:
        subject = "Your new character"
    session.messages.send_message(seat, MessageKind.INVITATION, blocks, subject=subject)


def _send_welcome(
    session: GameSession, seat: Seat, blocks: Sequence[Block], needs_recap: bool = True
) -> None:
    """Send the welcome, followed by the current round's mail if it is collecting posts."""
    heading = Heading(
        f"Welcome to {session.state.display_title}", is_subject=not session.state.settings.title
    )
    story = build_catch_up_blocks(session, seat, 1) if needs_recap else []
    recap_blocks = [Section("The story so far"), *story] if story else []
    session.messages.send_message(
        seat, MessageKind.WELCOME, [heading, *blocks, *recap_blocks, *_build_credit_blocks(session)]
    )
    if session.machine.is_collecting:
        send_round(session, seat)


def _build_introduction_blocks(session: GameSession, seat: Seat) -> Iterator[Block]:
    if seat.role is not SeatRole.INVITED:
        yield Heading("Your new character")
        yield Text("You keep your seat and get each round's mail. Make a new character when you are ready.")
        return
    yield Heading(f"An invitation to {session.state.display_title}")
    if seat.pitch:
        yield Writing(seat.pitch)
    if seat.pitch_files:
        yield Files(tuple(seat.pitch_files))
    yield Text(
        f"{session.roster.gms[0].address} invites you to {_describe_game(session)}. You need no account: "
        "you play by replying. To stay out, do nothing."
    )


def _describe_visibility(form: str) -> str:
    labels = [line.partition(":")[0] for line in form.splitlines()]
    look_labels = [label for label in labels if fold(label) in WORDS.look_keys or label == DESCRIPTION_KEY]
    look_text = f'your "{look_labels[0]}:" line' if look_labels else 'a "Look:" line, if you add one'
    return f'The other players will see {look_text}. Add a "Secret:" line for what only the GM may know.'


def _build_reference_blocks(session: GameSession) -> list[Block]:
    entries = [
        (command.usage, command.summary)
        for command in session.ruleset.commands
        if command.when is When.QUERY and Who.GUEST in command.who
    ]
    return [Text("To look something up first, reply with:"), Glossary(entries)] if entries else []


def _describe_game(session: GameSession) -> str:
    pace = describe_pace(session.state.settings.pace)
    return f"a game of {session.ruleset.title} played by email, with a round {pace}"


def _build_credit_blocks(session: GameSession) -> list[Block]:
    return [Text(session.ruleset.credit, "quiet")] if session.ruleset.credit else []


def _build_instruction_blocks(text: str) -> Iterator[Block]:
    """Yield a paragraph for each line of `text`, and one list for each run of lines that begin with `- `."""
    for is_list, lines in groupby(filter(None, text.splitlines()), lambda line: line.startswith("- ")):
        items = [line.removeprefix("- ") for line in lines]
        yield from [Bullets(items)] if is_list else map(Text, items)
