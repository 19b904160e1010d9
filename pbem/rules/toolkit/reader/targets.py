"""Resolution of the enemy that a deed targets."""

from pbem.rules.actions import ActionMenu
from pbem.rules.toolkit.reader.antecedents import AntecedentFinder
from pbem.rules.toolkit.reader.clauses import Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.enemies import EnemySelector, TargetMatch
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.objects import (
    ObjectKind,
    VerbObject,
    find_object,
    is_participle_modified,
    list_modifiers,
    list_qualifier,
)

_STRANGERS = frozenset({"man", "woman", "gentleman", "lady", "guy", "fellow", "bloke", "girl", "boy"})
_MAX_INTRODUCTION_DISTANCE = 50  # tokens between `a man` and a pronoun that may refer to him


class TargetResolver:
    """Resolves the objects of one post's deeds to `enemies`."""

    def __init__(
        self, narrative: Narrative, deeds: list[Deed], menu: ActionMenu, enemies: EnemySelector
    ) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._menu = menu
        self._lexicon = get_lexicon()
        self._classes = self._lexicon.classes
        self._enemies = enemies
        self._names = enemies.names
        self._crowd_names = enemies.crowd_names
        self._matches: dict[tuple[int, ObjectKind, int, int], TargetMatch] = {}
        self._deeds_by_clause = {deed.clause_index: deed for deed in reversed(deeds)}
        self._antecedents = AntecedentFinder(narrative, self._deeds_by_clause, enemies)

    def resolve_target(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        key = (deed.verb_index, verb_object.kind, verb_object.index, verb_object.end)
        if key not in self._matches:
            self._matches[key] = self._resolve_object(deed, verb_object)
        return self._matches[key]

    def _resolve_object(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        if verb_object.kind is ObjectKind.NAMED:
            return self._resolve_name(deed, verb_object)
        if match := self._resolve_origin(verb_object) or self._resolve_group_member(deed, verb_object):
            return match
        if verb_object.kind is ObjectKind.DESCRIBED:
            return self._resolve_description(deed, verb_object)
        if match := self._resolve_attribute(deed, verb_object) or self._find_following_aim(deed):
            return match
        if verb_object.kind in (ObjectKind.ALLY, ObjectKind.SCENERY):
            return self._report_unrecognised(deed)
        if verb_object.kind is ObjectKind.UNKNOWN:
            return self._resolve_description(deed, verb_object)
        return self._resolve_pronoun(deed, verb_object)

    def refers_to_scenery(self, deed: Deed, verb_object: VerbObject) -> bool:
        """Return whether `verb_object` is a pronoun for an inanimate object: `The door sticks. I kick it.`"""
        narrative = self._narrative
        classes = self._classes
        pronoun = self._words[verb_object.index]
        if pronoun not in ("it", "them") or not classes["body"].isdisjoint(
            self._words[verb_object.index : verb_object.end]
        ):
            return False
        for index in range(deed.verb_index - 1, max(deed.verb_index - 14, -1), -1):
            word = self._words[index]
            if index in narrative.mentions or word in classes["foe"] or word in classes["person"]:
                return False
            if word not in classes["scenery"] or word in classes["ammo"]:
                continue
            is_ambiguous = word in self._lexicon.verbs or word in self._lexicon.function_words  # `can`
            is_noun = not is_ambiguous or self._words[index - 1] in classes["determiner"]
            if is_noun and (pronoun == "it" or word.endswith("s")):
                preposition = narrative.find_preposition(index)
                if preposition in ("at", "to") or preposition not in classes["preposition"]:
                    return True
        return False

    def _resolve_name(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        narrative = self._narrative
        names = list(narrative.mentions[verb_object.index].names)
        if not names:
            return self._report_unrecognised(deed)
        if match := self._resolve_relative_name(verb_object, names):
            return match
        for index, mention in narrative.list_mentions(verb_object.index + 1, verb_object.end, Role.ENEMY):
            preposition = narrative.find_preposition(index)
            common_names = [name for name in names if name in mention.names]
            if preposition in ("and", "or", "then") and not common_names:
                return TargetMatch([names[0], *mention.names[:1]])
            if preposition not in self._classes["bypass"]:
                names = common_names or names
        return self._narrow_names(
            deed, verb_object, self._enemies.filter_by_type(names, self._words[verb_object.index])
        )

    def _resolve_relative_name(self, verb_object: VerbObject, names: list[str]) -> TargetMatch | None:
        """Return a match if `names` only identify another enemy: `the cop's dog`, `nearest the cop`."""
        index = verb_object.index
        other_names = [name for name in self._names if name not in names]
        if self._words[index - 2 : index] in (["nearest", "the"], ["closest", "the"]):
            return TargetMatch([*other_names, *names])
        if self._words[index + 1 : index + 2] != ["'s"] or index + 2 >= verb_object.end:
            return None
        noun = self._words[index + 2]
        if self._narrative.has_role(index + 2, Role.ENEMY):
            possessed_names = [
                name for name in other_names if name in self._narrative.mentions[index + 2].names
            ]
            return self._enemies.choose_default(possessed_names) if possessed_names else None
        if noun in self._classes["associate"]:
            return TargetMatch([*self._enemies.filter_by_type(other_names, noun), *names])
        return None

    def _resolve_origin(self, verb_object: VerbObject) -> TargetMatch | None:
        """Return the crowd for `a man from the audience`, or None if no crowd follows `verb_object`."""
        narrative = self._narrative
        for index, mention in narrative.list_mentions(verb_object.index, verb_object.end, Role.ENEMY):
            is_crowd = len(mention.names) == 1 and mention.names[0] in self._crowd_names
            if is_crowd and narrative.find_preposition(index) in ("of", "from"):
                return TargetMatch(list(mention.names), is_certain=True)
        return None

    def _resolve_group_member(self, deed: Deed, verb_object: VerbObject) -> TargetMatch | None:
        """Return the crowd for `one of the team`, or None unless the enemies are one crowd and individuals.

        `the nearest one` does not identify the crowd or an individual, so its match is uncertain.
        """
        crowd_names = self._crowd_names
        if len(crowd_names) != 1 or len(self._names) == 1 or self._menu.has_distances:
            return None
        phrase = self._words[deed.verb_index + 1 : verb_object.index + 1]
        is_partitive = phrase[-4:-1] == ["one", "of", "the"] and verb_object.kind is not ObjectKind.PRONOUN
        if is_partitive or (phrase[-2:-1] == ["the"] and phrase[-1] in self._classes["collective"]):
            is_distinct = len(set(self._narrative.cast.enemy_stems.values())) == len(self._names)
            return TargetMatch(crowd_names, is_certain=True) if is_distinct else None
        if phrase[-1:] != ["one"]:
            return None
        if phrase[-2:-1] == ["first"] and self._enemies.list_mentioned_names() == crowd_names:
            return TargetMatch(crowd_names, is_certain=True)
        if not self._classes["nearest"].isdisjoint(phrase[-2:]):
            return TargetMatch(list(dict.fromkeys([*crowd_names, *self._names])))
        return None

    def _resolve_description(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        head = self._words[verb_object.index]
        compound = self._narrative.cast.mentions.get(self._words[verb_object.index - 1] + head)
        if compound and compound.role is Role.ENEMY:  # `the strong man`
            return self._narrow_names(deed, verb_object, list(compound.names))
        if (
            head in self._classes["vague_person"]
            or head in self._lexicon.ordinals
            or head in self._classes["rank"]
            or head in self._classes["foe"]
        ):
            return self._resolve_generic_noun(deed, verb_object)
        if names := self._enemies.select_names(
            self._narrative.cast.adjectives.get(head)
            or self._enemies.scene.attributes.get(head)
            or self._enemies.correct_spelling(head)
        ):
            return self._narrow_names(deed, verb_object, names)
        if len(owners := self._enemies.scene.details.get(head) or self._enemies.find_by_stem(head)) == 1:
            return TargetMatch(list(owners), is_certain=True)
        described_names = self._enemies.filter_by_details(
            self._names, list_modifiers(self._narrative, deed, verb_object)
        )
        if len(described_names) == 1 and verb_object.kind is ObjectKind.DESCRIBED:
            return TargetMatch(described_names, is_certain=True)
        if self._narrative.tokens.is_capitalised(verb_object.index):
            return self._report_unrecognised(deed)
        is_possessed = self._words[verb_object.index - 1] in ("his", "her", "their")
        is_part = verb_object.kind is ObjectKind.UNKNOWN and (
            verb_object.preposition not in ("", "at", "for", "to")
            or (is_possessed and bool(verb_object.preposition))
        )
        if is_part:  # something that the enemy has or wears
            return self._resolve_pronoun(deed, verb_object)
        if len(self._names) == 1 and self._menu.enemies[0].is_crowd:
            return TargetMatch(self._names, is_certain=True)
        similar_names = self._enemies.filter_by_type(self._names, head)
        return (
            TargetMatch(similar_names, is_unrecognised=True)
            if len(similar_names) == 1
            else self._report_unrecognised(deed)
        )

    def _resolve_generic_noun(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        """Return the enemy for `the man in the tuxedo`, whose qualifier takes precedence over its noun."""
        names = self._enemies.filter_by_type(self._names, self._words[verb_object.index])
        owners = self._enemies.filter_by_qualifier(self._names, verb_object.index)
        crowd_names = self._crowd_names
        if len(owners) == 1 and owners[0] not in names:
            has_typed_rival = any(self._enemies.scene.types[name] for name in names)
            return TargetMatch([*owners, *names], owners[0] in crowd_names and not has_typed_rival)
        if (
            crowd_names
            and len(names) == 1
            and names[0] not in crowd_names
            and self._words[verb_object.index - 1] == "a"
        ):
            return TargetMatch([*crowd_names, *names])  # `a lady` may be a member of a crowd
        return self._narrow_names(deed, verb_object, names)

    def _resolve_attribute(self, deed: Deed, verb_object: VerbObject) -> TargetMatch | None:
        """Return the only enemy that the scene describes with the object of `deed`: `through the veil`."""
        if not self._enemies.scene_text or verb_object.kind is ObjectKind.ALLY:
            return None
        names: set[str] = set()
        for index in range(deed.verb_index + 1, verb_object.end):
            is_part = (
                index == verb_object.index
                and (verb_object.kind is ObjectKind.UNKNOWN or self._words[index] in self._classes["attire"])
                and verb_object.preposition in ("through", "into", "on")
            )
            owners = (self._enemies.scene.details if is_part else self._enemies.scene.attributes).get(
                self._words[index], ()
            )
            if (
                len(owners) == 1
                and index not in self._narrative.mentions
                and self._words[index] not in self._classes["body"]
                and self._words[index - 2 : index] not in (["of", "a"], ["like", "a"])  # a comparison
            ):
                is_passed = self._narrative.find_preposition(index) in {"with", *self._classes["bypass"]}
                names.update(() if is_passed else owners)
        return TargetMatch(list(names), is_certain=True) if len(names) == 1 else None

    def _resolve_pronoun(self, deed: Deed, verb_object: VerbObject) -> TargetMatch:
        """Return the enemy for the pronoun `verb_object`: an earlier target, or else an antecedent."""
        if match := self._find_aim(deed, has_object=verb_object.kind is not ObjectKind.ABSENT):
            return match
        if match := self._find_animal(deed, verb_object):
            return match
        object_words = self._words[deed.verb_index + 1 : verb_object.end]
        index, pronoun = next(
            (pair for pair in enumerate(object_words) if pair[1] in ("him", "her", "his", "them", "their")),
            (0, ""),
        )
        if verb_object.preposition and self._words[verb_object.index - 1] in ("his", "her"):
            pronoun = self._words[verb_object.index - 1]  # `at her neck`
            is_own = False
        else:
            is_possessive = pronoun not in ("him", "them") and not self._lexicon.function_words.issuperset(
                object_words[index + 1 : index + 2]
            )
            is_own = is_possessive and not self._narrative.is_first_person
        reference = self._words[verb_object.index] if is_own or not pronoun else pronoun
        if reference in ("him", "his", "her") and self._follows_crowd_member(deed):
            crowd_match = self._antecedents.find_antecedent(deed, self._names)
            return crowd_match or TargetMatch(list(dict.fromkeys([*self._crowd_names, *self._names])))
        names = self._enemies.filter_by_type(self._enemies.list_possible_referents(reference), reference)
        match = self._antecedents.find_antecedent(deed, self._enemies.list_possible_referents(reference))
        if match and match.is_certain and self._is_unlikely_referent(match.names[0], reference):
            return TargetMatch(list(dict.fromkeys([*match.names, *names])))
        if match and match.is_certain and (match.names[0] in names or reference == pronoun):
            return match
        if match and reference in ("it", "its") and self._is_sole_neuter(match.names[0]):
            return TargetMatch(match.names, is_certain=True)
        if len(names) == 1:
            mentioned_names = self._enemies.list_mentioned_names()
            is_contradicted = (
                bool(mentioned_names) and names[0] not in mentioned_names and reference in ("him", "his")
            )
            return TargetMatch([*mentioned_names, *names] if is_contradicted else names, not is_contradicted)
        if verb_object.kind is ObjectKind.UNKNOWN:
            return match or TargetMatch(names)
        return self._antecedents.find_antecedent(deed, names) or self._choose_unreferenced(names, reference)

    def _choose_unreferenced(self, names: list[str], pronoun: str) -> TargetMatch:
        """Return the default of `names`. It is uncertain if `pronoun` may be an enemy that is only passed."""
        mentioned_names = [name for name in self._enemies.list_mentioned_names() if name in names]
        if pronoun in ("it", "its", "him", "his", "her") and 0 < len(mentioned_names) < len(names):
            return TargetMatch(list(dict.fromkeys([*mentioned_names, *names])))
        return self._enemies.choose_default(names)

    def _follows_crowd_member(self, deed: Deed) -> bool:
        """Return whether the words before `deed` may select one of a crowd: `a man`, `I pick the biggest`."""
        if not (self._crowd_names and deed.clause_index and len(self._names) > 1):
            return False
        indexes = range(max(deed.verb_index - _MAX_INTRODUCTION_DISTANCE, 0), deed.verb_index - 1)
        if any(map(self._introduces_member, indexes)):
            return True
        clause = self._narrative.clauses[deed.clause_index - 1]
        noun = self._words[clause.end - 1]
        is_superlative = noun.endswith("est") and (
            noun in self._classes["adjective"] or noun in self._classes["rank"]
        )
        return clause.subject is Subject.WRITER and (is_superlative or noun in ("one", "another"))

    def _introduces_member(self, index: int) -> bool:
        """Return whether a phrase such as `a dead gentleman` or `the first tuxedo` starts at `index`."""
        if self._words[index] not in ("a", "first", "nearest"):
            return False
        adjective, noun, *_ = *self._words[index + 1 : index + 3], ""
        noun = noun if adjective in self._classes["adjective"] else adjective
        owners = self._enemies.scene.details.get(noun, ())
        return noun in _STRANGERS or (bool(owners) and set(self._crowd_names).issuperset(owners))

    def _find_animal(self, deed: Deed, verb_object: VerbObject) -> TargetMatch | None:
        """Return the only animal among the enemies, if `deed` strikes a part such as a snout."""
        for index in range(deed.verb_index + 2, verb_object.end):
            if self._words[index] in self._classes["animal_part"]:
                is_held = self._narrative.find_preposition(index) == "with" or self._words[index - 1] == "my"
                is_gun_part = self._words[index] == "muzzle" and index == deed.verb_index + 2
                names = [name for name in self._names if "animal" in self._enemies.scene.types[name]]
                if len(names) == 1 and not (is_held or is_gun_part):
                    return TargetMatch(names, is_certain=True)
        return None

    def _is_sole_neuter(self, name: str) -> bool:
        """Return whether `name` is the only animal or machine among the enemies, and the post names it."""
        neuter_names = [
            other for other in self._names if self._enemies.scene.types[other] & {"animal", "machine"}
        ]
        mentioned_names = self._enemies.list_mentioned_names()
        has_rival = "thing" in self._narrative.word_set and len(mentioned_names) > 1
        return neuter_names == [name] and name in mentioned_names and not has_rival

    def _is_unlikely_referent(self, name: str, pronoun: str) -> bool:
        """Return whether the gender or animacy of `pronoun` matches another enemy better than `name`."""
        types = self._enemies.scene.types
        if pronoun == "her":
            return "animal" in types[name] and any("female" in types[other] for other in self._names)
        has_animal = pronoun == "it" and any("animal" in types[other] for other in self._names)
        return has_animal and "animal" not in types[name] and name not in self._enemies.list_mentioned_names()

    def _report_unrecognised(self, deed: Deed) -> TargetMatch:
        match = self._antecedents.find_antecedent(deed, self._names)
        return TargetMatch(match.names if match else [], is_unrecognised=True)

    def _narrow_names(self, deed: Deed, verb_object: VerbObject, names: list[str]) -> TargetMatch:
        """Select from `names` by the adjectives, ordinals and details around `verb_object`."""
        if len(names) == 1:  # `the second monk` is not Monk 1, although Monk 2 has fallen
            ordinal = self._lexicon.ordinals.get(self._words[verb_object.index - 1])
            number = self._narrative.cast.enemy_numbers.get(names[0])
            return TargetMatch(names, is_certain=not (ordinal and number) or ordinal == number)
        head = self._words[verb_object.index]
        qualifier = list_qualifier(self._narrative, verb_object)
        modifiers = [*list_modifiers(self._narrative, deed, verb_object), *qualifier]
        described_names = self._enemies.filter_by_details(names, modifiers)
        if len(described_names) == 1:
            return TargetMatch(described_names, is_certain=True)
        stems = self._narrative.cast.enemy_stems
        names = (
            described_names
            or [name for name in names if stems[name] in (head, head.removesuffix("s"))]
            or names
        )
        if match := self._select_by_rank(names, [*modifiers, head]):
            return match
        is_indefinite = "a" in self._words[verb_object.index - 2 : verb_object.index] and not qualifier
        antecedent = None if is_indefinite else self._antecedents.find_antecedent(deed, names)
        is_distinguished = not self._classes["distinguishing"].isdisjoint(modifiers) or (
            is_participle_modified(self._narrative, verb_object.index)
        )
        if not described_names and (qualifier or is_distinguished):
            is_anaphoric = qualifier[-1:] == ["it"]  # `the guard who is holding it`
            if antecedent and is_anaphoric:
                return self._antecedents.find_antecedent(deed, names, ignores_shared=True) or antecedent
            return TargetMatch([*(antecedent.names if antecedent else ()), *names])
        is_any_acceptable = is_indefinite or (
            verb_object.kind is ObjectKind.NAMED and self._menu.has_distances
        )
        return antecedent or self._enemies.choose_default(names, is_any_acceptable)

    def _select_by_rank(self, names: list[str], words: list[str]) -> TargetMatch | None:
        """Return the enemy that one of `words`, such as "second" or "nearest", picks from `names`."""
        if ordinal := next(filter(None, map(self._lexicon.ordinals.get, words)), None):
            numbered_names = [
                name for name in names if self._narrative.cast.enemy_numbers.get(name) == ordinal
            ]
            is_certain = len(numbered_names) == 1 or (ordinal == 1 and not numbered_names)
            return TargetMatch(numbered_names or names[ordinal - 1 :], is_certain)
        if not self._classes["farthest"].isdisjoint(words):
            return TargetMatch(names[::-1], is_certain=self._menu.has_distances)
        return None if self._classes["nearest"].isdisjoint(words) else TargetMatch(names, is_certain=True)

    def _find_aim(self, deed: Deed, has_object: bool) -> TargetMatch | None:
        """Return the target of a closely preceding deed, such as taking aim, or None."""
        narrative = self._narrative
        for clause_index in range(deed.clause_index, max(deed.clause_index - 6, -1), -1):
            clause = narrative.clauses[clause_index]
            earlier_deed = self._deeds_by_clause.get(clause_index)
            if (
                earlier_deed
                and earlier_deed.verb_index < deed.verb_index
                and earlier_deed.mood is Mood.ACTUAL
                and earlier_deed.strength is not Strength.WEAK
                and earlier_deed.intent in ("aim", "approach", "grapple", ATTACK)
            ):
                verb_object = find_object(narrative, earlier_deed)
                is_same_blow = (
                    verb_object.kind is ObjectKind.PRONOUN
                    and not has_object
                    and clause_index == deed.clause_index - 1
                )
                if is_same_blow or verb_object.kind in (ObjectKind.NAMED, ObjectKind.DESCRIBED):
                    return self.resolve_target(earlier_deed, verb_object)
                if match := self._resolve_attribute(earlier_deed, verb_object):
                    return match
            if clause.subject is Subject.OTHER and narrative.has_mention(
                clause.start, clause.end, Role.ENEMY
            ):
                break
        return None

    def _find_following_aim(self, deed: Deed) -> TargetMatch | None:
        """Return the target of a participle after `deed`: `I fire, aiming for the cop`."""
        later_deed = self._deeds_by_clause.get(deed.clause_index + 1)
        if later_deed is None or not later_deed.is_participle or later_deed.intent not in ("aim", ATTACK):
            return None
        verb_object = find_object(self._narrative, later_deed)
        if verb_object.kind is ObjectKind.NAMED:
            return self._resolve_name(later_deed, verb_object)
        return self._resolve_attribute(later_deed, verb_object)
