"""The `round` message: the request and its deadline, the last results, the scene and the party's health."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from pbem.game import dice_proofs
from pbem.game.group_scope import OUTSIDERS
from pbem.game.messages.blocks import Block, Deadline, Heading, Offers, Results, Section, Text
from pbem.game.messages.builders.ballots import build_closed_tally_blocks
from pbem.game.messages.builders.cast import build_party_blocks, is_introduced
from pbem.game.messages.builders.changes import remove_empty_sections, select_changed_blocks
from pbem.game.messages.builders.condensing import (
    condense_story,
    remove_known_sentences,
    remove_resolved_orders,
)
from pbem.game.messages.builders.group_stories import disclose_passages
from pbem.game.messages.builders.groups import build_group_heading, list_visible_groups
from pbem.game.messages.builders.lore import build_new_pin_blocks
from pbem.game.messages.builders.recap import build_catch_up_blocks
from pbem.game.messages.builders.situation import (
    build_brief_sheet_panels,
    build_gm_party_panels,
    build_sheet_panels,
    remove_background_rows,
)
from pbem.game.messages.builders.story import build_open_story_blocks, build_result_blocks, build_scene_blocks
from pbem.game.messages.buttons import NEW_CHARACTER_BUTTON
from pbem.game.messages.recipients import MailAudience
from pbem.game.model import MessageKind, Round, Seat, SeatRole
from pbem.game.session.characters import is_dead
from pbem.game.session.prose import declare_actions, find_order_error
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.game.session.world import PublishedWorld
from pbem.rules import TABLE, Audience, Offer, Panel, Post, View, When
from pbem.rules.toolkit.reader.reading import list_likely_actions

PAUSED_TEXT = "The game is paused. No deadline runs until the GM resumes it."
_GM_BUTTONS = (
    Offer("Close the round", "/close"),
    Offer("One more day", "/extend 1d"),
    Offer("Invite", "/invite "),
    Offer("Help", "/help"),
)


@dataclass(frozen=True, slots=True)
class ApprovedDraft:
    """The content of a published round that the approving GM has already received."""

    approver: Seat
    changes: Sequence[Block]  # the results that the approver's last rulings changed
    blocks: Sequence[Block]  # the round's blocks that were sent to the approver


def send_round(
    session: GameSession,
    audience: MailAudience | Seat,
    preface: Sequence[Block] = (),
    include_results: bool = True,
    is_full: bool = False,
    approved_draft: ApprovedDraft | None = None,
) -> None:
    """Send each player their group's round, and a GM every group's or only the current one's.

    `is_full` adds whole sheets and the ruleset's instructions.
    """
    limits_gms = session.scope.is_limited and not include_results
    builder = _RoundMailBuilder(session, include_results, is_full, approved_draft)
    for seat in session.messages.resolve_recipients(audience):
        scope_name = session.scope.name if seat.is_gm and limits_gms else session.scope.find_name(seat)
        if scope_name != OUTSIDERS or builder.list_result_rounds(seat):
            with session.scope.enter_group(scope_name):
                session.messages.send_message(seat, MessageKind.ROUND, builder.build_blocks(seat, preface))


class _RoundMailBuilder:
    def __init__(
        self, session: GameSession, include_results: bool, is_full: bool, approved_draft: ApprovedDraft | None
    ) -> None:
        self._session = session
        self._include_results = include_results
        self._is_full = is_full
        self._approved_draft = approved_draft
        published = session.history.get_round(session.round.number - 1)
        self._previous_round = published[0] if published else None
        self._previous_document = published[1] if published else ""
        self._results_by_group: dict[str, list[Block]] = {}
        self._open_stories: dict[tuple[str, Audience], list[Block]] = {}  # by group and audience
        self._load_world = cache(partial(PublishedWorld, session.state.ruleset))

    def list_result_rounds(self, seat: Seat) -> list[Round]:
        """Return the previous round of each group whose results `seat` gets."""
        previous_round = self._previous_round if self._include_results else None
        if previous_round is None or (previous_round.is_split and seat.role is SeatRole.OBSERVER):
            return []
        if seat.is_gm and previous_round.is_split:
            return [round for round in previous_round.groups.values() if round.draft and round.draft.posts]
        return [previous_round.find_group(seat.character)]

    def build_blocks(self, seat: Seat, preface: Sequence[Block]) -> list[Block]:
        """Return the round mail for `seat`. Only the first block of `preface` precedes the deadline."""
        session = self._session
        prompts = remove_known_sentences(_list_prompts(session, seat), self._get_known_view(seat).prompts)
        return [
            *preface[:1],
            Heading(session.messages.round_subject, is_subject=True),
            *_build_request_blocks(session, seat, has_instructions=self._is_full),
            *map(Text, prompts),
            *preface[1:],
            *self._build_absence_blocks(seat),
            *self._build_news_blocks(seat),
            *_build_button_blocks(session, seat),
            self._build_proof(seat),
        ]

    def _build_absence_blocks(self, seat: Seat) -> list[Block]:
        session = self._session
        if not (self._include_results and seat.needs_recap(session.now)):
            return []
        blocks = build_catch_up_blocks(session, seat, seat.first_absent_round)
        return [Section("While you were away"), *blocks] if blocks else []

    def _build_news_blocks(self, seat: Seat) -> list[Block]:
        approved_draft = self._approved_draft
        if approved_draft and approved_draft.approver is seat:
            present_blocks = self._build_present_blocks(seat, has_scene=False)
            return [*approved_draft.changes, *select_changed_blocks(approved_draft.blocks, present_blocks)]
        blocks: list[Block] = []
        for round in self.list_result_rounds(seat):
            blocks += self._build_results(round, seat)
        present_blocks = self._build_present_blocks(seat, has_scene=True)
        return remove_empty_sections([*blocks, *([Section("Now")] if blocks else []), *present_blocks])

    def _build_results(self, round: Round, seat: Seat) -> list[Block]:
        disclosed_round = disclose_passages(round, seat.character)
        if disclosed_round is not round:
            return build_published_results(disclosed_round)
        if round.group not in self._results_by_group:
            self._results_by_group[round.group] = build_published_results(round)
        return self._results_by_group[round.group]

    def _build_present_blocks(self, seat: Seat, has_scene: bool) -> list[Block]:
        session = self._session
        groups = list_visible_groups(session, seat)
        blocks: list[Block] = []
        for group in groups:
            with session.scope.enter_group(group):
                blocks += build_group_heading(session, groups)
                blocks += build_scene_blocks(session.round.scene if has_scene else [])
                blocks += self._build_state_blocks(seat)
        return blocks

    def _build_state_blocks(self, seat: Seat) -> Iterator[Block]:
        session = self._session
        if session.round.opening_events:
            yield Results(session.round.opening_events)
        yield from build_closed_tally_blocks(session, seat)
        yield from build_new_pin_blocks(session, seat)
        yield from self._build_story_so_far(seat)
        yield from map(remove_background_rows, self._list_world_panels(seat))
        if self._is_full:
            yield from map(remove_background_rows, build_sheet_panels(session, seat))
        elif seat.is_gm:
            yield from build_gm_party_panels(session, session.world.current)
        else:
            yield from build_brief_sheet_panels(session, seat, self._load_previous_world(seat))
        yield from build_party_blocks(session, seat, self._previous_round)

    def _build_story_so_far(self, seat: Seat) -> list[Block]:
        round = self._session.round
        is_sealed = self._session.state.settings.table != "open"
        audience = get_audience(seat) if is_sealed or seat.is_gm else TABLE
        if (round.group, audience) not in self._open_stories:
            blocks = condense_story(build_open_story_blocks(round, audience, is_sealed))
            self._open_stories[round.group, audience] = blocks and [Section("So far this round"), *blocks]
        return self._open_stories[round.group, audience]

    def _list_world_panels(self, seat: Seat) -> list[Panel]:
        """Return the ruleset's panels. Outside a fight, unchanged panels are omitted for a player."""
        session = self._session
        panels = session.world.get_view(get_audience(seat)).panels
        known_panels = [] if session.is_in_fight else self._get_known_view(seat).panels
        return [panel for panel in panels if panel.picture or panel not in known_panels]

    def _get_known_view(self, seat: Seat) -> View:
        """Return the view that `seat` had in the previous round, or an empty one."""
        world = self._load_previous_world(seat)
        if self._is_full or world is None or not is_introduced(seat.character, self._previous_round):
            return View()
        return world.get_view(get_audience(seat))

    def _load_previous_world(self, seat: Seat) -> PublishedWorld | None:
        """Return the world from which the previous round of `seat` was resolved, or None in round 1."""
        if self._previous_round is None:
            return None
        return self._load_world(
            self._previous_round.find_group(seat.character).world or self._previous_document
        )

    def _build_proof(self, seat: Seat) -> Block:
        session = self._session
        rounds = self.list_result_rounds(seat)
        lines = [line for round in rounds for line in dice_proofs.format_revealed_rolls(round, public=True)]
        for group in list_visible_groups(session, seat):
            with session.scope.enter_group(group):
                lines.append(dice_proofs.format_commitment(session.round))
        return dice_proofs.build_proof(session.state.tag, lines)


def build_published_results(round: Round) -> list[Block]:
    title = f"Results of round {round.number}" + (f" ({round.group})" if round.split_id else "")
    blocks = build_result_blocks(round, round.draft.events if round.draft else [])
    return [Section(title), *condense_story(map(remove_resolved_orders, blocks))]


def build_situation_blocks(session: GameSession, seat: Seat) -> Iterator[Block]:
    """Yield the panels and sheets that `seat` may see."""
    panels = [*session.world.get_view(get_audience(seat)).panels, *build_sheet_panels(session, seat)]
    if panels:
        yield Section("How things stand")
        yield from panels


def build_next_move_blocks(session: GameSession, seat: Seat) -> Iterator[Block]:
    """Yield the actions that are available to `seat`, and the deadline."""
    if blocks := list(_build_request_blocks(session, seat, has_instructions=True)):
        yield Section("Your move" if seat.is_player else "For the GM")
        yield from blocks
        yield from map(Text, _list_prompts(session, seat))
        yield from _build_button_blocks(session, seat)


def _build_request_blocks(session: GameSession, seat: Seat, has_instructions: bool) -> Iterator[Block]:
    """Yield the action that is requested of `seat`, and the deadline."""
    machine = session.machine
    if seat.role is SeatRole.OBSERVER or machine.is_finished:
        return
    if seat.is_player and is_dead(session, seat.character):
        yield Text(f"{seat.name} is dead, but you keep your seat. Send a sheet with a new name to play on.")
        yield Offers([NEW_CHARACTER_BUTTON])
    elif machine.is_collecting and seat.is_player:
        yield Text(_format_post_prompt(session, seat, has_instructions))
    elif machine.is_collecting and (has_instructions or session.round.number == 1):
        yield Text("A draft follows the deadline.")
    elif machine.is_in_review and seat.is_gm:
        yield Text('The draft is waiting for your answer. Reply "/resend" to get it again.')
    elif machine.is_in_review:
        yield Text("The round has closed. The next one opens when the GM has approved its results.")
    if machine.is_paused:
        yield Text(PAUSED_TEXT)
    elif machine.is_collecting:
        yield Deadline(session.format_time(session.main_round.deadline, seat))


def _list_prompts(session: GameSession, seat: Seat) -> list[str]:
    if seat.role is SeatRole.OBSERVER or session.machine.is_finished:
        return []
    return list(session.world.get_view(get_audience(seat)).prompts)


def _build_button_blocks(session: GameSession, seat: Seat) -> list[Block]:
    if seat.role is SeatRole.OBSERVER or session.machine.is_finished:
        return []
    buttons = list(session.world.get_view(get_audience(seat)).offers)
    is_collecting = session.machine.is_collecting and seat.is_player
    if is_collecting and not session.has_posted(seat.name) and session.is_awaited(seat, session.now):
        buttons = [*_add_action_buttons(session, seat, buttons), Offer("Pass this round", "/pass")]
    blocks: list[Block] = [Offers(buttons, is_compact=True)] if buttons else []
    if seat.is_gm and session.machine.is_collecting:
        blocks += [Text('"/close" early, "/extend 1d", or "/help".', "quiet"), Offers(_GM_BUTTONS, said=True)]
    return blocks


def _add_action_buttons(session: GameSession, seat: Seat, buttons: list[Offer]) -> list[Offer]:
    """Return `buttons` followed by the likeliest legal actions that they lack.

    Each order ends with a blank line, below which the player can write prose.
    """
    post = Post(seat.character)
    menu = declare_actions(session, post)
    if menu is None:
        return buttons
    new_buttons = [
        offer
        for offer, target in list_likely_actions(menu, partial(find_order_error, session, post))
        if not any(_is_same_action(button, offer, target) for button in buttons)
    ]
    order_names = {f"/{command.name}" for command in session.ruleset.commands if command.when is When.ORDER}
    return [
        replace(button, command=f"{button.command}\n\n")
        if button.command.split()[0] in order_names
        else button
        for button in [*buttons, *new_buttons]
    ]


def _is_same_action(button: Offer, offer: Offer, target: str) -> bool:
    return button.command.split()[0] == offer.command.split()[0] and target in button.command


def _format_post_prompt(session: GameSession, seat: Seat, has_instructions: bool) -> str:
    if session.has_posted(seat.name):
        return 'Your post is in. Reply to add to it, or begin with "/post" to replace it.'
    if seat.is_away(session.now):
        return 'You are away, so the round does not wait for you. Reply "/back" when you return.'
    if not session.is_awaited(seat, session.now):
        return f"This round does not wait for {seat.name}, but you may still write."
    if has_instructions:
        return f"Reply to this mail to post. {session.ruleset.how_to_post}"
    return "Reply with your move."
