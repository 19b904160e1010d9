"""Selection among the enemies of a menu by name, type and description."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from pbem.rules.actions import ActionMenu
from pbem.rules.toolkit.reader.lexicon import get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.objects import (
    ObjectKind,
    VerbObject,
    list_qualifier,
)
from pbem.rules.toolkit.reader.scene import SceneIndex, index_scene

_MIN_SPELLING_SIMILARITY = 0.8


@dataclass(slots=True)
class TargetMatch:
    names: list[str]  # the likeliest first
    is_certain: bool = False
    is_unrecognised: bool = False  # the post's target matches no enemy


class EnemySelector:
    """Matches the words of one post to the enemies of `menu`, as the GM's `scene_text` describes them."""

    def __init__(self, narrative: Narrative, menu: ActionMenu, scene_text: str) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._menu = menu
        self._lexicon = get_lexicon()
        self._classes = self._lexicon.classes
        self.scene_text = scene_text
        self.names = [enemy.name for enemy in menu.enemies]
        self.crowd_names = [enemy.name for enemy in menu.enemies if enemy.is_crowd]

    @cached_property
    def scene(self) -> SceneIndex:
        return index_scene(self.scene_text, self._narrative.cast)

    def select_names(self, names: Collection[str]) -> list[str]:
        """Return `names` in the order of the menu."""
        return [name for name in self.names if name in names]

    def list_mentioned_names(self) -> list[str]:
        """Return the enemies that the post names, the latest first."""
        mentions = reversed(self._narrative.mentions.values())
        return list(dict.fromkeys(name for role, names in mentions if role is Role.ENEMY for name in names))

    def list_possible_referents(self, pronoun: str) -> list[str]:
        """Return the enemies that `pronoun` can refer to: "her" excludes hordes, and "it" known women."""
        types = self.scene.types
        if pronoun == "it":
            return [name for name in self.names if "female" not in types[name]] or self.names
        if pronoun not in ("him", "his", "her"):
            return self.names
        excluded_type = "male" if pronoun == "her" else "female"
        individuals = [enemy.name for enemy in self._menu.enemies if not enemy.is_crowd]
        return [name for name in individuals if excluded_type not in types[name]] or self.names

    def filter_by_type(self, names: list[str], word: str) -> list[str]:
        """Return the `names` that match `word`, such as "her" or "beast", or all `names` if none matches."""
        classes = self._classes
        types = self.scene.types
        crowd_names = self.crowd_names
        for type_name in ("female", "animal", "machine"):
            if word in classes[type_name] and (
                fitting_names := [name for name in names if type_name in types[name]]
            ):
                return fitting_names
        if word in ("them", "their"):
            return [name for name in names if name in crowd_names] or names
        if word in classes["male"] or word in classes["female"]:
            return [name for name in names if types[name] <= {"male"} and name not in crowd_names] or names
        return names

    def filter_by_details(self, names: list[str], modifiers: list[str]) -> list[str]:
        """Return the `names` that match the most `modifiers`, or [] if no name matches any."""
        adjectives = self._narrative.cast.adjectives
        details = self.scene.details
        owners = [name for word in modifiers for name in adjectives.get(word) or details.get(word, ())]
        if not owners:
            return []
        scores = Counter(owners)
        best_score = max((scores[name] for name in names), default=0)
        return [name for name in names if scores[name] == best_score > 0]

    def filter_by_qualifier(self, names: Sequence[str], index: int) -> list[str]:
        """Return the `names` with an attribute in the qualifier of the noun at `index`, or else all."""
        qualifier = list_qualifier(self._narrative, VerbObject(ObjectKind.DESCRIBED, index, index))
        owners = {name for word in qualifier for name in self.scene.attributes.get(word, ())}
        return [name for name in names if name in owners] or list(names)

    def narrow_mention(self, names: Sequence[str], index: int) -> Sequence[str]:
        """Return the `names` that fit the ordinal or qualifier at `index`: `the first pirate`."""
        if len(names) < 2:
            return names
        is_partitive = self._words[index - 2 : index] == ["of", "the"]  # `the second of the pirates`
        ordinal = self._lexicon.ordinals.get(self._words[index - (3 if is_partitive else 1)], 0)
        numbered_names = [name for name in names if self._narrative.cast.enemy_numbers.get(name) == ordinal]
        return numbered_names or self.filter_by_qualifier(names, index)

    def correct_spelling(self, word: str) -> Collection[str]:
        """Return the enemies with a name word that is similar to the unknown `word`, or is its suffix."""
        cast = self._narrative.cast
        if word in self._lexicon.vocabulary or not word.isalpha():
            return ()
        name_words = sorted(
            {name_word for stem in cast.enemy_stems.values() for name_word in stem.split()}
            & cast.mentions.keys()
        )
        matches = [name_word for name_word in name_words if len(name_word) > 3 and word.endswith(name_word)]
        matches += _find_similar_word(
            word, [name_word for name_word in name_words if name_word[0] == word[0]]
        )
        if matches:
            return cast.mentions[matches[0]].names
        prefix = word[:3]
        attributes = [
            attribute
            for attribute in self.scene.attributes
            if attribute.startswith(prefix) and len(attribute) > 6
        ]
        return next((self.scene.attributes[match] for match in _find_similar_word(word, attributes)), ())

    def find_by_stem(self, word: str) -> Collection[str]:
        """Return the enemies that the scene describes with the stem of the nickname `word`: `blondie`."""
        stems = (word.removesuffix(suffix) for suffix in ("ie", "y", "o", "ey") if word.endswith(suffix))
        return next(filter(None, (self.scene.attributes.get(stem) for stem in stems if len(stem) > 3)), ())

    def choose_default(self, names: list[str], is_any_acceptable: bool = False) -> TargetMatch:
        """Return a match of `names`, which is certain if they are of one kind or `is_any_acceptable`."""
        kind_count = len({self._narrative.cast.enemy_stems[name] for name in names})
        return TargetMatch(names, is_certain=kind_count == 1 or is_any_acceptable)


def _find_similar_word(word: str, candidates: list[str]) -> list[str]:
    """Return the one of `candidates` that `word` may be a misspelling of, as a list of at most one."""
    return get_close_matches(word, candidates, 1, _MIN_SPELLING_SIMILARITY) if candidates else []
