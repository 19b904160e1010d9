"""Deciding whether a short phrase, such as `PM to Raj`, marks text as private, and for whom."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pbem.game.parsing.asides.vocabulary import load_vocabulary
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import GM_NAME, fold_word, split_raw_words

MAX_MARKER_LENGTH = 120
MAX_MARKER_WORD_COUNT = 14
MAX_UNKNOWN_WORD_COUNT = 3

ERRAND_LABEL = re.compile(
    r"(?:(?:and|also|then|please|pls|can you),? ){0,3}(?:tell|let) (?P<names>.{1,60}?) "
    r"(?:know )?(?:privately|secretly|in private|only|(?<=know )alone)",
    re.IGNORECASE,
)

Readers = tuple[str, ...]
"""Character names, or `GM_NAME` alone. For a GM's own note it is empty."""


@dataclass(frozen=True, slots=True)
class Marker:
    rule: str
    readers: Readers | None  # None if the phrase does not determine them
    is_weak: bool = False  # the phrase may only name a listener in the story, as `To Raj:` does
    is_standalone: bool = True  # the phrase is a marker even when it is alone in brackets


@dataclass
class _Phrase:
    cast: Cast
    is_bracketed: bool
    names: list[str] = field(default_factory=list)
    classes: Counter[str] = field(default_factory=Counter)
    unknown_words: list[str] = field(default_factory=list)
    first_class: str = ""
    last_word: str = ""
    has_standalone_word: bool = False

    def has_class(self, *word_classes: str) -> bool:
        return not self.classes.keys().isdisjoint(word_classes)

    @property
    def excludes_others(self) -> bool:
        return self.has_class("negation") and self.has_class("audience")

    @property
    def has_secrecy(self) -> bool:
        return self.has_class("secrecy", "channel", "exclusive", "sole_reader") or self.excludes_others

    @property
    def is_plain(self) -> bool:
        """Whether the phrase has only marker words, and no `not` or `everyone` that reverses it."""
        return not self.unknown_words and self.has_class("negation") == self.has_class("audience")


def parse_marker(text: str, cast: Cast, is_bracketed: bool = False) -> Marker | None:
    """Return the result of the first rule that accepts `text` as a marker."""
    if errand := ERRAND_LABEL.fullmatch(text.strip()):
        text = f"private to {errand['names']}"
    raw_words = split_raw_words(text) if len(text) <= MAX_MARKER_LENGTH else []
    if not 0 < len(raw_words) <= MAX_MARKER_WORD_COUNT:
        return None
    words = list(map(fold_word, raw_words))
    unknown_words = set(words) - load_vocabulary().word_classes.words - cast.name_words
    if len(unknown_words) > min(MAX_UNKNOWN_WORD_COUNT, len(words) - 1):  # rejects most prose cheaply
        return None
    phrase = _classify_words(raw_words, words, cast, is_bracketed)
    if len(phrase.unknown_words) > MAX_UNKNOWN_WORD_COUNT:
        return None
    return next((marker for rule in _RULES if (marker := rule(phrase))), None)


def _classify_words(raw_words: list[str], words: list[str], cast: Cast, is_bracketed: bool) -> _Phrase:
    vocabulary = load_vocabulary()
    phrase = _Phrase(cast, is_bracketed, last_word=words[-1])
    index = 0
    while index < len(words):
        word_class, length = vocabulary.word_classes.match_phrase(words, index) or ("unknown", 1)
        name_match = cast.match_name(raw_words, words, index)
        if name_match and name_match[1] >= length:
            name, length = name_match
            word_class = {cast.writer: "writer", GM_NAME: "gm"}.get(name, "name")
            if word_class == "name" and name not in phrase.names:
                phrase.names.append(name)
        elif word_class == "action":
            word_class = "secrecy" if is_bracketed or len(words) > 1 else "filler"
        elif word_class == "unknown" or (words[index] == "i" and index == 0):
            word_class = "unknown"
            phrase.unknown_words.append(raw_words[index])
        phrase.classes[word_class] += 1
        phrase.first_class = phrase.first_class or word_class
        phrase.has_standalone_word |= vocabulary.standalone_words.match_phrase(words, index) is not None
        index += length
    return phrase


def _match_named_readers(phrase: _Phrase) -> Marker | None:
    """Match a marker that names its readers: `PM to Raj`, `Sue and Raj only`, `note="Raj"`, `DM to Sue`."""
    if not (phrase.names and phrase.is_plain) or phrase.has_class("negation"):
        return None
    is_direct_message = phrase.first_class == "gm" and phrase.has_class("direction") and not phrase.cast.is_gm
    if phrase.has_secrecy or phrase.has_class("note") or is_direct_message:
        return Marker("named_readers", tuple(phrase.names))
    return None


def _match_addressee(phrase: _Phrase) -> Marker | None:
    """Match a bare addressee: `To Raj`, `[for Sue]`, `(Sue: …)`.

    An undelimited mention such as `@Raj` is never passed to this function.
    """
    if not (phrase.names and phrase.is_plain) or phrase.has_class("negation", "writer", "self"):
        return None
    if phrase.has_class("direction") or phrase.first_class == "gm":
        return Marker("addressee", tuple(phrase.names), is_weak=True)
    if phrase.is_bracketed and phrase.classes.total() == phrase.classes["name"]:
        return Marker("bare_name", tuple(phrase.names), is_weak=True, is_standalone=False)
    return None


def _match_gm_recipient(phrase: _Phrase) -> Marker | None:
    """Match a player's marker for the GM: `GM`, `Keeper only`, `Note to the referee, please don't share`."""
    if phrase.cast.is_gm or phrase.names or phrase.unknown_words:
        return None
    is_qualified = phrase.has_secrecy or (phrase.has_class("direction") and phrase.is_bracketed)
    if phrase.has_class("gm") or (phrase.has_class("weak_gm") and is_qualified):
        is_open_question = phrase.has_class("audience") and not phrase.has_class("negation")
        return None if is_open_question else Marker("gm_recipient", (GM_NAME,))
    return None


def _match_own_note(phrase: _Phrase) -> Marker | None:
    """Match a GM's note marker: `Note to self`, `GM only`, `not for players`.

    A bare `GM:` is a speaker label and does not match.
    """
    if not phrase.cast.is_gm or phrase.names or not phrase.is_plain:
        return None
    is_qualified = phrase.has_secrecy or phrase.has_class("note", "direction")
    names_the_gm = phrase.has_class("gm") and (
        phrase.has_secrecy or phrase.has_class("note") or phrase.is_bracketed
    )
    if names_the_gm or (phrase.has_class("self") and is_qualified) or phrase.excludes_others:
        return Marker("own_note", ())
    if phrase.has_class("weak_gm") and (phrase.has_secrecy or phrase.has_class("note")):
        return Marker("own_note", ())
    return None


def _match_no_recipient(phrase: _Phrase) -> Marker | None:
    """Match a marker without a recipient: `Private`, `spoiler`, `not for the group`.

    The reader is the GM if a player wrote the marker, and unknown if a GM did.
    """
    if phrase.names or not phrase.is_plain or not (phrase.has_class("secrecy") or phrase.excludes_others):
        return None
    readers = None if phrase.cast.is_gm else (GM_NAME,)
    return Marker("no_recipient", readers, is_standalone=phrase.has_standalone_word or phrase.excludes_others)


def _match_excluded_reader(phrase: _Phrase) -> Marker | None:
    """Match a marker that excludes a reader: `For Raj (keep this from Ann)`, `Everyone but Ann`."""
    has_other_cue = phrase.has_secrecy or phrase.has_class("direction") or phrase.first_class == "negation"
    is_letter_heading = phrase.classes["negation"] == 1 and phrase.classes.total() == len(phrase.names) + 1
    if phrase.names and phrase.has_class("negation") and has_other_cue and not phrase.unknown_words:
        return Marker("excluded_reader", None, is_weak=is_letter_heading)
    return None


def _match_loose_wording(phrase: _Phrase) -> Marker | None:
    """Match a marker with unknown words: `Secret plan for the GM`, `Private to Zed`."""
    if not phrase.unknown_words:
        return None
    has_strong_cue = phrase.has_class("secrecy") or phrase.excludes_others
    opens_with_cue = phrase.first_class in (
        "secrecy",
        "channel",
        "note",
        "direction",
        "exclusive",
        "sole_reader",
        "negation",
    )
    has_direction = phrase.has_class("direction")
    names_the_gm = (
        phrase.has_class("gm") and phrase.has_secrecy and (opens_with_cue or phrase.first_class == "gm")
    ) or (phrase.has_class("weak_gm") and has_strong_cue and opens_with_cue and has_direction)
    has_two_cues = phrase.has_class("channel") and phrase.has_class("exclusive", "sole_reader")
    names_a_reader = (
        bool(phrase.names) and (has_strong_cue or has_two_cues) and (has_direction or opens_with_cue)
    )
    is_own_note = (
        phrase.cast.is_gm and opens_with_cue and (phrase.excludes_others or phrase.has_class("self"))
    )
    names_a_stranger = (
        phrase.first_class in ("secrecy", "channel")
        and (has_direction or phrase.is_bracketed)
        and all(word[0].isupper() for word in phrase.unknown_words)
    )
    has_one_stray_word = (
        phrase.first_class == "gm"
        and phrase.classes.total() == 2
        and not (phrase.cast.is_gm or phrase.is_bracketed)
    )
    if (
        names_the_gm
        or has_one_stray_word
        or names_a_reader
        or (is_own_note and phrase.has_class("note", "negation"))
    ):
        return Marker("loose_wording", None)
    return Marker("unknown_reader", None, is_standalone=has_direction) if names_a_stranger else None


def _match_unknown_sole_reader(phrase: _Phrase) -> Marker | None:
    """Match `Bob only`, where `Bob` is misspelt or has no character. A plural is a sign: `Members only`."""
    if len(phrase.unknown_words) != 1 or phrase.first_class != "unknown" or phrase.classes.total() != 2:
        return None
    word = phrase.unknown_words[0]
    is_name = word.istitle() and (phrase.is_bracketed or not word.endswith("s"))
    is_common_word = fold_word(word) in load_vocabulary().non_reader_words.words
    if is_name and phrase.last_word == "only" and not is_common_word:
        return Marker("unknown_sole_reader", None, is_standalone=False)
    return None


def _match_reader_with_cue(phrase: _Phrase) -> Marker | None:
    """Match any other phrase with a reader and a secrecy cue: `Raj, nobody else gets to read this`."""
    has_reader = bool(phrase.names) or phrase.has_class("gm")
    has_cue = phrase.has_class("secrecy", "sole_reader") or phrase.excludes_others
    has_directed_cue = phrase.has_class("exclusive") and phrase.has_class("direction")
    is_instruction = phrase.first_class not in ("unknown", "writer", "determiner", "self")
    if has_reader and is_instruction and (has_cue or has_directed_cue):
        is_clause = (
            phrase.first_class == "name"
            and bool(phrase.unknown_words)
            and not phrase.has_class("sole_reader")
        )
        return None if is_clause else Marker("reader_with_cue", None, is_weak=not has_cue)
    return None


_RULES: Sequence[Callable[[_Phrase], Marker | None]] = (
    _match_named_readers,
    _match_addressee,
    _match_gm_recipient,
    _match_own_note,
    _match_no_recipient,
    _match_excluded_reader,
    _match_loose_wording,
    _match_unknown_sole_reader,
    _match_reader_with_cue,
)
