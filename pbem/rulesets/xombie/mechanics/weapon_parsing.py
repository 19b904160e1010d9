"""Parsing of a weapon from a sheet or from `/give`."""

import re

from pbem.rules import Refusal, fold
from pbem.rules.names import format_list
from pbem.rules.toolkit.weapons import classify_weapon, list_weapon_synonyms, list_weapon_types
from pbem.rules.words import remove_article
from pbem.rulesets.xombie.mechanics.lexicon import extract_stems, get_lexicon
from pbem.rulesets.xombie.mechanics.weapons import MAX_ITEM_NAME_LENGTH
from pbem.rulesets.xombie.models import Weapon
from pbem.rulesets.xombie.rulebook import RULEBOOK

_RANGED_TYPES = frozenset({"bow", "gun", "launcher"})
_AMMUNITION_UNITS = r"(?:shots?|uses?|rounds?|rockets?|bursts?|charges?|shells?|bullets?|ammo)"
SHOT_COUNT_PATTERN = re.compile(
    rf"\b(?:with )?(\d{{1,4}}) ?{_AMMUNITION_UNITS}\b|\b{_AMMUNITION_UNITS}[ :=]{{1,2}}(\d{{1,4}})\b", re.I
)
_CLASS_PATTERN = re.compile(r"\b(light|(?:super[\s-]*)?heavy)[\s-]*(mel[eé]e|ranged?)\b(?: weapon\b)?", re.I)
_PLUS_PATTERN = re.compile(r"(?:\+|\bplus) ?(\d{1,3})\b", re.I)
_MUSCLE_PATTERN = re.compile(
    r"\b(?:needs |requires )?(?:muscles?[ :]{1,2}(\d{1,2})|(\d{1,2}) muscles?)\b", re.I
)
_OWNERSHIP_PATTERN = re.compile(r"\b(?:as an? )?(?:character|own)\b(?: weapon\b)?", re.I)
_ANNOTATION_PATTERN = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\b(?:found|prop|plus weapon|\d points?)\b", re.I)
_NON_NAME_PATTERNS = (
    _PLUS_PATTERN,
    SHOT_COUNT_PATTERN,
    _MUSCLE_PATTERN,
    _CLASS_PATTERN,
    _OWNERSHIP_PATTERN,
    _ANNOTATION_PATTERN,
)


def is_bare_hands(text: str) -> bool:
    return fold(remove_article(text)) in map(fold, ["fist", *list_weapon_synonyms("fists")])


def is_weapon_note(text: str) -> bool:
    """Return whether `text` only describes a weapon, as `Heavy Melee`, `+3` and `6 shots` do."""
    return not fold(_remove_notes(text)) or fold(text) == "notagun"


def has_stated_class(text: str) -> bool:
    return bool(_CLASS_PATTERN.search(text))


def parse_weapon_class(text: str) -> str:
    """Return the weapon class that `text` states, else the class that its nouns imply uniquely, else ""."""
    if match := _CLASS_PATTERN.search(text):
        weight = "Super Heavy" if match[1].lower().startswith("super") else match[1].title()
        attack_range = "Melee" if match[2].lower().startswith("m") else "Ranged"
        return f"{weight} {attack_range}"
    if re.search(r"\([^()]*[a-z]{5}", SHOT_COUNT_PATTERN.sub("", text)):  # an unknown annotation
        return ""
    if weapon_class := classify_weapon(_remove_notes(text), RULEBOOK.classes_by_weapon_type):
        return weapon_class
    stems = extract_stems(text)
    implied_classes = [name for name, nouns in get_lexicon().weapon_nouns_by_class.items() if nouns & stems]
    return implied_classes[0] if len(implied_classes) == 1 else ""


def parse_weapon(text: str, holder_name: str, is_bought: bool = False) -> Weapon:
    """Parse text such as "bat +3 (Heavy Melee, Character)" or "bazooka (Super Heavy Ranged, 6 shots)".

    Raise `Refusal` if `text` neither states nor implies a weapon class.
    """
    text = " ".join(text[:300].split())
    weapon_class = parse_weapon_class(text)
    if not weapon_class:
        class_list = format_list(RULEBOOK.weapon_classes, "or")
        is_ranged = not _RANGED_TYPES.isdisjoint(list_weapon_types(_parse_weapon_name(text)))
        suggested_class = "Light Ranged" if is_ranged else "Light Melee"
        raise Refusal(
            f'Give "{text[:MAX_ITEM_NAME_LENGTH]}" a class in brackets: {class_list}.',
            form=f"Weapon: {_parse_weapon_name(text)[:MAX_ITEM_NAME_LENGTH]} ({suggested_class})"
            if is_bought
            else "",
        )
    name = _parse_weapon_name(text)
    weapon = Weapon(
        name=name[:MAX_ITEM_NAME_LENGTH] if fold(name) else f"{weapon_class.lower()} weapon",
        weapon_class=weapon_class,
        owner=holder_name if is_bought or _OWNERSHIP_PATTERN.search(text) else "",
        is_bought=is_bought,
        plus_bonus=_search_number(_PLUS_PATTERN, text) or 0,
        required_muscle=_search_number(_MUSCLE_PATTERN, text) or 0,
        shot_capacity=parse_shot_count(text),
    )
    weapon.is_gun = weapon.is_ranged and _is_gun(text, weapon_class)
    return weapon


def parse_shot_count(text: str) -> int | None:
    return _search_number(SHOT_COUNT_PATTERN, text)


def _parse_weapon_name(text: str) -> str:
    name = text
    if _CLASS_PATTERN.match(text):  # the name may be in the brackets: "Heavy Melee (bat)"
        name = re.sub(r"[()\[\]]", " ", name)
    name = " ".join(_remove_notes(name).split()).strip(" ,.:;-–—\"'“”")
    name = re.sub('["“”]', "", name) if len(re.findall('["“”]', name)) % 2 else name
    return re.sub(r"^(?:weapon:? )?(?:(?:an?|the) )?", "", name, flags=re.I)


def _remove_notes(text: str) -> str:
    for pattern in _NON_NAME_PATTERNS:
        text = pattern.sub(" ", text)
    return text


def _search_number(pattern: re.Pattern[str], text: str) -> int | None:
    """Return the first non-empty group of the first match as an integer, or `None` without a match."""
    match = pattern.search(text)
    return int(next(group for group in match.groups() if group)) if match else None


def _is_gun(text: str, weapon_class: str) -> bool:
    if re.search(r"\b(?:not a|no) gun\b", text, re.I):
        return False
    weapon_types = list_weapon_types(_parse_weapon_name(text))
    if "gun" in weapon_types or re.search(r"\bgun\b", text, re.I):
        return True
    is_other_weapon = weapon_types and "launcher" not in weapon_types
    return (
        weapon_class != "Light Ranged"
        and not is_other_weapon
        and not extract_stems(text) & get_lexicon().non_gun_nouns
    )
