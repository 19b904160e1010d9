"""The GM's answers to a draft or an application."""

from collections.abc import Iterator
from contextlib import suppress

from pbem.game.commands import applications
from pbem.game.commands.asides import separate_argument_asides, separate_asides
from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.lifecycle import round_updates, transitions
from pbem.game.lifecycle.resolution import list_round_posts
from pbem.game.lifecycle.world_changes import apply_change, create_call
from pbem.game.messages.builders.relay import recall_unsent_posts
from pbem.game.messages.recipients import WHOLE_PARTY_WITHOUT_GMS
from pbem.game.model import MessageKind, Veto, WorldChange, WorldChangeType
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.vetoes import SEPARATOR_CHARACTERS, is_untargeted_veto, remove_possessive, split_action
from pbem.game.session.session import GameSession
from pbem.game.state_machine import (
    IN_PLAY,
    IN_REVIEW,
    Trigger,
    list_source_phases,
)
from pbem.rules import Post, Refusal, Who
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.ruleset import StatValues
from pbem.rules.wording import counted

_ANNOUNCED_ROUND_TRAITS = (
    Trait.TARGETS_ROUND | Trait.PUBLISHES_TEXT | Trait.DESTRUCTIVE | Trait.ADMINISTRATIVE
)
_REROLL_WITH_APPROVAL = "Look at the new dice before you approve them: send /reroll on its own."


@register_command(
    "/approve",
    Who.GM,
    help_phases=IN_REVIEW,
    traits=Trait.FREE_FORM | Trait.FOLLOWED_BY_PROSE | Trait.RULING | Trait.NEEDS_RESUME,
)
def handle_approve(context: CommandContext, segment: MessageSegment) -> None:
    """Publish the draft, or accept the sheet, that you are replying to."""
    session = context.session
    reply_context = context.message.context
    if not is_courtesy(segment.args) and not (
        context.answers_application and applications.is_applicant_name(context, segment.args)
    ):
        raise Refusal("Is that an approval? /approve stands alone on its line.")
    if context.answers_application:
        seat = session.roster.get_seat(reply_context.partner_seat_id)
        if context.requests.accepts_application:
            return
        if seat and seat.is_player and seat.application is None:
            context.receipt.add_text(
                f"That application is answered already. {seat.address} plays {seat.name}."
            )
        else:
            applications.accept_application(context)
        context.requests.accepts_application = True
        return
    is_current_draft = reply_context.kind is MessageKind.DRAFT and reply_context.round == session.round.number
    if context.answers_draft and session.machine.is_collecting:
        raise Refusal(
            'A line above reopens the round. To publish it and make the next one longer, put "/extend" '
            "below your approval.",
            form="/skip",
        )
    if not (is_current_draft and session.machine.can_fire(Trigger.PUBLISH)):
        raise Refusal("No draft is waiting. To approve one, reply to it.")
    if session.machine.is_paused:
        raise Refusal('The game is paused. Put "/resume" on the line above.', form="/resume")
    if context.requests.has_reroll:
        raise Refusal(_REROLL_WITH_APPROVAL, form="/skip")
    context.requests.approval = segment


@register_command(
    "/veto NAME [action N]: REASON",
    Who.GM,
    help_phases=IN_REVIEW,
    traits=Trait.TAKES_CHARACTER | Trait.PARAGRAPH | Trait.RULING | Trait.DESTRUCTIVE,
)
def handle_veto(context: CommandContext, segment: MessageSegment) -> None:
    """Strike a post or one action. With no name, "/veto: REASON" reopens the round."""
    applicant_id = context.message.context.partner_seat_id
    other_names = [name for name, seat in context.session.roster.players.items() if seat.id != applicant_id]
    if context.answers_application and not find_matching_names(segment.args.partition(":")[0], other_names):
        applications.decline_application(context, _get_reason(segment, segment.args.rpartition(":")[2]))
    elif is_untargeted_veto(segment.args, context.session.roster.players):
        _veto_round(context, _get_reason(segment, segment.args))
    else:
        _veto_post(context, segment)


def _get_reason(segment: MessageSegment, first_line: str) -> str:
    return " ".join(segment.get_text(first_line).split()).lstrip(SEPARATOR_CHARACTERS)


def _veto_round(context: CommandContext, reason: str) -> None:
    if context.arrived_in_review and context.session.machine.is_collecting:  # `/extend` has reopened it
        context.broadcast.talk_texts += filter(None, [separate_asides(context, reason)])
        return
    if not context.session.machine.can_fire(Trigger.REOPEN):
        raise Refusal("The round is open already. To strike one post, give its name.")
    if context.requests.approval:
        raise Refusal("One mail cannot both approve a round and reopen it.")
    transitions.reopen_round(context.session, separate_asides(context, reason))


def _veto_post(context: CommandContext, segment: MessageSegment) -> None:
    session = context.session
    seat, remainder = session.roster.split_player(remove_possessive(segment.args))
    action_number, reason = split_action(remainder)
    post = next((post for post in list_round_posts(session) if post.character == seat.name), None)
    if post is None:
        raise Refusal(f"{seat.name} has no post in this round.")
    reason = separate_argument_asides(context, _get_reason(segment, reason))
    veto = Veto(character=seat.name, action=action_number, reason=reason)
    if action_number is not None:
        veto.action_excerpts = _list_actions(session, post, action_number)
    round_updates.add_veto(session.round, veto)
    recall_unsent_posts(session, seat)
    context.is_draft_stale = True
    if session.machine.is_collecting:
        context.receipt.add_text(f"The veto is kept for the draft. {seat.name} hears of it when you approve.")


def _list_actions(session: GameSession, post: Post, action_number: int) -> list[str]:
    """Return the actions of `post` as its receipt lists them.

    Raise `Refusal` if `action_number` is out of range.
    """
    actions: list[str] = []
    if post.text or post.orders:
        actions += session.ruleset.read_post(session.world.current, post).actions
    action_count = len(actions)
    if not 1 <= action_number <= action_count:
        target = f"{post.character} action 1" if action_count else post.character
        message = f"{post.character}'s post has {counted(action_count, 'numbered action')}."
        raise Refusal(message, form=f"/veto {target}: REASON")
    return actions


@register_command("/unveto NAME", Who.GM, phases=IN_PLAY, traits=Trait.TAKES_CHARACTER | Trait.RULING)
def handle_unveto(context: CommandContext, segment: MessageSegment) -> None:
    """Lift your vetoes on a post."""
    name = context.session.roster.match_player(segment.args).name
    if not round_updates.remove_vetoes(context.session.round, name):
        context.receipt.add_text(f"{name}'s post is not vetoed, so it stands.")
        return
    context.is_draft_stale = True
    context.receipt.add_text(f"{name}'s post stands.")


@register_command("/withdraw", Who.GM, phases=IN_PLAY, traits=Trait.DESTRUCTIVE | Trait.PER_GROUP)
def handle_withdraw_scene(context: CommandContext, segment: MessageSegment) -> None:
    """Take back the narration and the enemies that you have lined up for the next round."""
    session = context.session
    new_change_ids = {id(change) for change, _ in context.requests.draft_changes}
    changes = [change for change in _list_enemy_changes(session) if id(change) not in new_change_ids]
    changes += [
        change
        for change in session.round.post_publication_changes
        if change.change_type is WorldChangeType.COMMAND and not change.character
    ]
    round_updates.withdraw_next_scene(session.round, changes)
    context.is_draft_stale = True
    withdrawn_parts = ["the narration", *(f'"{change.order}"' for change in changes)]
    context.receipt.add_text(f"Withdrawn from the next round: {format_list(withdrawn_parts)}.")


def _list_enemy_changes(session: GameSession) -> Iterator[WorldChange]:
    """Yield each change queued for the next round that adds an enemy or modifies a newly added enemy."""
    call = create_call(session)
    existing_names = set(session.ruleset.enemies(call.world))

    def list_new_enemies() -> dict[str, StatValues]:
        enemies = session.ruleset.enemies(call.world).items()
        return {name: stats for name, stats in enemies if name not in existing_names}

    for change in session.round.post_resolution_changes:
        enemies_before = list_new_enemies()
        with suppress(Refusal):  # `change` may depend on the round's results
            apply_change(session, change, call)
        if list_new_enemies() != enemies_before:
            yield change


@register_command("/reroll [REASON]", Who.GM, phases=IN_PLAY, traits=Trait.RULING | _ANNOUNCED_ROUND_TRAITS)
def handle_reroll(context: CommandContext, segment: MessageSegment) -> None:
    """Roll the whole round again. The table is told."""
    session = context.session
    if context.requests.approval:
        raise Refusal(_REROLL_WITH_APPROVAL)
    round_updates.reroll_dice(session.main_round)
    context.requests.has_reroll = True
    context.is_draft_stale = True
    text = f"The GM has called a reroll of all the dice in round {session.round.number}. {segment.get_text()}"
    session.messages.send_notice(WHOLE_PARTY_WITHOUT_GMS, "A reroll", text.strip())
    context.receipt.add_text("The dice are rerolled, and the table has been told.")


@register_command(
    "/undo [REASON]", Who.GM, phases=list_source_phases(Trigger.UNDO), traits=_ANNOUNCED_ROUND_TRAITS
)
def handle_undo(context: CommandContext, segment: MessageSegment) -> None:
    """Take back your last approval. The draft returns, with the same dice."""
    if context.requests.approval:
        raise Refusal("One mail cannot both approve and undo.")
    transitions.undo_round(context.session, segment.get_text())
    context.is_draft_stale = True
    context.receipt.add_text("Your approval is taken back, and the table has been told.")


@register_command(
    "/finish",
    Who.GM,
    phases=list_source_phases(Trigger.FINISH),
    help_phases=IN_PLAY,
    traits=Trait.ROUTES_PROSE | Trait.DESTRUCTIVE,
)
def handle_finish(context: CommandContext, segment: MessageSegment) -> None:
    """End the game for good. Your prose is its epilogue."""
    session = context.session
    question = f"End {session.state.display_title} for good? Everyone gets the finale."
    offers_approval = context.answers_draft and bool(session.round.draft) and not context.requests.approval
    if context.requests.approval:
        question += " The waiting draft is published with it."
    elif offers_approval:
        question += " You have not approved its last round."
    elif session.round.draft:
        question += " The waiting draft is published only if your mail approves it."
    elif any(round.entries for round in session.main_round.groups.values()):
        question += " This round's posts are left out of the story unless you close and approve it first."
    context.require_confirmation(question, offers_approval=offers_approval)
    if not context.prose.is_in_private_command:  # text below a whisper or a note stays private
        context.prose.set_public_default()
    context.requests.finish = segment
