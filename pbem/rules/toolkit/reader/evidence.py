"""Scoring how strongly a post's vocabulary suggests each intent, when its verbs are not recognised."""

from collections.abc import Collection
from functools import cache, cached_property
from operator import itemgetter

from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import INERT_MANNERS, Deed
from pbem.rules.toolkit.reader.lexicon import ATTACK, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.phrases import UNKNOWN

# A score is roughly a count of suggestive words in the writer's own clauses.
MIN_FILLER_SCORE = 1.5  # the minimum score to fill an unused choice in a question
MIN_QUESTION_SCORE = 2.0
MIN_RIVAL_SCORE = 3.0  # the minimum score to compete with another proposal
MIN_DECISIVE_SCORE = 4.0  # the minimum score to accept an uncertain verb without a question

WHOLE_POST = 0  # a sentinel sentence number that denotes the whole post

_KEYWORD_WEIGHT = 2.0
_COMMON_WORD_WEIGHT = 0.5
_SHORT_POST_BONUS = 0.5
_UNKNOWN_VERB_WEIGHT = 0.5
_INDIRECT_WEIGHT = 0.5  # a clause about someone else, or one in which the writer is passive
_EARLY_WEIGHT = 0.7  # a sentence that is neither the first nor among the last
_SUPERSEDED_WEIGHT = 0.5  # a clause of a post whose last sentence has the writer passive
_CLOSING_SENTENCE_COUNT = 3
_MAX_FRAGMENT_LENGTH = 2  # words
_MAX_CLAUSE_COUNT = 24  # from the end of the post
_PASSIVE_INTENTS = frozenset({"refusal", "retraction"})
_PEACEFUL_INTENTS = frozenset({"stow", "reload", "give", "avoid", "heal", "shield", "operate", "inject"})
_OBJECT_INTENTS = frozenset({"heal", "wake", "take", "give"})  # suggested by a target and an unknown verb
_PENETRATING_PREPOSITIONS = frozenset({"into", "through", "between", "across", "at"})


class Evidence:
    def __init__(self, narrative: Narrative, deeds: list[Deed]) -> None:
        self._narrative = narrative
        self._lexicon = get_lexicon()
        self._deeds = deeds
        self._deeds_by_clause: dict[int, list[Deed]] = {}
        for deed in deeds:
            self._deeds_by_clause.setdefault(deed.clause_index, []).append(deed)

    @cached_property
    def passive_start(self) -> int | None:
        """The token index of the writer's last sentence if it only has passive verbs, or None."""
        clauses = self._narrative.clauses
        deeds = [deed for deed in self._deeds if deed.mood is Mood.ACTUAL and deed.manner != "speech"]
        if not deeds:
            return None
        if any(map(self._is_armed_fragment, clauses[deeds[-1].clause_index + 1 :])):
            return None
        sentence_number = clauses[deeds[-1].clause_index].sentence_number
        last_deeds = [deed for deed in deeds if clauses[deed.clause_index].sentence_number == sentence_number]
        return clauses[last_deeds[0].clause_index].start if all(map(_is_passive, last_deeds)) else None

    def _is_armed_fragment(self, clause: Clause) -> bool:
        """Return whether `clause` has no verb, but a weapon and an enemy: `two shots at the cop`."""
        narrative = self._narrative
        return (
            clause.subject is Subject.NONE
            and narrative.has_mention(clause.start, clause.end, Role.ENEMY)
            and narrative.has_means(clause.start, clause.end)
        )

    def may_suggest(self, intent: str) -> bool:
        """Return False if `score_intent` is 0 for `intent`, whatever its `extra_words` are."""
        return bool(self._list_intent_words(intent)) or (
            intent in _OBJECT_INTENTS and self._unknown_verb_weight > 0
        )

    def _list_intent_words(self, intent: str) -> set[str]:
        return self._weighted_words & _get_intent_words(intent)

    def score_intent(self, intent: str, extra_words: Collection[str] = ()) -> tuple[float, int]:
        """Return the score of `intent`, and the token index of its highest-weighted word.

        `extra_words` are the words of the option's targets and units. Together they count as one word.
        """
        weights = self._word_weights
        keywords = self._lexicon.keywords.get(intent, ())
        terms = [
            (
                weights[word][0] * (_KEYWORD_WEIGHT if word in keywords else self._weigh_word(word)),
                weights[word][1],
            )
            for word in self._list_intent_words(intent)
        ]
        extra_term = max((weights[word] for word in extra_words if word in weights), default=None)
        verb_weight = self._unknown_verb_weight
        if extra_term and (terms or (verb_weight and intent in _OBJECT_INTENTS)):
            terms.append(extra_term)
        if not terms:
            return 0, 0
        return sum(sorted(weight for weight, _ in terms)) + verb_weight + self._bonus, max(terms)[1]

    def score_attack(self, enemy_words: Collection[str], units: Collection[str]) -> tuple[float, int]:
        """Return the highest attack score of any sentence, and that sentence's number or `WHOLE_POST`.

        `enemy_words` describe an enemy without naming it, and `units` are what an attack can spend.
        """
        features_by_sentence: dict[int, dict[str, float]] = {}
        for clause_index, weight in self._clause_weights.items():
            deeds = self._deeds_by_clause.get(clause_index, ())
            if not weight or (deeds and (_is_passive(deeds[-1]) or deeds[-1].intent in _PEACEFUL_INTENTS)):
                continue
            clause = self._narrative.clauses[clause_index]
            if self._is_enemy_action(clause):
                continue
            number = WHOLE_POST if self._narrative.is_short else clause.sentence_number
            features = features_by_sentence.setdefault(number, {})
            for feature, value in self._list_attack_features(clause, deeds, enemy_words, units).items():
                if value * weight > features.setdefault(feature, 0):
                    features[feature] = value * weight
        scores = (
            (sum(features.values()) + self._bonus, number)
            for number, features in features_by_sentence.items()
            if features.get("enemy") or features.get("means") or features.get("body")
        )
        return max(scores, default=(0, 0))

    def _is_enemy_action(self, clause: Clause) -> bool:
        narrative = self._narrative
        return (
            clause.subject is Subject.OTHER
            and narrative.has_mention(clause.start, clause.verb_index, Role.ENEMY)
            and self._lexicon.classes["receiving"].isdisjoint(narrative.words[clause.start : clause.end])
            and narrative.words[min(clause.verb_index, clause.end - 1)] not in self._lexicon.classes["copula"]
        )

    def _weigh_word(self, word: str) -> float:
        is_common = word in self._lexicon.function_words or word in self._lexicon.classes["filler"]
        return _COMMON_WORD_WEIGHT if is_common else 1

    def _list_attack_features(
        self, clause: Clause, deeds: Collection[Deed], enemy_words: Collection[str], units: Collection[str]
    ) -> dict[str, float]:
        narrative = self._narrative
        classes = self._lexicon.classes
        words = set(narrative.words[clause.start : clause.end])
        enemy_indexes = [index for index, _ in narrative.list_mentions(clause.start, clause.end, Role.ENEMY)]
        is_acted_on = bool(deeds) and any(
            narrative.find_preposition(index) in ("on", "for", "into") for index in enemy_indexes
        )
        has_enemy = (
            bool(enemy_indexes)
            or any(map(enemy_words.__contains__, words))
            or not classes["foe"].isdisjoint(words)
        )
        has_means = narrative.has_means(clause.start, clause.end) or not words.isdisjoint(units)
        is_directed = not words.isdisjoint(_PENETRATING_PREPOSITIONS)
        is_movement = any(deed.manner == "motion" for deed in deeds)
        is_body_struck = not classes["body"].isdisjoint(words) and any(
            narrative.find_preposition(index) in classes["target_preposition"]
            and narrative.words[index - 1] != "my"
            for index in range(clause.start, clause.end)
            if narrative.words[index] in classes["body"]
        )
        return {
            "enemy": 1 if has_enemy else 0.5 * (not words.isdisjoint(classes["object_pronoun"])),
            "means": has_means,
            "body": is_body_struck,
            "direction": 0.5 * (is_directed and (has_means or not is_movement)),
            "verb": 0.5
            * (is_acted_on or any(deed.intent in (UNKNOWN, ATTACK, "aim", "discharge") for deed in deeds)),
            "topic": not words.isdisjoint(classes["violence"]),
        }

    @cached_property
    def _unknown_verb_weight(self) -> float:
        """The score for a short post's unknown verb, which may mean any intent."""
        has_unknown_verb = any(deed.intent == UNKNOWN and deed.mood is Mood.ACTUAL for deed in self._deeds)
        return _UNKNOWN_VERB_WEIGHT * (
            has_unknown_verb and self._narrative.is_short and self.passive_start is None
        )

    @property
    def _bonus(self) -> float:
        return _SHORT_POST_BONUS * self._narrative.is_short

    @cached_property
    def _weighted_words(self) -> set[str]:
        return set(self._word_weights)

    @cached_property
    def _word_weights(self) -> dict[str, tuple[float, int]]:
        """By word, the highest weight of a clause that contains the word, and the word's token index."""
        weights = {}
        words = self._narrative.words
        for clause_index, weight in sorted(self._clause_weights.items(), key=itemgetter(1)):
            clause = self._narrative.clauses[clause_index]
            for index in range(clause.start, clause.end) if weight else ():
                weights[words[index]] = (weight, index)
        return weights

    @cached_property
    def _clause_weights(self) -> dict[int, float]:
        """By clause index, the confidence from 0 to 1 that the clause states the writer's action."""
        clauses = self._narrative.clauses
        weights = {}
        own_weight = 1.0
        for clause_index in range(max(len(clauses) - _MAX_CLAUSE_COUNT, 0), len(clauses)):
            clause = clauses[clause_index]
            if clause.is_background:
                continue
            is_continuation = clause.subject is Subject.NONE and bool(clause.openers)
            if not is_continuation or clause.mood >= Mood.UNREAL:
                own_weight = self._weigh_clause(clause_index)
            is_early = 1 < clause.sentence_number <= clauses[-1].sentence_number - _CLOSING_SENTENCE_COUNT
            weights[clause_index] = own_weight * (_EARLY_WEIGHT if is_early else 1)
        if self.passive_start is None:
            return weights
        return {clause_index: weight * _SUPERSEDED_WEIGHT for clause_index, weight in weights.items()}

    def _weigh_clause(self, clause_index: int) -> float:
        narrative = self._narrative
        clause = narrative.clauses[clause_index]
        deeds = self._deeds_by_clause.get(clause_index)
        if clause.mood >= Mood.UNREAL or (
            deeds
            and deeds[-1].mood >= Mood.UNREAL
            and (deeds[0].mood >= Mood.UNREAL or _is_passive(deeds[0]))
        ):
            return 0
        if deeds:
            return _INDIRECT_WEIGHT if _is_passive(deeds[-1]) else 1
        classes = self._lexicon.classes
        words = narrative.words[clause.start : clause.end]
        if not (classes["negation"].isdisjoint(words) and classes["hypothetical"].isdisjoint(words)):
            return 0
        is_fragment = clause.subject is Subject.NONE or len(words) <= _MAX_FRAGMENT_LENGTH
        return 1 if is_fragment or not classes["receiving"].isdisjoint(words) else _INDIRECT_WEIGHT


@cache
def _get_intent_words(intent: str) -> frozenset[str]:
    lexicon = get_lexicon()
    return frozenset().union(lexicon.keywords.get(intent, ()), lexicon.topics.get(intent, ()))


def _is_passive(deed: Deed) -> bool:
    return deed.intent in _PASSIVE_INTENTS or deed.manner in INERT_MANNERS
