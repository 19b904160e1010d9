"""Selecting the groups that a GM's prose and commands apply to while the party is split."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import AudienceChoiceRequired
from pbem.game.commands.prose_router import ALL_READERS
from pbem.game.commands.spec import CommandSpec
from pbem.game.lifecycle.groups.regrouping import get_membership, list_characters
from pbem.game.messages.blocks import Text, Writing
from pbem.game.model import MAIN_GROUP, AudienceChoice
from pbem.game.parsing.answers.confirmations import ALL_GROUPS
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.vetoes import remove_possessive
from pbem.game.session.session import GameSession
from pbem.rules import Refusal, split_name
from pbem.rules.names import format_list


def list_groups(session: GameSession) -> dict[str, list[str]]:
    """Return the character names by group. During review, the groups are those of the next round."""
    return list_characters(session, get_membership(session.main_round, session.machine.is_in_review))


def select_groups(context: CommandContext, names: Sequence[str] | None) -> None:
    """Direct the following prose and commands to the groups `names`.

    None means that the target is unknown.
    """
    session = context.session
    groups = list_groups(session)
    if len(groups) == 1:
        names = [MAIN_GROUP]
    context.selected_groups = None if names is None else list(names)
    context.prose.readers = None if names is None else _get_readers(groups, names)
    session.scope.name = names[0] if names and len(names) == 1 and len(groups) > 1 else None


def _get_readers(groups: Mapping[str, Sequence[str]], names: Sequence[str]) -> frozenset[str]:
    if all(name in names for name, characters in groups.items() if characters):
        return ALL_READERS
    return frozenset(character for name in names for character in groups[name])


def select_initial_groups(context: CommandContext) -> None:
    """Select the sender's group or, for a GM, the group that received the answered message."""
    session = context.session
    if not context.seat.is_gm:
        session.scope.name = session.scope.find_name(context.seat)
        return
    group = context.message.context.group
    select_groups(context, [group] if group in list_groups(session) else None)


def resolve_unknown_groups(context: CommandContext, text: str) -> list[str]:
    """Return the groups that the sender chose for `text`, or raise `AudienceChoiceRequired`."""
    groups = [name for name, characters in list_groups(context.session).items() if characters]
    message = context.message
    if message.chosen_group in groups:
        return [message.chosen_group]
    if message.chosen_group == ALL_GROUPS or message.audience_choice is AudienceChoice.PUBLIC:
        return groups
    question = f"The party is split. Which group is this for: {format_list(groups, 'or')}?"
    hint = 'To divide it, reply with the whole mail again, and "/group NAME" above each part.'
    blocks = [Text(question, "alert"), Writing(text), Text(hint)]
    raise AudienceChoiceRequired(blocks, [AudienceChoice.PUBLIC], groups)


def list_command_scopes(
    context: CommandContext, spec: CommandSpec, segment: MessageSegment
) -> Sequence[str | None]:
    """Return the scopes in which to run the command `spec`.

    A character's name in the arguments selects that character's group.
    """
    session = context.session
    main_round = session.main_round
    only_routes_prose = spec.has_trait(Trait.ROUTES_PROSE) and not spec.has_trait(
        Trait.NESTS_POST | Trait.TAKES_SHEET
    )
    if not (context.seat.is_gm and main_round.other_groups) or only_routes_prose:
        return [session.scope.name]
    in_next_round = session.machine.is_in_review and spec.has_trait(Trait.CHANGES_WORLD)
    characters = [*session.roster.players, *session.state.vacant_sheets]
    with suppress(Refusal):
        takes_character = spec.has_trait(Trait.TAKES_CHARACTER)
        args = session.roster.replace_player_name(segment.args) if takes_character else segment.args
        name, _ = split_name(remove_possessive(args), characters)
        # For any other command, a mere prefix of the name may be an enemy or a word of the text.
        if takes_character or _is_mentioned(args.split()[0], re.findall(r"[\w'’-]+", name)):
            return [main_round.find_group(name, in_next_round).group]
    if not spec.has_trait(Trait.PER_GROUP):
        return [session.scope.name]
    if context.selected_groups is not None and (len(list_groups(session)) > 1 or in_next_round):
        return context.selected_groups
    groups = list_characters(session, get_membership(main_round, in_next_round))
    named_groups = [
        name for name in groups if _is_mentioned(segment.args, [*groups[name], *_list_enemies(session, name)])
    ]
    if len(named_groups) == 1:
        return named_groups
    if spec.has_trait(Trait.QUERY | Trait.DESTRUCTIVE) or len(list_groups(session)) == 1:
        return [name for name in groups if groups[name]]
    return resolve_unknown_groups(context, f"/{segment.name} {segment.args}")


def _list_enemies(session: GameSession, group: str) -> Iterable[str]:
    with session.scope.enter_group(group):
        draft = session.round.draft
        return session.ruleset.enemies(session.ruleset.load(draft.world) if draft else session.world.current)


def _is_mentioned(text: str, names: Iterable[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) for name in names)
