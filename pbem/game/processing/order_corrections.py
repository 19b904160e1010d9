"""Deciding whether the reply to an invalid order is meant to replace that order."""

from typing import Any

from pbem.game.commands.registry import get_command_names, get_commands
from pbem.game.model import HeldMessage
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.rules import Ruleset, Who

_POST_COMMANDS = frozenset({"post", "withdraw"})


def is_unrelated_to_order(ruleset: Ruleset[Any], held: HeldMessage, reply_text: str) -> bool:
    """Return whether `held` has an invalid order, and no command in `reply_text` can replace it.

    An unknown command may be a misspelt order, so it counts as a replacement.
    """
    location = held.error_location
    order_names = get_command_names(ruleset, Trait.ORDER)
    if location is None or location.private or location.command not in order_names:
        return False
    names = {command.name for command in filter(None, map(lex_command, reply_text.splitlines()))}
    replacement_names = {*order_names, *_POST_COMMANDS, *location.suggested_commands}
    return bool(names) and names <= get_commands(ruleset, Who.PLAYER).keys() - replacement_names
