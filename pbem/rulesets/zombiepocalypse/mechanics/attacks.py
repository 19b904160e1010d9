"""Resolving a survivor's attack: hit rolls, ammunition and fuel, splash, and improvised weapons."""

from pbem.rules import Offer, Refusal, Sum, Term, Tone
from pbem.rules.names import format_list
from pbem.rulesets.zombiepocalypse.mechanics.damage import apply_damage, describe_stagger, ignite_creature
from pbem.rulesets.zombiepocalypse.mechanics.inventory import MAX_WEAPON_COUNT, make_unique_item_name
from pbem.rulesets.zombiepocalypse.mechanics.movement import move_survivor
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.mechanics.targeting import AttackPlan, plan_attack
from pbem.rulesets.zombiepocalypse.mechanics.weapons import compute_min_hit_face, iterate_hit_modifiers
from pbem.rulesets.zombiepocalypse.models import Creature, Hex, Item, Survivor
from pbem.rulesets.zombiepocalypse.models.hexes import format_distance
from pbem.rulesets.zombiepocalypse.rulebook import SUCCESS_THRESHOLD, WeaponSpec


def handle_attack(state: RoundState, attacker: Survivor, args: str) -> str:
    if attacker.is_staggered:
        raise Refusal(f"{attacker.name} is staggered, and cannot attack this round.")
    plan = plan_attack(state, attacker, args)
    attacker.last_target_name = plan.targets[0].name if plan.targets else ""
    if plan.needs_ruling:
        return _request_weapon_ruling(state, attacker, plan)
    prefix = "Attack"
    if plan.attacker_hex != attacker.hex:
        prefix = f"Step to {plan.attacker_hex}, then attack"
        move_survivor(state, attacker, plan.attacker_hex)
    description = f"{prefix} {_describe_attack(state, attacker, plan)}"
    spec = plan.item.attack_spec
    if spec.has_splash:
        _resolve_splash_attack(state, attacker, plan, spec)
    else:
        _resolve_direct_attacks(state, attacker, plan, spec)
    if plan.item.name != attacker.drawn_item_name:
        attacker.drawn_item_name = ""
    if not plan.item.weapon_spec:
        _ruin_item(state, attacker, plan.item)
    return description


def _request_weapon_ruling(state: RoundState, attacker: Survivor, plan: AttackPlan) -> str:
    """Offer the GM a `/weapon` for `plan.item`, and return the attack's description for the receipt."""
    item_name = plan.item.name
    target_label = plan.targets[0].name if plan.targets else str(plan.target_hex)
    state.turn.tell_gm(
        f"The rules have no {item_name}, so {attacker.name}'s shot at {target_label} is not rolled.",
        attacker.name,
        tone=Tone.DECISION,
        offer=Offer("Fire it as a pistol", f"/weapon {attacker.name} {item_name} pistol"),
    )
    return (
        f"Attack {target_label} with the {item_name}, if the GM lets it fire: the rules have none. "
        f'To strike with it, write "/attack {target_label} with {item_name} as a club".'
    )


def _describe_attack(state: RoundState, attacker: Survivor, plan: AttackPlan) -> str:
    item = plan.item
    distance = attacker.hex.get_distance(plan.target_hex)
    separator = " then " if plan.is_sequential else " and "
    target_text = separator.join(target.name for target in plan.targets) or str(plan.target_hex)
    odds_text = _describe_odds(attacker, item, distance)
    sentences = [f"{target_text} with the {item.name} at {format_distance(distance)}: {odds_text}."]
    if endangered_names := _list_endangered_survivors(state, attacker, plan):
        sentences.append(f"The splash may catch {format_list(endangered_names)}.")
    if not item.weapon_spec:
        sentences.append(f"That ruins the {item.name} for any other use.")
        if len(attacker.weapons) >= MAX_WEAPON_COUNT:
            sentences.append("As a fifth weapon it is then left behind, unless you /drop another.")
    return " ".join(sentences)


def _describe_odds(attacker: Survivor, item: Item, distance: int) -> str:
    spec = item.attack_spec
    min_face = compute_min_hit_face(attacker, item, distance)
    odds_text = "no roll of the die can hit"
    if min_face <= 6:
        odds_text = f"a hit needs {max(min_face, 1)} or more on the die"
    attack_count = min(spec.attack_count, item.loaded_shots) if spec.shots_per_clip else spec.attack_count
    return f"{attack_count} attacks, and {odds_text}" if attack_count > 1 else odds_text


def _list_endangered_survivors(state: RoundState, attacker: Survivor, plan: AttackPlan) -> list[str]:
    """Return the names of the survivors that the splash or backblast of `plan` can hit."""
    spec = plan.item.attack_spec
    if not spec.has_splash:
        return []
    radius = 1 if spec.splash_dice else 0
    names = [
        survivor.name
        for survivor in state.world.living_survivors
        if survivor.hex.get_distance(plan.target_hex) <= radius
    ]
    if attacker.hex.get_distance(plan.target_hex) <= spec.backblast_range and attacker.name not in names:
        names.append(attacker.name)
    return names


def _resolve_direct_attacks(
    state: RoundState, attacker: Survivor, plan: AttackPlan, spec: WeaponSpec
) -> None:
    """Roll each attack of `spec`. Once all targets are dead, the remainder are skipped and use no shots."""
    item = plan.item
    for attack_index in range(spec.attack_count):
        start_index = 0 if plan.is_sequential else attack_index % len(plan.targets)
        rotated_targets = plan.targets[start_index:] + plan.targets[:start_index]
        target = next((creature for creature in rotated_targets if not creature.is_dead), None)
        if target is None or item.needs_reload or (attack_index > 0 and item.is_out_of_fuel):
            return
        if _roll_to_hit(state, attacker, item, target.name, target.hex):
            _apply_hit(state, attacker, item, spec, target)
        _consume_shot(state, attacker, item, spec)


def _resolve_splash_attack(state: RoundState, attacker: Survivor, plan: AttackPlan, spec: WeaponSpec) -> None:
    """Roll once to hit for all creatures in the area. A backblast hits `attacker` even on a miss."""
    has_backblast = attacker.hex.get_distance(plan.target_hex) <= spec.backblast_range
    target_label = plan.targets[0].name if plan.targets else str(plan.target_hex)
    if _roll_to_hit(state, attacker, plan.item, target_label, plan.target_hex):
        area = _roll_splash_area(state, attacker, plan.target_hex, spec.splash_dice or 0)
        creatures = (*state.world.active_zombies, *state.world.living_survivors)
        victims = [creature for creature in creatures if creature.hex in area]
        victims.sort(key=lambda victim: (area.index(victim.hex), victim not in plan.targets))
        for victim in victims:
            if not (has_backblast and victim is attacker):
                _apply_hit(state, attacker, plan.item, spec, victim)
    if has_backblast:
        state.announce_event(attacker, f"{attacker.name} is caught in the splash.")
        _apply_hit(state, attacker, plan.item, spec, attacker, Term("own splash", -1))
    _consume_shot(state, attacker, plan.item, spec)


def _roll_splash_area(state: RoundState, attacker: Survivor, center: Hex, die_count: int) -> list[Hex]:
    """Return `center` and the adjacent floor hexes that the dice select. Two dice can select the same hex."""
    area = [center]
    for _ in range(die_count):
        roll = state.turn.dice.roll(attacker.name, "splash")
        neighbor = center.list_neighbors()[(roll.total - 1) % 6]
        outcome = "spreads no further"
        if neighbor in state.board.floor and neighbor not in area:
            area.append(neighbor)
            outcome = f"spreads to {neighbor}"
        state.announce_event(attacker, f"The blast {outcome}", Sum.of([roll.term()]))
    return area


def _roll_to_hit(
    state: RoundState, attacker: Survivor, item: Item, target_label: str, target_hex: Hex
) -> bool:
    distance = attacker.hex.get_distance(target_hex)
    modifiers = iterate_hit_modifiers(attacker, item, distance)
    roll = state.roll_die(attacker, "hit", *modifiers, Term("GM", attacker.gm_modifier))
    is_hit = roll.total >= SUCCESS_THRESHOLD
    tally = state.tallies[attacker.name]
    tally.attack_count += 1
    if is_hit:
        tally.hit_count += 1
    verb = "hits" if is_hit else "misses"
    range_text = "" if item.attack_spec.is_melee else f" at {format_distance(distance)}"
    text = f"{attacker.name} {verb} {target_label} with the {item.name}{range_text}"
    state.announce_event(attacker, text, roll)
    return is_hit


def _apply_hit(
    state: RoundState, attacker: Survivor, item: Item, spec: WeaponSpec, victim: Creature, *modifiers: Term
) -> None:
    if spec.effect == "fire":
        ignite_creature(state, victim, attacker)
    elif spec.effect == "stagger":
        victim.is_staggered = True
        state.announce_event(attacker, f"{victim.name} {describe_stagger(state, victim)}.")
    else:
        damage = state.roll_die(attacker, "damage", Term(item.name, spec.damage_modifier), *modifiers)
        apply_damage(state, victim, damage, attacker)


def _consume_shot(state: RoundState, attacker: Survivor, item: Item, spec: WeaponSpec) -> None:
    """Deduct one attack's ammunition and fuel. The amount of fuel is rolled secretly on first use."""
    if spec.shots_per_clip:
        item.loaded_shots -= 1
    if spec.fuel_dice:
        if item.charges is None:
            fuel = Sum.of([state.turn.dice.roll(attacker.name, "fuel", spec.fuel_dice).term()])
            state.turn.tell_gm(f"Attacks' worth of fuel in the {item.name}", attacker.name, fuel)
            item.charges = fuel.total
        item.charges -= 1
    if spec.fuel_dice and item.is_out_of_fuel:
        state.announce_event(
            attacker, f"The {item.name} runs out of fuel. It is a club until it is refuelled."
        )
    elif item.needs_reload:
        state.announce_event(
            attacker, f"The {item.name} {'stalls' if spec.fuel_dice else 'needs reloading'}."
        )


def _ruin_item(state: RoundState, attacker: Survivor, item: Item) -> None:
    """Replace `item` with a club, which is dropped if `attacker` has `MAX_WEAPON_COUNT` weapons."""
    attacker.items = [carried_item for carried_item in attacker.items if carried_item is not item]
    club_name = make_unique_item_name(attacker, item.name)
    club = Item(name=club_name, kind="club", size=item.size, is_stored=item.is_stored, is_ruined=True)
    if len(attacker.weapons) < MAX_WEAPON_COUNT:
        attacker.items.append(club)
        text = f"The {item.name} is ruined for any other use, and now counts as a club."
    else:
        state.world.add_loot(attacker.hex, [club])
        text = f"The {item.name} is ruined. It would be a fifth weapon, so it is left at {attacker.hex}."
    state.announce_event(attacker, text)
