"""The `draft` message: the open decisions, each post with its result, and the effects of approval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from pbem.game.messages.blocks import Block, Bullets, Heading, Offers, Played, Results, Section, Text, Writing
from pbem.game.messages.builders.ballots import build_draft_tally_blocks
from pbem.game.messages.builders.changes import (
    list_removed_events,
    remove_empty_sections,
    select_changed_blocks,
)
from pbem.game.messages.builders.condensing import condense_story
from pbem.game.messages.builders.groups import build_group_heading
from pbem.game.messages.builders.situation import build_gm_party_panels
from pbem.game.messages.builders.story import (
    build_result_blocks,
    build_scene_blocks,
    format_post,
    label_events,
)
from pbem.game.messages.buttons import APPROVE_BUTTON, create_admit_button
from pbem.game.messages.recipients import MailAudience
from pbem.game.model import MAIN_GROUP, HeldMessage, MessageKind, Seat, WorldChangeType
from pbem.game.session.characters import is_dead
from pbem.game.session.session import GameSession
from pbem.rules import GM, TABLE, Event, Offer, Panel, Tone
from pbem.rules.names import format_list
from pbem.rules.spans import format_duration

PROTEST_THRESHOLD = 0.75  # the fraction of the other players whose protest blocks automatic approval
MAX_LISTED_NOTE_COUNT = 3  # for each GM


def send_draft(
    session: GameSession,
    audience: MailAudience | Seat,
    preface: Sequence[Block] = (),
    kind: MessageKind = MessageKind.DRAFT,
    sent_blocks: Sequence[Block] = (),
    held_message: HeldMessage | None = None,
) -> None:
    """Send the draft. If the GMs have an earlier revision's `sent_blocks`, send only the differences."""
    round = session.main_round
    subject = f"Draft of round {round.number}"
    if round.revision > 1:
        subject += f", revision {round.revision}"
    body = build_draft_body(session)
    change_summary: list[Block] = []
    if sent_blocks:
        body = build_change_blocks(sent_blocks, body)
        change_summary = [Text(_summarize_changes(body))]
        body = [*body, Text('The rest is as before. Reply "/resend" for the whole draft.', "quiet")]
    blocks = [
        *preface,
        Heading(subject, is_subject=True),
        *change_summary,
        *_build_decision_blocks(session),
        *condense_story(body),
        *_build_answer_blocks(session),
    ]
    context = session.messages.create_context(MessageKind.DRAFT).with_held(held_message)
    session.messages.send_message(audience, kind, blocks, subject=subject, context=context)


def build_change_blocks(sent_blocks: Sequence[Block], body: Sequence[Block]) -> list[Block]:
    """Return the blocks that `body` adds to `sent_blocks`, followed by the removed results."""
    blocks = select_changed_blocks(sent_blocks, body)
    if removed_events := list_removed_events(sent_blocks, body):
        blocks += [
            Section("No longer in the results"),
            Results(label_events(removed_events), for_review=True),
        ]
    return blocks


def _summarize_changes(blocks: Sequence[Block]) -> str:
    subjects = []
    for block in blocks:
        if isinstance(block, Played):
            subjects.append(f"{block.author}'s {'post' if block.text else 'results'}")
        elif isinstance(block, Results):
            subjects += [
                f"{event.about}'s results" if event.about else "other results" for event in block.events
            ]
        elif isinstance(block, Writing):
            subjects.append("the story")
        elif isinstance(block, Panel):
            subjects.append("the figures")
        elif isinstance(block, Bullets):
            subjects.append("what follows")
    return f"Changed: {format_list(list(dict.fromkeys(subjects)))}." if subjects else "No result has changed."


def list_auto_approval_blockers(session: GameSession) -> list[str]:
    """Return each reason why the current draft must not be approved automatically."""
    reasons_by_group = session.map_groups(
        lambda: [*_describe_protests(session), *_describe_unreachable_players(session)]
    )
    reasons = list(chain(*reasons_by_group.values()))
    if not any(map(session.has_posted, session.roster.players)):
        reasons.append("Nobody posted.")
    return reasons


def _describe_protests(session: GameSession) -> Iterator[str]:
    other_count = len(session.group_players) - 1
    for name, seat_ids in session.round.protests.items():
        if len(seat_ids) >= PROTEST_THRESHOLD * other_count:
            yield f"The table protests against {name}'s post: {len(seat_ids)} of {other_count} other players."


def _describe_unreachable_players(session: GameSession) -> Iterator[str]:
    for name in (post.character for post in session.draft.posts if post.auto):
        seat = session.roster.players.get(name)
        if seat and seat.id in session.main_round.held_seat_ids:
            yield f"{name} was auto-controlled, but has a mail held for a confirm or a correction."
        elif seat and seat.has_bounced:
            yield f"{name} was auto-controlled, but mail to them has bounced."


def _iterate_decisions(session: GameSession) -> Iterator[Event]:
    draft = session.draft
    for name, entry in session.round.entries.items():
        if entry.warning:
            yield Event(GM, f"{name}: {entry.warning} It counts unless you veto it.")
    for name, seat in session.group_players.items():
        if seat.late_post:
            yield Event(GM, f"{name} has a late post, shown below.", offer=create_admit_button(name))
    yield from (event for event in [*draft.events, *draft.next_events] if event.tone is Tone.DECISION)


def _build_decision_blocks(session: GameSession) -> Iterator[Block]:
    events = [Event(GM, reason) for reason in list_auto_approval_blockers(session)]
    events += chain(*session.map_groups(lambda: list(_iterate_decisions(session))).values())
    decisions = [replace(event, tone=Tone.DECISION) for event in events]
    posts = list(chain(*session.map_groups(lambda: session.draft.posts).values()))
    auto_controlled_names = [post.character for post in posts if post.auto]
    entry_count = sum(len(round.entries) for round in session.main_round.groups.values())
    living_count = sum(not (post.absent and is_dead(session, post.character)) for post in posts)
    summary = f"{entry_count} of {living_count} posted"
    if auto_controlled_names:
        summary += f"; {format_list(auto_controlled_names)} auto-controlled"
    posted_names = {name for round in session.main_round.groups.values() for name in round.entries}
    other_names = [
        post.character
        for post in posts
        if not (post.auto or post.character in posted_names or is_dead(session, post.character))
    ]
    if other_names:
        summary += f"; no post from {format_list(other_names)}"
    if not decisions:
        summary += ". Nothing needs a decision"
    yield Text(f'{summary}. Reply "Approve" to publish.')
    yield Offers([APPROVE_BUTTON], said=True)
    if decisions:
        yield Section("To decide")
        yield Results(decisions)
    for name, seat in session.roster.players.items():
        if seat.late_post:
            yield Writing(
                format_post(seat.late_post), name, "late, and not counted", tuple(seat.late_post.files)
            )


def build_draft_body(session: GameSession) -> list[Block]:
    """Return each group's results, followed by the next scene of each group of the next round."""
    main_round = session.main_round
    groups = [name for name, round in main_round.groups.items() if round.draft and round.draft.posts]
    blocks: list[Block] = []
    for group in groups:
        with session.scope.enter_group(group):
            blocks += [*build_group_heading(session, groups), *_build_post_blocks(session)]
    blocks += build_draft_tally_blocks(session)
    if main_round.whispers:
        blocks.append(Section("Whispers, which are not published"))
        blocks += [
            Writing(whisper.excerpt, whisper.author, f"to {whisper.recipients}", tuple(whisper.files))
            for whisper in main_round.whispers
        ]
    blocks += _build_private_notice_blocks(session)
    next_groups = {
        name: main_round.find_group(name, in_next_round=True).group for name in session.roster.players
    }
    for group in dict.fromkeys(next_groups.values()) or [MAIN_GROUP]:
        members = [name for name in next_groups if next_groups[name] == group]
        label = f" for {group} ({format_list(members)})" if set(next_groups.values()) - {MAIN_GROUP} else ""
        with session.scope.enter_group(group):
            blocks += _build_next_round_blocks(session, label)
    if notes := [note for seat in session.roster.gms for note in seat.notes[-MAX_LISTED_NOTE_COUNT:]]:
        blocks += [Section("Your latest notes"), Bullets(notes)]
    return remove_empty_sections(blocks)


def _build_post_blocks(session: GameSession) -> Iterator[Block]:
    round = session.round
    events = list(filter(_is_plain_result, session.draft.events))
    protests = []
    for name, seat_ids in round.protests.items():
        protester_names = [seat.name for seat in map(session.roster.get_seat, seat_ids) if seat]
        protests.append(Event(GM, f"Protested by {format_list(protester_names)}", name))
    yield Section("Posts and results")
    yield from build_result_blocks(round, events, GM, has_veto_buttons=True, annotations=protests)
    if round.manual_rolls:
        yield Section("Rolls this round")
        yield Results([roll.result for roll in round.manual_rolls], for_review=True)


def _is_plain_result(event: Event) -> bool:
    """Return whether `event` is neither a private notice nor a decision, which have their own sections."""
    return event.audience in (TABLE, GM) and event.tone is not Tone.DECISION


def _build_private_notice_blocks(session: GameSession) -> Iterator[Block]:
    drafts = session.map_groups(lambda: session.draft).values()
    events = [
        event for draft in drafts for event in [*draft.events, *draft.next_events] if event.audience.character
    ]
    if events:
        yield Section("Private notices that approval sends")
        yield Results([replace(event, offer=None) for event in events], for_review=True)


def _build_next_round_blocks(session: GameSession, group_label: str) -> Iterator[Block]:
    round = session.round
    draft = session.draft
    yield Section(": ".join(filter(None, [f"Next, round {round.number + 1}{group_label}", round.next_title])))
    yield from build_scene_blocks(round.narration)
    if next_events := list(filter(_is_plain_result, draft.next_events)):
        yield Results(next_events, for_review=True)
    queued_commands = [
        f'"{change.order}", from {change.character or "the GM"}'
        for change in round.post_publication_changes
        if change.change_type is WorldChangeType.COMMAND
    ]
    if queued_commands:
        yield Text("Approval then does these, which the figures below do not show yet:")
        yield Bullets(queued_commands)
    world = session.ruleset.load(draft.world)
    yield from session.ruleset.view(world, GM).panels
    yield from build_gm_party_panels(session, world)


def _build_answer_blocks(session: GameSession) -> Iterator[Block]:
    yield Offers([APPROVE_BUTTON, Offer("Reopen the round", "/veto: ")], said=True)
    instructions = "Your prose becomes narration."
    if session.round.number == 1 and session.main_round.revision == 1:
        instructions += ' "/veto NAME: REASON" strikes a post; "/help" lists more.'
    timeout = session.state.settings.auto_approve
    is_blocked = session.main_round.is_auto_approval_blocked or list_auto_approval_blockers(session)
    if timeout is not None and not is_blocked:
        instructions += (
            f" If you are silent for {format_duration(timeout)}, this draft is published as it is."
        )
    yield Text(instructions, "quiet")
