"""The role of one sentence in a GM's answer, decided by an ordered list of named rules."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import Enum, auto
from itertools import islice

from pbem.game.parsing.answers.rulings import is_requested_ruling, is_stated_ruling
from pbem.game.parsing.answers.text_classes import TextClass, has_clear_class, is_instruction
from pbem.game.parsing.answers.vocabulary import consists_of, find_withholding_rule, get_pattern, has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import NAME_TOKEN

MAX_SPLIT_DEPTH = 2
MAX_CLAUSE_COUNT = 12
MAX_SENTENCE_LENGTH = 400  # the rules see only this many characters of a sentence

_CLAUSE_DELIMITER = re.compile(
    r"[,;:()\[\]]|\s[-–—]+\s|[–—]|\.\.+|…|(?<=[Aa]pprove)\s(?=(?:The|You|An?|As)\s[a-z])|\s(?=(?:and|so|but|then)\s)|[😀-🙏🤣👍👏🎉🔥]"
)
_BRACKETS_OR_TITLE_WORD = re.compile(r"\((?:sorry|thanks|welcome|lol|ha)[^()]{0,200}\)|(?<=\w) M[ey]\b")
_QUOTED_TERM = re.compile(r'\b(?:my|than|word) "_{1,30}"')  # as in `take out my "tell Sue" line`
_APPROVE_SPELLINGS = ("approve", "approved", "publish")
_SPELLING_CORRECTION_EXCEPTIONS = (
    "approach",
    "appear",
    "approves",
    "approval",
    "approx",
    "publis",
    "public",
    "punish",
    "polish",
    "above",
)


class Role(Enum):
    APPROVAL = auto()
    AGREEMENT = auto()  # "ok" or "looks good", which approves unless it is inside narration
    COURTESY = auto()  # only greetings, thanks and praise
    REMARK = auto()  # any other text that addresses the program rather than the table
    WITHHOLDING = auto()
    NARRATION = auto()


@dataclass(frozen=True, slots=True)
class Reading:
    role: Role
    rule: str
    remainder: slice | None = None  # the part of an approving sentence that is classified separately


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # with its speech masked
    words: str  # normalised
    cast: Cast
    stat_names: frozenset[str]
    depth: int = 0  # the number of times that the sentence was split from a longer one

    @classmethod
    def from_text(cls, text: str, cast: Cast, stat_names: frozenset[str] = frozenset()) -> "Sentence":
        words = "ok" if text.strip() == "+1" else cast.normalize_sentence(text[:MAX_SENTENCE_LENGTH])
        words = " ".join(map(_correct_spelling, words.split()))
        words = get_pattern("idiom").sub("fine", get_pattern("courteous_idiom").sub("thanks", words))
        return cls(text, words, cast, stat_names)

    def slice_text(self, part: slice) -> "Sentence":
        return replace(Sentence.from_text(self.text[part], self.cast, self.stat_names), depth=self.depth + 1)

    @property
    def is_question(self) -> bool:
        return "?" in self.text

    @property
    def has_speech(self) -> bool:
        return '"' in _QUOTED_TERM.sub("", self.text) or has_match("speech_tag", self.words)

    @property
    def resembles_story(self) -> bool:
        clauses = [self.cast.normalize_sentence(clause) for clause in self.text.split(",", 2)[:2]]
        has_opening = any(has_match("story_opening", clause) for clause in [self.words, *clauses])
        is_english = has_match("english_word", self.words) or self.words.count(" ") < 3
        has_clause = is_english and has_match("story_clause", clauses[0])
        return '"' in self.text or has_opening or has_clause or self.is_clearly_story

    @property
    def is_clearly_story(self) -> bool:
        if self.depth and has_match("first_person", self.words):  # as in `Looks good but I'm halfway down`
            return False
        alternatives = (TextClass.TALK, TextClass.OBJECTION, TextClass.REQUEST)
        return has_clear_class(self.text, self.cast, TextClass.STORY, *alternatives)

    @property
    def is_clearly_talk(self) -> bool:
        """Whether this is table talk and no objection. The rest of an approving sentence never is."""
        may_concern_draft = self.depth or has_match("about_the_draft", self.words)
        return not may_concern_draft and has_clear_class(
            self.text, self.cast, TextClass.TALK, TextClass.OBJECTION
        )

    @property
    def is_about_the_game(self) -> bool:
        if has_match("addresses_table", self.words) or has_match("reported_speech", self.words):
            return False
        is_first_person = has_match("first_person", self.words) and not self.has_speech
        return (is_first_person or has_match("about_the_game", self.words)) and not self.is_clearly_story


def read_sentence(sentence: Sentence) -> Reading:
    return next(reading for rule in _RULES if (reading := rule(sentence)))


def read_approval(sentence: Sentence) -> Reading | None:
    """Return the reading of a `sentence` that has only words of approval and courtesy, or None."""
    words = sentence.words
    if not words or '"' in sentence.text or "›" in sentence.text:  # `›` ends the label of a quoted button
        return None
    if has_match("lead_in", words):
        return Reading(Role.COURTESY, "courtesy")
    if not consists_of(
        words.replace(NAME_TOKEN, "") if has_match("chatter", words) else words,
        "explicit_approval",
        "courtesy",
    ):
        return None
    is_explicit = has_match("explicit_approval", words)
    is_agreement = has_match("agreement", words) or has_match("yes", words)
    has_footnote = sentence.text.count("*") == 1 and sentence.text.rstrip(" .").endswith("*")
    is_hesitant = sentence.is_question or has_footnote or sentence.text.rstrip().endswith(("..", "…"))
    if (is_explicit or is_agreement) and is_hesitant:
        return Reading(Role.WITHHOLDING, "hesitant_approval")
    if is_explicit:
        return Reading(Role.APPROVAL, "approval")
    if is_agreement and NAME_TOKEN in words and has_match("copula", words):
        return Reading(Role.WITHHOLDING, "partial_agreement")  # `Raj and Ann are fine`
    if is_agreement:
        return Reading(Role.AGREEMENT, "agreement")
    is_courteous = has_match("chatter", words) or has_match("greeting_line", words)
    return Reading(Role.COURTESY, "courtesy") if is_courteous else None


def _read_withholding(sentence: Sentence) -> Reading | None:
    """Match a retraction, a refusal, a deferral, a condition, a requested change or an objection."""
    rule = find_withholding_rule(sentence.words, include_doubts=not has_match("speech_tag", sentence.words))
    first_clause, comma, _ = sentence.text[:MAX_SENTENCE_LENGTH].partition(",")
    first_words = sentence.cast.normalize_sentence(first_clause)
    if not rule and comma and has_match("pause", first_words) and not sentence.has_speech:
        rule = "retraction"
    return Reading(Role.WITHHOLDING, rule) if rule else None


def _read_ruling(sentence: Sentence) -> Reading | None:
    return (
        Reading(Role.WITHHOLDING, "ruling")
        if is_requested_ruling(sentence.words, sentence.stat_names)
        else None
    )


def _list_delimiters(sentence: Sentence, start: int, end: int) -> list[re.Match[str]]:
    if sentence.depth >= MAX_SPLIT_DEPTH:
        return []
    return list(islice(_CLAUSE_DELIMITER.finditer(sentence.text, start, end), MAX_CLAUSE_COUNT))


def _read_leading_approval(sentence: Sentence) -> Reading | None:
    """Match an approval that starts `sentence`, as in `Approved - the cart moves` or `Approve if…`."""
    approval = None
    for delimiter in _list_delimiters(sentence, 0, MAX_SENTENCE_LENGTH):
        head = sentence.slice_text(slice(delimiter.start()))
        reading = read_approval(head)
        if reading is None and head.words:
            break
        if reading and reading.role in (Role.APPROVAL, Role.AGREEMENT):
            approval = (reading, head, delimiter)
    if approval is None:
        return None
    reading, head, delimiter = approval
    remainder = sentence.slice_text(slice(delimiter.end(), None))
    is_story = read_sentence(remainder).role is Role.NARRATION
    is_bare_yes = consists_of(head.words, "yes")
    is_idiom = not has_match("approve_word", head.words) and delimiter[0] in ", " and remainder.has_speech
    if is_story and (is_bare_yes or is_idiom) and len(remainder.words.split()) > 3:
        return Reading(Role.NARRATION, "opens_like_an_answer")
    if has_match("qualifier", remainder.words) or (
        delimiter[0] == "(" and is_story and NAME_TOKEN in remainder.words
    ):
        return Reading(Role.WITHHOLDING, "qualified_approval")
    return Reading(reading.role, reading.rule, slice(delimiter.end(), None))


def _read_trailing_approval(sentence: Sentence) -> Reading | None:
    """Match an approval that ends `sentence`, as in `That's it from me, approved`."""
    for delimiter in _list_delimiters(sentence, max(len(sentence.text) - 100, 0), len(sentence.text)):
        tail = sentence.slice_text(slice(delimiter.end(), None))
        reading = read_approval(tail)
        if reading is None or reading.role is not Role.APPROVAL:
            continue
        head = sentence.slice_text(slice(delimiter.start()))
        is_sequence = tail.words.startswith(("and ", "then ")) and not has_match("chatter", head.words)
        if has_match("qualifier", head.words) or (is_sequence and not has_match("story_opening", head.words)):
            return Reading(Role.WITHHOLDING, "qualified_approval")
        if head.has_speech or (
            has_match("story_opening", head.words) and not has_match("approve_word", tail.words)
        ):
            return None
        return Reading(Role.APPROVAL, reading.rule, slice(delimiter.start()))
    return None


def _read_inner_approval(sentence: Sentence) -> Reading | None:
    """Match an undelimited approval, as in `Approve everything except Raj's post` or `Yes to Sue`."""
    if sentence.has_speech and sentence.words not in ("", "approve"):
        return None
    if has_match("opens_with_approval", sentence.words) and (
        has_match("reservation", sentence.words) or NAME_TOKEN in sentence.words or sentence.is_question
    ):
        return Reading(Role.WITHHOLDING, "qualified_approval")
    if has_match("verdict_statement", sentence.words):
        return Reading(Role.WITHHOLDING, "mentions_approval")
    return None


def _read_remark(sentence: Sentence) -> Reading | None:
    """Return a `WITHHOLDING` or `REMARK` reading if `sentence` is out of character, or else None."""
    if sentence.is_about_the_game and _is_story_with_remark(sentence):
        return None
    if sentence.is_about_the_game and sentence.is_clearly_talk:
        return Reading(Role.REMARK, "talk" if _has_reservation(sentence) else "chatter")
    if sentence.is_question and (sentence.is_about_the_game or has_match("queries_a_post", sentence.words)):
        return Reading(Role.WITHHOLDING, "question")
    if not sentence.is_about_the_game:
        return None
    if _has_reservation(sentence):
        return Reading(Role.WITHHOLDING, "reservation")
    return Reading(Role.REMARK, "chatter" if has_match("chatter", sentence.words) else "remark")


def _is_story_with_remark(sentence: Sentence) -> bool:
    """Return whether only a bracketed remark, or a title such as `Abide With Me`, is out of character."""
    remainder = Sentence.from_text(_BRACKETS_OR_TITLE_WORD.sub("", sentence.text), sentence.cast)
    return remainder.resembles_story and not remainder.is_about_the_game


def _has_reservation(sentence: Sentence) -> bool:
    return has_match("reservation", sentence.words) and not has_match("excuse", sentence.words)


def _read_unknown_objection(sentence: Sentence) -> Reading | None:
    if sentence.has_speech or any(has_match(name, sentence.words) for name in ("story_opening", "agreement")):
        return None
    if is_stated_ruling(sentence.words, sentence.stat_names | {"damage"}):  # its command is offered later
        return None
    return Reading(Role.WITHHOLDING, "reservation") if is_instruction(sentence.text, sentence.cast) else None


def _read_narration(sentence: Sentence) -> Reading:
    return Reading(Role.NARRATION, "narration")


def _correct_spelling(word: str) -> str:
    if 5 <= len(word) <= 10 and word[0] in "ap" and not word.startswith(_SPELLING_CORRECTION_EXCEPTIONS):
        spellings = [spelling for spelling in _APPROVE_SPELLINGS if spelling[0] == word[0]]
        return next(iter(get_close_matches(word, spellings, n=1, cutoff=0.8)), word)
    return word


_RULES: Sequence[Callable[[Sentence], Reading | None]] = (
    read_approval,
    _read_ruling,
    _read_withholding,
    _read_leading_approval,
    _read_trailing_approval,
    _read_inner_approval,
    _read_remark,
    _read_unknown_objection,
    _read_narration,
)
