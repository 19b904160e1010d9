"""The commands that start and end fights."""

import re
from itertools import product

from pbem.rules import Call, Refusal, Who, command, fold, match_name, split_name, whole_number
from pbem.rules.names import format_list
from pbem.rules.toolkit.enemies import (
    EnemyGroup,
    allocate_enemy_names,
    extract_enemy_count,
    format_enemy_names,
    parse_enemy_group,
    require_enemy_capacity,
)
from pbem.rulesets.xombie.mechanics.awards import propose_awards
from pbem.rulesets.xombie.mechanics.battles import finish_battle, start_battle
from pbem.rulesets.xombie.models import Character, Enemy, PitFight, XombieWorld

MAX_ENEMY_COUNT = 100
MAX_THREAT = 100
MAX_ENEMY_POINTS = 1_000_000

_NUMBER_REGEX = r"(-?\d{1,3}(?:,\d{3})+|-?\d+(?:\.\d+)?)"
_POINTS_LABEL_REGEX = r"(?:(?:horde |body )?points?|pts|body|hp|size)"
_THREAT_LABEL_REGEX = r"threat(?: level)?"
_STAT_REGEX_TEMPLATES = (r"\b{label}(?: of)?[ :=]{{0,3}}{number}(?![\w])", r"(?<![\w.]){number} ?{label}\b")
_UNLABELLED_STATS_PATTERN = re.compile(
    rf"(.*?)(?<!\S){_NUMBER_REGEX},? (?:{_THREAT_LABEL_REGEX} )?{_NUMBER_REGEX}( living)?\.?", re.I
)
_STAT_LABEL_PATTERN = re.compile(rf"\b(?:{_POINTS_LABEL_REGEX}|{_THREAT_LABEL_REGEX})\b", re.I)


@command("/horde [NAME] points 10 threat 1 [living]", Who.GM, common=True)
def handle_horde(call: Call[XombieWorld]) -> None:
    """Sends in a crowd. Points are its health; Threat is the d6s it rolls against each post. 1 suits most."""
    _add_enemy(call, is_named=False)


@command("/named NAME body 4 threat 3 [living]", Who.GM, common=True)
def handle_named(call: Call[XombieWorld]) -> None:
    """Sends in a boss, who loses 1 Body to each post that beats its Threat, in d6s. Above 4 is deadly."""
    _add_enemy(call, is_named=True)


@command("/pitfight NAME NAME", Who.GM)
def handle_pitfight(call: Call[XombieWorld]) -> None:
    """Sets two characters against each other, in a fight that leaves no mark on their sheets."""
    world = call.world
    if world.active_battle or world.pit_fight:
        raise Refusal("Finish the fight that is on first, or stop it with /endbattle.")
    first_name, opponent_text = split_name(call.args, world.characters)
    opponent_text = re.sub(r"^(?:vs?|versus|and|against|&)\.?\s+", "", opponent_text, flags=re.I)
    other_names = [name for name in world.characters if name != first_name]
    second_name = match_name(opponent_text, other_names, "opponent")
    fighters = {name: _create_pit_fighter(world.characters[name]) for name in (first_name, second_name)}
    world.pit_fight = PitFight(fighters=fighters)
    call.tell_table(
        f"A pit fight: {first_name} against {second_name}. The lower Attack loses 1 Body each round, and "
        "Flair goes on the next Attack. None of it touches a sheet."
    )
    call.reply(f"The pit fight awaits only {format_list(fighters)}. /endbattle stops it early.")


def handle_end_battle(call: Call[XombieWorld]) -> None:
    world = call.world
    if world.pit_fight:
        world.pit_fight = None
    elif world.active_battle:
        finish_battle(call, is_victory=not world.standing_enemies)
        propose_awards(call)
    else:
        raise Refusal("There is no battle to end.")
    call.tell_table("The fight is over.")


def _create_pit_fighter(character: Character) -> Character:
    """Return a copy of `character` with full Body, no rot and no counters."""
    fighter = character.model_copy(deep=True)
    fighter.body = fighter.max_body
    fighter.fight_counters = {}
    fighter.trait_counters = {}
    fighter.rotted_stats = {}
    return fighter


def _add_enemy(call: Call[XombieWorld], is_named: bool) -> None:
    world = call.world
    if world.pit_fight:
        raise Refusal("A pit fight is on. Let it finish, or stop it with /endbattle.")
    points_label = "Body" if is_named else "Points"
    args, count = extract_enemy_count(call.args)
    name_text, points_text, threat_text = _extract_stats(args, points_label)
    requested_name, is_living = _parse_enemy_name(name_text)
    # `20 zombies` is the name of one horde, but `2 Bosses` are two Named enemies.
    group = parse_enemy_group(requested_name, count) if is_named else EnemyGroup(requested_name, count)
    if not world.active_battle:
        start_battle(world)
    names = _allocate_names(call, group, is_named)
    points = whole_number(points_text, points_label, 1, MAX_ENEMY_POINTS)
    threat = whole_number(threat_text, "Threat", 0, MAX_THREAT)
    for name in names:
        world.enemies[name] = Enemy(
            name=name, is_named=is_named, points=points, max_points=points, threat=threat, is_living=is_living
        )
    verb = world.enemies[names[0]].select_verb("joins", "join") if len(names) == 1 else "each join"
    living_suffix = ", living" if is_living else ""
    stats_text = f"{points} {points_label}, Threat {threat}{living_suffix}"
    call.reply(f"{format_enemy_names(names)} {verb} the fight: {stats_text}.")


def _extract_stats(text: str, points_label: str) -> tuple[str, str, str]:
    """Return `text` with "|" in place of the stats, the points text, and the Threat text.

    A number may precede or follow its label, and two unlabelled numbers are also accepted.
    Raise `Refusal` if either stat is missing.
    """
    for points_template, threat_template in product(_STAT_REGEX_TEMPLATES, repeat=2):
        points_regex = points_template.format(label=_POINTS_LABEL_REGEX, number=_NUMBER_REGEX)
        threat_regex = threat_template.format(label=_THREAT_LABEL_REGEX, number=_NUMBER_REGEX)
        points_match = re.search(points_regex, text, re.I)
        if points_match and (threat_match := re.search(threat_regex, _mask_match(points_match), re.I)):
            return _mask_match(threat_match), points_match[1], threat_match[1]
    if match := _UNLABELLED_STATS_PATTERN.fullmatch(text):
        name_text, points_text, threat_text, living_text = match.groups("")
        if not _STAT_LABEL_PATTERN.search(name_text):
            return f"{name_text}|{living_text}", points_text, threat_text
    raise Refusal(f"Give both its {points_label} and its Threat, in figures.")


def _mask_match(match: re.Match[str]) -> str:
    """Return the searched string with `match` replaced by "|"."""
    return f"{match.string[: match.start()]}|{match.string[match.end() :]}"


def _parse_enemy_name(masked_text: str) -> tuple[str, bool]:
    """Return the name in `masked_text`, and whether the enemy is living. "The Living Dead" is only a name."""
    prefix, _, suffix = masked_text.partition("|")
    prefix, prefix_keyword_count = re.subn(r"(?:^|[ (\[])living[)\], ]*$", "", prefix, flags=re.I)
    suffix, suffix_keyword_count = re.subn(r"\b(?:living|alive)\b", "", suffix, flags=re.I)
    suffix = re.sub(r"\b(?:with|and|undead)\b|[|()\[\]]", " ", suffix, flags=re.I)
    if fold(prefix) and fold(suffix):
        raise Refusal(f'"{suffix.strip(" ,.")[:40]}" is neither a figure nor "living".')
    name = re.sub(r"\bwith $", "", prefix) if fold(prefix) else suffix
    return " ".join(name.split()).strip(' ,.:;("“”'), bool(prefix_keyword_count or suffix_keyword_count)


def _allocate_names(call: Call[XombieWorld], group: EnemyGroup, is_named: bool) -> list[str]:
    """Return the names for `group`. A horde without a name is called "Horde"."""
    world = call.world
    if not is_named and not fold(group.name):
        group = EnemyGroup("Horde", group.count)
    require_enemy_capacity(group, len(world.enemies), MAX_ENEMY_COUNT)
    return allocate_enemy_names(call, group, world.enemies, world.characters)
