"""Resolution of the weapon or item that a deed uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.rules.actions import ActionOption, Tool, ToolKind
from pbem.rules.toolkit.reader.clauses import Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import get_lexicon, merge_classes
from pbem.rules.toolkit.reader.mentions import Role, get_tool_kind
from pbem.rules.toolkit.reader.narrative import Narrative

GUN_BUTT = "gun butt"  # the improvised tool of a blow with a firearm's stock

_MAX_ITEM_LENGTH = 4  # words
_MAX_CONTEXT_DISTANCE = 20  # clauses
_MELEE_KINDS = (ToolKind.BLADE, ToolKind.BLUNT)
# For each manner of attack, the allowed tool kinds, in groups of descending preference.
_KINDS_BY_MANNER: dict[str, tuple[tuple[ToolKind, ...], ...]] = {
    "shoot": ((ToolKind.GUN,), (ToolKind.MAGIC,)),
    "cut": ((ToolKind.BLADE,), (ToolKind.BLUNT,)),
    "strike": (_MELEE_KINDS,),
    "unarmed": ((ToolKind.UNARMED,),),
    "throw": ((ToolKind.THROWN,),),
    "cast": ((ToolKind.MAGIC,),),
}


@dataclass(slots=True)
class ToolMatch:
    tools: list[Tool]  # the likeliest first
    is_certain: bool = False  # if True and exactly one of `tools` is legal, that tool is selected
    is_named: bool = False


class ToolResolver:
    """Resolves the tools of one post's deeds."""

    def __init__(self, narrative: Narrative, deeds: list[Deed]) -> None:
        self._narrative = narrative
        self._words = narrative.words
        self._lexicon = get_lexicon()
        self._classes = self._lexicon.classes
        self._tool_nouns = narrative.tool_words | (narrative.word_set & self._lexicon.weapon_nouns)
        attack_indexes = {
            deed.clause_index for deed in deeds if deed.intent == "attack" and deed.mood is Mood.ACTUAL
        }
        last_index = max(attack_indexes, default=len(narrative.clauses))  # a tool stowed later was still used
        self._unused_clauses = {
            deed.clause_index
            for deed in deeds
            if deed.mood is Mood.NEGATED or (deed.intent == "stow" and deed.clause_index < last_index)
        } - attack_indexes
        self.is_shooting_refused = any(
            (deed.manner == "shoot" and deed.mood is Mood.NEGATED)
            or (deed.intent == "refusal" and "fire" in self._words[deed.verb_index : deed.verb_index + 3])
            for deed in deeds
        )

    def resolve_item(self, deed: Deed, option: ActionOption) -> ToolMatch:
        """Return the tools of `option` that are named in the clause of `deed`, or else in an earlier one.

        A gift that has an item of its own, as in `gives Bob a biscuit`, never takes an earlier one.
        """
        clause = self._narrative.clauses[deed.clause_index]
        names_item = deed.intent == "give" and not {"a", "an", "some", "my"}.isdisjoint(
            self._words[deed.verb_index : clause.end]
        )
        is_gift = deed.intent == "give" and (
            names_item or self._narrative.has_mention(deed.verb_index, clause.end, Role.TOOL)
        )
        kept_names = self._list_kept_tool_names(deed) if is_gift else []
        for clause_index in self._iterate_object_clauses(deed) if is_gift else self._iterate_context(deed):
            for match in self._iterate_named_tools(clause_index, option):
                if match.is_certain and match.tools[0].name not in kept_names:
                    return match
        return ToolMatch(list(option.tools), is_certain=deed.intent != "give")

    def _list_kept_tool_names(self, deed: Deed) -> list[str]:
        """Return the tools that only describe the gift of `deed`: `bullets for the handgun`."""
        narrative = self._narrative
        end = narrative.get_extended_end(deed.clause_index)
        return [
            name
            for index, mention in narrative.list_mentions(deed.verb_index, end, Role.TOOL)
            if narrative.find_preposition(index) in ("for", "from")
            for name in mention.names
        ]

    def _iterate_object_clauses(self, deed: Deed) -> Iterator[int]:
        """Yield the clause of `deed`, and each later one that is only a further item: `and his shells`."""
        narrative = self._narrative
        yield deed.clause_index
        end = narrative.get_extended_end(deed.clause_index)
        for index, clause in enumerate(narrative.clauses[deed.clause_index + 1 :], deed.clause_index + 1):
            is_item = clause.end - clause.start <= _MAX_ITEM_LENGTH and narrative.has_role(
                clause.end - 1, Role.TOOL
            )
            if clause.end > end or not is_item or not {"and"}.issuperset(clause.openers):
                return
            yield index

    def resolve_weapon(self, deed: Deed, option: ActionOption) -> ToolMatch:
        """Return the weapon that `deed` names, or else a weapon named nearby that is valid for its verb."""
        manner = self.get_manner(deed)
        if manner != "unarmed":
            for match in self._iterate_named_tools(deed.clause_index, option, deed.verb_index):
                is_gun = match.is_certain and get_tool_kind(match.tools[0]) is ToolKind.GUN
                return ToolMatch(match.tools) if is_gun and manner == "cut" else match
            if verb_tools := self._list_verb_tools(deed, option):
                return ToolMatch(verb_tools, True, True)
            if prop_name := self._find_prop(deed, manner):
                if option.improvised_tool is None:
                    return ToolMatch(
                        self._list_default_tools(
                            option.tools, "throw" if manner == "throw" else "strike"
                        ).tools
                    )
                return ToolMatch(
                    [Tool(prop_name, ToolKind.BLUNT, argument=option.improvised_tool.format(prop_name))],
                    True,
                    True,
                )
        elif option.improvised_tool is not None and deed.manner != "unarmed" and self._has_gun_part(deed):
            butt = Tool(GUN_BUTT, ToolKind.BLUNT, argument=option.improvised_tool.format(GUN_BUTT))
            return ToolMatch([butt], True, True)
        has_pronoun = self._words[deed.verb_index + 1 : deed.verb_index + 2] == ["it"]
        antecedent_indexes = [deed.clause_index - 1] if has_pronoun and deed.clause_index else []
        is_named_nearby = self._tool_nouns and manner != "unarmed"
        for clause_index in [*antecedent_indexes, *self._iterate_context(deed)] if is_named_nearby else ():
            for match in self._iterate_named_tools(clause_index, option):
                if match.is_certain and _fits_manner(match.tools[0], manner):
                    return match
        return self._list_default_tools(option.tools, manner)

    def _list_verb_tools(self, deed: Deed, option: ActionOption) -> list[Tool]:
        """Return the tools whose name is the verb of `deed`: `slinging at the abbot`."""
        verb = self._lexicon.verbs.get(self._words[deed.verb_index])
        return [tool for tool in option.tools if verb and tool.name.lower() == verb.lemma]

    def _has_gun_part(self, deed: Deed) -> bool:
        end = self._narrative.get_extended_end(deed.clause_index)
        return not self._classes["gun_part"].isdisjoint(self._words[deed.verb_index + 1 : end])

    def get_manner(self, deed: Deed) -> str:
        """Return the manner of an attack, which a noun in its clause can determine: `with my fist`."""
        classes = self._classes
        words = self._words
        manner_nouns = merge_classes("gun_part", "limb", "ammo")
        end = self._narrative.get_extended_end(deed.clause_index)
        for index in range(deed.verb_index + 1, min(end, deed.verb_index + 16)):
            word = words[index]
            if word not in manner_nouns:
                continue
            if word in classes["tool_ending"] and self._narrative.has_role(index, Role.TOOL):
                if deed.manner == "unarmed":  # the hook of a boathook is not a punch
                    return "any"
                continue
            if (
                word in classes["gun_part"]
                and self._narrative.find_preposition(index) == "with"
                and classes["melee"].isdisjoint(words[index:end])
            ) or (word in classes["limb"] and self._narrative.find_preposition(index) in ("with", "using")):
                return "unarmed"
            if word in ("bare_hands", "bare_handed", "barehanded", "unarmed"):
                return "unarmed"
            if (
                word in classes["ammo"]
                and (deed.manner == "any" or self._narrative.find_preposition(index) == "with")
                and (
                    words[index - 1] in merge_classes("determiner", "adjective")
                    or words[index - 1] in self._lexicon.numbers
                    or word in ("bullets", "rounds", "shots")
                )
                and words[index - 1] != "'s"
            ):
                return "shoot"
        return deed.manner

    def list_unused_tools(self, tools: Sequence[Tool]) -> list[Tool]:
        """Return the `tools` that the writer stows or refuses to use."""
        clauses = self._narrative.clauses
        names = {
            name
            for clause_index in self._unused_clauses
            for _, mention in self._narrative.list_mentions(
                clauses[clause_index].start, clauses[clause_index].end, Role.TOOL
            )
            for name in mention.names
        }
        return [
            tool
            for tool in tools
            if tool.name in names or (self.is_shooting_refused and get_tool_kind(tool) is ToolKind.GUN)
        ]

    def _iterate_context(self, deed: Deed) -> Iterator[int]:
        """Yield the clauses that may name the tool of `deed`, the likeliest first."""
        clauses = self._narrative.clauses
        own_index = deed.clause_index
        yield own_index
        if not self._tool_nouns:
            return
        later_indexes = range(own_index + 1, min(own_index + 5, len(clauses)))
        sentence_number = clauses[own_index].sentence_number
        same_sentence_indexes = [
            index for index in later_indexes if clauses[index].sentence_number == sentence_number
        ]
        earlier_indexes = range(own_index - 1, max(own_index - _MAX_CONTEXT_DISTANCE, -1), -1)
        indexes = dict.fromkeys(
            [*earlier_indexes[:2], *same_sentence_indexes, *earlier_indexes, *later_indexes]
        )
        for index in filter(self._tool_clauses.__contains__, indexes):
            clause = clauses[index]
            if clause.subject not in (Subject.ALLY, Subject.OTHER) and clause.mood < Mood.UNREAL:
                yield index

    @cached_property
    def _tool_clauses(self) -> set[int]:
        """The index of each clause that has a tool noun, unless the writer stows or refuses that tool."""
        words = self._words
        return {
            index
            for index, clause in self._narrative.parsed_clauses
            if not self._tool_nouns.isdisjoint(words[clause.start : clause.end])
        } - self._unused_clauses

    def _iterate_named_tools(
        self, clause_index: int, option: ActionOption, verb_index: int | None = None
    ) -> Iterator[ToolMatch]:
        """Yield a match for each tool noun in a clause. It is uncertain if the writer has no such tool."""
        narrative = self._narrative
        clause = narrative.clauses[clause_index]
        end = clause.end if verb_index is None else narrative.get_extended_end(clause_index)
        for index in range(clause.start, end) if self._tool_nouns else ():
            word = self._words[index]
            if word not in self._tool_nouns:
                continue
            is_mention = narrative.has_role(index, Role.TOOL)
            if not (
                is_mention or (word in self._lexicon.weapons and index not in narrative.mentions)
            ) or self._is_excluded(index):
                continue
            if is_mention:
                names = narrative.mentions[index].names
                if tools := [tool for tool in option.tools if tool.name in names]:
                    yield ToolMatch(
                        [tool for tool in tools if word in tool.name.lower()] or tools, True, True
                    )
            elif (
                index != verb_index
                and index != clause.verb_index
                and not narrative.has_role(index + 1, Role.TOOL)
            ) and (match := self._match_weapon_noun(index, option)):
                yield match

    def _is_excluded(self, index: int) -> bool:
        """Return whether the tool at `index` belongs to someone else, or is explicitly not used."""
        words = self._words
        if not {"slung", "holstered", "sheathed", "empty", "forgotten", "stays", "stayed"}.isdisjoint(
            words[index + 1 : index + 3]
        ):
            return True
        if words[index - 1] == "'s":
            return not self._narrative.has_role(index - 2, Role.SELF)
        is_other_possessive = words[index - 1] in ("its", "their") or (
            words[index - 1] in ("his", "her")
            and self._narrative.is_first_person
            and not self._narrative.has_mention(0, index, Role.SELF)
        )
        return is_other_possessive or self._narrative.find_preposition(index) in self._classes["negation"]

    def _match_weapon_noun(self, index: int, option: ActionOption) -> ToolMatch | None:
        """Match a weapon noun that is not the name of a carried tool, such as `gun`."""
        noun = self._lexicon.weapons[self._words[index]]
        kinds = _MELEE_KINDS if noun.kind is ToolKind.BLADE and not noun.synonyms else (noun.kind,)
        tools = [tool for kind in kinds for tool in option.tools if get_tool_kind(tool) is kind]
        if not noun.synonyms and tools:
            return ToolMatch(
                [tool for tool in tools if get_tool_kind(tool) is get_tool_kind(tools[0])], True, True
            )
        if generic_tools := [tool for tool in tools if tool.is_generic]:
            return ToolMatch(generic_tools, True, True)
        previous_words = self._words[max(index - 4, 0) : index]
        is_description = (
            "with" in previous_words
            and "my" not in previous_words
            and not self._classes["vague_person"].isdisjoint(previous_words)
        )
        if is_description or (
            noun.kind in _MELEE_KINDS
            and option.improvised_tool is not None
            and "my" not in previous_words[-2:]
        ):
            return None
        if not tools and option.improvised_tool and noun.kind not in (ToolKind.GUN, ToolKind.MAGIC):
            name = self._words[index].replace("_", " ")
            tools = [Tool(name, noun.kind, argument=option.improvised_tool.format(name))]
        return ToolMatch(tools or list(option.tools), is_named=True)

    def _find_prop(self, deed: Deed, manner: str) -> str:
        """Return the name of an object that the writer picks up to attack with, or an empty string."""
        if manner in ("shoot", "cast"):
            return ""
        narrative = self._narrative
        words = self._words
        clause = narrative.clauses[deed.clause_index]
        clause_words = words[deed.verb_index + 1 : clause.end]
        has_pronoun = ("it" in clause_words[:1] and len(clause_words) > 2) or clause_words[-2:] == [
            "with",
            "it",
        ]
        start = narrative.clauses[max(deed.clause_index - 2, 0)].start if has_pronoun else deed.verb_index + 1
        prop_nouns = merge_classes("prop", "blunt", "blade")
        for index in range(start, clause.end):
            word = words[index]
            if word in narrative.tool_words:
                return ""
            is_noun = word in prop_nouns and index not in narrative.mentions and index != deed.verb_index
            if is_noun and self._is_wielded(index, is_antecedent=index < clause.start):
                return word.replace("_", " ")
        return ""

    def _is_wielded(self, index: int, is_antecedent: bool) -> bool:
        """Return whether the writer takes or uses the prop at `index`, which may be in an earlier clause."""
        words = self._words
        if is_antecedent and words[index - 1] == "'s":  # `picks up Stan's wrench and swings it`
            return words[index - 3] in ("up", "grab", "grabs", "take", "takes")
        if words[index - 1] in ("'s", "its", "his", "her", "my", "their"):
            return False
        if words[index - 4 : index - 1] == ["the", "one", "with"]:  # the noun describes the target
            return False
        preposition = self._narrative.find_preposition(index)
        is_body_part = words[index] in self._classes["body"]
        if preposition in ("with", "using"):
            return not (is_antecedent and is_body_part)
        return (preposition in self._lexicon.verbs or preposition == "up") and not is_body_part

    def _list_default_tools(self, tools: Sequence[Tool], manner: str) -> ToolMatch:
        """Return the `tools` that are candidates for an attack in `manner` that names no tool."""
        unused_tools = self.list_unused_tools(tools)
        available_tools = [tool for tool in tools if tool not in unused_tools]
        main_tools = [tool for tool in available_tools if not tool.is_reserve]
        if manner not in _KINDS_BY_MANNER:
            return ToolMatch(
                main_tools or available_tools[-1:],
                is_certain=bool(main_tools) or not unused_tools or len(available_tools) == 1,
            )
        for candidates in (main_tools, available_tools):
            for kinds in _KINDS_BY_MANNER[manner]:
                fitting_tools = [tool for tool in candidates if get_tool_kind(tool) in kinds]
                if fitting_tools:
                    is_makeshift = (
                        candidates is not main_tools
                        and kinds != (ToolKind.UNARMED,)
                        and ToolKind.BLUNT in kinds
                    )
                    return ToolMatch(
                        fitting_tools, is_certain=not is_makeshift or fitting_tools[0].is_generic
                    )
        if manner == "strike" and not main_tools:
            return ToolMatch(available_tools, is_certain=True)
        return ToolMatch(list(tools))


def _fits_manner(tool: Tool, manner: str) -> bool:
    """Return whether an attack in `manner` can use `tool`. Any tool can be thrown."""
    if manner == "throw" or manner not in _KINDS_BY_MANNER:
        return True
    return any(get_tool_kind(tool) in kinds for kinds in _KINDS_BY_MANNER[manner])
