"""Matching the deeds of a post to the options of a menu."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from pbem.rules.actions import ActionMenu, ActionOption
from pbem.rules.toolkit.reader.areas import has_several_targets
from pbem.rules.toolkit.reader.attacks import HOSTILE_INTENTS, AttackReader
from pbem.rules.toolkit.reader.clauses import Mood, Subject
from pbem.rules.toolkit.reader.deed import INERT_MANNERS, Deed
from pbem.rules.toolkit.reader.evidence import MIN_FILLER_SCORE, MIN_RIVAL_SCORE, Evidence
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role, list_name_words, list_option_intents
from pbem.rules.toolkit.reader.narrative import Narrative, collect_intents
from pbem.rules.toolkit.reader.objects import ObjectKind, find_object
from pbem.rules.toolkit.reader.other_actions import OtherActionReader
from pbem.rules.toolkit.reader.phrases import UNKNOWN
from pbem.rules.toolkit.reader.proposal import Proposal
from pbem.rules.toolkit.reader.tools import ToolResolver

MAX_PROPOSAL_COUNT = 8  # only this many of a post's last proposals are considered
_MAX_LONG_POST_PROPOSAL_COUNT = 3
_SAMPLE_PROPOSAL_COUNT = 2  # for a post whose action sentences are too many to parse


class ProposalBuilder:
    def __init__(self, narrative: Narrative, deeds: list[Deed], menu: ActionMenu, scene: str) -> None:
        self._narrative = narrative
        self._deeds = deeds
        self._menu = menu
        tool_resolver = ToolResolver(narrative, deeds)
        self._attack_reader = AttackReader(narrative, deeds, menu, scene, tool_resolver)
        self._other_reader = OtherActionReader(narrative, deeds, tool_resolver)
        self.omits_action = narrative.selection.omits_action  # the post may state an action with no proposal
        self._suggestions_by_intent: dict[str, Proposal | None] = {}
        self._options_by_intent: dict[str, list[ActionOption]] = {}
        for option in menu.options:
            for intent in list_option_intents(option):
                self._options_by_intent.setdefault(intent, []).append(option)

    @cached_property
    def _extra_intents(self) -> frozenset[str]:
        return collect_intents(option for option in self._menu.options if option.is_extra)

    def build_proposals(self) -> list[Proposal]:
        """Return a proposal for each deed that may be one of the options, in reading order."""
        return self._build_proposals(self._deeds)

    def build_extra_proposals(self) -> list[Proposal]:
        """Return the proposals of `build_proposals` for the options that are extras."""
        proposals = self._build_proposals(
            [deed for deed in self._deeds if deed.intent in self._extra_intents]
        )
        return [proposal for proposal in proposals if proposal.option.is_extra]

    def _build_proposals(self, deeds: list[Deed]) -> list[Proposal]:
        proposals: list[Proposal] = []
        max_count = self._get_max_proposal_count()
        for deed in reversed(deeds):
            if deed.mood >= Mood.UNREAL or deed.manner in INERT_MANNERS:
                continue
            if len(proposals) < max_count or (self._narrative.is_long and deed.intent in self._extra_intents):
                proposals[:0] = self._iterate_deed_proposals(deed)
            elif self._narrative.is_long and deed.strength is Strength.CLEAR:
                self.omits_action |= deed.intent in self._options_by_intent
        proposals += filter(
            None, map(self._other_reader.propose_move, self._options_by_intent.get("move", ()))
        )
        proposals += filter(
            None, map(self._other_reader.propose_quoted_choice, self._options_by_intent.get("choose", ()))
        )
        for option in self._menu.options:
            if option.names or option.cues:
                proposals += self._other_reader.iterate_named_proposals(option)
        for proposal in proposals:
            proposal.is_clear = proposal.is_clear and self._is_factual(proposal)
        return sorted(proposals, key=lambda proposal: proposal.deed.verb_index if proposal.deed else 0)

    def _get_max_proposal_count(self) -> int:
        if self._narrative.selection.omits_action:
            return _SAMPLE_PROPOSAL_COUNT
        return _MAX_LONG_POST_PROPOSAL_COUNT if self._narrative.is_long else MAX_PROPOSAL_COUNT

    def build_implied_proposals(self) -> list[Proposal]:
        """Return the proposals that nouns and unknown verbs suggest, for a post that states no action."""
        proposals = [
            self._attack_reader.propose_implied_attack(option)
            for option in self._options_by_intent.get(ATTACK, ())
        ]
        for intent, options in self._options_by_intent.items():
            option = min(options, key=_rank_option)
            proposals.append(self._other_reader.propose_cued_action(option, intent))
        return list(filter(None, proposals))

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self._narrative, self._deeds)

    @cached_property
    def suggestions(self) -> list[Proposal]:
        """An uncertain proposal for each intent that the post's words suggest, the likeliest first."""
        proposals = filter(None, map(self._suggest_intent, self._options_by_intent))
        return sorted(proposals, key=lambda proposal: -proposal.score)

    def find_rival(self, intents: Collection[str]) -> Proposal | None:
        """Return the likeliest suggestion if it scores `MIN_RIVAL_SCORE` and has none of `intents`.

        A long post is not scored, because that is slow and only orders the choices of a question.
        """
        if self._narrative.is_long:
            return None
        other_intents = [intent for intent in self._options_by_intent if intent not in intents]
        suggestions = filter(None, map(self._suggest_intent, other_intents))
        if all(suggestion.score < MIN_RIVAL_SCORE for suggestion in suggestions):
            return None
        return None if self.suggestions[0].intent in intents else self.suggestions[0]

    def _suggest_intent(self, intent: str) -> Proposal | None:
        if intent not in self._suggestions_by_intent:
            options = sorted(self._options_by_intent[intent], key=_rank_option)
            suggestions = (self._suggest_option(option, intent) for option in options)
            self._suggestions_by_intent[intent] = next(filter(None, suggestions), None)
        return self._suggestions_by_intent[intent]

    def _suggest_option(self, option: ActionOption, intent: str) -> Proposal | None:
        if option.needs_attempt or (option.is_extra and not self._menu.is_fight):
            return None
        if intent == ATTACK:
            return self._attack_reader.propose_suggested_attack(option, self.evidence)
        if not self.evidence.may_suggest(intent):
            return None
        names = (target.name for target in option.targets if target.name != self._narrative.writer)
        target_words = [word for name in names for word in list_name_words(name)]
        score, index = self.evidence.score_intent(intent, [*target_words, *option.units])
        if score < MIN_FILLER_SCORE:
            return None
        proposal = self._other_reader.propose_suggested_action(option, intent, index)
        if proposal:
            proposal.score = score
        return proposal

    def _iterate_deed_proposals(self, deed: Deed) -> Iterator[Proposal]:
        can_attack = ATTACK in self._options_by_intent
        is_unsupported_area = deed.intent == "area" and deed.intent not in self._options_by_intent
        if (
            deed.intent in (UNKNOWN, "idle", "draw")
            and can_attack
            and self._attack_reader.is_weapon_contact(deed)
        ):
            deed = replace(deed, intent=ATTACK, manner="any", strength=Strength.TARGETED)
        elif is_unsupported_area or (deed.intent == "heal" and self._has_enemy_object(deed)):
            deed = replace(deed, intent=ATTACK, manner="any", strength=Strength.WEAK)
        elif "area" in self._options_by_intent and has_several_targets(self._narrative, deed):
            covers_all = len(self._menu.enemies) <= 2 or "all" in self._narrative.words[deed.verb_index :]
            deed = replace(deed, intent="area", strength=deed.strength if covers_all else Strength.WEAK)
        options = self._options_by_intent.get(deed.intent)
        if not options or deed.intent == "move":
            return
        options = self._confirm_by_verb(options, deed)
        best_rank = min(map(_rank_option, options))
        for option in options:
            if _rank_option(option) > best_rank or (option.needs_attempt and not deed.is_attempt):
                continue
            if deed.intent in HOSTILE_INTENTS and not option.names:
                yield from filter(None, [self._attack_reader.propose_stated_attack(option, deed)])
            else:
                yield from filter(None, [self._other_reader.propose_action(option, deed)])

    def _confirm_by_verb(self, options: list[ActionOption], deed: Deed) -> list[ActionOption]:
        """Return the only option whose command is the verb of `deed`, confirmed, or else `options`."""
        verb = get_lexicon().verbs.get(self._narrative.words[deed.verb_index])
        matches = [
            option
            for option in options
            if option.needs_confirmation and verb and option.command == f"/{verb.lemma}"
        ]
        return [replace(matches[0], needs_confirmation=False)] if len(matches) == 1 else options

    def _has_enemy_object(self, deed: Deed) -> bool:
        """Return whether the clause of `deed` names an enemy as its object, and names no possible patient."""
        narrative = self._narrative
        end = narrative.clauses[deed.clause_index].end
        has_patient = "my" in narrative.words[deed.verb_index : end] or narrative.has_mention(
            deed.verb_index, end, Role.ALLY
        )
        verb_object = find_object(narrative, deed, end)
        leading_words = narrative.words[deed.verb_index + 1 : verb_object.index + 2]
        is_modifier = not get_lexicon().classes["wound"].isdisjoint(leading_words)  # `the dog bite`
        return verb_object.kind is ObjectKind.NAMED and not (has_patient or is_modifier)

    def _is_factual(self, proposal: Proposal) -> bool:
        """Return whether the deed of `proposal` is certainly the writer's, and happens in this round."""
        deed = proposal.deed
        narrative = self._narrative
        if (
            deed is None
            or deed.mood is Mood.CONDITIONAL
            or (proposal.option.needs_confirmation and deed.intent != "named")
        ):
            return False
        is_wish = deed.mood is Mood.DESIRED and deed.intent not in ("intimidate", "confide", "persuade")
        is_request = narrative.is_short or (deed.intent == "spend" and "xp" in narrative.word_set)
        if is_wish and (not is_request or self._is_contradicted(deed)):
            return False
        if narrative.clauses[deed.clause_index].subject is Subject.PERHAPS_WRITER and not self._is_own_deed(
            proposal, deed
        ):
            return False
        return not (
            self._is_past(deed) and (self._is_recollection(deed) or self._has_indefinite_object(deed))
        )

    def _is_contradicted(self, deed: Deed) -> bool:
        """Return whether "but" occurs in a short post, or after `deed` in a longer one."""
        narrative = self._narrative
        return "but" in narrative.words[0 if narrative.is_short else deed.verb_index :]

    def _has_indefinite_object(self, deed: Deed) -> bool:
        """Return whether `deed` attacks "a clown" although the only clown would be "the clown"."""
        narrative = self._narrative
        if deed.intent != ATTACK or narrative.words[deed.verb_index + 1 : deed.verb_index + 2] not in (
            ["a"],
            ["an"],
        ):
            return False
        mention = narrative.mentions.get(deed.verb_index + 2)
        return mention is not None and any(
            mention.names == (enemy.name,) and not enemy.is_crowd for enemy in self._menu.enemies
        )

    def _is_past(self, deed: Deed) -> bool:
        """Return whether `deed` is in the past tense. A verb such as "hit" has the tense of its sentence."""
        if self._narrative.words[deed.verb_index] not in get_lexicon().classes["tenseless"]:
            return deed.is_past
        clauses = self._narrative.clauses
        sentence_number = clauses[deed.clause_index].sentence_number
        return any(
            other.is_past
            and other.mood is Mood.ACTUAL
            and clauses[other.clause_index].sentence_number == sentence_number
            for other in self._deeds
        )

    def _is_own_deed(self, proposal: Proposal, deed: Deed) -> bool:
        """Return whether the ambiguous "he" or "she" that is the subject of `deed` refers to the writer."""
        narrative = self._narrative
        clause = narrative.clauses[deed.clause_index]
        if narrative.has_mention(deed.verb_index, clause.end, Role.SELF):
            return False
        earlier_subjects = (
            earlier.subject
            for earlier in reversed(narrative.clauses[max(deed.clause_index - 8, 0) : deed.clause_index])
        )
        follows_ally = (
            next((subject for subject in earlier_subjects if subject in (Subject.ALLY, Subject.WRITER)), None)
            is Subject.ALLY
        )
        is_enemy_named = narrative.has_mention(clause.start, clause.end, Role.ENEMY)
        is_plural = (
            narrative.words[clause.start] == "they"
            or "they" in narrative.words[max(clause.start - 12, 0) : clause.start]
        )
        is_unlike_enemy = proposal.intent != ATTACK and not (
            is_plural and proposal.intent in ("flee", "eat", "climb")
        )
        is_shot = (
            deed.manner == "shoot"
            and not is_plural
            and any(mention.role is Role.TOOL for mention in narrative.mentions.values())
        )
        return proposal.is_tool_named or (not follows_ally and (is_enemy_named or is_unlike_enemy or is_shot))

    def _is_recollection(self, deed: Deed) -> bool:
        """Return whether the past-tense `deed` precedes present-tense narration: `I shot one. Now I wait.`"""
        narrative = self._narrative
        lexicon = get_lexicon()
        for later_deed in self._deeds[-12:]:
            clause = narrative.clauses[later_deed.clause_index]
            word = narrative.words[later_deed.verb_index]
            is_finite = (
                later_deed.verb_index == clause.verb_index
                and not clause.is_subject_implied
                and word in lexicon.verbs
            )
            is_present = (
                not later_deed.is_past
                and word not in lexicon.classes["tenseless"]
                and not word.endswith("ing")
            )
            if (
                later_deed.verb_index > deed.verb_index
                and is_finite
                and is_present
                and lexicon.verbs[word].lemma not in lexicon.governors["report"] | {"think"}
            ):
                return True
        return False


def _rank_option(option: ActionOption) -> tuple[bool, bool]:
    """Return the sort key of `option`. Among the options of one verb, only the lowest key is proposed."""
    return option.needs_confirmation, option.is_fallback
