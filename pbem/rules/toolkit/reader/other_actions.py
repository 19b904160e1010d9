"""Proposals for actions other than attacks: moving, healing, giving, spending, and named skills."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.rules.actions import ActionOption, Target
from pbem.rules.toolkit.reader.amounts import find_amount
from pbem.rules.toolkit.reader.clauses import Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import Strength, get_lexicon, list_noun_forms
from pbem.rules.toolkit.reader.mentions import Role, list_name_words
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.phrases import UNKNOWN
from pbem.rules.toolkit.reader.proposal import Proposal, build_default_proposal, get_argument
from pbem.rules.toolkit.reader.tokens import find_hex_words, find_indexes
from pbem.rules.toolkit.reader.tools import ToolResolver

NAMED = "named"  # the intent of an option that the post names explicitly

_CONTEXT_LENGTH = 60  # the number of words before a verb that are searched for a pronoun's referent
# These intents select an option only if the verb's object is one of the option's targets.
_OBJECT_BOUND_INTENTS = frozenset(
    {"take", "consume", "spend", "choose", "approach", "trust", "distrust", "defend", "eat"}
)


class OtherActionReader:
    def __init__(self, narrative: Narrative, deeds: list[Deed], tool_resolver: ToolResolver) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._word_set = narrative.word_set
        self._deeds = deeds
        self._unknown_deeds = [deed for deed in deeds if deed.intent == UNKNOWN and deed.mood <= Mood.DESIRED]
        self._lexicon = get_lexicon()
        self._classes = self._lexicon.classes
        self._tool_resolver = tool_resolver

    def propose_action(self, option: ActionOption, deed: Deed) -> Proposal | None:
        """Return the `option` proposal for `deed`, or None if the deed's object rules out `option`."""
        proposal = build_default_proposal(option)
        proposal.intent = deed.intent
        proposal.deed = deed
        proposal.is_clear = deed.strength is not Strength.WEAK or deed.is_attempt
        proposal.amount = find_amount(self._narrative, option, deed)
        if option.targets and not self._assign_target(proposal, deed):
            return None
        if option.tools:
            tool_match = self._tool_resolver.resolve_item(deed, option)
            if deed.intent == "give" and not tool_match.is_named:
                return None
            proposal.tools = tool_match.tools
            proposal.is_tool_certain = tool_match.is_certain
        return proposal

    def propose_move(self, option: ActionOption) -> Proposal | None:
        """Return a move to the last map reference that the post gives as a destination."""
        words = self._words
        hex_words = find_hex_words(self._word_set)
        if not hex_words:
            return None
        for index in find_indexes(words, hex_words)[:-4:-1]:
            preposition = self._narrative.find_preposition(index - (words[index - 1] == "hex"))
            deed = self._create_deed("move", index)
            clause = self._narrative.clauses[deed.clause_index]
            verb_deed = next(
                (
                    other
                    for other in reversed(self._deeds)
                    if other.verb_index < index and other.clause_index >= deed.clause_index - 1
                ),
                None,
            )
            is_hostile = (
                verb_deed is not None
                and verb_deed.clause_index == deed.clause_index
                and verb_deed.intent in ("attack", "aim")
                and preposition != "to"
            )
            is_location = preposition == "from" or (
                preposition in ("at", "in", "on") and (verb_deed is None or verb_deed.intent == "refusal")
            )
            is_name = index in self._narrative.mentions or words[index].startswith("z")
            if is_name or is_hostile or is_location or clause.subject in (Subject.ALLY, Subject.OTHER):
                continue
            if "until" in clause.openers:
                deed.mood = Mood.ACTUAL
            elif verb_deed:
                deed.mood = verb_deed.mood
            if deed.mood < Mood.UNREAL:
                is_destination = preposition not in ("at", "in", "on") or (
                    verb_deed is not None and verb_deed.intent == "move"
                )
                is_clear = is_destination or self._narrative.is_short
                return Proposal(option, "move", deed, is_clear, [words[index].upper()])
        return None

    def propose_cued_action(self, option: ActionOption, intent: str) -> Proposal | None:
        """Return a proposal for a noun that implies `intent`, as "tourniquet" implies healing."""
        cue_words = self._lexicon.cue_nouns.get(intent, frozenset()) & self._word_set
        if not cue_words:
            return None
        cue_index = find_indexes(self._words, cue_words)[-1]
        deed = self._create_deed(intent, cue_index)
        clause = self._narrative.clauses[deed.clause_index]
        is_unreal = any(
            other.clause_index == deed.clause_index
            and (other.mood >= Mood.UNREAL or other.manner == "passive")
            for other in self._deeds
        )
        if (
            is_unreal
            or deed.mood >= Mood.UNREAL
            or (clause.subject in (Subject.ALLY, Subject.OTHER) and not self._narrative.is_short)
        ):
            return None
        is_ally_named = self._narrative.has_mention(0, len(self._words), Role.ALLY)
        if self._classes["wound"].issuperset(cue_words) and not (
            is_ally_named and clause.subject is Subject.WRITER
        ):
            return None
        is_addressed = self._words[cue_index + 1 : cue_index + 2] == ["on"] and self._narrative.has_role(
            cue_index + 2, Role.ALLY
        )
        is_terse = (
            (clause.subject is Subject.NONE or (is_addressed and not self._deeds))
            and is_ally_named
            and self._narrative.is_short
            and not self._classes["wound"].issuperset(cue_words)
        )
        deed.strength = Strength.CLEAR if is_terse else Strength.WEAK
        return self.propose_action(option, deed)

    def propose_quoted_choice(self, option: ActionOption) -> Proposal | None:
        """Return a proposal for a short post that only quotes or numbers targets of `option`, or None.

        Examples: `They run away`, `1 and 3`.
        """
        if not self._narrative.is_short or not self._narrative.clauses:
            return None
        is_numeric = all(word.isdecimal() or word in self._lexicon.function_words for word in self._words)
        is_own_deed = any(clause.subject is Subject.WRITER for clause in self._narrative.clauses)
        arguments = [
            get_argument(target)
            for target in option.targets
            if (is_numeric and target.argument in self._word_set)
            or self._word_set.issuperset(list_name_words(target.name))
        ]
        if not arguments or is_own_deed:
            return None
        targets = [", ".join(arguments)] if len(arguments) <= option.max_target_count else arguments
        return Proposal(
            option,
            "choose",
            self._create_deed("choose", 0),
            True,
            targets,
            is_target_certain=len(targets) == 1,
        )

    def propose_suggested_action(self, option: ActionOption, intent: str, index: int) -> Proposal | None:
        """Return an uncertain proposal for `intent`, which the word at `index` suggests."""
        deed = self._create_deed(intent, index)
        deed.strength = Strength.WEAK
        deed.verb_index = self._narrative.clauses[deed.clause_index].start - 1
        return self.propose_action(option, deed)

    def iterate_named_proposals(self, option: ActionOption) -> Iterator[Proposal]:
        """Yield a proposal if the post names `option`, as in `Climbing check`, or uses its name as a verb."""
        for phrase in (*option.names, *option.cues) if self._unknown_deeds else option.names:
            phrase_words = list_name_words(phrase)
            deed = (
                self._find_invocation(phrase_words)
                if phrase in option.names and self._word_set.issuperset(phrase_words)
                else None
            )
            is_new_word = phrase in option.names[:1] or phrase not in self._lexicon.vocabulary
            if deed is None and len(phrase_words) == 1 and is_new_word and self._unknown_deeds:
                deed = self._find_verb_use(phrase_words[0])
            if deed and (deed.intent == NAMED or deed.is_attempt or not option.needs_attempt):
                yield from filter(None, [self.propose_action(option, deed)])
                return

    def _find_invocation(self, phrase_words: tuple[str, ...]) -> Deed | None:
        """Return a deed if `phrase_words` occur capitalised, alone, or beside a word such as "roll"."""
        words = self._words
        for index in find_indexes(words, phrase_words[:1])[:4]:
            nearby_words = set(words[max(index - 3, 0) : index + len(phrase_words) + 3])
            deed = self._create_deed(NAMED, index)
            clause = self._narrative.clauses[deed.clause_index]
            is_excluded = not nearby_words.isdisjoint(
                self._classes["negation"] - {"no"}
            ) or not nearby_words.isdisjoint(self._classes["deferral"])
            if is_excluded or not nearby_words.issuperset(phrase_words) or clause.subject is Subject.ALLY:
                continue
            if clause.mood >= Mood.UNREAL and self._is_question(deed.clause_index):
                if self._requests_roll(deed.clause_index):
                    return replace(deed, mood=Mood.CONDITIONAL)
                continue
            is_capitalised = self._narrative.tokens.is_capitalised(index) and (
                index > clause.start or len(phrase_words) > 1
            )
            is_alone = (
                clause.end - clause.start == 1
                and not clause.openers
                and words[index] not in self._lexicon.verbs
            )
            neighbours = set(words[max(index - 2, 0) : index + len(phrase_words) + 1]) - set(phrase_words)
            if is_capitalised or is_alone or not self._classes["roll"].isdisjoint(neighbours):
                deed.mood = (
                    Mood.ACTUAL
                    if clause.mood < Mood.UNREAL or clause.subject is not Subject.WRITER
                    else clause.mood
                )
                return deed if deed.mood is Mood.ACTUAL else None
        return None

    def _requests_roll(self, clause_index: int) -> bool:
        """Return whether the question at `clause_index` asks for a roll now: `Can I make a Spot roll?`

        After an attempt, any question about a roll is such a request: `I try to lift it. Strength check?`
        """
        clause = self._narrative.clauses[clause_index]
        words = self._words
        if {"roll", "check"}.isdisjoint(words[clause.start : clause.end]):
            return False
        opening = words[max(clause.start - 1, 0) : clause.start + 2]
        is_request = opening[:2] in (["can", "i"], ["may", "i"]) and opening[-1] in ("make", "roll", "try")
        return is_request or any(
            deed.is_attempt and deed.mood is Mood.ACTUAL and deed.clause_index < clause_index
            for deed in self._deeds
        )

    def _is_question(self, clause_index: int) -> bool:
        """Return whether the sentence of the clause at `clause_index` ends with a question mark."""
        clauses = self._narrative.clauses
        number = clauses[clause_index].sentence_number
        end = max(clause.end for clause in clauses[clause_index:] if clause.sentence_number == number)
        return self._words[end : end + 1] == ["?"]

    def _find_verb_use(self, name_word: str) -> Deed | None:
        """Return an uncertain deed if the writer uses a verb with the stem of `name_word`, or None."""
        stem = name_word.removesuffix("ing").removesuffix("e")
        if len(stem) < 4:
            return None
        for deed in self._unknown_deeds:
            if self._words[deed.verb_index].startswith(stem):
                return replace(deed, intent="cue", is_participle=False)
        return None

    def _create_deed(self, intent: str, index: int) -> Deed:
        """Return a deed for the word at `index`, with the mood of its clause."""
        clauses = self._narrative.clauses
        clause_index = self._narrative.find_clause(index)
        return Deed(intent, "", Strength.CLEAR, clause_index, index, clauses[clause_index].mood)

    def _assign_target(self, proposal: Proposal, deed: Deed) -> bool:
        """Set the targets of `proposal`. Return False if the object of `deed` is not a valid target."""
        narrative = self._narrative
        option = proposal.option
        end = (
            len(self._words)
            if deed.intent == "choose" and narrative.is_short
            else narrative.get_extended_end(deed.clause_index)
        )
        targets = self._find_named_targets(
            option.targets, deed.verb_index + 1, end, option.max_target_count > 1
        )
        if 1 < len(targets) <= option.max_target_count:
            proposal.targets = [", ".join(map(get_argument, targets))]
            return True
        object_words = self._words[deed.verb_index + 1 : deed.verb_index + 3]
        has_pronoun = object_words == ["that", "up"] or not self._classes["object_pronoun"].isdisjoint(
            object_words[:1]
        )
        if not targets and deed.intent in _OBJECT_BOUND_INTENTS:
            if not (has_pronoun and deed.intent in ("take", "consume")):
                return False
            targets = self._find_named_targets(option.targets, max(deed.verb_index - _CONTEXT_LENGTH, 0), end)
            if not targets:
                return False
        if not targets and not narrative.has_mention(deed.verb_index, end, Role.ALLY):
            targets = self._find_implied_targets(option.targets, deed, end)
        proposal.is_target_certain = len(targets) == 1
        proposal.targets = list(map(get_argument, targets or option.targets))
        return True

    def _find_implied_targets(self, targets: Sequence[Target], deed: Deed, end: int) -> list[Target]:
        """Return the `targets` that `deed` implies: the writer for `my arm`, else those named nearby.

        The default is the writer if they are the first target, and otherwise all `targets`.
        """
        own_targets = [target for target in targets if target.name == self._narrative.writer]
        other_targets = [target for target in targets if target not in own_targets]
        if deed.intent in ("heal", "inject") and self._is_reflexive(self._words[deed.verb_index + 1 : end]):
            return own_targets
        nearby_targets = self._find_named_targets(
            other_targets,
            max(deed.verb_index - _CONTEXT_LENGTH, 0),
            min(end + _CONTEXT_LENGTH // 3, len(self._words)),
        )
        if deed.intent == "heal" and self._words[deed.verb_index + 1 : deed.verb_index + 2] in (
            ["his"],
            ["her"],
        ):
            return nearby_targets or own_targets or other_targets
        if deed.intent == "give":
            recipient_names = self._narrative.list_addressed_recipients()
            nearby_targets = [
                target
                for target in other_targets
                if target in nearby_targets or target.name in recipient_names
            ]
        return nearby_targets or (own_targets if list(targets[:1]) == own_targets else list(targets))

    def _is_reflexive(self, words: list[str]) -> bool:
        if "own" in words or not self._classes["reflexive"].isdisjoint(words):
            return True
        return any(
            word == "my" and (next_word in self._classes["wound"] or next_word in self._classes["body"])
            for word, next_word in pairwise(words)
        )

    def _find_named_targets(
        self, targets: Sequence[Target], start: int, end: int, allows_several: bool = False
    ) -> list[Target]:
        """Return the `targets` that best match the tokens from `start` to `end`.

        If `allows_several`, return every target that matches at least one word.
        """
        mentions = self._narrative.mentions
        words = set(self._words[start:end])
        mentioned_names = {
            name for index in range(start, end) if index in mentions for name in mentions[index].names
        }
        target_words = [list_name_words(" ".join([target.name, *target.aliases])) for target in targets]
        scores = [
            (target.name in mentioned_names) + sum(self._is_used(word, words) for word in name_words)
            for target, name_words in zip(targets, target_words, strict=True)
        ]
        min_score = 1 if allows_several else max([*scores, 1])
        return [target for target, score in zip(targets, scores, strict=True) if score >= min_score]

    def _is_used(self, name_word: str, words: set[str]) -> bool:
        weapon = self._lexicon.weapons.get(name_word)
        return not words.isdisjoint(list_noun_forms(name_word)) or (
            weapon is not None and not words.isdisjoint(weapon.synonyms)
        )
