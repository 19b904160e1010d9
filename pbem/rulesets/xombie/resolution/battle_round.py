"""Resolution of one round of a battle. Traits take part only through their hooks."""

from pbem.rules import Post, Tone, Turn
from pbem.rulesets.xombie.mechanics.assists import execute_assists, infer_assist_ally
from pbem.rulesets.xombie.mechanics.attack import compute_result, roll_attack
from pbem.rulesets.xombie.mechanics.battles import END_BATTLE_OFFER, finish_battle_if_won
from pbem.rulesets.xombie.mechanics.flair import report_flair, score_flair
from pbem.rulesets.xombie.mechanics.health import apply_wound
from pbem.rulesets.xombie.mechanics.move import Assist, Move
from pbem.rulesets.xombie.mechanics.traits import can_act
from pbem.rulesets.xombie.mechanics.wielding import apply_weapon_use
from pbem.rulesets.xombie.models import PREVIOUS_ACTION_COUNTER, Battle, Character, Enemy, XombieWorld
from pbem.rulesets.xombie.moves.builder import parse_move, select_target
from pbem.rulesets.xombie.orders import find_pvp_opponent, takes_part_in_battle
from pbem.rulesets.xombie.resolution.inference_report import report_inferences, report_retreat


class BattleRoundResolver:
    """Resolves one round of a battle.

    The constructor parses every post, so that gunfire and Human Shields apply in any posting order.
    """

    def __init__(self, turn: Turn[XombieWorld], battle: Battle) -> None:
        self._turn = turn
        self._world = turn.world
        self._battle = battle
        self._absent_names = {post.character for post in turn.posts if post.auto or post.passed}
        self._moves = {move.character_name: move for move in map(self._parse_post, turn.posts) if move}
        self._unused_shields = [
            (move.character, infer_assist_ally(move, action))
            for move in self._moves.values()
            for action in move.list_assists(Assist.HUMAN_SHIELD)
        ]

    def resolve_moves(self) -> None:
        """Resolve the moves in posting order, and then advance or finish the battle."""
        pending_death_blows = self._battle.death_blows
        self._battle.death_blows = {}
        has_gunfire = any(move.uses_gun for move in self._moves.values())
        for name in list(self._moves):
            move = self._moves[name]  # an earlier Toss Item may have replaced the move
            move.has_gunfire = has_gunfire
            if move.is_death_blow:
                enemy = self._world.enemies[pending_death_blows.pop(name)]
                self._turn.tell_table(f"{name} deals {enemy.display_name} the Death Blow!", name)
                self._record_flair(move)
            else:
                self._resolve_move(move)
        for name, enemy_name in pending_death_blows.items():
            self._turn.tell_table(f"{enemy_name} falls, with no last flourish from {name}.", name)
        for post in self._turn.posts:
            report_retreat(post, self._turn)
        self._finish_round()

    def _parse_post(self, post: Post) -> Move | None:
        """Return the move of `post`, or `None` if it takes no part in the battle."""
        character = self._world.characters[post.character]
        has_death_blow = post.character in self._battle.death_blows
        if post.passed or post.vetoed or find_pvp_opponent(self._world, post):
            return None
        if not (can_act(character) or has_death_blow) or not takes_part_in_battle(self._world, post):
            return None
        if post.auto and (has_death_blow or not self._world.standing_enemies):
            return None
        move = parse_move(self._world, character, post)
        if move.is_fully_vetoed:
            self._turn.tell_table("With every action vetoed, nothing comes of this post.", character.name)
            return None
        return move

    def _resolve_move(self, move: Move) -> None:
        turn = self._turn
        name = move.character_name
        select_target(move)
        for recipient_name in execute_assists(move, turn):
            self._reparse_move(recipient_name)
        report_inferences(move, turn)
        if move.is_unnoticed:
            turn.tell_table(f"The dead take {name} for one of their own.", name)
        elif not move.get_corrected_flag("attack", True):
            turn.tell_table(f"{name} makes no attack.", name)
        elif move.target and move.target.points:
            self._resolve_attack(move, move.target)
        elif move.target:
            verb = move.target.select_verb("is", "are")
            turn.tell_table(f"By now {move.target.display_name} {verb} down, so there is no roll.", name)
        apply_weapon_use(move, turn)
        if not move.post.auto:
            move.character.fight_counters[PREVIOUS_ACTION_COUNTER] = len(move.counted_actions)
        self._record_flair(move)
        for trait in move.traits:
            trait.on_move_resolved(move, turn)

    def _reparse_move(self, character_name: str) -> None:
        """Parse the post of `character_name` again, so that it can use a weapon that was just received."""
        move = self._moves.get(character_name)
        if move and not move.single_grade_reason:
            self._moves[character_name] = parse_move(self._world, move.character, move.post)

    def _resolve_attack(self, move: Move, enemy: Enemy) -> None:
        turn = self._turn
        name = move.character_name
        attack = roll_attack(move, turn)
        turn.tell_table(f"Attack on {enemy.display_name}", name, attack)
        threat_roll = turn.dice.roll(name, "threat", enemy.threat)
        final_attack, result = compute_result(move, attack.total, threat_roll.term(), turn)
        damage = max(result.total, 0)
        if enemy.is_named:
            damage = min(damage, 1)
        turn.results[name] |= {"attack": final_attack, "threat": threat_roll.total, "damage": damage}
        previous_points = enemy.points
        enemy.points = max(previous_points - damage, 0)
        gm_summary = f"Threat rolls {threat_roll.total}"
        if damage:
            points_change = f"from {previous_points} to {enemy.points} {enemy.points_label}"
            gm_summary += f", and {enemy.display_name} {enemy.select_verb('goes', 'go')} {points_change}"
        turn.tell_gm(gm_summary, name, result)
        if damage:
            turn.tell_table(f"{damage} damage to {enemy.display_name}.", name)
            if not enemy.points:
                self._defeat_enemy(move, enemy)
        elif result.total < 0:
            victim = self._consume_shield(move.character) or move.character
            apply_wound(victim, turn, name, can_kill=victim.name not in self._absent_names)
        else:
            turn.tell_table("A stand-off: nobody is hurt.", name)

    def _defeat_enemy(self, move: Move, enemy: Enemy) -> None:
        name = move.character_name
        self._battle.defeated_this_round.append(enemy.name)
        if enemy.is_named and move.can_earn_death_blow and not move.post.auto:
            self._battle.death_blows[name] = enemy.name
            self._turn.tell_table(f"{enemy.name} is beaten, and {name} gets to finish the job.", name)
            self._turn.tell_player(
                name, f"You have earned the Death Blow on {enemy.name}. Reply to the round's mail to deal it."
            )
        else:
            self._turn.tell_table(f"That is the end of {enemy.display_name}.", name)

    def _consume_shield(self, victim: Character) -> Character | None:
        """Consume a Human Shield that covers `victim`, and return the protector, or None.

        A Human Shield that names no ally covers every other character.
        """
        if not victim.is_standing:
            return None
        for index, (protector, protected_ally) in enumerate(self._unused_shields):
            is_victim_covered = protected_ally is None or protected_ally is victim
            if is_victim_covered and protector.is_standing and protector is not victim:
                del self._unused_shields[index]
                self._turn.tell_table(
                    f"Human Shield: {protector.name} takes the blow for {victim.name}.", victim.name
                )
                return protector
        return None

    def _record_flair(self, move: Move) -> None:
        """Store the Flair of `move` in the results.

        The Flair is added to the character after the round, so that bonuses use the starting level.
        """
        flair = score_flair(move, self._turn)
        self._turn.results[move.character_name]["flair"] = flair.total
        report_flair("Flair", move, flair, self._turn)

    def _finish_round(self) -> None:
        battle = self._battle
        battle.round_number += 1
        battle.defeated_this_round = []
        finish_battle_if_won(self._turn)
        if not battle.is_over and not battle.death_blows and self._is_party_defeated():
            self._turn.tell_gm(
                "Everyone is knocked out. End the battle when you have told what becomes of them.",
                tone=Tone.DECISION,
                offer=END_BATTLE_OFFER,
            )

    def _is_party_defeated(self) -> bool:
        party = [self._world.characters[post.character] for post in self._turn.posts]
        return bool(party) and not any(
            can_act(character) or character.has_new_dressing for character in party
        )
