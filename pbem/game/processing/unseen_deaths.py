"""Holding an approval whose rulings would publish a death that no draft has shown."""

from collections.abc import Iterable

from pbem.game.commands.context import CommandContext
from pbem.game.parsing.lexer import iterate_loose_commands
from pbem.game.session.session import GameSession
from pbem.rules.names import format_list
from pbem.rules.toolkit.name_search import is_everyone


def confirm_unseen_deaths(context: CommandContext) -> None:
    """Require confirmation if the rebuilt draft kills a character whom no command of the message names."""
    session = context.session
    if not context.initial_draft_worlds:
        return
    dead_names = _list_dead_names(session, session.main_round.list_draft_worlds())
    seen_names = _list_dead_names(session, context.initial_draft_worlds) if dead_names else []
    arguments = [command.args for command in iterate_loose_commands(context.message.text)]
    unseen_names = [
        name
        for name in dead_names
        if name not in seen_names
        and not any(
            context.cast.has_name(text, name) or is_everyone(text.partition(" ")[0]) for text in arguments
        )
    ]
    if unseen_names:
        context.require_confirmation(
            f"Your changes kill {format_list(unseen_names)}, which the draft did not. Publish that? "
            "To see the new draft first, send the changes without an approval."
        )


def _list_dead_names(session: GameSession, documents: Iterable[str]) -> list[str]:
    ruleset = session.ruleset
    worlds = map(ruleset.load, documents)
    return [name for world in worlds for name in ruleset.characters(world) if ruleset.is_dead(world, name)]
