"""Ranking of the enemies that a pronoun may refer to, by how recently and prominently they occur."""

from collections.abc import Collection, Iterator
from functools import cached_property

from pbem.rules.toolkit.reader.background import MAX_UNBOUNDED_LENGTH
from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.enemies import EnemySelector, TargetMatch
from pbem.rules.toolkit.reader.lexicon import ATTACK, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.tokens import SPEECH_MARK, split_words

_MAX_SPEECH_COUNT = 2  # the number of final quotations that are searched
_MAX_CONTEXT_LENGTH = 24  # the number of clauses before a deed that are searched for an antecedent
_MAX_RIVAL_DISTANCE = 6  # sentences; an earlier reference counts only if there is no later one

# An enemy's salience is the sum of the weights of its mentions. These factors scale a weight of 1.
_SENTENCE_DECAY = 0.55  # for each sentence between the mention and the deed
_OWN_SENTENCE_WEIGHT = 1.5  # a mention in the same sentence as the deed
_LATER_MENTION_WEIGHT = 0.5
_BACKGROUND_WEIGHT = 0.25  # a mention before "but", or a plural for a singular pronoun
_DETAIL_WEIGHT = 0.2  # a word that occurs near the enemy in the scene but is not an attribute
_SPEECH_WEIGHT = 0.3
_MIN_SALIENCE = 0.06
_MIN_DESCRIBED_SALIENCE = 0.25  # the minimum for an enemy that the post never names
_MIN_SALIENCE_RATIO = 2.5  # the minimum ratio of the highest salience to the second highest


class AntecedentFinder:
    def __init__(
        self, narrative: Narrative, deeds_by_clause: dict[int, Deed], enemies: EnemySelector
    ) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._classes = get_lexicon().classes
        self._deeds_by_clause = deeds_by_clause
        self._enemies = enemies
        self._references_by_clause: dict[int, list[tuple[Collection[str], float]]] = {}

    @cached_property
    def _scene_words(self) -> set[str]:
        """The words of the post that the scene uses of one enemy, or as an attribute of one kind of enemy."""
        scene = self._enemies.scene
        stems = self._narrative.cast.enemy_stems
        return {
            word
            for word in scene.details.keys() & self._narrative.word_set
            if len(scene.details[word]) == 1
            or (word in scene.attributes and len({stems[name] for name in scene.details[word]}) == 1)
        }

    @cached_property
    def _speech_references(self) -> list[tuple[Collection[str], float]]:
        """The weighted enemy references in the writer's speech, except speech addressed to an ally."""
        cast = self._narrative.cast
        references = []
        for speech in self._narrative.tokens.speeches[-_MAX_SPEECH_COUNT:]:
            words = split_words(speech)
            mentions = [cast.mentions[word] for word in words if word in cast.mentions]
            if all(mention.role is not Role.ALLY for mention in mentions):
                groups: list[Collection[str]] = [
                    mention.names for mention in mentions if mention.role is Role.ENEMY
                ]
                groups += [
                    self._enemies.scene.attributes[word]
                    for word in words
                    if word in self._enemies.scene.attributes
                ]
                references += [(group, _SPEECH_WEIGHT) for group in groups if len(group) == 1]
        return references

    def find_antecedent(
        self, deed: Deed, names: list[str], ignores_shared: bool = False
    ) -> TargetMatch | None:
        """Return `names` by their salience around `deed`, or None if the post refers to none of them.

        With `ignores_shared`, a reference that matches all of `names` is not counted.
        """
        saliences: dict[str, float] = {}
        allowed_names = set(names)
        for mentioned_names, weight in self._iterate_references(deed):
            if ignores_shared and allowed_names.issubset(mentioned_names):
                continue
            for name in allowed_names.intersection(mentioned_names):
                saliences[name] = saliences.get(name, 0) + weight
        if not saliences:
            return None
        ranked_names = sorted(filter(saliences.__contains__, names), key=lambda name: -saliences[name])
        top_salience = saliences[ranked_names[0]]
        rivals = [
            name for name in ranked_names if saliences.get(name, 0) * _MIN_SALIENCE_RATIO > top_salience
        ]
        are_alike = (
            all(saliences[name] == top_salience for name in rivals)
            and self._enemies.choose_default(rivals).is_certain
        )
        is_sole = len(rivals) == 1 or (are_alike and top_salience > _BACKGROUND_WEIGHT)
        is_named = any(
            mention.role is Role.ENEMY and ranked_names[0] in mention.names
            for mention in self._narrative.mentions.values()
        )
        return TargetMatch(
            ranked_names,
            is_sole and top_salience >= (_MIN_SALIENCE if is_named else _MIN_DESCRIBED_SALIENCE),
        )

    def _iterate_references(self, deed: Deed) -> Iterator[tuple[Collection[str], float]]:
        """Yield (candidate enemy names, weight) for each reference near `deed`."""
        clauses = self._narrative.clauses
        sentence_number = clauses[deed.clause_index].sentence_number
        first_index = max(deed.clause_index - _MAX_CONTEXT_LENGTH, 0)
        if SPEECH_MARK in self._words[max(deed.verb_index - MAX_UNBOUNDED_LENGTH, 0) :]:
            yield from self._speech_references
        contrasted_sentence = 0
        has_reference = False
        for clause_index in range(min(deed.clause_index + 8, len(clauses)) - 1, first_index - 1, -1):
            clause = clauses[clause_index]
            is_distant = sentence_number - clause.sentence_number > _MAX_RIVAL_DISTANCE
            if is_distant and (has_reference or (clause.is_background and self._narrative.is_long)):
                return
            references = self._list_clause_references(clause_index)
            if not references or (clause.sentence_number < sentence_number and self._is_spared(clause_index)):
                continue
            has_reference = True
            weight = _SENTENCE_DECAY ** abs(sentence_number - clause.sentence_number)
            if clause_index > deed.clause_index:
                weight *= _LATER_MENTION_WEIGHT
            elif clause.sentence_number == sentence_number and clause.subject is not Subject.OTHER:
                weight *= _OWN_SENTENCE_WEIGHT
            if clause.sentence_number == contrasted_sentence or self._is_wish(clause_index):
                weight *= _BACKGROUND_WEIGHT
            if "but" in clause.openers and clause_index <= deed.clause_index:
                contrasted_sentence = clause.sentence_number
            for names, factor in references:
                yield names, weight * factor

    def _is_spared(self, clause_index: int) -> bool:
        """Return whether the clause `clause_index` denies an attack: `I won't shoot the cop.`"""
        deed = self._deeds_by_clause.get(clause_index)
        return deed is not None and deed.intent == ATTACK and deed.mood is Mood.NEGATED

    def _is_wish(self, clause_index: int) -> bool:
        """Return whether the clause `clause_index` has a non-factual deed and is followed by "but"."""
        deed = self._deeds_by_clause.get(clause_index)
        next_clauses = self._narrative.clauses[clause_index + 1 : clause_index + 2]
        return (
            deed is not None
            and deed.mood is not Mood.ACTUAL
            and any("but" in clause.openers for clause in next_clauses)
        )

    def _list_clause_references(self, clause_index: int) -> list[tuple[Collection[str], float]]:
        if clause_index not in self._references_by_clause:
            clause = self._narrative.clauses[clause_index]
            words = self._words[clause.start : clause.end]
            has_reference = self._narrative.has_mention(
                clause.start, clause.end, Role.ENEMY
            ) or not self._scene_words.isdisjoint(words)
            references = list(self._iterate_clause_references(clause_index)) if has_reference else []
            self._references_by_clause[clause_index] = references
        return self._references_by_clause[clause_index]

    def _is_bypassed(self, clause: Clause, index: int) -> bool:
        """Return whether the enemy at `index` is only a landmark. `I get behind the cop` approaches him."""
        preposition = self._narrative.find_preposition(index)
        if preposition == "behind" and clause.subject is Subject.WRITER:
            return self._narrative.has_mention(clause.start, index - 1, Role.ENEMY)
        is_turn = self._words[index - 3] in ("turn", "turns", "turned")
        return preposition in self._classes["bypass"] and not is_turn

    def _iterate_clause_references(self, clause_index: int) -> Iterator[tuple[Collection[str], float]]:
        """Yield the enemy references of a clause, except to an enemy that is avoided or left to an ally."""
        narrative = self._narrative
        clause = narrative.clauses[clause_index]
        clause_words = self._words[clause.start : clause.end]
        deed = self._deeds_by_clause.get(clause_index)
        is_avoided = deed is not None and deed.intent == "avoid" and "'s" not in clause_words
        if (
            clause.subject is Subject.ALLY
            or (clause.subject is Subject.OTHER and clause_words[0] == "you")
            or is_avoided
            or not ("for" in clause_words or self._classes["dismissal"].isdisjoint(clause_words))
        ):
            return
        scene = self._enemies.scene
        scene_words = self._scene_words
        for index, word in enumerate(clause_words, clause.start):
            mention = narrative.mentions.get(index)
            if mention and mention.role is Role.ENEMY and narrative.mentions.get(index - 1) != mention:
                if not self._is_bypassed(clause, index):
                    is_group = len(mention.names) > 1 and word.endswith("s")
                    yield (
                        self._enemies.narrow_mention(mention.names, index),
                        _BACKGROUND_WEIGHT if is_group else 1,
                    )
            elif word in scene_words and not mention and word not in ("one", "ones"):
                if index == clause.verb_index and clause.subject is Subject.WRITER:
                    continue
                is_vague = word in self._classes["vague_person"]
                names = self._enemies.narrow_mention(self._enemies.select_names(scene.details[word]), index)
                if is_vague and self._words[index - 1] == "a":  # `a man` may be a member of a crowd
                    names = [*self._enemies.crowd_names, *names]
                yield names, 1 if word in scene.attributes and not is_vague else _DETAIL_WEIGHT
