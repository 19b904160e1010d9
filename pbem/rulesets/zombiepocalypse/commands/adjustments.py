"""The fields of `/adjust`, for a survivor or a zombie, and `/kill`."""

from collections.abc import Iterator
from functools import partial

from pbem.rules import Call, fold, match_name
from pbem.rules.toolkit.deaths import create_kill_command
from pbem.rules.toolkit.fields import AdjustableField, NumberField, TextField, parse_switch
from pbem.rules.words import Words
from pbem.rulesets.zombiepocalypse.commands.placement import place_creature
from pbem.rulesets.zombiepocalypse.commands.weapons import set_weapon_kind
from pbem.rulesets.zombiepocalypse.mechanics.item_parsing import match_item
from pbem.rulesets.zombiepocalypse.mechanics.skills import MAX_SKILL_LENGTH
from pbem.rulesets.zombiepocalypse.models import Creature, Item, Survivor, Zombie, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.rulebook import RULEBOOK

MAX_FIELD_VALUE = 99


def list_fields(call: Call[ZombiepocalypseWorld], name: str) -> list[AdjustableField]:
    world = call.world
    creature = world.get_creature(name)
    fields: list[AdjustableField] = [
        TextField("hex", str(creature.hex), partial(_set_hex, world, creature)),
        NumberField.bind("injuries", creature, "injury_count", maximum=MAX_FIELD_VALUE, label="injury count"),
        TextField("dead", _format_state(creature), partial(_set_dead, world, creature), label="state"),
        NumberField.bind(
            "burning",
            creature,
            "burning_round",
            maximum=MAX_FIELD_VALUE,
            label="round of burning",
            is_switch=True,
        ),
    ]
    if isinstance(creature, Zombie):
        fields.append(
            TextField("quarry", creature.target_name or "nobody", partial(_set_target, world, creature))
        )
    elif isinstance(creature, Survivor):
        fields += [
            NumberField.bind("armor", creature, "armor_points", maximum=MAX_FIELD_VALUE),
            TextField("skill", creature.skill, partial(_set_skill, creature)),
            TextField("weapon", "", partial(set_weapon_kind, creature)),
            *(field for item in creature.weapons for _, field in _iterate_weapon_fields(item)),
        ]
    return fields


def create_field(call: Call[ZombiepocalypseWorld], name: str, field_text: str) -> AdjustableField | None:
    """Return the weapon field that `field_text` names by synonym or in another order, or None.

    For example, `clips pistol` matches the field `glock clips`.
    """
    words = Words(field_text.replace(".", " "))
    keyword_match = words.take("shots|clips|fuel")
    if not keyword_match or name not in call.world.survivors:
        return None
    keyword = keyword_match[0].lower()
    weapons = [
        item for item in call.world.survivors[name].weapons if keyword in dict(_iterate_weapon_fields(item))
    ]
    weapon = match_item(words.rest, weapons, f"weapon with {keyword}")
    return dict(_iterate_weapon_fields(weapon))[keyword]


def _iterate_weapon_fields(item: Item) -> Iterator[tuple[str, NumberField]]:
    """Yield (keyword, field) for each adjustable value of `item`. The clip count includes the loaded clip."""

    def set_clip_count(clip_count: int) -> None:
        item.spare_clips = clip_count - 1

    spec = RULEBOOK.weapons[item.kind]
    if spec.shots_per_clip:
        label = f"count of shots in the {item.name}"
        yield (
            "shots",
            NumberField.bind(
                f"{item.name} shots",
                item,
                "loaded_shots",
                maximum=spec.shots_per_clip,
                label=label,
                full_value=spec.shots_per_clip,
            ),
        )
    if spec.clips_per_slot:
        label = f"count of clips for the {item.name}"
        yield (
            "clips",
            NumberField(
                f"{item.name} clips", item.spare_clips + 1, set_clip_count, 1, MAX_FIELD_VALUE, label=label
            ),
        )
    if spec.fuel_dice:
        set_fuel = partial(setattr, item, "charges")
        yield "fuel", NumberField(f"{item.name} fuel", item.charges or 0, set_fuel, maximum=MAX_FIELD_VALUE)


def _set_hex(world: ZombiepocalypseWorld, creature: Creature, hex_text: str) -> str:
    place_creature(world, creature, world.board.parse_hex(hex_text))
    return str(creature.hex)


def _format_state(creature: Creature) -> str:
    return "dead" if creature.is_dead else "alive"


def _set_dead(world: ZombiepocalypseWorld, creature: Creature, switch_text: str) -> str:
    """Kill or revive `creature`. A revived creature moves to the nearest hex that is not full."""
    is_dead = parse_switch(switch_text, "Dead")
    if is_dead:
        creature.burning_round = 0
    elif creature.is_dead:
        creature.hex = next(world.board.allocate_positions(creature.hex, world.compute_occupancy()))
    creature.is_dead = is_dead
    return _format_state(creature)


def _set_target(world: ZombiepocalypseWorld, zombie: Zombie, name_text: str) -> str:
    has_no_target = fold(name_text) in ("none", "nobody", "0")
    zombie.target_name = "" if has_no_target else match_name(name_text, world.survivors)
    return zombie.target_name or "nobody"


def _set_skill(survivor: Survivor, skill: str) -> str:
    survivor.skill = skill[:MAX_SKILL_LENGTH]
    return survivor.skill


def _kill(call: Call[ZombiepocalypseWorld], name: str) -> bool:
    creature = call.world.get_creature(name)
    is_alive = not creature.is_dead
    _set_dead(call.world, creature, "yes")
    return is_alive


def _is_zombie_visible(world: ZombiepocalypseWorld, name: str) -> bool:
    return world.zombies[name].hex in world.get_visible_hexes()


KILL_COMMAND = create_kill_command(
    lambda world: (world.survivors, world.zombies), _kill, "dead no", _is_zombie_visible
)
