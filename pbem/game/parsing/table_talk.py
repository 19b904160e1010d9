"""Recognising a player's mail that is wholly out of character, although it has no `OOC:` marker."""

import re
from dataclasses import dataclass
from enum import StrEnum

from pbem.game.parsing.cast import Cast
from pbem.game.parsing.patterns import load_pattern
from pbem.game.parsing.prose import STORY_SYNTAX
from pbem.game.parsing.sign_offs import is_personal_name
from pbem.rules.toolkit.reader.lexicon import get_lexicon

MAX_TALK_LENGTH = 400  # characters; a longer mail is never scanned

_CLAUSE_SEPARATOR = re.compile(r"[.!?,;:()…]+(?!\w)|\n\n| [-–—] | (?:and|but|so|then) ")
_ADDRESS = re.compile(r"(?<!\S)[^\s@]+@[^\s@]+\.\S+")


class Topic(StrEnum):
    """The subject of table talk. Each value is the name of a pattern in `table_talk.toml`."""

    DEPARTURE = "departure"
    ABSENCE = "absence"
    PASS = "pass"
    RULES_QUESTION = "rules_question"
    REAL_WORLD = "real_world"


@dataclass(frozen=True, slots=True)
class TableTalk:
    topics: frozenset[Topic]
    clause_count: int
    unknown_clause_count: int  # of those that have no topic and are not neutral


def classify_table_talk(text: str, cast: Cast, is_absence: bool = False) -> TableTalk | None:
    """Return the topics of `text`, or None if it has no topic or if any clause may be story.

    `is_absence` is set if a command of the same message announces an absence.
    """
    if len(text) > MAX_TALK_LENGTH or STORY_SYNTAX.search(text):
        return None
    clauses: list[str] = []
    # Story rarely gives out an address, so only the first clause of such a paragraph can make it story.
    has_address = "@" in text and "\n\n" not in text and bool(_ADDRESS.search(text))
    for raw_clause in _CLAUSE_SEPARATOR.split(_ADDRESS.sub("", text)):
        clause = cast.normalize_sentence(re.sub(r"(?i)\b(s?he|it|that)['’]s\b", r"\1s", raw_clause))
        if not (has_address and clauses) and _get_pattern("narration").search(_remove_filler(clause)):
            return None
        if clause and not (clauses and is_personal_name(raw_clause) and text.endswith(f"\n{raw_clause}")):
            clauses.append(clause)
    topics_by_clause = {clause: _find_topics(clause) for clause in clauses}
    topics = frozenset(topic for clause_topics in topics_by_clause.values() for topic in clause_topics)
    if is_absence and any(map(_is_neutral, clauses)):
        topics |= {Topic.ABSENCE}
    if has_address:
        return TableTalk(topics | {Topic.REAL_WORLD}, len(clauses), 0)
    if not topics or any(map(_is_imperative, clauses)):
        return None
    unknown_count = sum(not (topics_by_clause[clause] or _is_neutral(clause)) for clause in clauses)
    topical_count = sum(map(bool, topics_by_clause.values()))
    is_talk = unknown_count < topical_count or not topics.isdisjoint(
        {Topic.DEPARTURE, Topic.ABSENCE, Topic.PASS}
    )
    return TableTalk(topics, len(clauses), unknown_count) if is_talk else None


def _find_topics(clause: str) -> list[Topic]:
    variants = {clause, _remove_filler(clause)}
    return [topic for topic in Topic if any(map(_get_pattern(topic).search, variants))]


def _is_neutral(clause: str) -> bool:
    words = _remove_filler(clause)
    return not words or bool(_get_pattern("neutral").match(words))


def _is_imperative(clause: str) -> bool:
    """Return whether `clause` starts with an action's verb, as `lol shoot him` does."""
    words = _remove_filler(clause)
    first_word = words.partition(" ")[0]
    if not (first_word.isdecimal() or first_word in get_lexicon().verbs) or _is_neutral(clause):
        return False
    return not any(_get_pattern(topic).match(words) for topic in Topic)


def _remove_filler(clause: str) -> str:
    return _get_pattern("filler").sub("", clause).strip()


def _get_pattern(name: str) -> re.Pattern[str]:
    return load_pattern("table_talk.toml", name)
