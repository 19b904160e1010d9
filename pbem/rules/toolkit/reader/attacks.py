"""Proposals for attacks and grapples, both stated by a verb and implied."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice

from pbem.rules.actions import ActionMenu, ActionOption
from pbem.rules.toolkit.reader.amounts import find_amount
from pbem.rules.toolkit.reader.clauses import WRITER_SUBJECTS, Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.enemies import EnemySelector
from pbem.rules.toolkit.reader.evidence import MIN_FILLER_SCORE, WHOLE_POST, Evidence
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.objects import ObjectKind, VerbObject, find_object
from pbem.rules.toolkit.reader.phrases import UNKNOWN
from pbem.rules.toolkit.reader.proposal import MAX_CANDIDATE_COUNT, Proposal, get_argument
from pbem.rules.toolkit.reader.ranking import rank_enemies
from pbem.rules.toolkit.reader.targets import TargetResolver
from pbem.rules.toolkit.reader.tools import ToolResolver

HOSTILE_INTENTS = (ATTACK, "grapple")

_MAX_EXAMINED_SENTENCE_COUNT = 4  # the number of final sentences that are searched for an implied attack
_PEACEFUL_HANDLING_INTENTS = ("stow", "draw", "reload", "give", "take", "refusal")
_MAX_SELECTION_SIZE = 3  # with more candidates than this, only the best is preferred
_MAX_FRAGMENT_LENGTH = 14  # words


class AttackReader:
    def __init__(
        self,
        narrative: Narrative,
        deeds: list[Deed],
        menu: ActionMenu,
        scene: str,
        tool_resolver: ToolResolver,
    ) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._is_means = narrative.is_means
        self._deeds = deeds
        self._menu = menu
        self._classes = get_lexicon().classes
        self._enemies = EnemySelector(narrative, menu, scene)
        self._target_resolver = TargetResolver(narrative, deeds, menu, self._enemies)
        self._tool_resolver = tool_resolver

    def propose_stated_attack(self, option: ActionOption, deed: Deed) -> Proposal | None:
        """Return the `option` proposal for the hostile `deed`, or None if its object rules out an attack."""
        verb_object = find_object(self._narrative, deed)
        kind = verb_object.kind
        is_scenery = kind is ObjectKind.SCENERY or self._target_resolver.refers_to_scenery(deed, verb_object)
        is_harmless = is_scenery or kind is ObjectKind.ALLY
        if is_harmless and deed.strength is not Strength.CLEAR and deed.manner != "shoot":
            return None
        is_unaimed = deed.strength is Strength.TARGETED and kind is ObjectKind.ABSENT
        if is_unaimed and not self._is_complete(deed):
            return None
        proposal = self._build_proposal(option, deed, verb_object)
        if is_unaimed:
            proposal.is_clear = proposal.is_target_certain and not deed.is_participle
        elif deed.strength is Strength.TARGETED and kind is ObjectKind.UNKNOWN:
            is_blow = proposal.is_tool_named or deed.manner in ("shoot", "cut") or self._menu.is_freestyle
            is_epithet = self._words[verb_object.index] in self._enemies.scene.attributes
            proposal.is_clear = (is_blow or is_epithet) and proposal.is_target_certain
            return proposal if is_blow or not verb_object.preposition else None
        else:
            is_described = kind is ObjectKind.SCENERY and proposal.is_target_certain
            proposal.is_clear = deed.strength is not Strength.WEAK and (is_described or not is_harmless)
        return proposal

    def is_weapon_contact(self, deed: Deed) -> bool:
        """Return whether `deed` has a non-hostile verb but describes the writer's weapon hitting an enemy."""
        narrative = self._narrative
        end = narrative.clauses[deed.clause_index].end
        means_index = narrative.find_means(deed.verb_index + 1, end)
        if means_index is None:
            return False
        verb_object = find_object(narrative, deed)
        if not verb_object.is_creature and verb_object.kind is not ObjectKind.UNKNOWN:
            return False
        if means_index > verb_object.index:
            is_violent = deed.intent == UNKNOWN or self._words[means_index] in self._classes["ammo"]
            return is_violent and narrative.find_preposition(means_index) in ("with", "using")
        if self._words[means_index] in self._classes["blow"] and self._words[means_index + 1] == "at":
            return self._words[means_index - 1] != "'s"  # `uncork a swing at it`
        return verb_object.preposition in ("into", "through", "across") or (
            deed.intent == UNKNOWN and verb_object.preposition in ("onto", "on", "against")
        )

    def propose_implied_attack(self, option: ActionOption) -> Proposal | None:
        """Return the first `option` attack that the post implies without a known attack verb, or None."""
        return next(self._iterate_implied_attacks(option), None)

    def propose_suggested_attack(self, option: ActionOption, evidence: Evidence) -> Proposal | None:
        """Return an uncertain `option` attack for the sentence with the highest attack score, or None."""
        score, sentence_number = evidence.score_attack(self._enemies.scene.attributes, option.units)
        if score < MIN_FILLER_SCORE:
            return None
        clause_indexes = [
            index
            for index, clause in enumerate(self._narrative.clauses)
            if sentence_number in (WHOLE_POST, clause.sentence_number)
        ]
        proposal = self._build_sentence_proposal(option, clause_indexes, is_clear=False)
        proposal.score = score
        return proposal

    def _iterate_implied_attacks(self, option: ActionOption) -> Iterator[Proposal]:
        clauses = self._narrative.clauses
        sentences = groupby(reversed(range(len(clauses))), lambda index: clauses[index].sentence_number)
        last_sentences = [sorted(indexes) for _, indexes in islice(sentences, _MAX_EXAMINED_SENTENCE_COUNT)]
        for clause_indexes in map(self._remove_reason, last_sentences):
            if self._is_blow_fragment(clause_indexes):
                yield self._build_sentence_proposal(option, clause_indexes, is_clear=True)
        actual_deeds = [deed for deed in reversed(self._deeds) if deed.mood <= Mood.DESIRED]
        yield from self._iterate_discharges(option, actual_deeds)
        for deed in actual_deeds[:20]:
            if deed.intent in (UNKNOWN, ATTACK) and self._is_suspicious(deed):
                proposal = self._build_proposal(
                    option, replace(deed, intent=ATTACK, manner=deed.attack_manner)
                )
                proposal.is_clear = self._is_terse_attack()
                yield proposal
        for clause_indexes in last_sentences:
            if self._has_means_and_creature(clause_indexes):
                yield self._build_sentence_proposal(option, clause_indexes, self._is_terse_attack())
        yield from self._iterate_last_resorts(option, last_sentences)

    def _iterate_last_resorts(
        self, option: ActionOption, last_sentences: list[list[int]]
    ) -> Iterator[Proposal]:
        """Yield fallback attacks for a short post with no known action, or a final sentence with a weapon."""
        if self._narrative.is_short and self._is_unexplained():
            yield self._build_sentence_proposal(
                option, list(range(len(self._narrative.clauses))), self._is_terse_attack()
            )

        for clause_indexes in last_sentences[:2]:
            clauses = [self._narrative.clauses[index] for index in clause_indexes]
            own_clauses = [
                clause for clause in clauses if clause.subject not in (Subject.ALLY, Subject.OTHER)
            ]
            indexes = [
                index
                for clause in own_clauses
                if clause.mood is Mood.ACTUAL
                for index in range(clause.start, clause.end)
            ]
            is_at_rest = not self._classes["passivity"].isdisjoint(
                self._words[clauses[-3:][0].start : clauses[-1].end]
            )
            has_enemy = self._narrative.has_mention(0, len(self._words), Role.ENEMY)
            is_explained = any(
                deed.clause_index in clause_indexes and deed.intent in _PEACEFUL_HANDLING_INTENTS
                for deed in self._deeds
            )
            is_directed = any(self._words[index] in ("at", "into", "through", "between") for index in indexes)
            if (
                not (is_at_rest or is_explained)
                and (is_directed or has_enemy)
                and any(map(self._is_means, indexes))
            ):
                yield self._build_sentence_proposal(option, clause_indexes, is_clear=False)

        yield from self._iterate_unclaimed_blows(option, last_sentences)
        for index, clause in reversed(self._narrative.parsed_clauses):
            is_fragment = (
                not clause.openers and clause.mood is Mood.ACTUAL and clause.subject not in WRITER_SUBJECTS
            )
            if is_fragment and (self._is_only_tool_name(clause) or self._is_terse_blow(index)):
                yield self._build_sentence_proposal(option, [index], is_clear=False)

    def _is_only_tool_name(self, clause: Clause) -> bool:
        """Return whether `clause` is a whole sentence, and just the name of a carried tool: `Boathook.`"""
        ends_sentence = self._classes["sentence_end"].issuperset(self._words[clause.end : clause.end + 1])
        indexes = range(clause.start, clause.end)
        return ends_sentence and all(self._narrative.has_role(index, Role.TOOL) for index in indexes)

    def _is_terse_blow(self, clause_index: int) -> bool:
        """Return whether a clause is a verbless blow: `One overhand blow`, `Axe to the head`."""
        clause = self._narrative.clauses[clause_index]
        words = self._words[clause.start : clause.end]
        head = words[: words.index("at")] if "at" in words[1:] else words
        is_counted_blow = words[0] == "one" and len(head) <= 3 and head[-1] in self._classes["blow"]
        return is_counted_blow or self._is_blow_fragment([clause_index])

    def _iterate_unclaimed_blows(
        self, option: ActionOption, last_sentences: list[list[int]]
    ) -> Iterator[Proposal]:
        """Yield an uncertain attack for each of the last two sentences that has a weapon and a body part."""
        narrative = self._narrative
        for clause_indexes in last_sentences[:2]:
            clauses = [narrative.clauses[index] for index in clause_indexes]
            if any(clause.subject is Subject.ALLY or clause.mood >= Mood.UNREAL for clause in clauses):
                continue
            indexes = range(clauses[0].start, clauses[-1].end)
            words = self._words[indexes.start : indexes.stop]
            is_enemy_named = narrative.has_mention(indexes.start, indexes.stop, Role.ENEMY)
            has_body_part = not self._classes["body"].isdisjoint(words)
            is_blow = narrative.has_means(indexes.start, indexes.stop) and self._classes[
                "passivity"
            ].isdisjoint(words)
            if has_body_part and is_blow and (is_enemy_named or narrative.is_short):
                yield self._build_sentence_proposal(option, clause_indexes, is_clear=False)

    def _iterate_discharges(self, option: ActionOption, actual_deeds: list[Deed]) -> Iterator[Proposal]:
        """Yield an attack for each of `actual_deeds` that aims or fires a weapon: `The shotgun roars.`"""
        reports = self._classes["report"] & self._narrative.word_set
        has_report = bool(reports) and any(
            self._words[clause.start] in reports for clause in self._narrative.clauses
        )
        is_ally_acting = any(clause.subject is Subject.ALLY for clause in self._narrative.clauses[-6:])
        for deed in actual_deeds:
            is_discharge = deed.intent == "discharge"
            if is_discharge or (
                deed.intent == "aim" and (has_report or find_object(self._narrative, deed).is_creature)
            ):
                proposal = self._build_proposal(
                    option, replace(deed, intent=ATTACK, manner=deed.attack_manner)
                )
                is_fired = has_report or (
                    is_discharge and (deed.manner == "shoot" or self._menu.is_freestyle)
                )
                proposal.is_clear = is_fired and not is_ally_acting
                proposal.is_preparatory = not is_discharge
                yield proposal
        if has_report:
            has_means = self._narrative.has_means(0, len(self._words))
            yield self._build_sentence_proposal(option, [0], has_means and not is_ally_acting, "shoot")

    def _is_terse_attack(self) -> bool:
        """Return whether the post consists mainly of a weapon and an enemy: `Axe vs trucker`."""
        narrative = self._narrative
        if len(self._words) > _MAX_FRAGMENT_LENGTH or not self._is_unexplained():
            return False
        has_enemy = narrative.has_mention(0, len(self._words), Role.ENEMY)
        return has_enemy and self._narrative.has_means(0, len(self._words))

    def _is_unexplained(self) -> bool:
        """Return whether the post mentions a weapon or an enemy, but has no verb with a known purpose."""
        narrative = self._narrative
        if not narrative.clauses or not self._classes["passivity"].isdisjoint(self._words):
            return False
        has_other_actor = any(
            clause.subject is Subject.ALLY
            or clause.mood >= Mood.UNREAL
            or (clause.subject is Subject.OTHER and clause.is_subject_implied)
            or (
                clause.subject is Subject.OTHER
                and narrative.has_mention(clause.start, clause.verb_index, Role.ENEMY)
                and clause.verb_index < clause.end - 1
            )
            for clause in narrative.clauses
        )
        has_means = self._narrative.has_means(0, len(self._words))
        intents = {deed.intent for deed in self._deeds} - {UNKNOWN, ATTACK}
        is_unreal = any(deed.intent == ATTACK and deed.mood is Mood.UNREAL for deed in self._deeds)
        is_passive = any(deed.manner == "passive" for deed in self._deeds)
        if has_other_actor or is_unreal or is_passive or intents - {"idle"}:
            return False
        has_enemy = narrative.has_mention(0, len(self._words), Role.ENEMY)
        is_described = any(clause.subject in (Subject.OTHER, Subject.TOOL) for clause in narrative.clauses)
        return (has_means and has_enemy) or ((has_means or has_enemy) and not intents and not is_described)

    def _is_complete(self, deed: Deed) -> bool:
        """Return whether `deed` is an attack even without a target: `I lunge`, `I slash again`."""
        clause = self._narrative.clauses[deed.clause_index]
        rest = self._words[deed.verb_index + 1 : clause.end]
        if clause.subject is Subject.TOOL or deed.manner == "throw":
            return False
        return (
            self._classes["filler"].issuperset(rest)
            or "with" in rest
            or rest in (["on"], ["at"], ["into"])  # the object is a clause: `stomp on as many as I can`
            or (deed.manner == "shoot" and self._menu.is_fight)
        )

    def _remove_reason(self, clause_indexes: list[int]) -> list[int]:
        """Return the clauses of a sentence from its last "so" on: `Saving ammo, so axe to the head.`"""
        clauses = self._narrative.clauses
        starts = (index for index in reversed(clause_indexes) if "so" in clauses[index].openers)
        return list(range(next(starts, clause_indexes[0]), clause_indexes[-1] + 1))

    def _is_blow_fragment(self, clause_indexes: list[int]) -> bool:
        """Return whether the verbless sentence at `clause_indexes` is an attack: `Axe to Z1's face.`"""
        clauses = [self._narrative.clauses[index] for index in clause_indexes]
        indexes = range(clauses[0].start, clauses[-1].end)
        has_verb = any(clause.subject is not Subject.NONE for clause in clauses)
        if len(indexes) > _MAX_FRAGMENT_LENGTH or clauses[0].mood is not Mood.ACTUAL or has_verb:
            return False
        words = self._words[indexes.start : indexes.stop]
        is_whole_post = len(self._words) <= _MAX_FRAGMENT_LENGTH
        has_enemy = self._narrative.has_mention(
            0 if is_whole_post else indexes.start,
            len(self._words) if is_whole_post else indexes.stop,
            Role.ENEMY,
        )
        has_enemy = has_enemy or not self._classes["person"].isdisjoint(words)
        has_body_part = not self._classes["body"].isdisjoint(words)
        is_directed = not self._classes["target_preposition"].isdisjoint(words)
        has_means = self._narrative.has_means(indexes.start, indexes.stop)
        is_dismissed = (
            not self._classes["negation"].isdisjoint(
                self._words[:_MAX_FRAGMENT_LENGTH] if is_whole_post else words
            )
            or "ready" in words
        )
        is_for_ally = not has_enemy and self._narrative.has_mention(indexes.start, indexes.stop, Role.ALLY)
        if is_dismissed or is_for_ally:
            return False
        return (has_means and has_enemy and (is_directed or (is_whole_post and not self._deeds))) or (
            is_directed and has_body_part and (has_enemy or has_means or is_whole_post)
        )

    def _is_suspicious(self, deed: Deed) -> bool:
        """Return whether `deed` may be an attack, although its verb is unknown or its object is unusual."""
        clause = self._narrative.clauses[deed.clause_index]
        verb_object = find_object(self._narrative, deed)
        if verb_object.kind is ObjectKind.NAMED or (verb_object.is_creature and self._narrative.is_short):
            return not deed.is_participle
        is_described = (
            verb_object.kind in (ObjectKind.DESCRIBED, ObjectKind.UNKNOWN) and not verb_object.preposition
        )
        if (
            is_described
            and len(self._menu.enemies) > 1
            and self._target_resolver.resolve_target(deed, verb_object).is_certain
        ):
            return True
        has_means = self._narrative.has_means(deed.verb_index + 1, clause.end)
        is_any_verb_enough = (
            self._menu.is_freestyle and self._narrative.is_short and not self._narrative.tokens.speeches
        )
        return verb_object.kind is not ObjectKind.SCENERY and (
            is_any_verb_enough or (has_means and verb_object.kind is not ObjectKind.ABSENT)
        )

    def _has_means_and_creature(self, clause_indexes: list[int]) -> bool:
        """Return whether the sentence at `clause_indexes` has a weapon, an enemy and no `passivity` word."""
        narrative = self._narrative
        clauses = [narrative.clauses[index] for index in clause_indexes]
        if any(clause.subject is Subject.ALLY or clause.mood >= Mood.UNREAL for clause in clauses[:1]):
            return False
        if clauses[0].subject is Subject.OTHER and narrative.has_mention(
            clauses[0].start, clauses[0].verb_index, Role.ENEMY
        ):
            clauses = [clause for clause in clauses if clause.subject in (Subject.WRITER, Subject.TOOL)]
            if not clauses:
                return False
        indexes = range(clauses[0].start, clauses[-1].end)
        if not self._classes["passivity"].isdisjoint(self._words[indexes.start : indexes.stop]):
            return False
        has_enemy = narrative.has_mention(indexes.start, indexes.stop, Role.ENEMY)
        return has_enemy and narrative.has_means(indexes.start, indexes.stop)

    def _build_sentence_proposal(
        self, option: ActionOption, clause_indexes: list[int], is_clear: bool, manner: str = "any"
    ) -> Proposal:
        """Return an attack proposal for the sentence at `clause_indexes`, using a synthetic `Deed`."""
        clauses = self._narrative.clauses
        start = clauses[clause_indexes[0]].start
        end = clauses[clause_indexes[-1]].end
        words = self._words[start:end]
        if not self._classes["ammo"].isdisjoint(words):
            manner = "shoot"
        elif not (self._classes["limb"] - self._classes["body"]).isdisjoint(words):
            manner = "unarmed"
        elif not self._classes["blow"].isdisjoint(words):
            manner = "strike"
        deed = Deed(ATTACK, manner, Strength.WEAK, clause_indexes[0], start - 1, Mood.ACTUAL)
        verb_object = find_object(self._narrative, deed, end)
        if not verb_object.is_creature:
            verb_object = replace(verb_object, kind=ObjectKind.ABSENT)
        proposal = self._build_proposal(option, deed, verb_object)
        if proposal.is_target_unrecognised and not is_clear:  # the noun may be part of an idiom
            proposal = self._build_proposal(option, deed, replace(verb_object, kind=ObjectKind.ABSENT))
            proposal.is_target_unrecognised = True
        proposal.is_clear = is_clear
        return proposal

    def _build_proposal(
        self, option: ActionOption, deed: Deed, verb_object: VerbObject | None = None
    ) -> Proposal:
        target_match = self._target_resolver.resolve_target(
            deed, verb_object or find_object(self._narrative, deed)
        )
        arguments = {target.name: get_argument(target) for target in option.targets}
        names = [name for name in target_match.names if name in arguments]
        proposal = Proposal(option, deed.intent, deed, amount=find_amount(self._narrative, option, deed))
        if target_match.is_certain:
            proposal.targets = [arguments[name] for name in self._rank_targets(names, list(arguments))]
        else:
            proposal.targets = list(arguments.values())
            proposal.rank_targets = partial(self._rank_doubtful_targets, deed, names, arguments)
        proposal.is_target_certain = not arguments or (target_match.is_certain and bool(names))
        proposal.is_target_unrecognised = target_match.is_unrecognised
        if option.tools:
            tool_match = self._tool_resolver.resolve_weapon(deed, option)
            proposal.tools = tool_match.tools or list(option.tools)
            proposal.is_tool_certain = tool_match.is_certain or "{tool}" not in option.command
            proposal.is_tool_named = tool_match.is_named
        return proposal

    def _rank_doubtful_targets(self, deed: Deed, names: list[str], arguments: dict[str, str]) -> list[str]:
        """Return the likeliest values of `arguments`, a mapping by enemy name, preferring `names`."""
        scene = self._enemies.scene
        ranked_names = rank_enemies(self._narrative, self._menu, scene, deed.verb_index)
        all_names = list(dict.fromkeys([*filter(arguments.__contains__, ranked_names), *arguments]))
        if len(names) > _MAX_SELECTION_SIZE:
            names = [name for name in all_names if name in names][:1]
        return [arguments[name] for name in self._rank_targets(names, all_names)]

    def _rank_targets(self, likely_names: list[str], all_names: list[str]) -> list[str]:
        """Return up to `MAX_CANDIDATE_COUNT` of `all_names`, with `likely_names` first.

        If `likely_names` has every name, only its first is preferred. The first enemy of each kind precedes
        the other enemies, unless the preferred names are all of one kind.
        """
        if len(all_names) < 2:
            return all_names
        stems = self._narrative.cast.enemy_stems
        preferred_names = likely_names if len(likely_names) < len(all_names) else likely_names[:1]
        names = list(dict.fromkeys([*preferred_names, *all_names]))
        leading_names = set({stems[name]: name for name in reversed(names)}.values())
        if len({stems[name] for name in preferred_names}) == 1:
            leading_names.update(preferred_names)
        return sorted(names, key=lambda name: name not in leading_names)[:MAX_CANDIDATE_COUNT]
