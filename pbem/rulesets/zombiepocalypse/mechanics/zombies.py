"""The zombie phase of a round: target selection, notice rolls, movement and attacks."""

from pbem.rules import Term
from pbem.rules.names import format_list
from pbem.rulesets.zombiepocalypse.mechanics.damage import apply_damage
from pbem.rulesets.zombiepocalypse.mechanics.movement import find_approach_hex
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.models import Hex, Survivor, Zombie
from pbem.rulesets.zombiepocalypse.rulebook import MELEE_RANGE

NOTICE_RANGE = 12  # a visible survivor within this distance is noticed without a roll
ALERT_THRESHOLD = 4
PURSUIT_THRESHOLD = 6
ALERT_BONUS = 2
MAX_REPORTED_ROLL_COUNT = 12


def resolve_zombie_phase(state: RoundState) -> None:
    world = state.world
    if not world.living_survivors:
        return
    zombies = world.active_zombies
    start_hexes = {zombie.name: zombie.hex for zombie in zombies}
    nearby_survivors = _map_nearby_survivors(state, set(start_hexes.values()))
    for zombie in zombies:
        _update_target(state, zombie, nearby_survivors[zombie.hex])
    _roll_notice_checks(state, [zombie for zombie in zombies if not zombie.target_name])
    pursuers = [zombie for zombie in zombies if zombie.target_name]
    # The zombies nearest to their targets move first, which frees hexes for the others.
    for zombie in sorted(
        pursuers, key=lambda zombie: zombie.get_distance(world.survivors[zombie.target_name])
    ):
        if world.survivors[zombie.target_name].is_dead:
            _update_target(state, zombie, nearby_survivors[zombie.hex])
        if zombie.target_name:
            _pursue_target(state, zombie, world.survivors[zombie.target_name])
    _report_moves(state, [zombie for zombie in pursuers if zombie.hex != start_hexes[zombie.name]])


def _map_nearby_survivors(state: RoundState, positions: set[Hex]) -> dict[Hex, list[Survivor]]:
    """Return, for each of `positions`, the living survivors in line of sight and within `NOTICE_RANGE`."""
    fields_of_view = [
        (survivor, state.board.get_visible_hexes(survivor.hex)) for survivor in state.world.living_survivors
    ]
    return {
        position: [
            survivor
            for survivor, visible_hexes in fields_of_view
            if position in visible_hexes and position.get_distance(survivor.hex) <= NOTICE_RANGE
        ]
        for position in positions
    }


def _update_target(state: RoundState, zombie: Zombie, nearby_survivors: list[Survivor]) -> None:
    """Set the target of `zombie` to its current target or one of `nearby_survivors`, if any is alive."""
    current_target = state.world.survivors.get(zombie.target_name)
    candidates = [
        survivor for survivor in (current_target, *nearby_survivors) if survivor and not survivor.is_dead
    ]
    if not candidates:
        zombie.target_name = ""
    elif state.options.zombies_chase == "weakest":
        weakest = min(
            candidates, key=lambda survivor: (-survivor.injury_count, zombie.get_distance(survivor))
        )
        zombie.target_name = weakest.name
    else:
        zombie.target_name = min(candidates, key=zombie.get_distance).name


def _roll_notice_checks(state: RoundState, idle_zombies: list[Zombie]) -> None:
    """Roll a notice check for each of `idle_zombies`, and report the rolls, or a summary, to the GM."""
    survivors = state.world.living_survivors
    is_summarized = len(idle_zombies) > MAX_REPORTED_ROLL_COUNT
    for zombie in idle_zombies:
        roll = state.roll_die(zombie, "notice", Term("alert", ALERT_BONUS if zombie.is_alert else 0))
        if roll.total >= ALERT_THRESHOLD:
            zombie.is_alert = True
        outcome = "is alert" if zombie.is_alert else "notices nothing"
        if roll.total >= PURSUIT_THRESHOLD:
            zombie.target_name = min(survivors, key=zombie.get_distance).name
            outcome = f"notices {zombie.target_name}"
        if not is_summarized:
            state.turn.tell_gm(f"{zombie.name} {outcome}", sum=roll)
    if is_summarized:
        pursuer_count = sum(1 for zombie in idle_zombies if zombie.target_name)
        state.turn.tell_gm(
            f"{len(idle_zombies)} zombies roll to notice the living, and {pursuer_count} of them do."
        )


def _pursue_target(state: RoundState, zombie: Zombie, target: Survivor) -> None:
    """Move `zombie` toward `target`, and attack if it is in melee range after at most one step."""
    start = zombie.hex
    if zombie.get_distance(target) > MELEE_RANGE:
        speed = zombie.get_speed(state.options)
        state.move_creature(zombie, find_approach_hex(state, start, target.hex, speed, MELEE_RANGE))
    if zombie.get_distance(target) <= MELEE_RANGE and start.get_distance(zombie.hex) <= 1:
        _attack_target(state, zombie, target)


def _attack_target(state: RoundState, zombie: Zombie, target: Survivor) -> None:
    if zombie.is_staggered or zombie.is_burning:
        condition = "on fire" if zombie.is_burning else "staggered"
        state.announce_event(target, f"{zombie.name} is {condition}, and cannot attack {target.name}.")
        return
    roll = state.roll_die(zombie, "hit")
    is_hit = roll.total >= state.options.zombies_hit_on
    state.announce_event(target, f"{zombie.name} {'hits' if is_hit else 'misses'} {target.name}", roll)
    if is_hit:
        apply_damage(state, target, state.roll_die(zombie, "damage"), zombie)


def _report_moves(state: RoundState, moved_zombies: list[Zombie]) -> None:
    visible_hexes = state.world.get_visible_hexes()
    visible_moves: list[str] = []
    hidden_moves: list[str] = []
    for zombie in moved_zombies:
        moves = visible_moves if zombie.hex in visible_hexes else hidden_moves
        moves.append(f"{zombie.name} to {zombie.hex}")
    if visible_moves:
        state.turn.tell_table(f"The dead move: {format_list(visible_moves)}.")
    if hidden_moves:
        state.turn.tell_gm(f"Moving out of sight: {format_list(hidden_moves)}.")
