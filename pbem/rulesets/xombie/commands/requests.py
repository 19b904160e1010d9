"""The commands that a GM asks for in words: awards, bosses, and corrections of how a post was read."""

import re
from collections.abc import Sequence

from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.reader.mentions import parse_number
from pbem.rulesets.xombie.commands.awards import extract_award_names
from pbem.rulesets.xombie.models import Character, XombieWorld
from pbem.rulesets.xombie.moves.action_list import MAX_ACTION_COUNT

_ALL_AWARDS = re.compile(
    r"(?:pay (?:them|everyone|everybody)(?: all| out)?|awards (?:for|to) (?:everyone|all)|awards all round"
    r"|(?:pay|give|hand)(?: everyone| everybody| them)?(?: all)?(?: out)?(?: the| their| those)?"
    r"(?: victory)? awards(?: out)?(?: to (?:everyone|everybody|them all)| all round)?)"
    r"(?P<exception> (?:except|apart from) NAME)?"
)
# The words around the name of an award and its winner.
_ONE_AWARD = re.compile(
    r"(?:(?:give|award) NAME|NAME (?:gets|wins|can have|should get)"
    r"|(?:give |award )?(?:the )?(?:goes )?to NAME)"
    r"(?: the)?(?: thing| one)?(?: too| instead| as well)?(?: for .*)?"
)
_ACTION_COUNT = re.compile(
    r"NAME (?:(?:actually|really|clearly|obviously|only|definitely) )?"
    r"(?:took|takes|did|does|had|has|made|gets|wrote|posted|that was|should (?:have|get)) "
    r"(?P<count>\w+) actions?(?: (?:there|not \w+|this round|obviously))*"
)
_WEAPON_USE = re.compile(r"NAME (?:was|is) (?:\w+ly )?using (?:the|his|her|their) (?P<weapon>\w+(?: \w+)?)")
_NEW_BOSS = re.compile(
    r"make (?:the )?(?P<name>[a-z]+(?: [a-z]+){0,2}) a boss (?:with )?"
    r"body (?P<body>\d{1,3}) (?:and )?threat (?P<threat>\d{1,3})"
)
_GUNFIRE = re.compile(
    r"NAME did(?P<negation>nt| not)? (?:fire|shoot)(?: (?:the|his|her|their)(?: \w+){1,2})?"
)


def propose_command(world: XombieWorld, words: str, names: Sequence[str]) -> str:
    if match := _ALL_AWARDS.fullmatch(words):
        return f"/award all except {names[0]}" if match["exception"] else "/award all"
    if match := _NEW_BOSS.fullmatch(words):
        return f"/named {match['name'].title()} body {match['body']} threat {match['threat']}"
    if len(names) != 1 or names[0] not in world.characters:
        return ""
    award_names, other_words = extract_award_names(words)
    if len(award_names) == 1 and _ONE_AWARD.fullmatch(" ".join(other_words.split())):
        return f"/award {award_names[0]} {names[0]}"
    correction = _find_correction(world.characters[names[0]], words) if world.active_battle else ""
    return correction and f"/correct {names[0]} {correction}"


def _find_correction(character: Character, words: str) -> str:
    """Return the `/correct` argument that `words` state about `character`, or ""."""
    if match := _ACTION_COUNT.fullmatch(words):
        action_count = parse_number(match["count"]) or 0
        return f"actions {action_count}" if 0 < action_count <= MAX_ACTION_COUNT else ""
    if match := _WEAPON_USE.fullmatch(words):
        weapon_names = find_matching_names(match["weapon"], [weapon.name for weapon in character.weapons])
        return f"weapon {weapon_names[0]}" if len(weapon_names) == 1 else ""
    if (match := _GUNFIRE.fullmatch(words)) and any(weapon.is_gun for weapon in character.weapons):
        return "no gun" if match["negation"] else "gun"
    return ""
