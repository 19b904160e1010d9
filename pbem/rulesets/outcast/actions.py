"""The menu of actions that is declared to the prose reader for a survivor."""

from collections.abc import Iterator

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind
from pbem.rules.actions import MAX_TARGET_COUNT
from pbem.rulesets.outcast.mechanics.experience import list_improvable_stats
from pbem.rulesets.outcast.mechanics.stated_choices import list_stated_selections
from pbem.rulesets.outcast.mechanics.trust import list_unused_bond_types
from pbem.rulesets.outcast.models.effects import Effect
from pbem.rulesets.outcast.models.playbooks import Move, Option
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld

DRUG_WORDS = ("drug", "pill", "medicine", "meds", "antibiotic", "painkiller")
DRUGS_OPTION = ActionOption(
    "/drugs {target}",
    ("consume", "take"),
    targets=[Target("drugs", DRUG_WORDS[1:], argument="")],
    is_extra=True,
)

_UNARMED_TOOL = Tool("fists", ToolKind.UNARMED, argument="unarmed", is_reserve=True)


def declare_actions(world: OutcastWorld, post: Post) -> ActionMenu:
    survivor = world.survivors[post.character]
    enemies = [Target(name, is_crowd=name.endswith("s")) for name in world.active_enemies][:MAX_TARGET_COUNT]
    options: list[ActionOption] = []
    if not (post.orders or survivor.ruled_move or survivor.incapacity):
        rolled_moves = [move for move in world.list_moves(survivor) if move.roll_stat]
        rolled_moves.sort(key=lambda move: not move.has_effect(Effect.STRIKE))
        options += filter(None, (_build_move_option(world, survivor, move, enemies) for move in rolled_moves))
    options += _iterate_immediate_options(world, survivor, post.text)
    return ActionMenu(options, enemies, world.list_other_names(survivor), is_fight=bool(enemies))


def _build_move_option(
    world: OutcastWorld, survivor: Survivor, move: Move, enemies: list[Target]
) -> ActionOption | None:
    command = f"/move {move.name}"
    if move.has_effect(Effect.STRIKE) and move.is_in_playbook("basic"):
        tools = [*_iterate_weapons(world, survivor), _UNARMED_TOOL]
        label = f"{move.name} {{target}}"
        option = ActionOption(
            command + " {target} {tool}",
            ("attack",),
            label=label,
            targets=enemies,
            tools=tools,
            improvised_tool="unarmed",
        )
        return option if enemies else None
    targets = []
    has_no_patient = False
    if move.has_effect(Effect.HEAL):
        targets = [Target(name) for name, other in world.survivors.items() if other.harm]
        targets.sort(key=lambda target: target.name == survivor.name)
        has_no_patient = not targets
        # If nobody has Harm, a patient that the post names must still not be replaced by the writer.
        targets = targets or list(map(Target, [survivor.name, *world.list_other_names(survivor)]))
    elif move.has_effect(Effect.TRUST):
        targets = list(map(Target, world.list_other_names(survivor)))
    return ActionOption(
        command + " {target}",
        names=(move.name, *move.aliases),
        cues=move.cues,
        targets=targets,
        needs_attempt=not enemies and not (move.has_effect(Effect.HEAL) or move.name == "Scavenge"),
        needs_confirmation=has_no_patient,
    )


def _iterate_weapons(world: OutcastWorld, survivor: Survivor) -> Iterator[Tool]:
    """Yield the weapons of `survivor` by descending Harm. Those below the highest Harm are `is_reserve`."""
    weapons = sorted((item for item in world.list_gear(survivor) if item.harm), key=lambda item: -item.harm)
    for weapon in weapons:
        is_reserve = weapon.harm < weapons[0].harm
        if weapon.name.endswith("weapon"):  # a generic name, such as `hidden weapon`
            kinds = (ToolKind.GUN,) if "ranged" in weapon.name else (ToolKind.BLADE, ToolKind.BLUNT)
            yield from (Tool(weapon.name, kind, is_reserve=is_reserve, is_generic=True) for kind in kinds)
        else:
            yield Tool(weapon.name, aliases=weapon.aliases, is_reserve=is_reserve)


def _format_selection(number: int, option: Option, stated_text: str) -> str:
    """Return the `/choose` argument for `option`, with the variant and name that `stated_text` adds to it."""
    return f"{number}{stated_text.removeprefix(option.text)}"


def _iterate_immediate_options(world: OutcastWorld, survivor: Survivor, text: str) -> Iterator[ActionOption]:
    others = list(map(Target, world.list_other_names(survivor)))
    for choice in survivor.choices[-1:]:
        stated_texts = {
            option: stated_text
            for _, selections in list_stated_selections(survivor, text)
            for option, stated_text in selections.items()
        }
        targets = [
            Target(option.text, argument=_format_selection(number, option, stated_texts.get(option, "")))
            for number, option in enumerate(choice.options, 1)
            if option.text not in choice.selected_texts
        ]
        yield ActionOption(
            "/choose {target}",
            ("choose",),
            targets=targets,
            max_target_count=choice.remaining_count,
            is_extra=True,
        )
    for bond_type in list_unused_bond_types(survivor) if others else ():
        if bond_type.trust_change:
            intent = "trust" if bond_type.trust_change > 0 else "distrust"
            yield ActionOption(
                f"/trust {{target}} {bond_type.trust_change:+}", (intent,), targets=others, is_extra=True
            )
    if survivor.unspent_improvement_count:
        stats = list(map(Target, list_improvable_stats(survivor)))
        yield ActionOption("/improve {target}", ("spend",), targets=stats, is_extra=True)
    if survivor.needs_drugs:
        yield DRUGS_OPTION
