"""The players' orders: their declarations, their conversion to actions, and the default action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbem.rules import Order, Post, Reading, Refusal, Sum, order
from pbem.rulesets.house.hints import list_hints
from pbem.rulesets.house.mechanics.advancement import AdvanceAction
from pbem.rulesets.house.mechanics.attacks import AttackAction
from pbem.rulesets.house.mechanics.checks import CheckAction, validate_check_count
from pbem.rulesets.house.mechanics.fleeing import FleeAction
from pbem.rulesets.house.mechanics.healing import EatAction
from pbem.rulesets.house.mechanics.turns import Action, PersonTurn, require_conscious
from pbem.rulesets.house.mechanics.weapons import choose_best_weapon, list_melee_skills
from pbem.rulesets.house.models import Character, HouseWorld, Person

ORDER_COMMANDS = (
    order(
        "/attack MONSTER with WEAPON [using SKILL]",
        "Attacks. An automatic fires twice, at one monster or two, unless you add: once.",
        group="fight",
        common=True,
    ),
    order("/flee", "Runs for it: Athletics against the fastest monster.", group="fight", common=True),
    order("/check SKILL", "Tries something with a skill. The GM sets the difficulty.", common=True),
    order("/eat POINTS", "Heals 1 HP for each Food Point, up to 5 a day."),
    order("/advance SKILL", "Trades check marks for a roll to make a skill's die bigger.", repeats=True),
)
_EXCLUSIVE_ORDER_GROUPS = (("attack", "flee"), ("eat",))  # at most one order per group in a turn
_PARSERS_BY_ORDER_NAME: dict[str, Callable[[HouseWorld, Character, str], Action]] = {
    "attack": AttackAction.parse_order,
    "flee": FleeAction.parse_order,
    "check": CheckAction.parse_order,
    "eat": EatAction.parse_order,
    "advance": AdvanceAction.parse_order,
}


@dataclass
class ImpossibleAction(Action):
    """An order that cannot be executed, typically because it became illegal after it was posted."""

    reason: str

    def format_summary(self, person: Person) -> str:
        return self.reason

    def apply_effects(self, person_turn: PersonTurn, rolls: list[Sum]) -> None:
        person_turn.report_result(f"{person_turn.person.name}'s order comes to nothing. {self.reason}")


def read_post(world: HouseWorld, post: Post) -> Reading:
    """Return the actions and remarks for the receipt of `post`. Raise `Refusal` for an illegal order."""
    character = world.characters[post.character]
    actions = parse_orders(world, character, post.orders, is_strict=True)
    remarks = [remark for action in actions for remark in action.remarks]
    if len(_remove_replaced_orders(post.orders)) < len(post.orders):
        remarks.append(
            "A turn has one /attack or /flee, and one /eat, so only your last counts. An automatic can share "
            'its two attacks, as in "/attack Zombie 1 and Zombie 2".'
        )
    if any(isinstance(action, EatAction | AdvanceAction) for action in actions):
        remarks.append("Your sheet changes with this round's results.")
    has_skill_roll = any(isinstance(action, AttackAction | FleeAction | CheckAction) for action in actions)
    if not has_skill_roll and _is_in_fight(world, character):
        remarks.append(
            "Your post makes no attack, and the monsters still will. Add /attack, /flee or /check Hide."
        )
    remarks += list_hints(world, character, post)
    return Reading([action.format_summary(character) for action in actions], remarks)


def parse_orders(
    world: HouseWorld, character: Character, orders: Sequence[Order], is_strict: bool
) -> list[Action]:
    """Return an action for each of `orders` that this ruleset declares, without modifying `character`.

    An illegal order raises `Refusal` if `is_strict`, and otherwise becomes an `ImpossibleAction`.
    """
    if any(posted_order.name == "advance" for posted_order in orders):
        character = character.model_copy(deep=True)  # parsing `/advance` deducts its cost
    actions: list[Action] = []
    for posted_order in _remove_replaced_orders(orders):
        parse_order = _PARSERS_BY_ORDER_NAME.get(posted_order.name)
        if parse_order is None:
            continue
        try:
            require_conscious(character)
            _append_action(actions, parse_order(world, character, posted_order.args))
        except Refusal as refusal:
            if is_strict:
                raise Refusal(refusal.message, refusal.form, posted_order.name) from None
            actions.append(ImpossibleAction(refusal.message))
    return actions


def _remove_replaced_orders(orders: Sequence[Order]) -> list[Order]:
    """Return `orders`, keeping only the last order of each group in `_EXCLUSIVE_ORDER_GROUPS`."""
    replaced_indexes = []
    for order_names in _EXCLUSIVE_ORDER_GROUPS:
        replaced_indexes += [index for index, entry in enumerate(orders) if entry.name in order_names][:-1]
    return [entry for index, entry in enumerate(orders) if index not in replaced_indexes]


def _append_action(actions: list[Action], action: Action) -> None:
    """Append `action` to `actions`, omitting from a check each skill that `actions` already checks."""
    if isinstance(action, CheckAction):
        checks = (earlier for earlier in actions if isinstance(earlier, CheckAction))
        checked_names = [name for check in checks for name in check.skill_names]
        action.skill_names = [name for name in action.skill_names if name not in checked_names]
        validate_check_count(len(checked_names) + len(action.skill_names))
        if not action.skill_names:
            return
    actions.append(action)


def choose_default_actions(world: HouseWorld, character: Character) -> list[Action]:
    """Return the auto-control actions: attack with the best skill that uses no bullets, or else flee."""
    if not _is_in_fight(world, character):
        return []
    if list_melee_skills(character):
        target_name = next(world.iterate_living_monsters())
        weapon = choose_best_weapon(character, bullet_count=0)
        return [AttackAction([target_name], weapon, can_retarget=True)]
    return parse_orders(world, character, [Order("flee")], is_strict=False)


def _is_in_fight(world: HouseWorld, character: Character) -> bool:
    return world.is_fight_active and character.is_conscious and not character.has_escaped
