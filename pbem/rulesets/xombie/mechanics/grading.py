"""Suggestion of a Flair grade from lexical features of an action's text.

Each feature is capped and counts each stem once, so neither length nor a list of adjectives raises the score.
Padded text and a repeat of a recent action are penalised.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from pbem.rules.prose import remove_speech
from pbem.rulesets.xombie.mechanics.lexicon import (
    extract_content_stems,
    extract_stems,
    get_lexicon,
    split_words,
    stem_word,
)

GRADE_THRESHOLDS = (1.5, 4.5, 10.0)  # the minimum scores for grades 2, 3 and 4; only a GM gives 5
MAX_WORDS_PER_POINT = 9  # text with more words than this for each point of score counts as padded
WORD_LIST_RUN_LENGTH = 7  # this many consecutive vivid words are a word list, not a sentence

_CONTINUATION_PATTERN = re.compile(r"\W*(?:and |then )*(?:I|its?|they|their)\b", re.I)
_COMPARISON_PATTERN = re.compile(
    r"\b(?:like (?<!\bI like )(?<!n't like )(?!to\b|it\b|that\b|I\b)\w|as (?:if|though|\w+ as an?)\b"
    r"|with (?:a|the|all the) (?:sound|noise|speed|force|grace) of\b)",
    re.I,
)
_CONSEQUENCE_PATTERN = re.compile(
    r",\s(?:\w+\s){0,3}?(?!\w*thing)\w{3,}ing\b|[.!] (?:Its?|The(?:y|ir)?)\b"
    r"|\b(?:(?:caus|send|leav)(?:es|s|ing)|which|until|so that|(?:as|and) (?:it|its|they|their))\b"
)
_NOUN_PHRASE_PATTERN = re.compile(
    r"\b(?:(?P<proximity>near|by|next to|beside|behind|past|at|see|notice) )?"
    r"(?:the|an?|that|some) (?=(?P<nouns>[\w-]+(?: [\w-]+){0,2}))",
    re.I,
)


@dataclass(frozen=True, slots=True)
class GradeSuggestion:
    grade: int
    reason: str
    prop_count: int = 0


def suggest_grade(
    text: str,
    scene_stems: Collection[str] = (),
    recent_fingerprints: Iterable[str] = (),
    name_stems: Collection[str] = (),
) -> GradeSuggestion:
    """Suggest a grade from 1 to 4 for the action `text`.

    `scene_stems` are the narration's stems, and `recent_fingerprints` identify the author's latest actions.
    `name_stems`, the stems of the characters, enemies and weapons, do not count as repetition.
    """
    prose = remove_speech(text)
    if not extract_content_stems(prose):
        return GradeSuggestion(1, "plain")
    relevant_text = _remove_irrelevant_sentences(prose, scene_stems)
    props = _find_used_props(relevant_text, scene_stems)
    score, reasons = _compute_score(_score_features(relevant_text, props), split_words(prose))
    grade = 1 + sum(1 for threshold in GRADE_THRESHOLDS if score >= threshold)
    if penalty := _compute_repetition_penalty(prose, recent_fingerprints, name_stems):
        return GradeSuggestion(max(grade - penalty, 1), "repeats an earlier move")
    return GradeSuggestion(grade, ", ".join(reasons), len(props))


def suggest_speech_grade(text: str) -> GradeSuggestion:
    """Suggest a grade from 1 to 3 for a speech. Only distinct stems count, so repetition adds nothing."""
    stem_count = len(extract_content_stems(text))
    if stem_count < 12:
        return GradeSuggestion(1, "a short speech")
    if stem_count < 32:
        return GradeSuggestion(2, "a full speech")
    return GradeSuggestion(3, "a long and varied speech")


def compute_fingerprint(text: str) -> str:
    """Return the first 60 sorted content stems of `text`, excluding speech, joined with spaces."""
    return " ".join(sorted(extract_content_stems(remove_speech(text)))[:60])


def _compute_score(feature_scores: dict[str, float], words: list[str]) -> tuple[float, list[str]]:
    """Return the total of `feature_scores` after any padding or word-list penalty, and up to two reasons."""
    score = sum(feature_scores.values())
    if score < GRADE_THRESHOLDS[0]:
        return score, ["plain"]
    ranked_features = sorted(feature_scores, key=lambda feature: -feature_scores[feature])
    reasons = [feature for feature in ranked_features if feature_scores[feature]][:2]
    if len(words) > max(MAX_WORDS_PER_POINT * score, 25):
        return score * MAX_WORDS_PER_POINT * score / len(words), [reasons[0], "padded"]
    if _is_word_list(words):
        return GRADE_THRESHOLDS[0], ["a list of words"]
    return score, reasons


def _is_word_list(words: list[str]) -> bool:
    """Return whether `words` has too few stop words to be a sentence."""
    stop_words = get_lexicon().stop_words
    return len(words) > 5 and sum(1 for word in words if stem_word(word) in stop_words) < len(words) / 8


def _remove_irrelevant_sentences(prose: str, scene_stems: Collection[str]) -> str:
    """Return `prose` without the sentences that are unrelated to the fight or are lists of vivid words."""
    lexicon = get_lexicon()

    def is_relevant(sentence: str) -> bool:
        stems = list(map(stem_word, split_words(sentence)))
        vivid_flags = bytes(map(lexicon.vivid_words.__contains__, stems))
        if bytes([True] * WORD_LIST_RUN_LENGTH) in vivid_flags:
            return False
        return bool(
            lexicon.has_attack_verb(stems)
            or any(vivid_flags)
            or not lexicon.enemy_nouns.isdisjoint(stems)
            or _CONTINUATION_PATTERN.match(sentence)
            or _find_used_props(sentence, scene_stems)
        )

    return " ".join(filter(is_relevant, re.split(r"(?<=[.!?])\s+", prose)))


def _score_features(prose: str, props: list[str]) -> dict[str, float]:
    """Return the score of each feature, keyed by the reason that is shown to the GM."""
    lexicon = get_lexicon()
    stems = extract_stems(prose)
    feature_scores = {
        "strong verbs": min(len(stems & lexicon.strong_verbs - lexicon.weapon_nouns), 3) * 1.0,
        "an exact mark": min(len(stems & lexicon.anatomy_words), 2) * 0.75,
        "sights and sounds": min(len(stems & lexicon.sensory_words), 5) * 0.75,
        "a comparison": 1.0 if _COMPARISON_PATTERN.search(prose) else 0.0,
        f"uses the scene: {' and '.join(props[:2])}": min(len(props), 2) * 1.5,
        "detail": min(_count_detail_stems(prose, props), 6) * 0.35,
    }
    if sum(feature_scores.values()) >= 1:
        feature_scores["follows through"] = min(len(_CONSEQUENCE_PATTERN.findall(prose)), 2) * 0.5
    return feature_scores


def _count_detail_stems(prose: str, props: list[str]) -> int:
    """Count content stems, excluding adverbs, `props`, weapons, action verbs and vivid words."""
    lexicon = get_lexicon()
    non_adverb_stems = {stem_word(word) for word in split_words(prose) if not word.endswith("ly")}
    detail_stems = non_adverb_stems & extract_content_stems(prose)
    return len(detail_stems - lexicon.fight_words - extract_stems(" ".join(props)))


def _find_used_props(prose: str, scene_stems: Collection[str]) -> list[str]:
    """Return the scene's nouns that `prose` uses. A noun after a word such as "near" does not count."""
    props_by_stem = {}
    for phrase in _NOUN_PHRASE_PATTERN.finditer(prose):
        scene_nouns = [
            word
            for word in split_words(phrase["nouns"])
            if stem_word(word) in scene_stems and extract_content_stems(word)
        ]
        if scene_nouns and not phrase["proximity"]:
            props_by_stem[stem_word(scene_nouns[-1])] = scene_nouns[-1]
    return list(props_by_stem.values())


def _compute_repetition_penalty(
    prose: str, recent_fingerprints: Iterable[str], name_stems: Collection[str]
) -> int:
    """Return 2 if a recent action shares at least 80% of the stems of `prose`, 1 for 50%, or else 0."""
    stems = set(compute_fingerprint(prose).split()).difference(name_stems)
    overlaps = (len(stems.intersection(fingerprint.split())) for fingerprint in recent_fingerprints)
    max_overlap = max(overlaps, default=0)
    if not stems or max_overlap < min(len(stems), 2):
        return 0
    if max_overlap >= 0.8 * len(stems):
        return 2
    return 1 if max_overlap >= 0.5 * len(stems) else 0
