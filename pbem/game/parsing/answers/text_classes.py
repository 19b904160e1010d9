"""A naive Bayes classifier for the GM's prose that no rule decides.

It is trained at first use on the model-written files in `examples/`, which hold one paragraph a line.
To correct a misreading, add similar lines to the right file.
"""

import math
import re
from collections import Counter
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import GM_NAME, fold_word, mask_speech

MAX_TEXT_LENGTH = 600  # the classifier sees only this many characters
MIN_INSTRUCTION_WORD_COUNT = 4
SMOOTHING = 0.5  # added to each feature's count in each class

_PUNCTUATION = re.compile(r'["?!(]')
_WORD = re.compile(r"[^\W\d_]+")
_PLAYER_WORD = "xplayer"  # replaces a player's own name
_CHARACTER_WORD = "xcharacter"


class TextClass(StrEnum):
    """Each value is the name of a file in `examples/`."""

    STORY = "story"
    TALK = "talk"  # out of character, for the players
    OBJECTION = "objection"  # to a draft
    REQUEST = "request"  # to the program


# The log-likelihood ratio by which a class must exceed an alternative. In cross-validation, about 1% of the
# other classes' examples reach it.
_MIN_MARGINS = {TextClass.STORY: 4.0, TextClass.TALK: 7.0, TextClass.OBJECTION: 6.0, TextClass.REQUEST: 5.0}


class _Model:
    def __init__(self) -> None:
        self._counts = {text_class: _count_features(text_class) for text_class in TextClass}
        feature_count = len(set().union(*self._counts.values()))
        self._totals = {
            text_class: counts.total() + SMOOTHING * feature_count
            for text_class, counts in self._counts.items()
        }

    def compute_scores(self, features: set[str]) -> dict[TextClass, float]:
        """Return the log-likelihood in each class of the `features` that any example has."""
        known_features = [
            feature for feature in features if any(feature in counts for counts in self._counts.values())
        ]
        return {
            text_class: math.fsum(
                math.log((counts[feature] + SMOOTHING) / self._totals[text_class])
                for feature in known_features
            )
            for text_class, counts in self._counts.items()
        }


def has_clear_class(text: str, cast: Cast, text_class: TextClass, *alternatives: TextClass) -> bool:
    """Return whether `text` is much likelier in `text_class` than in each of `alternatives`."""
    scores = _compute_scores(text[:MAX_TEXT_LENGTH], cast)
    return scores[text_class] - max(scores[other] for other in alternatives) > _MIN_MARGINS[text_class]


def is_instruction(text: str, cast: Cast) -> bool:
    """Return whether `text` is clearly a request or an objection, and so is for the program."""
    words = cast.normalize_sentence(text[:MAX_TEXT_LENGTH])
    if words.count(" ") + 1 < MIN_INSTRUCTION_WORD_COUNT or has_match("for_the_players", words):
        return False
    return any(
        has_clear_class(text, cast, text_class, TextClass.STORY, TextClass.TALK)
        for text_class in (TextClass.REQUEST, TextClass.OBJECTION)
    )


@lru_cache(maxsize=64)
def _compute_scores(text: str, cast: Cast) -> dict[TextClass, float]:
    marked_text = _WORD.sub(
        lambda match: _PLAYER_WORD if fold_word(match[0]) in cast.player_names else match[0], text
    )
    return _train_model().compute_scores(_extract_features(marked_text, cast))


@cache
def _train_model() -> _Model:
    return _Model()


def _count_features(text_class: TextClass) -> Counter[str]:
    examples = (files(__package__) / "examples" / f"{text_class}.txt").read_text("utf-8")
    examples = examples.replace("{player}", _PLAYER_WORD).replace("{character}", _CHARACTER_WORD)
    cast = Cast(GM_NAME, [_CHARACTER_WORD])
    return Counter(feature for line in examples.splitlines() for feature in _extract_features(line, cast))


def _extract_features(text: str, cast: Cast) -> set[str]:
    """Return the words, the word pairs and the punctuation of `text`, apart from its quoted speech."""
    masked_text = mask_speech(text)
    words = ["0" if word.isdecimal() else word for word in cast.normalize_sentence(masked_text).split()]
    return {*words, *map(" ".join, pairwise(["^", *words, "$"])), *_PUNCTUATION.findall(masked_text)}
