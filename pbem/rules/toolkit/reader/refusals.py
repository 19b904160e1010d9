"""The words with which a writer declines, retracts or abandons an action."""

import re
from functools import cached_property
from itertools import pairwise

from pbem.rules.toolkit.reader.attacks import HOSTILE_INTENTS
from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import INERT_MANNERS, Deed
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength, get_lexicon, merge_classes
from pbem.rules.toolkit.reader.markers import Marker
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.objects import ObjectKind, find_object
from pbem.rules.toolkit.reader.proposal import Proposal

_MAX_ABANDONMENT_DISTANCE = 16  # tokens after a verb such as `start to swing`
_AIMING_WORDS = frozenset({"him", "them", "at", "into", "through", "head"})
_REFUSING_MARKERS = frozenset({Marker.ABSENCE, Marker.ABSTENTION})
_DISCLAIMING_MARKERS = _REFUSING_MARKERS | {Marker.DISCLAIMER, Marker.DISAVOWAL}
_HOLD_FIRE_PATTERN = re.compile(
    r"\n\n(?:(?:actually|no|wait|ok|sorry)\W{1,3}){0,3}"
    r"(?P<subject>\w+(?: \w+)??)(?:['’](?:m|ll|s)| am| will| is)?"
    r" hold(?:s|ing)? (?:my |his |her |their )?fire(?: instead| after all)?[.! ]*(?=\n\n|\Z)",
    re.IGNORECASE,
)


def find_retraction_offset(text: str, writer: str | None) -> int:
    """Return the offset of the last paragraph of `text` that is only `I hold my fire`, or 0.

    In a freestyle post, whose mails are read as one text, that paragraph retracts everything before it.
    If `writer` is None, the paragraph may have any subject.
    """
    if "fire" not in text or "\n\n" not in text:
        return 0
    offset = 0
    for match in _HOLD_FIRE_PATTERN.finditer(text):
        pronouns = ["i"] if re.search(r"\bI\b", text) else ["i", "he", "she"]
        if writer is None or {*pronouns, *writer.lower().split()}.issuperset(
            match["subject"].lower().split()
        ):
            offset = match.start()
    return offset


class Refusals:
    """The deeds in which the writer declines to act: `I hold my fire`, `I don't shoot`."""

    def __init__(self, narrative: Narrative, deeds: list[Deed]) -> None:
        self._narrative = narrative
        self._denials = [
            deed
            for deed in deeds
            if deed.intent == ATTACK and deed.mood is Mood.NEGATED and not _is_figurative(narrative, deed)
        ]
        self._refusals = [
            deed
            for deed in deeds
            if (deed.intent in ("refusal", "retraction") and deed.mood <= Mood.DESIRED)
            or (deed.manner == "commitment" and deed.mood is Mood.NEGATED)
        ]
        self._deeds = deeds
        self._last_index = max((deed.verb_index for deed in self._denials + self._refusals), default=None)

    def __bool__(self) -> bool:
        return self._last_index is not None or not _REFUSING_MARKERS.isdisjoint(self._narrative.markers)

    def retracts_proposal(self, proposal: Proposal) -> bool:
        """Return whether a later clause retracts the attack of `proposal`."""
        deed = proposal.deed
        if deed is None or proposal.intent != ATTACK:
            return False
        if self._is_followed_by(deed, Marker.RETRACTION):
            return True
        narrative = self._narrative
        if self._is_disclaimed and (
            proposal.is_target_unrecognised or find_object(narrative, deed).kind is ObjectKind.UNKNOWN
        ):
            return True
        for denial in self._denials:
            is_bare = denial.verb_index + 2 >= narrative.clauses[denial.clause_index].end
            if denial.verb_index > deed.verb_index and is_bare and denial.manner in (deed.manner, "any"):
                return True
        markers = get_lexicon().classes["retraction"]
        return self._is_only_begun(deed) or any(
            refusal.intent == "retraction"
            or not markers.isdisjoint(narrative.words[deed.verb_index : refusal.verb_index + 5])
            for refusal in self._refusals[-3:]
            if refusal.verb_index > deed.verb_index
        )

    def overrides_proposal(self, proposal: Proposal) -> bool:
        """Return whether a refusal to act cancels the uncertain `proposal`, so that no question is asked."""
        deed = proposal.deed
        if self._is_disclaimed:
            return True
        if deed is None:
            return False
        if proposal.intent in ("intimidate", "heal"):
            return False
        if self._is_abandoned(deed) or (
            proposal.intent in HOSTILE_INTENTS and (self._is_description or self._is_unaimed)
        ):
            return True
        if self._last_index is None:
            return False
        is_reason = deed.strength is Strength.WEAK and self._narrative.words[deed.verb_index].endswith("ed")
        return deed.mood is not Mood.ACTUAL or deed.verb_index <= self._last_index or is_reason

    @property
    def _is_disclaimed(self) -> bool:
        return not _DISCLAIMING_MARKERS.isdisjoint(self._narrative.markers)

    def _is_followed_by(self, deed: Deed, marker: Marker) -> bool:
        return any(index > deed.verb_index for index in self._narrative.markers.get(marker, [])[-1:])

    def _is_abandoned(self, deed: Deed) -> bool:
        """Return whether an `ABANDONMENT` marker follows `deed`, or the post ends by stowing the weapon."""
        if self._is_followed_by(deed, Marker.ABANDONMENT) or self._is_followed_by(deed, Marker.RETRACTION):
            return True
        last_deed = self._deeds[-1] if self._deeds else deed
        return deed.intent == ATTACK and last_deed.intent == "stow" and last_deed.verb_index > deed.verb_index

    def _is_only_begun(self, deed: Deed) -> bool:
        """Return whether `deed` is abandoned as it begins: `I start to swing, and stop`."""
        lexicon = get_lexicon()
        words = self._narrative.words[max(deed.verb_index - 2, 0) : deed.verb_index + 2]
        governors = (lexicon.verbs.get(word) for word, next_word in pairwise(words) if next_word == "to")
        if not any(governor and governor.lemma in lexicon.governors["inception"] for governor in governors):
            return False
        indexes = self._narrative.markers.get(Marker.ABANDONMENT, ())
        return any(0 < index - deed.verb_index <= _MAX_ABANDONMENT_DISTANCE for index in indexes)

    @cached_property
    def _is_description(self) -> bool:
        """Whether the post only describes its weapon, and the writer does nothing: `The axe is heavy.`"""
        narrative = self._narrative
        if any(deed.mood < Mood.UNREAL and deed.manner not in INERT_MANNERS for deed in self._deeds):
            return False
        armed_clauses = {
            index: clause
            for index, clause in enumerate(narrative.clauses)
            if not clause.is_background and narrative.has_means(clause.start, clause.end)
        }
        unreal_indexes = {deed.clause_index for deed in self._deeds if deed.intent == ATTACK}
        return bool(armed_clauses) and all(
            index in unreal_indexes or self._is_stative(clause) for index, clause in armed_clauses.items()
        )

    @cached_property
    def _is_unaimed(self) -> bool:
        """Whether a post of several clauses has no creature to attack, and no verb of the writer's for it."""
        narrative = self._narrative
        has_attack = any(
            deed.intent in (*HOSTILE_INTENTS, "aim")
            and deed.mood < Mood.UNREAL
            and narrative.clauses[deed.clause_index].subject is not Subject.TOOL
            for deed in self._deeds
        )
        has_target = (
            narrative.has_mention(0, len(narrative.words), Role.ENEMY)
            or not merge_classes("person", "foe", "collective", "report").isdisjoint(narrative.word_set)
            or not _AIMING_WORDS.isdisjoint(narrative.word_set)
        )
        mentions_dice = narrative.is_short and "dice" in narrative.word_set
        has_bare_tool = any(  # `Sorry, Barb. Machete.`
            clause.end - clause.start == 1
            and not clause.openers
            and narrative.has_role(clause.start, Role.TOOL)
            for clause in narrative.clauses
        )
        return len(narrative.clauses) > 1 and not (has_attack or has_target or mentions_dice or has_bare_tool)

    def _is_stative(self, clause: Clause) -> bool:
        if clause.mood >= Mood.UNREAL:
            return True
        words = self._narrative.words[clause.verb_index : clause.end]
        if clause.subject is not Subject.TOOL or not words:
            return False
        verb = get_lexicon().verbs.get(words[0])
        return words[0] in merge_classes("copula", "perfect") or (
            verb is not None and verb.lemma in get_lexicon().governors["stative"]
        )


def _is_figurative(narrative: Narrative, deed: Deed) -> bool:
    """Return whether `deed` has an ambiguous verb and an unknown object: `without breaking stride`."""
    if narrative.words[deed.verb_index - 2 : deed.verb_index] == ["or", "no"]:  # `prod or no prod`
        return True
    return deed.strength is not Strength.CLEAR and find_object(narrative, deed).kind is ObjectKind.UNKNOWN
