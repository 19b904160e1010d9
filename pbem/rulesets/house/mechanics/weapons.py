"""Selection of the weapon for an attack, and of the skill that is rolled with it."""

import re
from dataclasses import dataclass

from pbem.rules import Refusal, fold
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.reader.mentions import find_weapon_kind
from pbem.rules.toolkit.reader.tools import GUN_BUTT
from pbem.rules.toolkit.weapons import classify_weapon, find_matching_weapons
from pbem.rules.words import Words, remove_article
from pbem.rulesets.house.mechanics.gear import BULLETS, FOOD
from pbem.rulesets.house.mechanics.skills import compute_max_total
from pbem.rulesets.house.models import Person
from pbem.rulesets.house.rulebook import RULEBOOK, STATS_BY_SKILL, Firearm

GUNS_SKILL = "Guns"
SPORTS_SKILL = "Sports"
FISTS = "fists"

_UNARMED_PATTERN = re.compile(r"(?i)(?:bare )?(?:fists?|hands?|punch|kick|feet|foot|boots?|nothing)|unarmed")
_GUN_BUTT_PATTERN = re.compile(r"(?i)\bbutt\b")
_FIREARMS_BY_WEAPON_TYPE = {
    weapon_type: firearm for firearm in RULEBOOK.firearms for weapon_type in firearm.weapon_types
}
_SCOPE_PATTERN = re.compile(r"(?i)(?<!no )(?<!without )(?<!without a )\b(?:scoped?|sniper)\b")
_INCENDIARY_PATTERN = re.compile(
    r"(?i)\b(?:(?:blow ?)?torch(?:es)?|molotovs?|flam(?:e|es|ing|e ?thrower)|burning|blazing|lit"
    r"|lighter|flares?|fire ?(?:bomb|brand|work)s?|fire(?![ -]\w))\b"
)


@dataclass(frozen=True, slots=True)
class Weapon:
    """An item, paired with the skill that one person rolls to attack with it."""

    name: str
    skill_name: str  # empty if no skill applies
    firearm: Firearm | None = None
    has_scope: bool = False
    is_skill_guessed: bool = False

    @property
    def is_incendiary(self) -> bool:
        return bool(_INCENDIARY_PATTERN.search(self.name))

    @property
    def is_improvised(self) -> bool:
        """Whether the item is not a known weapon, and matches none of its owner's skills."""
        return self.is_skill_guessed and not find_weapon_kind(self.name)

    @property
    def attack_count(self) -> int:
        """The maximum number of attacks in one turn."""
        return self.firearm.attack_count if self.firearm else 1

    def get_bullet_cost(self, is_far: bool = False) -> int:
        """Return the number of bullets that one attack uses."""
        firearm = self.firearm
        if not firearm:
            return 0
        if self.has_scope and firearm.scoped_bullet_cost:
            return firearm.scoped_bullet_cost
        if is_far and firearm.far_bullet_cost:
            return firearm.far_bullet_cost
        return firearm.bullet_cost


def list_melee_skills(person: Person) -> list[str]:
    """Return the combat skills that use no bullets, best first: Sports, and invented Physical skills."""
    skill_names = [
        name
        for name, skill in person.skills.items()
        if name == SPORTS_SKILL
        or (name not in STATS_BY_SKILL and skill.stat == "Physical" and not _find_skill_firearm(name))
    ]
    return sorted(skill_names, key=lambda name: -compute_max_total(person, name))


def list_carried_weapons(person: Person) -> list[Weapon]:
    """Return a weapon for each distinct item that `person` carries, except supplies and scopes."""
    item_names = dict.fromkeys(item.name for item in person.gear if item.name not in (BULLETS, FOOD))
    return [_build_weapon(person, item_name) for item_name in item_names if not _is_scope(item_name)]


def choose_best_weapon(person: Person, bullet_count: int, is_far: bool = False) -> Weapon:
    """Return the weapon with the highest maximum roll that uses at most `bullet_count` bullets.

    A tie is broken in favour of a skill that is not guessed, and then of the lower bullet cost.
    """
    weapons = [*list_carried_weapons(person), _build_weapon(person, FISTS)]
    return max(
        (weapon for weapon in weapons if weapon.get_bullet_cost(is_far) <= bullet_count),
        key=lambda weapon: (
            compute_max_total(person, weapon.skill_name),
            not weapon.is_skill_guessed,
            -weapon.get_bullet_cost(is_far),
        ),
    )


def choose_suggested_weapon(person: Person, is_far: bool) -> Weapon:
    """Return the usable carried weapon with the highest maximum roll, or else fists."""
    weapons = [
        weapon
        for weapon in list_carried_weapons(person)
        if not weapon.is_improvised and weapon.get_bullet_cost(is_far) <= person.count_items(BULLETS)
    ]
    return max(
        weapons,
        key=lambda weapon: (compute_max_total(person, weapon.skill_name), not weapon.is_skill_guessed),
        default=_build_weapon(person, FISTS),
    )


def match_weapon(person: Person, input_text: str) -> Weapon:
    """Return the weapon that `input_text` specifies: fists, an improvised weapon, or a carried item.

    A carried weapon matches by its name, its class or its skill. Raise `Refusal` if nothing matches.
    """
    words = Words(input_text)
    is_improvised = bool(words.take("improvised|nearby"))
    input_name = remove_article(words.rest)
    if _UNARMED_PATTERN.fullmatch(input_name):
        return _build_weapon(person, FISTS)
    if _GUN_BUTT_PATTERN.search(input_name) and any(
        weapon.firearm for weapon in list_carried_weapons(person)
    ):
        return Weapon(GUN_BUTT, next(iter(list_melee_skills(person)), ""), is_skill_guessed=True)
    firearm = _find_firearm(input_name)
    if is_improvised and input_name and not firearm:
        return _build_weapon(person, input_name)
    carried_weapons = list_carried_weapons(person)
    if candidates := _find_matching_weapons(input_name, firearm, carried_weapons):
        return min(candidates, key=lambda weapon: (weapon.firearm != firearm, weapon.get_bullet_cost()))
    if not firearm and len(skill_names := find_matching_names(input_name, person.skills)) == 1:
        weapon_names = (weapon.name for weapon in carried_weapons if weapon.skill_name == skill_names[0])
        return Weapon(next(weapon_names, FISTS), skill_names[0])
    choices_text = format_list([*(weapon.name for weapon in carried_weapons), FISTS], "or")
    message = f'{person.name} has no "{input_name[:40]}". Choose from {choices_text}.'
    if not firearm:
        message += f' To snatch one up, write "with improvised {input_name[:40]}".'
    raise Refusal(message)


def _find_matching_weapons(input_name: str, firearm: Firearm | None, weapons: list[Weapon]) -> list[Weapon]:
    """Return the `weapons` that `input_name` matches, by the first rule that matches any.

    The rules are: by name, by the class `firearm`, by last word, and incendiary weapons for `fire`.
    """
    matching_names = find_matching_weapons(input_name, [weapon.name for weapon in weapons])
    last_word_forms = set(_list_word_forms(input_name)[-1:])
    return (
        [weapon for weapon in weapons if weapon.name in matching_names]
        or [weapon for weapon in weapons if firearm and weapon.firearm == firearm]
        or [
            weapon
            for weapon in weapons
            if not firearm and last_word_forms & set(_list_word_forms(weapon.name))
        ]
        or [weapon for weapon in weapons if fold(input_name) == "fire" and weapon.is_incendiary]
    )


def _build_weapon(person: Person, item_name: str) -> Weapon:
    """Return a `Weapon` for `item_name` with its matching skill, or else with the best melee skill."""
    if firearm := _find_firearm(item_name):
        return _build_firearm_weapon(person, item_name, firearm)
    if skill_name := _find_weapon_skill(person, item_name):
        return Weapon(item_name, skill_name)
    return Weapon(item_name, next(iter(list_melee_skills(person)), ""), is_skill_guessed=True)


def _build_firearm_weapon(person: Person, item_name: str, firearm: Firearm) -> Weapon:
    skill_names = [
        name for name in person.skills if name == GUNS_SKILL or _find_skill_firearm(name) == firearm
    ]
    best_skill_name = max(skill_names, key=lambda name: compute_max_total(person, name), default=GUNS_SKILL)
    has_scope = bool(_SCOPE_PATTERN.search(item_name)) or any(_is_scope(item.name) for item in person.gear)
    return Weapon(item_name, best_skill_name, firearm, has_scope)


def _find_weapon_skill(person: Person, item_name: str) -> str | None:
    """Return the skill that shares a word with `item_name`, else the rulebook's skill for it, or None."""
    item_words = _list_word_forms(item_name)
    related_words = [
        word for item_word in item_words for word in RULEBOOK.weapon_skill_words.get(item_word, ())
    ]
    combat_skill_names = [
        name for name in person.skills if name not in STATS_BY_SKILL or name in (SPORTS_SKILL, GUNS_SKILL)
    ]
    for word in (*item_words, *related_words):
        for skill_name in combat_skill_names:
            if word in _list_word_forms(skill_name):
                return skill_name
    return None


def _find_firearm(name: str) -> Firearm | None:
    return classify_weapon(name, _FIREARMS_BY_WEAPON_TYPE)


def _find_skill_firearm(skill_name: str) -> Firearm | None:
    """Return the firearm that a skill is named after, as in `Shotguns` or `Rifle Marksmanship`."""
    return next(filter(None, map(_find_firearm, (skill_name, *skill_name.split()))), None)


def _is_scope(item_name: str) -> bool:
    return fold(item_name) in ("scope", "riflescope")


def _list_word_forms(name: str) -> list[str]:
    """Return the lower-case words of three or more letters in `name`, each also without a final `s`."""
    words = re.findall(r"[^\W\d_]{3,}", name.lower())
    return list(dict.fromkeys(form for word in words for form in (word, word.removesuffix("s"))))
