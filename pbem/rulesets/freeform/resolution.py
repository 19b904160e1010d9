"""Resolution of a round: each turn in initiative order, and then the expiry of conditions."""

from pbem.rules import Event, Fight, Offer, Order, Post, Refusal, Tone, Turn
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rules.toolkit.own_adjustments import OWN_ADJUSTMENT_ORDER, apply_own_adjustment
from pbem.rulesets.freeform.actions import find_prose_target, propose_missing_attack
from pbem.rulesets.freeform.mechanics.attacks import (
    build_attack,
    list_attack_lines,
    resolve_attack,
)
from pbem.rulesets.freeform.mechanics.damage import report_event
from pbem.rulesets.freeform.mechanics.initiative import list_turn_order
from pbem.rulesets.freeform.mechanics.missing_figures import describe_missing_figures
from pbem.rulesets.freeform.mechanics.simulation import simulate_turn
from pbem.rulesets.freeform.models import HP, EnemyAttack, FreeformWorld, StatBlock
from pbem.rulesets.freeform.new_attacks import preview_new_attacks
from pbem.rulesets.freeform.orders import (
    ATTACK_ORDER,
    SIMULATED_ORDER,
    DeclaredAttack,
    iterate_active_orders,
    parse_attack_order,
)

MAX_OFFERED_ATTACK_COUNT = 8

_IDLE_ENEMIES_TEXT = "No enemy attacks this round."

_DeclaredAttacks = dict[Order, DeclaredAttack | Refusal]


def resolve_round(ruleset: AdjustableRuleset[FreeformWorld], turn: Turn[FreeformWorld]) -> None:
    world = turn.world
    posts = {post.character: post for post in turn.posts}
    names = list_turn_order(world, posts)
    turn.posts = [posts[name] for name in names if name in posts]
    is_simulated = any(SIMULATED_ORDER in post.orders for post in turn.posts)
    _prepare_attack_lines(ruleset, turn)
    declared_attacks = {name: _declare_attacks(world, post) for name, post in posts.items()}
    fallen_names = {name for name, enemy in world.enemies.items() if enemy.is_down}
    inline_events = _extract_post_events(turn)
    idle_names = []
    for name in names:
        if name in world.enemies and _can_attack(world, name):
            idle_names.append(name)
        turn.events += inline_events.get(name, ())
        if is_simulated:
            simulate_turn(turn, name)
        elif name in posts:
            turn.results[name] = {"rolls": _resolve_post(ruleset, turn, posts[name], declared_attacks[name])}
        for attack in world.enemy_attacks:
            if attack.attacker == name:
                _resolve_enemy_attack(turn, attack)
    if not (is_simulated or world.enemy_attacks):
        _offer_enemy_attacks(turn, idle_names, declared_attacks)
    world.enemy_attacks = []
    _expire_conditions(turn)
    for name, enemy in world.enemies.items():
        enemy.was_down = name in fallen_names
    if world.enemies and all(enemy.is_down for enemy in world.enemies.values()):
        world.initiative = {}


def update_decision(world: FreeformWorld, decision: Event) -> Event | None:
    """Return `decision`, or None if it offers attacks by enemies and no enemy can attack any longer."""
    is_obsolete = decision.text == _IDLE_ENEMIES_TEXT and not any(
        _can_attack(world, name) for name in world.enemies
    )
    return None if is_obsolete else decision


def describe_fight(world: FreeformWorld) -> Fight | None:
    """Return the `Fight`, or None unless a character and a standing enemy each have HP and an attack."""
    enemy_names = [name for name, enemy in world.enemies.items() if _can_fight(enemy) and not enemy.is_down]
    if not enemy_names or not any(map(_can_fight, world.characters.values())):
        return None
    down_names = [name for name, character in world.characters.items() if character.is_down]
    is_hidden = not any(map(world.is_shown, enemy_names))
    return Fight(len(enemy_names), down_names, is_hidden, describe_missing_figures(world))


def _can_fight(stat_block: StatBlock) -> bool:
    return stat_block.find_figure(HP) is not None and bool(list_attack_lines(stat_block))


def _can_attack(world: FreeformWorld, name: str) -> bool:
    """Return whether the enemy `name` is shown, is standing and has an attack line."""
    enemy = world.enemies[name]
    return world.is_shown(name) and not enemy.is_down and bool(list_attack_lines(enemy))


def _offer_enemy_attacks(
    turn: Turn[FreeformWorld], enemy_names: list[str], declared_attacks: dict[str, _DeclaredAttacks]
) -> None:
    """Offer the GM one `/attack` for `enemy_names`, whose targets are first the characters who attacked."""
    targets = [name for name, character in turn.world.characters.items() if not character.is_down]
    targets.sort(key=lambda name: not declared_attacks.get(name))
    attackers = enemy_names[:MAX_OFFERED_ATTACK_COUNT]
    if attackers and targets:
        command = f"/attack {format_enemy_names(attackers)} at {', '.join(targets[: len(attackers)])}"
        turn.tell_gm(_IDLE_ENEMIES_TEXT, tone=Tone.DECISION, offer=Offer("Have them attack", command))


def _prepare_attack_lines(ruleset: AdjustableRuleset[FreeformWorld], turn: Turn[FreeformWorld]) -> None:
    for post in turn.posts:
        if post.character in turn.world.characters:
            _add_attack_lines(ruleset, turn, post)
            _offer_missing_attack(turn, post)


def _add_attack_lines(
    ruleset: AdjustableRuleset[FreeformWorld], turn: Turn[FreeformWorld], post: Post
) -> None:
    """Add the attack lines that `post` declares to its sheet, so that its attack orders can use them."""
    name = post.character
    try:
        world = preview_new_attacks(ruleset, turn.world, post)
    except Refusal as refusal:
        turn.tell_gm(f"{name}'s new attack is not added. {refusal.message}", name, tone=Tone.DECISION)
    else:
        turn.world.characters[name] = world.characters[name]


def _offer_missing_attack(turn: Turn[FreeformWorld], post: Post) -> None:
    name = post.character
    if command := propose_missing_attack(turn.world, post):
        offer = Offer("Add one and roll it", f"/act {name} {command}")
        turn.tell_gm(f"{name} attacks, but has no attack line.", name, tone=Tone.DECISION, offer=offer)


def _extract_post_events(turn: Turn[FreeformWorld]) -> dict[str, list[Event]]:
    """Remove the events of the posts' inline rolls, and return them by character."""
    events_by_name: dict[str, list[Event]] = {post.character: [] for post in turn.posts}
    other_events: list[Event] = []
    for event in turn.events:
        events_by_name.get(event.about, other_events).append(event)
    turn.events[:] = other_events
    return events_by_name


def _declare_attacks(world: FreeformWorld, post: Post) -> _DeclaredAttacks:
    """Parse the attack orders of `post` before any turn, so that no other turn can change their targets."""
    attacks: _DeclaredAttacks = {}
    for order in iterate_active_orders(post):
        if order.name != ATTACK_ORDER.name:
            continue
        try:
            declared = parse_attack_order(world, post.character, order.args)
        except Refusal as refusal:
            attacks[order] = refusal
        else:
            target = declared.target or find_prose_target(world, post, declared.weapon)
            attacks[order] = declared._replace(target=target)
    return attacks


def _resolve_post(
    ruleset: AdjustableRuleset[FreeformWorld],
    turn: Turn[FreeformWorld],
    post: Post,
    attacks: _DeclaredAttacks,
) -> list[int]:
    """Execute the orders of `post`, and return the totals of all its rolls."""
    name = post.character
    totals = [] if post.vetoed else list(post.rolls)
    if post.by_default and not turn.world.combatants.get(name, StatBlock()).is_down:
        turn.tell_table(f"{name} follows along.", about=name)
    for order in iterate_active_orders(post):
        try:
            if order.name == OWN_ADJUSTMENT_ORDER.name:
                apply_own_adjustment(ruleset, turn, name, order)
            else:
                totals += _resolve_attack_order(turn, name, attacks[order])
        except Refusal as refusal:
            turn.tell_gm(f'{name}\'s "{order}" is not done. {refusal.message}', name, tone=Tone.DECISION)
    return totals


def _resolve_attack_order(
    turn: Turn[FreeformWorld], name: str, declared: DeclaredAttack | Refusal
) -> list[int]:
    if isinstance(declared, Refusal):
        raise declared
    attack = declared.build_attack(turn.world, name)
    totals: list[int] = []
    for _ in range(declared.repeat_count):
        if _is_attack_cancelled(turn, name, declared.target):
            _offer_other_target(turn, name, declared.weapon, "target fell before the attack")
            break
        totals += resolve_attack(turn, name, attack, declared.target)
    if not declared.target:
        _offer_other_target(turn, name, declared.weapon, "attack has no clear target, so it hurts nobody")
    return totals


def _is_attack_cancelled(turn: Turn[FreeformWorld], attacker: str, target: str) -> bool:
    """Return whether `attacker` or `target` is down, and report that. The attack is never retargeted."""
    combatants = turn.world.combatants
    is_public = turn.world.is_shown(attacker)
    if combatants[attacker].is_down:
        report_event(turn, is_public, f"{attacker} is down, and does not attack.", attacker)
    elif target and combatants[target].is_down:
        report_event(turn, is_public, f"{target} is already down, so {attacker} holds back.", attacker)
    else:
        return False
    return True


def _offer_other_target(turn: Turn[FreeformWorld], name: str, weapon: str, problem: str) -> None:
    world = turn.world
    targets = [
        target for target, enemy in world.enemies.items() if world.is_shown(target) and not enemy.is_down
    ]
    if targets and not world.characters[name].is_down:
        offer = Offer(f"Attack {targets[0]} instead", f"/act {name} /attack {targets[0]} with {weapon}")
        turn.tell_gm(f"{name}'s {problem}.", name, tone=Tone.DECISION, offer=offer)


def _resolve_enemy_attack(turn: Turn[FreeformWorld], declared: EnemyAttack) -> None:
    if _is_attack_cancelled(turn, declared.attacker, declared.target):
        return
    try:
        attack = build_attack(
            turn.world, turn.world.enemies[declared.attacker], declared.weapon, declared.modifiers
        )
    except Refusal as refusal:
        turn.tell_gm(f"{declared.attacker} does not attack. {refusal.message}", tone=Tone.DECISION)
    else:
        resolve_attack(turn, declared.attacker, attack, declared.target)


def _expire_conditions(turn: Turn[FreeformWorld]) -> None:
    for name, stat_block in turn.world.combatants.items():
        for condition, round_count in list(stat_block.conditions.items()):
            if round_count == 1:
                del stat_block.conditions[condition]
                is_public = turn.world.is_shown(name) and not stat_block.is_down
                report_event(turn, is_public, f"{name} is no longer {condition}.", "")
            elif round_count:
                stat_block.conditions[condition] = round_count - 1
