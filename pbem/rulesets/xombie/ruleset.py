"""Xombie's implementation of the `Ruleset` interface."""

from collections.abc import Mapping, Sequence

from pbem.rules import ActionMenu, Audience, Call, Dice, Event, Fight, Panel, Post, Reading, Sheet, Turn, View
from pbem.rules.ruleset import StatValues
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.checks import CALLED_CHECK_PURPOSE
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rules.toolkit.reader.labels import has_action_label, merge_post_texts
from pbem.rules.toolkit.reader.refusals import find_retraction_offset
from pbem.rules.toolkit.sheet_figures import enrol_with_figures
from pbem.rulesets.xombie import creation
from pbem.rulesets.xombie.actions import declare_actions
from pbem.rulesets.xombie.commands import COMMANDS, adjustments, handle_end_battle, requests
from pbem.rulesets.xombie.mechanics.awards import PAY_ALL_OFFER, update_award_proposal
from pbem.rulesets.xombie.mechanics.scenes import record_scene_stems, report_cues
from pbem.rulesets.xombie.mechanics.traits import can_act
from pbem.rulesets.xombie.models import XombieWorld
from pbem.rulesets.xombie.orders import validate_orders
from pbem.rulesets.xombie.resolution.rounds import resolve_round
from pbem.rulesets.xombie.views.form import build_form
from pbem.rulesets.xombie.views.receipt import build_reading
from pbem.rulesets.xombie.views.sheet import build_sheet_panel
from pbem.rulesets.xombie.views.status import build_view

_FIGURE_FIELDS = ("flair", "injections")


class Xombie(AdjustableRuleset[XombieWorld]):
    title = "Xombie: The RPG"
    credit = "Xombie: The RPG is by Peter Joel Marcantel, building on Daniel Bayn's Wushu."
    how_to_post = "Write what your character does. In a fight, number your actions, one for each Synapse."
    stat_roll_template = "({stat})d6"
    public_dice = frozenset({"attack", CALLED_CHECK_PURPOSE})
    commands = COMMANDS
    item_commands = ("/give {name} {items}", "/take {name} {items}")
    sheet_keys = (*creation.SHEET_KEYS, "Flair")
    sheet_terms = creation.SHEET_TERMS
    panel_keys = ("State", "Carried")
    world_type = XombieWorld

    def form(self, world: XombieWorld, dice: Dice) -> tuple[str, str]:
        return build_form(world)

    def enrol(self, world: XombieWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return enrol_with_figures(
            self,
            Call(world=world, dice=dice),
            sheet,
            by_gm,
            _FIGURE_FIELDS,
            lambda sheet: creation.enrol_character(world, sheet, by_gm),
        )

    def convert_panel(self, world: XombieWorld, sheet: Sheet) -> Sheet:
        return creation.convert_panel(sheet)

    def remove(self, world: XombieWorld, name: str) -> None:
        creation.remove_character(world, name)

    def list_fields(self, call: Call[XombieWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call, name)

    def declare_actions(self, world: XombieWorld, post: Post) -> ActionMenu | None:
        return declare_actions(world, post)

    def propose_command(self, world: XombieWorld, words: str, names: Sequence[str]) -> str:
        return requests.propose_command(world, words, names)

    def check_orders(self, world: XombieWorld, post: Post) -> None:
        validate_orders(world, world.get_acting_character(post.character), post.orders)

    def read_post(self, world: XombieWorld, post: Post) -> Reading:
        self.check_orders(world, post)
        return build_reading(world, world.get_acting_character(post.character), post)

    def is_labelled(self, text: str) -> bool:
        return has_action_label(text)

    def merge(self, earlier: str, later: str) -> str:
        offset = find_retraction_offset(earlier, None)  # a new label must not replace a retracted action
        return f"{earlier[:offset]}\n\n{merge_post_texts(earlier[offset:], later)}".strip()

    def awaited(self, world: XombieWorld, name: str) -> bool:
        if world.pit_fight:
            return name in world.pit_fight.fighters
        if world.has_death_blow(name):
            return True
        return can_act(world.characters[name]) and bool(world.standing_enemies or not world.active_battle)

    def set_scene(self, call: Call[XombieWorld]) -> None:
        record_scene_stems(call)
        for character in call.world.characters.values():
            report_cues(character, call.scene, "", call)

    def resolve(self, turn: Turn[XombieWorld]) -> None:
        resolve_round(turn)

    def update_decision(self, world: XombieWorld, decision: Event) -> Event | None:
        return update_award_proposal(world, decision) if decision.offer == PAY_ALL_OFFER else decision

    def fight(self, world: XombieWorld) -> Fight | None:
        if not world.battle:
            return None
        standing_enemy_count = sum(1 for enemy in world.enemies.values() if enemy.points)
        incapacitated_names = [name for name, character in world.characters.items() if not can_act(character)]
        return Fight(standing_enemy_count, incapacitated_names)

    def typical_post(self, world: XombieWorld, name: str) -> Post:
        action_count = world.characters[name].get_effective_stat("synapse")
        return Post(name, "\n".join(f"{number}. I keep at it." for number in range(1, action_count + 1)))

    def end_battle(self, call: Call[XombieWorld]) -> None:
        handle_end_battle(call)

    def sheet(self, world: XombieWorld, name: str, audience: Audience) -> Panel:
        return build_sheet_panel(world, world.characters[name], audience)

    def view(self, world: XombieWorld, audience: Audience) -> View:
        return build_view(world, audience)

    def characters(self, world: XombieWorld) -> Mapping[str, StatValues]:
        return {
            name: {
                "body": character.body,
                "max_body": character.max_body,
                "level": character.level,
                "flair": character.flair,
                "xp": character.xp,
                "dead": character.is_dead,
                "injections": character.injection_count,
                "muscle": character.get_effective_stat("muscle"),
                "synapse": character.get_effective_stat("synapse"),
            }
            for name, character in world.characters.items()
        }

    def enemies(self, world: XombieWorld) -> Mapping[str, StatValues]:
        return {
            name: {"points": enemy.points, "threat": enemy.threat} for name, enemy in world.enemies.items()
        }

    def progress(self, world: XombieWorld, name: str) -> Mapping[str, int]:
        character = world.characters[name]
        return {"Level": character.level, "Body": character.body}
