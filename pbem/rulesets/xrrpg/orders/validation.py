"""Validating a post, and describing its actions for the receipt."""

from pbem.rules import Post, Reading, Refusal
from pbem.rulesets.xrrpg.mechanics.turns import Action
from pbem.rulesets.xrrpg.models import Character, XeonWorld
from pbem.rulesets.xrrpg.orders.plans import build_turn_plan
from pbem.rulesets.xrrpg.rulebook import FATAL_DECAY, STATS


def validate_post(world: XeonWorld, post: Post) -> Reading:
    """Return the `Reading` of `post`. Raise `Refusal` for the first invalid or unaffordable order."""
    character = world.characters[post.character]
    plan = build_turn_plan(world, post)
    if plan.refusals:
        raise plan.refusals[0]
    remarks = _validate_stamina_budget(character, plan.actions)
    for action in plan.actions:
        remarks += action.list_remarks(world)
    if world.is_in_fight and not plan.actions and not post.passed and world.can_act(character):
        remarks.append("You make no attack this turn. Reply with an /attack line if you want one.")
    if plan.defense_stat is not None:
        stat = plan.defense_stat or character.select_best_stat(*STATS)
        dc = character.compute_defense_dc(stat)
        remarks.append(f"You defend with {stat} at {dc}, until you change it.")
    if plan.has_push:
        remarks.append(f"Your first failed roll is pushed, for {_describe_decay_cost(character)}")
    return Reading([str(action) for action in plan.actions], remarks)


def _validate_stamina_budget(character: Character, actions: list[Action]) -> list[str]:
    """Return the remarks on the stamina that `actions` cost.

    One action per turn may exceed the remaining stamina if it `allows_supercharge`. Raise `Refusal` for any
    other shortfall.
    """
    remaining_stamina = character.stamina
    supercharge_remark = ""
    for action in actions:
        cost = action.compute_cost(character)
        if cost > remaining_stamina:
            if supercharge_remark or not action.allows_supercharge:
                raise _build_shortfall_refusal(character, action, remaining_stamina, bool(supercharge_remark))
            supercharge_remark = _format_supercharge_remark(character, action, remaining_stamina)
        remaining_stamina = max(0, remaining_stamina - cost)
    if supercharge_remark:
        return [supercharge_remark]
    if remaining_stamina < character.stamina:
        return [f"That leaves {remaining_stamina} of your {character.stamina} stamina."]
    return []


def _build_shortfall_refusal(
    character: Character, action: Action, remaining_stamina: int, has_supercharged: bool
) -> Refusal:
    if has_supercharged:
        hint = "You can supercharge only once a turn."
    else:
        hint = "Spend less, or name the stamina of one attack to supercharge it."
    return Refusal(
        f"Too little stamina: /{action.command_name} takes {action.compute_cost(character)}, "
        f"and you would have {remaining_stamina} left of {character.stamina}. {hint}",
        command=action.command_name,
    )


def _format_supercharge_remark(character: Character, action: Action, remaining_stamina: int) -> str:
    cost = action.compute_cost(character)
    surcharge = cost - action.stamina
    affordable_stamina = remaining_stamina - surcharge
    if affordable_stamina > 0:
        alternative = f"send it again with stamina {affordable_stamina} or less"
    else:
        alternative = "drop that action"
    return (
        f"Too little stamina: you have {remaining_stamina} and this takes {cost}. You SUPERCHARGE to do it "
        f"anyway, for {_describe_decay_cost(character)} "
        f"If you do not want that, {alternative}."
    )


def _describe_decay_cost(character: Character) -> str:
    if character.decay == FATAL_DECAY - 1:
        return "a level of Spirit Decay. One more level will KILL you."
    return f"a level of Spirit Decay: random symptoms now, and death at {FATAL_DECAY} levels."
