"""The terms of this game that the shared prose reader does not know: powerful attacks and stat rolls."""

import re
from dataclasses import dataclass

from pbem.rules.names import find_matching_names
from pbem.rules.prose import remove_speech
from pbem.rulesets.xrrpg.models import Character
from pbem.rulesets.xrrpg.rulebook import STATS

_MAX_TEXT_LENGTH = 2000  # the number of final characters of a post that are searched
_POWERFUL_PATTERN = re.compile(
    r"(?P<negation>(?:\b(?:no|not|never|without|sav(?:e|es|ing)|instead of|if)|n['’]t) (?:[\w']+ ){0,3})?"
    r"\bpowerful attack|(?P<ordinary>\b(?:normal|ordinary|regular) attack|\bnot powerful)",
    re.IGNORECASE,
)
# The words before a powerful attack that the writer makes, as opposed to one that is dodged or described.
_OWN_ATTACK_PREFIX_PATTERN = re.compile(
    r"(?:^|[,:;(–—-]|\b(?:(?<!me )with|as|for|in|it['’]?s|is|do(?:es)?"
    r"|(?:us|mak)(?:es?|ing)|(?:spend|unleash|launch|deliver|land)(?:e?s|ing)?|I))"
    r" ?(?:(?:an?|my|his|her|their|the|one|another) )?(?:(?:last|first|second) )?$",
    re.IGNORECASE,
)
_DEFERRAL_PATTERN = re.compile(
    r"\b(?:(?:next|last) (?:round|turn|time)|later|(?:it|s?he|they) can)\b", re.IGNORECASE
)
_SENTENCE_DELIMITER = re.compile(r"[.!?]+ ?")
_STAT = "|".join(STATS)
_ROLL_PATTERN = re.compile(
    rf"\b(?:roll(?:s|ing)? (?:for |my )?(?P<object>{_STAT})|(?<!\bno )(?P<subject>{_STAT}) (?:check|roll))\b"
    r"(?: ?(?:with|using|plus|and|\+)? (?:my |his |her |their )?(?P<skill>\w+))?",
    re.IGNORECASE,
)
_ROLLED_WORD_PATTERN = re.compile(r"\broll(?:s|ing)? (?:for |my )?(\w{4,})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class StatRoll:
    stat: str
    skill: str  # empty if no skill on the sheet follows the stat


def requests_powerful_attack(text: str) -> bool:
    """Return whether the last mention of a powerful or an ordinary attack in `text` asks for the former."""
    is_requested = False
    for sentence in _SENTENCE_DELIMITER.split(_extract_narration(text)):
        for match in _POWERFUL_PATTERN.finditer(sentence):
            if match["negation"] or match["ordinary"]:
                is_requested = False
            elif _OWN_ATTACK_PREFIX_PATTERN.search(sentence[: match.start()]):
                is_requested |= not _DEFERRAL_PATTERN.search(sentence)
    return is_requested


def find_stat_roll(character: Character, text: str) -> StatRoll | None:
    """Return the last roll in `text` that names a stat, as in `roll wit with hacking`, or None."""
    matches = list(_ROLL_PATTERN.finditer(_extract_narration(text)))
    if not matches:
        return None
    match = matches[-1]
    skill_word = match["skill"] or ""
    skills = find_matching_names(skill_word, character.skills) if len(skill_word) > 3 else []
    return StatRoll((match["object"] or match["subject"]).lower(), skills[0] if len(skills) == 1 else "")


def list_skill_names(skill: str, text: str) -> tuple[str, ...]:
    """Return `skill`, and its first word if `text` abbreviates it so: `roll hacking` for `hacking locks`."""
    rolled_words = {word.lower() for word in _ROLLED_WORD_PATTERN.findall(_extract_narration(text))}
    first_word, _, other_words = skill.lower().partition(" ")
    is_abbreviated = first_word in rolled_words and first_word != "first" and bool(other_words)
    return (skill, first_word) if is_abbreviated else (skill,)


def _extract_narration(text: str) -> str:
    return " ".join(remove_speech(text)[-_MAX_TEXT_LENGTH:].split())
