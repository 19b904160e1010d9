"""The visibility of enemies to the players."""

import re
from collections.abc import Iterable

from pbem.rules import fold
from pbem.rules.toolkit.name_groups import get_name_stem
from pbem.rules.toolkit.quantities import singularize_noun
from pbem.rules.words import remove_article
from pbem.rulesets.freeform.models import HP, FreeformWorld, StatBlock, Visibility

_WORD_PATTERN = re.compile(r"[^\W\d_]+")
_QUALIFIER_PATTERN = re.compile(r" (?:of|in|with|from) |,| \(")


def list_mentioned_enemies(world: FreeformWorld, text: str) -> list[str]:
    """Return the enemies that are neither shown nor hidden, and whose kind `text` names."""
    names = [name for name, enemy in world.enemies.items() if enemy.visibility is Visibility.UNMENTIONED]
    normalized_text = _normalize_words(text) if names else ""
    phrases = {name: _normalize_words(remove_article(get_name_stem(name))) for name in names}
    return [name for name, phrase in phrases.items() if phrase.strip() and phrase in normalized_text]


def list_alluded_enemies(world: FreeformWorld, text: str) -> list[str]:
    """Return the unmentioned enemies of which `text` has only the noun, as in "monks" for `Drowned Monk 1`.

    A noun that is also in the name of a character or of another kind of enemy refers to none of them.
    """
    names = [name for name, enemy in world.enemies.items() if enemy.visibility is Visibility.UNMENTIONED]
    if not names:
        return []
    normalized_text = _normalize_words(text)
    phrases = [_normalize_words(stem) for stem in set(map(get_name_stem, world.combatants))]
    mentioned_names = set(list_mentioned_enemies(world, text))
    nouns = {name: _normalize_words(_get_noun(name)) for name in names if name not in mentioned_names}
    return [
        name
        for name, noun in nouns.items()
        if noun.strip() and noun in normalized_text and sum(noun in phrase for phrase in phrases) == 1
    ]


def index_known_enemies(world: FreeformWorld, text: str = "") -> dict[str, str]:
    """Return the names of the enemies that are shown or that `text` refers to, by their labels for a player.

    The label of an enemy that `text` only alludes to is `Monk 1`, since the rest of its name may be a secret.
    """
    mentioned_names = set(list_mentioned_enemies(world, text))
    alluded_names = set(list_alluded_enemies(world, text))
    names_by_label = {}
    for name in world.enemies:
        if world.is_shown(name) or name in mentioned_names:
            names_by_label[name] = name
        elif name in alluded_names:
            names_by_label[_get_noun(name) + name.removeprefix(get_name_stem(name))] = name
    return names_by_label


def show_enemies(world: FreeformWorld, names: Iterable[str]) -> None:
    for name in names:
        if name in world.enemies:
            world.enemies[name].visibility = Visibility.SHOWN


def describe_health(stat_block: StatBlock) -> str:
    """Return `unhurt`, `hurt`, `bloodied` (at half its hit points or fewer), `down` or `dead`."""
    entry = stat_block.find_entry(HP)
    if stat_block.is_down:
        return "dead" if stat_block.is_dead else "down"
    if entry is None or isinstance(entry.value, str) or entry.value >= entry.full_value:
        return "unhurt"
    return "bloodied" if entry.value * 2 <= entry.full_value else "hurt"


def _get_noun(name: str) -> str:
    """Return `Monk` for `Drowned Monk 2`, and `Knight` for `Black Knight of Thorns`."""
    return _QUALIFIER_PATTERN.split(get_name_stem(name))[0].rpartition(" ")[2]


def _normalize_words(text: str) -> str:
    words = _WORD_PATTERN.findall(text)
    keys = {word: fold(singularize_noun(word)) for word in set(words)}
    return f" {' '.join(keys[word] for word in words)} "
