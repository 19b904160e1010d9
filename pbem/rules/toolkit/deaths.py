"""`/kill`, with which a GM declares a death. The syntax is the same in every ruleset."""

from collections.abc import Callable, Collection

from pbem.rules.commands import Command, When, Who
from pbem.rules.errors import Refusal
from pbem.rules.ruleset import Call, WorldT
from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rules.toolkit.name_groups import split_name_groups
from pbem.rules.toolkit.name_search import is_everyone


def create_kill_command(
    list_names: Callable[[WorldT], tuple[Collection[str], Collection[str]]],
    kill: Callable[[Call[WorldT], str], bool],
    revival: str,
    is_shown: Callable[[WorldT, str], bool] | None = None,
) -> Command:
    """Return the GM's `/kill`, for `Ruleset.commands`. It never changes the results of a waiting draft.

    `list_names` returns the names of the characters and of the enemies. `kill` kills one of them, and returns
    False if that one was already dead. `revival` is the `/adjust` field and value that revive a character.
    An enemy's death is announced only if `is_shown` returns that the players know of that enemy.
    """

    def handle_kill(call: Call[WorldT]) -> None:
        character_names, enemy_names = list_names(call.world)
        shown_enemy_names = []
        killed_enemy_names = []
        for name in _parse_names(call.args, character_names, enemy_names):
            if not kill(call, name):
                call.reply(f"{name} is already dead.")
            elif name in character_names:
                call.tell_table(f"{name} is dead.")
                call.reply(f'"/adjust {name} {revival}" revives {name}.')
            elif is_shown and is_shown(call.world, name):
                shown_enemy_names.append(name)
            else:
                killed_enemy_names.append(name)
        if shown_enemy_names:
            verb = "is" if len(shown_enemy_names) == 1 else "are"
            call.tell_table(f"{format_enemy_names(shown_enemy_names)} {verb} dead.")
        if killed_enemy_names:  # only the GM is told, because an enemy may be hidden
            call.reply(f"Killed {format_enemy_names(killed_enemy_names)}.")

    summary = "Declare a character or an enemy dead, or several."
    return Command("/kill NAME", summary, Who.GM, When.NOW, handle_kill, common=True)


def _parse_names(args: str, character_names: Collection[str], enemy_names: Collection[str]) -> list[str]:
    """Return the names that `args` lists. Raise `Refusal` for other text, or for an ambiguous `all`."""
    text = args.strip(" .!")
    if is_everyone(text):
        raise Refusal('Name each character who dies, or write "enemies".')
    all_names = dict.fromkeys([*character_names, *enemy_names])
    names, remaining_text = split_name_groups(text, all_names, character_names)
    if remaining_text:
        raise Refusal(f'"{remaining_text[:40]}" is not a name. Put narration on a line of its own.')
    if not names:
        raise Refusal("There is no enemy to kill.")
    return names
