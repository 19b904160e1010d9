"""The menu-independent analysis of a post: its tokens, mentions and clauses."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from operator import attrgetter

from pbem.rules.actions import ActionMenu, ActionOption
from pbem.rules.toolkit.reader.background import (
    MAX_UNBOUNDED_LENGTH,
    MenuIntents,
    Selection,
    has_action_verb,
    select_sentences,
)
from pbem.rules.toolkit.reader.clauses import Clause, Subject
from pbem.rules.toolkit.reader.labels import punctuate_number_labels
from pbem.rules.toolkit.reader.lexicon import get_lexicon, merge_classes
from pbem.rules.toolkit.reader.markers import Marker, find_markers
from pbem.rules.toolkit.reader.mentions import (
    Cast,
    Mention,
    Role,
    build_cast,
    find_mentions,
    list_option_intents,
)
from pbem.rules.toolkit.reader.sentences import parse_clauses
from pbem.rules.toolkit.reader.tokens import Tokens, split_words, tokenize_text

_MAX_SHORT_POST_LENGTH = 25  # tokens
_MARKER_CONTEXT_LENGTH = 40  # tokens
_MAX_CONTINUATION_COUNT = 3
_STRIKING_LIMBS = frozenset({"fist", "fists", "heel"})


class Narrative:
    def __init__(self, writer: str, tokens: Tokens, cast: Cast, intents: MenuIntents | None) -> None:
        """Unless `intents` is None, early sentences that cannot state any of them are not parsed."""
        mentions = find_mentions(tokens, cast)
        self.writer = writer
        self.tokens = tokens
        self.words = tokens.words
        self.word_set = set(tokens.words)
        self.cast = cast
        self.mentions = mentions
        self._intents = intents
        self.is_first_person = "i" in self.word_set
        self.is_short = len(self.words) <= _MAX_SHORT_POST_LENGTH  # a short post is interpreted literally
        self.is_long = len(self.words) > MAX_UNBOUNDED_LENGTH
        self._lexicon = get_lexicon()
        self._indexes_by_role: dict[Role, list[int]] = defaultdict(list)
        for index, mention in mentions.items():
            self._indexes_by_role[mention.role].append(index)
        self.tool_words = set(map(self.words.__getitem__, self._indexes_by_role[Role.TOOL]))
        self._means_words = self.tool_words | _STRIKING_LIMBS | (self.word_set & merge_classes("means"))

    @cached_property
    def selection(self) -> Selection:
        return select_sentences(self.words, self.mentions, self._intents)

    @cached_property
    def clauses(self) -> list[Clause]:
        return parse_clauses(self.words, self.mentions, self.selection)

    @cached_property
    def parsed_clauses(self) -> list[tuple[int, Clause]]:
        """The clauses that are not background, each with its index in `clauses`."""
        return [(index, clause) for index, clause in enumerate(self.clauses) if not clause.is_background]

    def may_select(self, options: Iterable[ActionOption]) -> bool:
        """Return False if no word of the post can select one of `options`. It does not parse `clauses`."""
        intents: set[str] = set()
        for option in options:
            if option.names or option.cues:
                return True
            intents.update(option.intents)
        return has_action_verb(self.words, self.mentions, frozenset(intents))

    @cached_property
    def markers(self) -> dict[Marker, list[int]]:
        """The markers of the post, except those between its opening and the context of any parsed clause."""
        first_index = next((clause.start for clause in self.clauses if not clause.is_background), 0)
        words = list(self.words)
        for index in self._indexes_by_role[Role.SELF]:
            words[index] = "me"
        if not self.is_long or first_index <= 2 * _MARKER_CONTEXT_LENGTH:
            return find_markers(words)
        return find_markers(words, range(_MARKER_CONTEXT_LENGTH, first_index - _MARKER_CONTEXT_LENGTH))

    def has_role(self, index: int, role: Role) -> bool:
        mention = self.mentions.get(index)
        return mention is not None and mention.role is role

    def has_mention(self, start: int, end: int, role: Role) -> bool:
        indexes = self._indexes_by_role[role]
        return bisect_left(indexes, start) < bisect_left(indexes, end)

    def list_mentions(self, start: int, end: int, role: Role) -> list[tuple[int, Mention]]:
        """Return the mentions of `role` from token `start` up to `end`, each with its index."""
        indexes = self._indexes_by_role[role]
        return [
            (index, self.mentions[index])
            for index in indexes[bisect_left(indexes, start) : bisect_left(indexes, end)]
        ]

    def list_addressed_recipients(self) -> list[str]:
        """Return the allies that the last quotation names, if it also offers an item: `"Bob, catch!"`."""
        words = split_words(" ".join(self.tokens.speeches[-1:]))
        if self._lexicon.topics["give"].isdisjoint(words):
            return []
        mentions = filter(None, map(self.cast.mentions.get, words))
        return [name for role, names in mentions if role is Role.ALLY for name in names]

    def find_clause(self, index: int) -> int:
        """Return the index of the last clause that starts at or before the token `index`, or else 0."""
        return max(bisect_right(self.clauses, index, key=attrgetter("start")) - 1, 0)

    def get_extended_end(self, clause_index: int) -> int:
        """Return the end index of the clause `clause_index`, extended over any verbless clauses after it."""
        clause = self.clauses[clause_index]
        end = clause.end
        for later_clause in self.clauses[clause_index + 1 : clause_index + 1 + _MAX_CONTINUATION_COUNT]:
            has_verb = later_clause.subject is not Subject.NONE and not self._is_comparison(later_clause)
            if has_verb or later_clause.sentence_number != clause.sentence_number:
                break
            end = later_clause.end
        return end

    def find_preposition(self, index: int) -> str:
        """Return the word before the noun phrase that ends at `index`, such as its preposition."""
        classes = self._lexicon.classes
        for earlier_index in range(index - 1, max(index - 6, -1), -1):
            word = self.words[earlier_index]
            is_same_name = earlier_index in self.mentions and self.mentions[
                earlier_index
            ] == self.mentions.get(index)
            if not (is_same_name or word in classes["determiner"] or word in classes["adjective"]):
                return word
        return ""

    def has_means(self, start: int, end: int) -> bool:
        return self.find_means(start, end) is not None

    def find_means(self, start: int, end: int) -> int | None:
        """Return the first token index from `start` up to `end` that satisfies `is_means`, or None."""
        if self._means_words.isdisjoint(self.words[start:end]):
            return None
        return next(filter(self.is_means, range(start, end)), None)

    def is_means(self, index: int) -> bool:
        """Return whether the word at `index` is the writer's weapon, a weapon part, or a noun for a blow."""
        previous_word = self.words[index - 1] if index else ""
        if mention := self.mentions.get(index):
            return mention.role is Role.TOOL and previous_word not in ("its", "their")
        word = self.words[index]
        if word in _STRIKING_LIMBS:
            return previous_word not in ("its", "their", "'s")
        lexicon = self._lexicon
        if word not in lexicon.classes["means"]:
            return False
        follows_modifier = (
            previous_word in lexicon.classes["determiner"]
            or previous_word in lexicon.classes["adjective"]
            or previous_word in lexicon.classes["blow_modifier"]
            or previous_word in lexicon.numbers
            or previous_word == "."
        )
        is_noun = word not in lexicon.verbs or previous_word not in lexicon.vocabulary or follows_modifier
        return is_noun and not self.has_role(index - 1, Role.ENEMY)

    def _is_comparison(self, clause: Clause) -> bool:
        """Return whether `clause` is the end of `as hard as I can`."""
        return "as" in clause.openers and self.words[clause.verb_index : clause.verb_index + 1] in (
            ["can"],
            ["could"],
        )


def parse_narrative(text: str, writer: str, menu: ActionMenu, skips_background: bool = True) -> Narrative:
    tools = {tool: None for option in menu.options for tool in option.tools}
    cast = build_cast(writer, tuple(menu.allies), tuple(menu.enemies), tuple(tools))
    tokens = tokenize_text(punctuate_number_labels(text))
    intents = MenuIntents(
        main=collect_intents(option for option in menu.options if not option.is_extra),
        extra=collect_intents(option for option in menu.options if option.is_extra),
    )
    return Narrative(writer, tokens, cast, intents if skips_background else None)


def collect_intents(options: Iterable[ActionOption]) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(list_option_intents, options)))
