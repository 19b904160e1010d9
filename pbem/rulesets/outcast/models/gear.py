"""Gear, and its text form: `shotgun (2 harm, Close, Messy)`."""

import re
from typing import Any

from pydantic import Field, model_validator

from pbem.rules.toolkit.weapons import is_weapon_mentioned
from pbem.rulesets.outcast.models.base import RulebookModel
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND
from pbem.rulesets.outcast.models.parsing import has_phrase, normalize_line, split_words

_NAME_END_PATTERN = re.compile(r"[(,:]|(?=\+\d)|\b(?=\d+ ?(?:harm|armo))")
_RATING_PATTERN = re.compile(r"\+?(\d+)[ -]?(harm|armou?r)|\b(harm|armou?r):? ?\+?(\d+)", re.IGNORECASE)
_TAG_WORDS = frozenset(split_words("advantage area close far hand heavy light loud messy reload well made"))


class Gear(RulebookModel):
    name: str = Field(min_length=1)
    harm: int = Field(0, ge=0, le=DEFAULT_UPPER_BOUND)
    armor: int = Field(0, ge=0, le=DEFAULT_UPPER_BOUND)
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = Field((), alias="also")

    @model_validator(mode="before")
    @classmethod
    def _parse_text(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name, *suffix = _NAME_END_PATTERN.split(normalize_line(value), maxsplit=1)
        notes = "".join(suffix)
        tags = (tag.strip(" +).") for tag in _RATING_PATTERN.sub("", notes).split(","))
        fields = {
            "name": name.strip(),
            "harm": parse_weapon_class(notes) or 0,
            "tags": tuple(filter(None, tags)),
        }
        for match in _RATING_PATTERN.finditer(notes):
            key = (match[2] or match[3]).lower().replace("armour", "armor")
            fields[key] = int(match[1] or match[4])
        return fields

    @property
    def is_rated(self) -> bool:
        return bool(self.harm or self.armor or self.tags)

    @property
    def is_tool(self) -> bool:
        return has_phrase(" ".join(self.tags), "advantage")

    def is_named_in(self, text: str) -> bool:
        """Return whether `text` contains this item's name, a synonym or its head noun."""
        noun_phrase = re.split(r" (?:for|of|to) ", self.name)[0]
        head_noun = "".join(split_words(noun_phrase)[-1:])
        return has_phrase(
            text, self.name, head_noun, head_noun.removesuffix("s"), *self.aliases
        ) or is_weapon_mentioned(self.name, text)

    def __str__(self) -> str:
        ratings = [f"{value} {key}" for key, value in (("harm", self.harm), ("armor", self.armor)) if value]
        notes = ", ".join([*ratings, *self.tags])
        return f"{self.name} ({notes})" if notes else self.name


def is_gear_note(text: str) -> bool:
    """Return whether `text` is only ratings and tags, such as the `2 harm` of `machete, 2 harm`."""
    return set(split_words(_RATING_PATTERN.sub("", text))) <= _TAG_WORDS


def parse_weapon_class(text: str) -> int | None:
    """Return the Harm of a weapon that `text` describes in words, such as "heavy", or None."""
    if qualities := [quality for quality in ("heavy", "well made") if has_phrase(text, quality)]:
        return 1 + len(qualities)
    if has_phrase(text, "light"):
        return 1
    return 0 if has_phrase(text, "unarmed") else None
