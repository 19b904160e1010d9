"""`/monster`, `/far` and `/near`."""

import re

from pbem.rules import Call, Refusal, Tone, When, Who, command, fold, match_name
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.enemies import (
    EnemyGroup,
    allocate_enemy_names,
    extract_enemy_count,
    format_enemy_names,
    parse_enemy_group,
    require_enemy_capacity,
)
from pbem.rules.toolkit.name_search import is_everyone
from pbem.rules.wording import counted
from pbem.rules.words import Words, remove_article
from pbem.rulesets.house.mechanics.custom_monsters import (
    DEFINITION_EXAMPLE,
    define_monster_kind,
    extract_monster_stats,
)
from pbem.rulesets.house.mechanics.monsters import (
    MAX_MONSTER_COUNT,
    match_monsters,
    place_monsters,
)
from pbem.rulesets.house.mechanics.skills import compute_max_total
from pbem.rulesets.house.mechanics.weapons import GUNS_SKILL, list_melee_skills
from pbem.rulesets.house.models import HouseWorld
from pbem.rulesets.house.rulebook import GRADES, MONSTER_KINDS, MonsterKind

# Separates the groups in `2 zombies and a Frank` or `Zombie x5, Goon`.
_GROUP_SEPARATOR_PATTERN = re.compile(r"(?:, | and )(?=\d+ ?[^\W\d]|an? )|(?<=\d)(?:, | and )(?!far|named)")


@command("/monster KIND [x5] [far] [named NAME]", Who.GM, common=True)
def handle_monster(call: Call[HouseWorld]) -> None:
    """Puts monsters in play: /monster Zombie x5, or your own, as /monster Ghoul hits 3 attack d8+2."""
    words = Words(call.args)
    if stats := extract_monster_stats(words):
        _place_group(call, words, stats)
        return
    for group_text in _GROUP_SEPARATOR_PATTERN.split(words.text):
        _place_group(call, Words(group_text), {})


@command("/far MONSTER", Who.GM, When.CIRCUMSTANCE)
def handle_far(call: Call[HouseWorld]) -> None:
    """Marks a monster, a kind or all as far off: a shotgun then spends 2 bullets."""
    _set_range(call, is_far=True)


@command("/near MONSTER", Who.GM, When.CIRCUMSTANCE)
def handle_near(call: Call[HouseWorld]) -> None:
    """Takes back /far."""
    _set_range(call, is_far=False)


def _place_group(call: Call[HouseWorld], words: Words, stats: dict[str, object]) -> None:
    """Place and announce the monsters that `words` specifies. Non-empty `stats` define their kind."""
    is_far = bool(words.take("far(?: away)?"))
    words.text, stated_count = extract_enemy_count(words.text)
    name_match = words.take("(?:named|called) (.+)")
    # A kind's name contains no digits, so the 5 in `Zombie 5` is a count.
    kind_text = re.sub(r"^(\D+) (-?[\d,]+)$", r"\2 \1", remove_article(words.rest))
    group = parse_enemy_group(kind_text, stated_count, is_countable=bool)
    kind = (
        define_monster_kind(call.world, group.name, stats)
        if stats
        else _match_monster_kind(call.world, group.name)
    )
    if name_match:
        group = parse_enemy_group(remove_article(name_match[1]), group.count)
    else:
        group = EnemyGroup(kind.name, group.count)
    names = _allocate_names(call, group, is_kind_name=not name_match)
    place_monsters(call.world, kind, names, is_far)

    is_plural = len(names) > 1
    call.tell_table(f"{format_enemy_names(names)} {'come' if is_plural else 'comes'} into view.")
    hits_text = counted(kind.hits, "hit")
    if is_plural:
        hits_text += " each"
    call.reply(f"{group.name}: level {kind.level}, {hits_text}, {kind}.")
    if is_far:
        call.reply("Far off, they still attack at once. Range only changes what a shotgun spends.")
    _warn_if_invulnerable(call, kind)


def _match_monster_kind(world: HouseWorld, input_text: str) -> MonsterKind:
    if kind := world.find_monster_kind(input_text):
        return kind
    kinds = MONSTER_KINDS | world.custom_kinds
    if fold(input_text) and not find_matching_names(input_text, kinds):
        raise Refusal(
            f'There is no monster called "{input_text[:60]}". Choose from {format_list(kinds, "or")}, '
            "or give it stats of its own.",
            DEFINITION_EXAMPLE,
        )
    return kinds[match_name(input_text, kinds, "monster")]


def _allocate_names(call: Call[HouseWorld], group: EnemyGroup, is_kind_name: bool) -> list[str]:
    """Return a new name for each monster of `group`.

    If a person has the same name, it is numbered if `is_kind_name`, and refused otherwise.
    """
    world = call.world
    monster_names = list(world.monsters) if world.is_fight_active else []
    require_enemy_capacity(group, world.count_living_monsters() if monster_names else 0, MAX_MONSTER_COUNT)
    if is_kind_name:
        return allocate_enemy_names(call, group, [*monster_names, *world.people], ())
    return allocate_enemy_names(call, group, monster_names, world.people)


def _warn_if_invulnerable(call: Call[HouseWorld], kind: MonsterKind) -> None:
    """Notify the GM if no character or ally can roll high enough to hit a monster of `kind`."""
    max_totals = [
        compute_max_total(person, skill_name)
        for name, person in call.world.people.items()
        if not person.is_dead and not call.world.is_living_monster(name)
        for skill_name in (GUNS_SKILL, *list_melee_skills(person))
    ]
    defense = GRADES[kind.defense]
    if max_totals and max(max_totals) < defense.success_total:
        call.tell_gm(
            f"Nobody can hit a {kind.name}: its Defense is {defense}, and the best attack "
            f"cannot pass {max(max_totals)}. They must flee, unless you ease an attack with /difficulty.",
            tone=Tone.DECISION,
        )


def _set_range(call: Call[HouseWorld], is_far: bool) -> None:
    input_text = Words(call.args).rest
    if not fold(input_text) or is_everyone(input_text):
        names = list(call.world.iterate_living_monsters())
    else:
        names = match_monsters(call.world, input_text)
    if not names:
        raise Refusal("No monster is in play.")
    for name in names:
        call.world.monsters[name].is_far = is_far
    call.reply(f"{'Far off' if is_far else 'Close by'}: {format_enemy_names(names)}.")
