"""The syntax of the `[bracketed]` effects in a move's text. `mechanics.effects` implements them."""

import re
from enum import StrEnum
from functools import lru_cache

from pbem.rulesets.outcast.models.parsing import normalize_line

BRACKET_PATTERN = re.compile(r"\[([^\[\]]*)\]")
_EFFECT_PATTERN = re.compile(r"([a-z ]+?) ?([+-]?\d)?")


class Effect(StrEnum):
    """GMs write these values in move text and worlds store that text, so the values must not change."""

    CHOOSE = "choose"
    PRICE = "price"
    GM_MOVE = "gm move"
    FIND = "find"
    XP = "xp"
    ADVANTAGE = "advantage"
    ONGOING_ADVANTAGE = "ongoing advantage"
    DISADVANTAGE = "disadvantage"
    HARM = "harm"
    HEAL = "heal"
    TRUST = "trust"
    GAS = "gas"
    FOOD = "food"
    DRUGS = "drugs"
    STRIKE = "strike"
    STRIKE_BACK = "strike back"
    HAUNT = "haunt"
    AVENGE = "avenge"
    RATTLE = "rattle"
    ESCALATE = "escalate"
    SHAME = "shame"


@lru_cache(maxsize=1024)
def parse_effects(text: str) -> tuple[tuple[Effect, int], ...]:
    """Return each effect in text such as `[heal 2] [price]` with its amount, which defaults to 1.

    Raise `ValueError` if brackets contain anything else.
    """
    effects = []
    for effect_text in BRACKET_PATTERN.findall(text):
        match = _EFFECT_PATTERN.fullmatch(normalize_line(effect_text).lower())
        if not match or match[1] not in list(Effect):
            raise ValueError(f"[{effect_text}] is not an effect. Choose from: {', '.join(Effect)}")
        effects.append((Effect(match[1]), int(match[2] or 1)))
    return tuple(effects)


def strip_effects(text: str) -> str:
    return " ".join(BRACKET_PATTERN.sub("", text).split())
