"""Interpretation of a post as orders, as a question to its writer, or as no action."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter

from pbem.rules.actions import ActionMenu, ActionOption, Tool
from pbem.rules.events import Offer
from pbem.rules.posts import Order
from pbem.rules.toolkit.reader.blows import is_only_treatment
from pbem.rules.toolkit.reader.clauses import Mood
from pbem.rules.toolkit.reader.deeds import find_deeds
from pbem.rules.toolkit.reader.evidence import MIN_RIVAL_SCORE
from pbem.rules.toolkit.reader.framing import mark_unreal_deeds
from pbem.rules.toolkit.reader.labels import has_action_label
from pbem.rules.toolkit.reader.lexicon import ATTACK, get_lexicon
from pbem.rules.toolkit.reader.markers import Marker
from pbem.rules.toolkit.reader.narrative import Narrative, parse_narrative
from pbem.rules.toolkit.reader.proposal import Proposal, build_default_proposal, get_argument
from pbem.rules.toolkit.reader.proposals import ProposalBuilder
from pbem.rules.toolkit.reader.refusals import Refusals, find_retraction_offset
from pbem.rules.toolkit.reader.selection import (
    is_decisive,
    list_attacks,
    rank_doubtful_proposals,
    select_main_proposals,
)

MAX_CHOICE_COUNT = 3

_MAX_CHECKED_ORDER_COUNT = 12  # the maximum number of validation calls for one question

_UNCLEAR_ACTION = "It is not clear whether the post takes an action."
_UNCLEAR_ATTACK = "It is not clear whether the post also attacks."
_UNCLEAR_TOOL = "It is not clear which weapon or item is meant."
_SEVERAL_ACTIONS = "The post seems to do more than one thing."
_UNRECOGNISED_TARGET = "The target was not recognised."
_UNCLEAR_TARGET = "The target is not clear."

FindError = Callable[[tuple[Order, ...]], str]
"""Returns why the orders are illegal together, or an empty string if they are legal."""


@dataclass(frozen=True, slots=True)
class Interpretation:
    """The result of reading a post's prose. If `orders` and `choices` are empty, it takes no action."""

    orders: tuple[Order, ...] = ()
    choices: tuple[Order, ...] = ()  # the alternative orders from which the writer must select
    reason: str = ""  # the reason why the writer must choose
    is_refusal: bool = False  # the post explicitly declines to act

    @property
    def is_doubtful(self) -> bool:
        """Whether the post may take no action, in which case none of `choices` applies."""
        return self.reason == _UNCLEAR_ACTION

    @property
    def is_target_unclear(self) -> bool:
        return self.reason in (_UNRECOGNISED_TARGET, _UNCLEAR_TARGET)


def read_prose(
    text: str,
    writer: str,
    menu: ActionMenu,
    scene: str = "",
    find_error: FindError = lambda _: "",
    is_standing_order: bool = False,
) -> Interpretation:
    """Interpret `text` as an action of the character `writer`, among the options of `menu`.

    `scene` is the GM's narration, in which described targets are looked up. In a standing order, a condition
    is ignored and an unnamed target or weapon defaults to the likeliest, because the player cannot be asked.
    """
    if not menu.options:
        return Interpretation()
    if menu.is_freestyle:
        text = text[find_retraction_offset(text, writer) :]
    narrative = parse_narrative(text, writer, menu, skips_background=not is_standing_order)
    is_labelled = menu.is_freestyle and has_action_label(text) and not _is_peaceful(narrative)
    attack = _find_sole_attack(menu) if is_labelled else None
    if attack and not narrative.may_select(option for option in menu.options if option.is_extra):
        orders = (attack.build_likeliest_order(),)
        if not find_error(orders):
            return Interpretation(orders)
    deeds = find_deeds(narrative)
    if is_standing_order:
        for deed in deeds:
            deed.mood = Mood.NEGATED if deed.mood is Mood.NEGATED else Mood.ACTUAL
    elif not is_labelled:
        mark_unreal_deeds(narrative, deeds)
    builder = ProposalBuilder(narrative, deeds, menu, scene)
    decider = _Decider(menu, builder, cache(find_error), takes_defaults=is_standing_order or is_labelled)
    if attack:
        return decider.add_extras(attack)
    interpretation = decider.build_interpretation(Refusals(narrative, deeds), is_labelled)
    if interpretation == Interpretation() and narrative.tokens.notes:
        return _read_notes(narrative.tokens.notes, writer, menu, scene, find_error)
    return interpretation


def _is_peaceful(narrative: Narrative) -> bool:
    """Return whether a post with action labels makes no attack after all."""
    return is_only_treatment(narrative) or (
        "nothing" in narrative.word_set and Marker.ABSTENTION in narrative.markers
    )


def _read_notes(
    notes: list[str], writer: str, menu: ActionMenu, scene: str, find_error: FindError
) -> Interpretation:
    """Return a question that offers the action that the out-of-character `notes` clearly state, if any.

    A note with a question mark is ignored, because it probably asks about the rules.
    """
    narrative = parse_narrative("\n\n".join(note for note in notes if "?" not in note), writer, menu)
    if Marker.DISCLAIMER in narrative.markers:
        return Interpretation()
    deeds = find_deeds(narrative)
    mark_unreal_deeds(narrative, deeds)
    decider = _Decider(menu, ProposalBuilder(narrative, deeds, menu, scene), find_error, takes_defaults=False)
    interpretation = decider.build_interpretation(Refusals(narrative, deeds), is_labelled=False)
    choices = (*interpretation.orders, *interpretation.choices)[:MAX_CHOICE_COUNT]
    if not choices or interpretation.is_doubtful or interpretation.reason == _UNRECOGNISED_TARGET:
        return Interpretation()
    return Interpretation(choices=choices, reason=_UNCLEAR_ACTION)


def _find_sole_attack(menu: ActionMenu) -> Proposal | None:
    """Return the attack of `menu` if it has one target, and every other option is an extra."""
    options = [option for option in menu.options if not option.is_extra]
    is_sole = len(options) == 1 and ATTACK in options[0].intents and len(options[0].targets) == 1
    return build_default_proposal(options[0]) if is_sole and "{tool}" not in options[0].command else None


def find_attack_details(text: str, writer: str, menu: ActionMenu) -> tuple[str, str]:
    """Return the target and the tool of the attack in `text`, to complete an order that omits them.

    Each value is "" if `text` does not determine it.
    """
    narrative = parse_narrative(text, writer, menu)
    builder = ProposalBuilder(narrative, find_deeds(narrative), menu, "")
    attacks = list_attacks(builder.build_proposals() + builder.build_implied_proposals())
    targets = (attack.targets[0] for attack in attacks if attack.is_target_certain and attack.targets)
    tools = (attack.tools[0].name for attack in attacks if attack.is_tool_certain and attack.tools)
    return next(targets, ""), next(tools, "")


def list_likely_actions(menu: ActionMenu, find_error: FindError) -> list[tuple[Offer, str]]:
    """Return a button for each likely legal use of the labelled options of `menu`, each with its target."""
    offers = []
    for option in filter(attrgetter("label"), menu.options):
        proposal = build_default_proposal(option)
        for target in _list_distinct_targets(option)[:MAX_CHOICE_COUNT] or [""]:
            for order in _select_legal_orders(
                replace(proposal, targets=[target]).build_orders(), find_error, 1
            ):
                offers.append((Offer(option.label.replace("{target}", target), str(order)), target))
    return offers


def _list_distinct_targets(option: ActionOption) -> list[str]:
    """Return the first target argument of each numbered group, or every argument if there is one group."""
    arguments = list(map(get_argument, option.targets))
    arguments_by_group: dict[str, str] = {}
    for target, argument in zip(option.targets, arguments, strict=True):
        stem, _, suffix = target.name.rpartition(" ")
        arguments_by_group.setdefault(stem if suffix.isdecimal() else target.name, argument)
    return list(arguments_by_group.values()) if len(arguments_by_group) > 1 else arguments


def _select_legal_orders(orders: Iterable[Order], find_error: FindError, max_count: int) -> list[Order]:
    """Return up to `max_count` distinct legal `orders`, consuming no more of `orders` than is needed."""
    legal_orders = []
    checked_orders = set()
    for order in orders:
        if order in checked_orders:
            continue
        checked_orders.add(order)
        if not find_error((order,)):
            legal_orders.append(order)
        if len(legal_orders) == max_count or len(checked_orders) == _MAX_CHECKED_ORDER_COUNT:
            break
    return legal_orders


class _Decider:
    def __init__(
        self, menu: ActionMenu, builder: ProposalBuilder, find_error: FindError, takes_defaults: bool
    ) -> None:
        self._menu = menu
        self._builder = builder
        self._find_error = find_error
        self._takes_defaults = takes_defaults

    def build_interpretation(self, refusals: Refusals, is_labelled: bool) -> Interpretation:
        builder = self._builder
        proposals = builder.build_proposals()
        for proposal in proposals:
            proposal.is_clear = proposal.is_clear and (
                is_labelled or not refusals.retracts_proposal(proposal)
            )
        extras = [proposal for proposal in proposals if proposal.option.is_extra and proposal.is_clear]
        extra_positions = set(map(_get_position, extras))
        candidates = [proposal for proposal in proposals if _get_position(proposal) not in extra_positions]
        clear_proposals = [proposal for proposal in candidates if proposal.is_clear]
        incidental_intents = get_lexicon().incidental_intents
        if all(proposal.intent in incidental_intents for proposal in clear_proposals):
            implied_proposals = [
                proposal
                for proposal in builder.build_implied_proposals()
                if is_labelled or not refusals.overrides_proposal(proposal)
            ]
            clear_proposals += [proposal for proposal in implied_proposals if proposal.is_clear]
            if is_labelled or not extras:
                candidates[:0] = implied_proposals
        if is_labelled and not clear_proposals:
            clear_proposals = list_attacks(
                [*reversed(candidates), *map(build_default_proposal, self._menu.options)]
            )[:1]
        main_proposals = select_main_proposals(clear_proposals, self._menu.is_freestyle)
        doubtful_proposals = [
            proposal
            for proposal in reversed(candidates)
            if not proposal.is_clear and not refusals.overrides_proposal(proposal)
        ]
        extra_orders, open_extras = self._complete_extras(extras)
        if main_proposals:
            return self._resolve_main_proposals(extra_orders, main_proposals, doubtful_proposals)
        if extra_orders:
            doubtful_attacks = [
                attack
                for attack in list_attacks(doubtful_proposals)
                if attack.deed and attack.deed.mood is Mood.ACTUAL
            ]
            return (
                self._ask_question(extra_orders, doubtful_attacks, _UNCLEAR_ATTACK)
                if doubtful_attacks
                else Interpretation(extra_orders)
            )
        if open_extras:
            return self._ask_question((), open_extras, self._complete_order(open_extras[0])[1])
        return self._resolve_doubts(doubtful_proposals, refusals)

    def add_extras(self, proposal: Proposal) -> Interpretation:
        """Interpret a post whose main action can only be `proposal`."""
        extras = [extra for extra in self._builder.build_extra_proposals() if extra.is_clear]
        return self._resolve_main_proposals(self._complete_extras(extras)[0], [proposal], [])

    def _resolve_doubts(self, doubtful_proposals: list[Proposal], refusals: Refusals) -> Interpretation:
        """Interpret a post that has no clear action, from `doubtful_proposals` and evidence scores."""
        suggestions = [
            proposal for proposal in self._builder.suggestions if not refusals.overrides_proposal(proposal)
        ]
        proposals = rank_doubtful_proposals(doubtful_proposals, suggestions, self._builder.evidence)
        omits_action = self._builder.omits_action
        if not (proposals or (omits_action and self._menu.is_fight)):
            return Interpretation(is_refusal=bool(refusals))
        if not omits_action and is_decisive(proposals) and (order := self._complete_order(proposals[0])[0]):
            return Interpretation((order,))
        return self._ask_question((), proposals, _UNCLEAR_ACTION)

    def _complete_extras(self, extras: list[Proposal]) -> tuple[tuple[Order, ...], list[Proposal]]:
        """Return one order per command for the unambiguous `extras`, and the remaining proposals.

        A gift of several items has one order per item.
        """
        orders: dict[tuple[str, tuple[Tool, ...]], Order] = {}
        open_extras = []
        for extra in extras:
            if order := self._complete_order(extra)[0]:
                items = tuple(extra.option.tools) if extra.intent == "give" else ()
                orders.setdefault((order.name, items), order)
            else:
                open_extras.append(extra)
        return tuple(orders.values()), open_extras

    def _resolve_main_proposals(
        self, extra_orders: tuple[Order, ...], proposals: list[Proposal], doubtful_proposals: list[Proposal]
    ) -> Interpretation:
        # An extra in a freestyle fight joins the fight, so a sole enemy is its target whatever the answer.
        joins_fight = bool(extra_orders) and self._menu.is_freestyle and len(self._menu.enemies) == 1
        for attack in list_attacks(proposals) if joins_fight else ():
            attack.is_target_certain, attack.is_target_unrecognised = True, False
        completions = [self._complete_order(proposal) for proposal in proposals]
        if all(
            proposal.option is proposals[0].option and proposal.intent != ATTACK for proposal in proposals
        ):
            completions = [completion for completion in completions if completion[0]] or completions
        orders = tuple(dict.fromkeys(order for order, _ in completions if order))
        reason = next((reason for order, reason in completions if not order), "")
        is_step_and_attack = [proposal.intent for proposal in proposals] == ["move", ATTACK]
        is_only_incidental = proposals[-1].intent in get_lexicon().incidental_intents
        rivals = self._list_rivals(proposals[-1], doubtful_proposals) if is_only_incidental else []
        is_single_action = (len(orders) == 1 or is_step_and_attack) and not rivals
        is_complete = self._menu.is_freestyle or not self._builder.omits_action
        if not reason and is_single_action and is_complete and not self._find_error(extra_orders + orders):
            return Interpretation(extra_orders + orders)
        if reason in (_UNRECOGNISED_TARGET, _UNCLEAR_TARGET) and not is_only_incidental:
            doubtful_proposals = []  # reserve all choices for the candidate targets
        return self._ask_question(
            extra_orders,
            [*reversed(proposals), *(rivals or doubtful_proposals)[:1]],
            reason or _SEVERAL_ACTIONS,
        )

    def _list_rivals(self, proposal: Proposal, doubtful_proposals: list[Proposal]) -> list[Proposal]:
        """Return the later proposals for which the incidental `proposal` may be only preparatory."""
        suggestions = [
            suggestion
            for suggestion in self._builder.suggestions
            if suggestion.score >= MIN_RIVAL_SCORE
            and suggestion.intent not in get_lexicon().incidental_intents
        ]
        return [
            rival
            for rival in [*list_attacks(doubtful_proposals), *suggestions]
            if rival.option is not proposal.option and _get_position(rival) > _get_position(proposal)
        ]

    def _complete_order(self, proposal: Proposal) -> tuple[Order | None, str]:
        """Return (order, "") if `proposal` determines one legal order, and otherwise (None, reason)."""
        is_sole_target = len(proposal.targets) == 1 and self._menu.is_freestyle
        if proposal.is_target_unrecognised and not (self._takes_defaults and is_sole_target):
            return None, _UNRECOGNISED_TARGET
        if not proposal.is_target_certain and not self._takes_defaults:
            return None, _UNCLEAR_TARGET
        orders = proposal.build_orders(target_count=1)
        legal_orders = [order for order in orders if not self._find_error((order,))]
        if not legal_orders:
            return None, self._find_error((orders[0],))
        if (len(legal_orders) > 1 or not proposal.is_tool_certain) and not self._takes_defaults:
            return None, _UNCLEAR_TOOL
        return legal_orders[0], ""

    def _ask_question(
        self, orders: tuple[Order, ...], proposals: list[Proposal], reason: str
    ) -> Interpretation:
        choices = _select_legal_orders(
            self._iterate_alternatives(proposals), self._find_error, MAX_CHOICE_COUNT
        )
        return Interpretation(orders, tuple(choices), reason)

    def _iterate_approaches(self, proposals: list[Proposal]) -> Iterator[Order]:
        """Yield a move toward the target of each clear one of `proposals` that is illegal from here."""
        options = [option for option in self._menu.options if "approach" in option.intents]
        for proposal in proposals if options else ():
            is_directed = proposal.is_clear and proposal.intent in (ATTACK, "give", "heal")
            if is_directed and all(self._find_error((order,)) for order in proposal.build_orders(1)):
                yield Proposal(options[0], targets=proposal.list_ranked_targets()).build_likeliest_order()

    def _iterate_alternatives(self, proposals: list[Proposal]) -> Iterator[Order]:
        """Yield each proposal's likeliest order, its doubtful variants, other intents, and then defaults."""
        yield from self._iterate_approaches(proposals[:1])
        yield from map(Proposal.build_likeliest_order, proposals[:2])
        if rival := self._builder.find_rival({proposal.intent for proposal in proposals}):
            yield rival.build_likeliest_order()
        yield from (proposal.build_likeliest_order() for proposal in proposals if proposal.is_clear)
        for proposal in proposals:
            if not proposal.is_target_certain:
                yield from replace(proposal, tools=proposal.tools[:1]).build_orders()
            yield from proposal.build_orders(1)
        for attack in list_attacks(proposals[:1]):
            if not (attack.is_clear or attack.is_tool_named):
                yield from replace(attack, tools=list(attack.option.tools[:2])).build_orders(1)
        if not any(proposal.is_clear for proposal in proposals):
            yield from map(Proposal.build_likeliest_order, self._builder.suggestions)
        for proposal in proposals:
            yield from replace(
                build_default_proposal(proposal.option), targets=proposal.list_ranked_targets()[:1]
            ).build_orders()
            yield from proposal.build_orders()
        default_proposals = [
            build_default_proposal(option)
            for option in self._menu.options
            if self._menu.is_fight and (option.label or ATTACK in option.intents)
        ]
        for target_count in (1, MAX_CHOICE_COUNT):
            for proposal in default_proposals:
                yield from replace(proposal, tools=proposal.tools[:1]).build_orders(target_count)


def _get_position(proposal: Proposal) -> int:
    return proposal.deed.verb_index if proposal.deed else 0
