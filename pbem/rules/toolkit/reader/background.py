"""Selection of the sentences of a post that are parsed. The others are background."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress, count, filterfalse, islice
from operator import sub
from typing import NamedTuple

from pbem.rules.toolkit.reader.clauses import SUBJECT_PRONOUNS
from pbem.rules.toolkit.reader.lexicon import ATTACK, Phrase, Strength, get_lexicon, merge_classes
from pbem.rules.toolkit.reader.mentions import Mention, Role
from pbem.rules.toolkit.reader.phrases import MAX_PHRASE_LENGTH, match_phrases
from pbem.rules.toolkit.reader.tokens import find_hex_words, find_indexes

MAX_UNBOUNDED_LENGTH = 160  # tokens; in a longer post, the work is bounded by the next three limits
_MAX_ACTION_COUNT = 5  # early sentences that may state an action; a post with more gets a question
_MAX_EXTRA_COUNT = 2  # the early sentences with an extra option's verb that are parsed in such a post
_MAX_PARSED_LENGTH = 40  # tokens; a selection of this length is extended with no further context

# The intents that affect a reading even if no option has them.
_QUALIFYING_INTENTS = frozenset({ATTACK, "aim", "area", "retraction"})
_MAX_AUXILIARY_COUNT = 4
_MAX_CONDITION_LENGTH = 40  # tokens
_ENDING_LENGTH = 24  # the number of tokens at the end of a post that are always parsed
_CLOSING_LENGTH = 48  # the number of tokens at the end of a post that are context
_LEAD_IN_LENGTH = 20  # likewise, the number of tokens before the last reference to the writer
_MIN_RUN_ON_LENGTH = 80  # tokens
_MIN_SEGMENT_LENGTH = 12  # tokens
_RUN_ON_SEPARATORS = frozenset({",", "and", "then"})


class MenuIntents(NamedTuple):
    main: frozenset[str]
    extra: frozenset[str]  # those of the options that can accompany the main action


class Selection(NamedTuple):
    ends: list[int]  # the end index of each sentence
    positions: set[int]  # the position in `ends` of each sentence to parse
    omits_action: bool = False  # a sentence that may state an action is not in `positions`


@dataclass(frozen=True)
class _Triggers:
    """The words that may state an action with one of `intents`."""

    intents: frozenset[str]
    verbs: dict[str, frozenset[str]]  # by verb form, the words of which one must follow it, if there are any
    nouns: frozenset[str]  # these imply an action whatever the verb is
    words: frozenset[str]  # `verbs`, `nouns` and the marks that end a sentence


def select_sentences(
    words: list[str], mentions: dict[int, Mention], intents: MenuIntents | None
) -> Selection:
    """Return the sentences that may state or qualify an action with `intents`, or all if it is None."""
    end_words = get_lexicon().classes["sentence_end"]
    if intents is None or len(words) <= _CLOSING_LENGTH:
        ends = [*find_indexes(words, end_words), len(words)]
        return Selection(ends, set(range(len(ends))))
    triggers = _build_triggers(intents.main | intents.extra | _QUALIFYING_INTENTS)
    indexes = find_indexes(words, triggers.words)  # the only pass over every word
    ends = [*(index for index in indexes if words[index] in end_words), len(words)]
    if len(words) > MAX_UNBOUNDED_LENGTH and max(map(sub, ends, [0, *ends])) >= _MIN_RUN_ON_LENGTH:
        ends = list(_split_run_on_sentences(words, mentions, ends))
    return _SentenceSelector(words, mentions, ends, indexes).select_sentences(triggers, intents.extra)


def has_action_verb(words: list[str], mentions: dict[int, Mention], intents: frozenset[str]) -> bool:
    """Return whether `words` have a phrase with one of `intents`, whose subject may be the writer."""
    triggers = _build_triggers(intents)
    indexes = _iterate_verbs(words, mentions, triggers, find_indexes(words, triggers.verbs))
    return any(_list_strengths(words, mentions, index, intents) for index in indexes)


class _SentenceSelector:
    def __init__(
        self, words: list[str], mentions: dict[int, Mention], ends: list[int], trigger_indexes: list[int]
    ) -> None:
        self._words = words
        self._mentions = mentions
        self._ends = ends
        self._starts = [0, *(end + 1 for end in ends)]
        self._is_bounded = len(words) > MAX_UNBOUNDED_LENGTH
        self._ending_position = bisect_left(ends, len(words) - _ENDING_LENGTH)
        self._early_words = words[: self._starts[self._ending_position]]
        self._trigger_indexes = trigger_indexes[: bisect_left(trigger_indexes, len(self._early_words))]
        self._weak_positions: list[int] = []

    def select_sentences(self, triggers: _Triggers, extra_intents: frozenset[str]) -> Selection:
        """Return the last sentences, those with an action verb, and as much context as the limit allows."""
        positions = set(range(self._ending_position, len(self._ends)))
        max_count = _MAX_ACTION_COUNT if self._is_bounded else len(self._ends)
        action_positions = list(islice(self._iterate_actions(triggers), max_count + 1))
        if len(action_positions) > max_count:
            extra_positions = self._iterate_actions(_build_triggers(extra_intents)) if extra_intents else ()
            positions.update(action_positions[:1], islice(extra_positions, _MAX_EXTRA_COUNT))
            return Selection(self._ends, positions, omits_action=True)
        positions.update(action_positions)
        noun_positions = filterfalse(positions.__contains__, self._iterate_implied_actions(triggers))
        positions.update(islice(noun_positions, max_count))
        length = sum(map(self._get_length, positions))
        for position in filterfalse(positions.__contains__, self._iterate_context()):
            if self._is_bounded and length >= _MAX_PARSED_LENGTH:
                break
            positions.add(position)
            length += self._get_length(position)
        return Selection(self._ends, positions)

    def _iterate_actions(self, triggers: _Triggers) -> Iterator[int]:
        """Yield, last first, the position of each sentence with a verb of `triggers` that is not weak."""
        yielded_position = None
        for index in _iterate_verbs(self._early_words, self._mentions, triggers, self._trigger_indexes):
            position = bisect_left(self._ends, index)
            if position == yielded_position or self._is_condition(position):
                continue
            strengths = _list_strengths(self._words, self._mentions, index, triggers.intents)
            if strengths == {Strength.WEAK}:
                self._weak_positions.append(position)
            elif strengths:
                yielded_position = position
                yield position

    def _iterate_implied_actions(self, triggers: _Triggers) -> Iterator[int]:
        """Yield, last first, the position of each sentence with a noun of `triggers`, a tool or a hex."""
        words = self._early_words
        indexes = [index for index in self._trigger_indexes if words[index] in triggers.nouns]
        indexes += [index for index, mention in self._mentions.items() if mention.role is Role.TOOL]
        if "move" in triggers.intents and (hex_words := find_hex_words(words)):
            indexes += find_indexes(words, hex_words)
        positions = (bisect_left(self._ends, index) for index in sorted(indexes, reverse=True))
        return filterfalse(self._is_condition, positions)

    def _iterate_context(self) -> Iterator[int]:
        """Yield the positions of the sentences that may imply or qualify an action, the likeliest first."""
        word_count = len(self._words)
        yield from self._weak_positions
        writer_index = _find_last_writer(self._words, self._mentions)
        yield from self._list_positions(writer_index - _LEAD_IN_LENGTH, writer_index)
        yield from self._list_positions(word_count - _CLOSING_LENGTH, word_count)

    def _list_positions(self, first_index: int, last_index: int) -> range:
        """Return, last first, the positions of the sentences from token `first_index` to `last_index`."""
        return range(bisect_left(self._ends, last_index), bisect_left(self._ends, first_index) - 1, -1)

    def _get_length(self, position: int) -> int:
        return self._ends[position] - self._starts[position]

    def _is_condition(self, position: int) -> bool:
        """Return whether the sentence at `position` is a conditional plan: `If it moves I will shoot`."""
        classes = get_lexicon().classes
        words = self._words[self._starts[position] : self._ends[position]]
        if classes["condition"].isdisjoint(words[:1]) or len(words) > _MAX_CONDITION_LENGTH:
            return False
        exceptions = merge_classes("contrast", "harmless_condition")
        return not classes["future"].isdisjoint(words) and exceptions.isdisjoint(words)


def _split_run_on_sentences(words: list[str], mentions: dict[int, Mention], ends: list[int]) -> Iterator[int]:
    """Yield `ends`, and in each very long sentence the index of some conjunctions that precede a subject."""
    start = 0
    for end in ends:
        if end - start >= _MIN_RUN_ON_LENGTH:
            for index in compress(count(start), map(_RUN_ON_SEPARATORS.__contains__, words[start : end - 1])):
                if index - start >= _MIN_SEGMENT_LENGTH and (
                    words[index + 1] in SUBJECT_PRONOUNS or index + 1 in mentions
                ):
                    yield index
                    start = index
        yield end
        start = end


def _find_last_writer(words: list[str], mentions: dict[int, Mention]) -> int:
    """Return the index of the last word that may refer to the writer, or 0."""
    for index in reversed(range(len(words))):
        if words[index] in SUBJECT_PRONOUNS or (index in mentions and mentions[index].role is Role.SELF):
            return index
    return 0


def _iterate_verbs(
    words: list[str], mentions: dict[int, Mention], triggers: _Triggers, indexes: list[int]
) -> Iterator[int]:
    """Yield, last first, the `indexes` of verbs that may be the writer's and have an intent of `triggers`."""
    blocking_words = _get_blocking_words()
    verbs = triggers.verbs
    for index in reversed(indexes):
        if words[index] not in verbs or (index and words[index - 1] in blocking_words):
            continue
        required_words = verbs[words[index]]
        if required_words and required_words.isdisjoint(words[index + 1 : index + MAX_PHRASE_LENGTH]):
            continue
        if _may_be_own_verb(words, mentions, index):
            yield index


def _list_strengths(
    words: list[str], mentions: dict[int, Mention], index: int, intents: frozenset[str]
) -> set[Strength]:
    """Return the strengths of the phrases with one of `intents` that the verb at `index` starts."""
    max_end = min(len(words), index + MAX_PHRASE_LENGTH)
    boundary_words = _get_boundary_words()
    end = index + 1
    while end < max_end and words[end] not in boundary_words:
        end += 1
    return {
        phrase.strength for phrase in match_phrases(words, mentions, index, end) if phrase.intent in intents
    }


def _may_be_own_verb(words: list[str], mentions: dict[int, Mention], index: int) -> bool:
    """Return whether the word before `index`, ignoring auxiliaries, may be or imply the writer."""
    leading_words = _get_leading_words()
    for earlier_index in range(index - 1, index - _MAX_AUXILIARY_COUNT - 1, -1):
        if earlier_index < 0 or words[earlier_index] in leading_words:
            return True
        if earlier_index in mentions:
            return mentions[earlier_index].role is Role.SELF
        if words[earlier_index] not in _get_skipped_words() and not words[earlier_index].endswith("ly"):
            return False
    return True


@lru_cache(maxsize=32)
def _build_triggers(intents: frozenset[str]) -> _Triggers:
    lexicon = get_lexicon()
    required_words_by_lemma = {
        lemma: _merge_required_words(action_phrases)
        for lemma, phrases in lexicon.phrases.items()
        if (action_phrases := tuple(phrase for phrase in phrases if phrase.intent in intents))
    }
    cue_nouns = (lexicon.cue_nouns.get(intent, ()) for intent in intents)
    nouns = merge_classes("report", "means").union(*cue_nouns) - lexicon.classes["wound"]
    verbs = {
        word: required_words_by_lemma[verb.lemma]
        for word, verb in lexicon.verbs.items()
        if verb.lemma in required_words_by_lemma
    }
    return _Triggers(intents, verbs, nouns, nouns.union(verbs, lexicon.classes["sentence_end"]))


@lru_cache(maxsize=1024)
def _merge_required_words(phrases: tuple[Phrase, ...]) -> frozenset[str]:
    """Return a set that has a word of every match of `phrases`. It is empty if a match may need no word."""
    word_sets = [[element.words for element in phrase.elements if not element.roles] for phrase in phrases]
    return frozenset().union(*(sets[-1] for sets in word_sets)) if all(word_sets) else frozenset()


@cache
def _get_leading_words() -> frozenset[str]:
    """Return the words after which a verb may have the writer as its subject."""
    lexicon = get_lexicon()
    aspect_verbs = (word for word, verb in lexicon.verbs.items() if verb.lemma in lexicon.governors["aspect"])
    boundary_words = merge_classes("sentence_end", "pause", "coordinator", "temporal", "gerund_marker")
    return boundary_words.union(SUBJECT_PRONOUNS, aspect_verbs, ("to", "wanna", "on", "about"))


@cache
def _get_skipped_words() -> frozenset[str]:
    return merge_classes("auxiliary", "negation") - get_lexicon().classes["hypothetical"]


@cache
def _get_blocking_words() -> frozenset[str]:
    """Return the function words after which a verb cannot be the writer's deed, such as "the" and "had"."""
    return get_lexicon().function_words - _get_leading_words() - _get_skipped_words()


@cache
def _get_boundary_words() -> frozenset[str]:
    return merge_classes("sentence_end", "pause", "coordinator", "subordinator", "condition", "temporal")
