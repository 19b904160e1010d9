"""Ranking of the enemies offered in a question, by evidence too weak to select a target."""

from collections import defaultdict
from functools import lru_cache

from pbem.rules.actions import ActionMenu
from pbem.rules.toolkit.reader.lexicon import get_lexicon
from pbem.rules.toolkit.reader.mentions import Cast, Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.scene import SceneIndex

_CONTEXT_LENGTH = 100  # tokens before the verb
_OBJECT_LENGTH = 12  # tokens after the verb
_PREFIX_LENGTH = 4
_ATTRIBUTE_WEIGHT = 1.0
_DETAIL_WEIGHT = 0.4
_PREFIX_WEIGHT = 0.6
_TYPE_WEIGHT = 1.2
_INDIVIDUAL_WEIGHT = 0.1


def rank_enemies(narrative: Narrative, menu: ActionMenu, scene: SceneIndex, verb_index: int) -> list[str]:
    """Return all enemy names, sorted by how well each matches the words around `verb_index`."""
    if len(menu.enemies) == 1:
        return [menu.enemies[0].name]
    lexicon = get_lexicon()
    classes = lexicon.classes
    start = max(verb_index - _CONTEXT_LENGTH, 0)
    end = min(verb_index + _OBJECT_LENGTH, len(narrative.words))
    scores: dict[str, float] = defaultdict(float)
    weighted_groups = [
        (mention.names, _ATTRIBUTE_WEIGHT)
        for index, mention in narrative.list_mentions(start, end, Role.ENEMY)
        if classes["dismissal"].isdisjoint(narrative.words[max(index - 3, 0) : index + 3])
    ]
    names_by_prefix = _index_prefixes(narrative.cast, scene)
    for word in sorted(set(narrative.words[start:end]) - lexicon.function_words):
        if word in scene.details:
            weight = _ATTRIBUTE_WEIGHT if word in scene.attributes else _DETAIL_WEIGHT
            weighted_groups.append((tuple(scene.details[word]), weight))
        elif word[:_PREFIX_LENGTH] in names_by_prefix and word not in narrative.cast.mentions:
            weighted_groups.append((tuple(names_by_prefix[word[:_PREFIX_LENGTH]]), _PREFIX_WEIGHT))
    object_words = set(narrative.words[max(verb_index, 0) : end])
    for type_name in ("female", "male", "animal", "machine"):
        is_neuter = type_name in ("animal", "machine") and not object_words.isdisjoint({"it", "its"})
        if is_neuter or not object_words.isdisjoint(classes[type_name]):
            names = tuple(enemy.name for enemy in menu.enemies if type_name in scene.types[enemy.name])
            weighted_groups.append((names, _TYPE_WEIGHT))
    for names, weight in weighted_groups:
        for name in names:
            scores[name] += weight / len(names)
    is_plural = not object_words.isdisjoint({"them", "their", "into"})
    enemies = sorted(
        menu.enemies,
        key=lambda enemy: -scores[enemy.name] - _INDIVIDUAL_WEIGHT * (enemy.is_crowd == is_plural),
    )
    return [enemy.name for enemy in enemies]


@lru_cache(maxsize=16)
def _index_prefixes(cast: Cast, scene: SceneIndex) -> dict[str, set[str]]:
    """Return the enemies by the first letters of their names and attributes."""
    names_by_prefix: dict[str, set[str]] = {}
    named_words = [(word, names) for word, (role, names) in cast.mentions.items() if role is Role.ENEMY]
    for word, names in [*named_words, *((word, tuple(names)) for word, names in scene.attributes.items())]:
        if len(word) > _PREFIX_LENGTH:
            names_by_prefix.setdefault(word[:_PREFIX_LENGTH], set()).update(names)
    return names_by_prefix
