"""The fields of `/adjust`, for a character, an ally or a monster, and `/kill`."""

import re
from functools import partial

from pbem.rules import Call, Refusal, fold
from pbem.rules.toolkit.deaths import create_kill_command
from pbem.rules.toolkit.fields import NumberField
from pbem.rules.words import Words
from pbem.rulesets.house.mechanics.gear import BULLETS, FOOD, MAX_SUPPLY_COUNT, set_supply_count
from pbem.rulesets.house.mechanics.skills import (
    MAX_SKILL_DIE_SIDES,
    MAX_SKILL_NAME_LENGTH,
    get_skill_stat,
    normalize_skill_name,
    split_skill,
)
from pbem.rulesets.house.models import (
    ALLY_ATTACK_SKILL,
    DEATH_HP,
    MAX_HP,
    MAX_MARKS_PER_SKILL,
    MAX_STAT,
    Character,
    HouseWorld,
    Person,
    Skill,
)
from pbem.rulesets.house.rulebook import RULEBOOK, STATS

MAX_MONSTER_HITS = 1000
MAX_REWARD_COUNT = 100  # the maximum number of advancement rolls or stat points

_SUPPLY_ALIASES = {
    BULLETS: RULEBOOK.supply_aliases[BULLETS],
    FOOD: ["food points", "food point", *RULEBOOK.supply_aliases[FOOD]],
}


def list_fields(call: Call[HouseWorld], name: str) -> list[NumberField]:
    """Return the adjustable fields of `name`. A hostile ally has a person's fields, plus `hits`."""
    fields = []
    if person := call.world.people.get(name):
        fields += _list_person_fields(person)
    if monster := call.world.monsters.get(name):
        fields.append(
            NumberField.bind(
                "hits", monster, "remaining_hits", maximum=MAX_MONSTER_HITS, aliases=["hp"], label="hit count"
            )
        )
    return fields


def create_field(call: Call[HouseWorld], name: str, field_text: str) -> NumberField | None:
    """Return the field for a skill's die (`skills.Jump`) or check marks (`checks.Jump`), or None."""
    person = call.world.people.get(name)
    if person is None:
        return None
    words = Words(re.sub(r"[._]", " ", field_text))
    is_mark_field = bool(words.take("check ?marks?|checks?|marks?"))
    has_skill_keyword = bool(words.take("skills?"))
    skill_name = _find_skill_name(person, words.rest, allows_new_skill=has_skill_keyword)
    if not skill_name or skill_name in STATS:
        return None
    if not is_mark_field:
        return _build_skill_field(person, skill_name)
    if skill_name not in person.skills:
        raise Refusal(f"{name} has no skill called {skill_name}.")
    label = f"count of check marks in {skill_name}"
    return NumberField.bind(label, person.skills[skill_name], "mark_count", maximum=MAX_MARKS_PER_SKILL)


def _list_person_fields(person: Person) -> list[NumberField]:
    fields = [
        NumberField(
            "HP",
            person.hp,
            partial(_set_hp, person),
            -MAX_HP,
            MAX_HP,
            full_value=person.max_hp,
            restored_value=person.hp if person.is_dead else person.max_hp,
        ),
        NumberField("max HP", person.max_hp, partial(_set_max_hp, person), 1, MAX_HP),
    ]
    for stat, value in person.stats.items():
        fields.append(NumberField(stat, value, partial(person.stats.__setitem__, stat), 1, MAX_STAT))
    for supply, aliases in _SUPPLY_ALIASES.items():
        set_count = partial(set_supply_count, person, supply)
        label = f"supply of {supply}"
        fields.append(
            NumberField(supply, person.count_items(supply), set_count, 0, MAX_SUPPLY_COUNT, aliases, label)
        )
    if isinstance(person, Character):
        for name, attribute in (("rolls", "kill_roll_count"), ("stat points", "stat_points")):
            fields.append(
                NumberField.bind(name, person, attribute, maximum=MAX_REWARD_COUNT, label=f"count of {name}")
            )
    return fields + [_build_skill_field(person, skill_name) for skill_name in person.skills]


def _set_hp(person: Person, hp: int) -> None:
    person.hp = hp
    person.max_hp = max(person.max_hp, hp)


def _set_max_hp(person: Person, max_hp: int) -> None:
    person.max_hp = max_hp
    person.hp = min(person.hp, max_hp)


def _build_skill_field(person: Person, skill_name: str) -> NumberField:
    """Return the field for the die of `skill_name`, which may be new to `person`. 0 deletes the skill."""
    skill = person.skills.get(skill_name) or Skill(die_sides=0, stat=get_skill_stat(person, skill_name))

    def set_die_sides(die_sides: int) -> None:
        skill.die_sides = die_sides
        person.skills[skill_name] = skill
        if not die_sides:
            del person.skills[skill_name]

    min_sides = 1 if skill_name == ALLY_ATTACK_SKILL else 0
    return NumberField(
        skill_name, skill.die_sides, set_die_sides, min_sides, MAX_SKILL_DIE_SIDES, is_die=True
    )


def _find_skill_name(person: Person, input_text: str, allows_new_skill: bool) -> str:
    """Return the skill that `input_text` names, or "" if it is unknown and `allows_new_skill` is False."""
    try:
        return split_skill(person, input_text)[0]
    except Refusal:
        is_new_skill = allows_new_skill and fold(input_text)
        return normalize_skill_name(input_text[:MAX_SKILL_NAME_LENGTH]) if is_new_skill else ""


def _kill(call: Call[HouseWorld], name: str) -> bool:
    person = call.world.people.get(name)
    is_alive = call.world.is_living_monster(name) or (person is not None and not person.is_dead)
    if person:
        person.hp = min(person.hp, DEATH_HP)
    if monster := call.world.monsters.get(name):
        monster.remaining_hits = 0
    return is_alive


KILL_COMMAND = create_kill_command(
    lambda world: (world.people, world.monsters), _kill, "hp 1", lambda world, _: not world.has_party_escaped
)
