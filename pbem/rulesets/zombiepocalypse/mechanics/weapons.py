"""Hit modifiers, and selecting a weapon and a target."""

from collections.abc import Iterator

from pbem.rules import Term
from pbem.rulesets.zombiepocalypse.models import Hex, HouseRules, Item, Survivor, Zombie, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.hexes import sort_by_distance
from pbem.rulesets.zombiepocalypse.rulebook import MELEE_RANGE, SUCCESS_THRESHOLD

_UNDEPLOYED_MODIFIER = -2


def create_fists() -> Item:
    return Item(name="fists", kind="fists")


def iterate_hit_modifiers(survivor: Survivor, item: Item, distance: int) -> Iterator[Term]:
    spec = item.attack_spec
    yield Term(item.name, spec.hit_modifier)
    yield Term("range", -sum(distance > threshold for threshold in spec.range_thresholds))
    if spec.is_heavy and not survivor.is_deployed:
        yield Term("not deployed", _UNDEPLOYED_MODIFIER)


def compute_min_hit_face(survivor: Survivor, item: Item, distance: int) -> int:
    """Return the lowest die face that hits. The result can be outside the range 1 to 6."""
    modifier = sum(term.value for term in iterate_hit_modifiers(survivor, item, distance))
    return SUCCESS_THRESHOLD - survivor.injury_term.value - modifier


def select_best_weapon(survivor: Survivor, distance: int, melee_only: bool = False) -> Item | None:
    """Return the usable weapon that is most likely to kill at `distance`, excluding splash weapons."""

    def score_weapon(item: Item) -> tuple[int, bool]:
        spec = item.attack_spec
        attack_count = min(spec.attack_count, item.loaded_shots or spec.attack_count)
        hit_face_count = 7 - compute_min_hit_face(survivor, item, distance)
        damage_score = max(spec.damage_modifier + 3, 1) if spec.effect == "damage" else 0
        return attack_count * hit_face_count * damage_score, spec.is_melee

    candidates = [
        item for item in _list_usable_weapons(survivor, distance) if not item.attack_spec.has_splash
    ]
    if melee_only:
        candidates = [item for item in candidates if item.attack_spec.is_melee]
    return max(candidates, key=score_weapon, default=None)


def _list_usable_weapons(survivor: Survivor, distance: int) -> list[Item]:
    """Return the weapons, including fists, that are ready, loaded and in range at `distance`."""
    return [
        item
        for item in (*survivor.weapons, create_fists())
        if survivor.is_item_ready(item) and not item.needs_reload and item.attack_spec.is_in_range(distance)
    ]


def find_reloadable_weapon(survivor: Survivor, options: HouseRules) -> Item | None:
    """Return the first empty weapon that `survivor` can reload now, or None."""
    for item in survivor.weapons:
        has_ammunition = item.spare_clips or item.kind == "chainsaw" or not options.ammunition
        if item.needs_reload and survivor.is_item_ready(item) and has_ammunition:
            return item
    return None


def list_zombies_visible_from(world: ZombiepocalypseWorld, viewpoint: Hex) -> list[Zombie]:
    """Return the active zombies in line of sight of `viewpoint`, nearest first."""
    return sort_by_distance(viewpoint, world.list_zombies_in(world.board.get_visible_hexes(viewpoint)))


def list_legal_attacks(
    world: ZombiepocalypseWorld, survivor: Survivor, max_target_count: int = 3
) -> list[tuple[Zombie, Item]]:
    """Return the nearest zombies that can be attacked, each with the best weapon, allowing a free step."""
    attacks = []
    for zombie in list_zombies_visible_from(world, survivor.hex)[:max_target_count]:
        distance = survivor.get_distance(zombie)
        item = select_best_weapon(survivor, distance)
        if item is None and distance == MELEE_RANGE + 1 and survivor.get_speed(world.options):
            item = select_best_weapon(survivor, MELEE_RANGE, melee_only=True)
        if item:
            attacks.append((zombie, item))
    return attacks
