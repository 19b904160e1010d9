"""The systems and word lists of `rulebook.toml`."""

from collections.abc import Iterable
from functools import lru_cache

from pydantic import BaseModel

from pbem.rules import fold
from pbem.rules.data import read_data


class Outcome(BaseModel, frozen=True, extra="forbid"):
    """A named result of a roll. A condition that is None always holds."""

    name: str
    rank: int
    at_least: int | None = None
    at_most: int | None = None
    margin: int | None = None
    figure_divisor: int | None = None
    min_figure: int | None = None
    max_figure: int | None = None
    faces: int | None = None
    only_face: int | None = None


class System(BaseModel, frozen=True, extra="forbid"):
    """A game system: the dice that are rolled for a figure, and the names of the outcomes."""

    aliases: list[str]
    roll: str
    example_attack: str
    zero_roll: str = ""
    is_pool: bool = False
    is_die_size: bool = False
    has_ability_scores: bool = False
    takes_dc: bool = True
    dc: int | None = None
    outcomes: list[Outcome]
    difficulties: dict[str, int] = {}
    natural_faces: list[int] = []
    initiative: str
    initiative_figures: list[str] = ["Initiative"]
    self_damaging_figures: list[str] = []
    fallbacks: dict[str, list[str]] = {}
    groups: dict[str, list[str]] = {}
    group_outcomes: list[Outcome] = []

    @property
    def is_additive(self) -> bool:
        """Whether a figure is added to the roll, so that a figure of 0 is neutral."""
        return not (self.is_pool or self.is_die_size or self.difficulties)


class _Words(BaseModel, frozen=True, extra="forbid"):
    synonyms: list[list[str]]
    abilities: list[str]
    name_keys: list[str]
    background_keys: list[str]
    prose_keys: list[str]
    text_keys: list[str]
    non_attack_keys: list[str]
    creatable_figures: list[str]
    creatable_lists: list[str]
    figure_headings: list[str]
    save_headings: list[str]
    text_headings: list[str]
    inline_keys: list[str]
    units: list[str]
    change_words: frozenset[str]
    greetings: frozenset[str]
    unarmed_words: frozenset[str]
    spell_words: frozenset[str]
    extra_damage_words: frozenset[str]
    rule_words: list[str]
    bbcode_tags: list[str]


class _Rulebook(BaseModel, frozen=True, extra="forbid"):
    systems: dict[str, System]
    words: _Words


_RULEBOOK = read_data(_Rulebook, __name__, "rulebook.toml")
SYSTEMS = _RULEBOOK.systems
WORDS = _RULEBOOK.words

_SYNONYMS_BY_KEY = {fold(name): names for names in WORDS.synonyms for name in names}


def list_synonyms(label: str) -> list[str]:
    """Return every name of the figure `label`, with the canonical one first."""
    return _SYNONYMS_BY_KEY.get(fold(label), [label])


@lru_cache(maxsize=4096)
def get_canonical_key(label: str) -> str:
    """Return the folded key that all synonyms of `label` share: `hp` for `Hit Points`."""
    return fold(list_synonyms(label)[0])


def build_key_set(*label_lists: Iterable[str]) -> frozenset[str]:
    return frozenset(get_canonical_key(label) for labels in label_lists for label in labels)


ABILITY_KEYS = build_key_set(WORDS.abilities)
