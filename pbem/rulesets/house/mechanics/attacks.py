"""Attacks on monsters by characters and allies."""

import re
from dataclasses import dataclass, replace

from pbem.rules import Dice, Offer, Refusal, Sum, fold
from pbem.rules.names import format_list
from pbem.rules.wording import counted
from pbem.rules.words import Words, trim_punctuation
from pbem.rulesets.house.mechanics.gear import BULLETS, remove_item
from pbem.rulesets.house.mechanics.monsters import match_monsters
from pbem.rulesets.house.mechanics.skills import format_roll_formula, roll_skill, split_skill
from pbem.rulesets.house.mechanics.turns import Action, PersonTurn
from pbem.rulesets.house.mechanics.weapons import (
    FISTS,
    Weapon,
    choose_best_weapon,
    list_carried_weapons,
    match_weapon,
)
from pbem.rulesets.house.models import Character, HouseWorld, Person
from pbem.rulesets.house.rulebook import GRADES, Grade, Outcome

_MAX_PARSED_TARGET_COUNT = 3  # exceeds every weapon's target limit by 1, so excess is detected
_ANY_TARGET_PATTERN = re.compile(r"(?:the)?(?:nearest|closest)?(?:monster)?|any|it|them")  # for folded text


@dataclass
class AttackAction(Action):
    target_names: list[str]  # one element for each attack
    weapon: Weapon
    can_retarget: bool = False  # no specific monster was named, so a second attack may change target

    @classmethod
    def parse_order(cls, world: HouseWorld, character: Character, args: str) -> "AttackAction":
        """Parse `args` such as `Zombie 1 and Zombie 2 with uzi` or `Mummy with torch using Baseball`."""
        words = Words(args)
        once_match = words.take("once")
        twice_match = words.take("twice|x2")
        using_match = words.take(r"using (.+?)(?= with |$)")
        with_match = words.take(r"(?:with|w/) (.*)")
        target_names, can_retarget = _parse_targets(world, words.rest)
        is_far = world.monsters[target_names[0]].is_far
        weapon = _select_weapon(world, character, with_match, using_match, is_far)

        if max(len(target_names), 2 if twice_match else 1) > weapon.attack_count:
            raise Refusal("Only an automatic weapon attacks twice in a turn, and nothing more often.")
        if world.monsters[target_names[-1]].is_far != is_far:
            raise Refusal(f"{format_list(target_names)} are too far apart for one weapon's fire.")
        _validate_bullet_supply(character, weapon, is_far, len(target_names))

        bullet_count = character.count_items(BULLETS)
        cost_per_attack = weapon.get_bullet_cost(is_far)
        can_afford_all_attacks = bullet_count >= weapon.attack_count * cost_per_attack
        if len(target_names) < weapon.attack_count and not once_match and can_afford_all_attacks:
            target_names *= weapon.attack_count
        remarks = []
        if total_cost := len(target_names) * cost_per_attack:
            remarks.append(f"That spends {counted(total_cost, 'bullet')} of your {bullet_count:,}.")
        if weapon.is_skill_guessed:
            remarks.append("The GM has the last word on which skill goes with this weapon.")
        return cls(target_names, weapon, can_retarget, remarks=remarks)

    def format_summary(self, person: Person) -> str:
        distinct_names = list(dict.fromkeys(self.target_names))
        targets_text = format_list(distinct_names)
        if len(distinct_names) < len(self.target_names):
            targets_text += " twice"
        formula = format_roll_formula(person, self.weapon.skill_name)
        return f"Attack {targets_text} with {self.weapon.name} ({formula})"

    def roll_dice(self, person: Person, dice: Dice) -> list[Sum]:
        return [roll_skill(person, self.weapon.skill_name, dice) for _ in self.target_names]

    def apply_effects(self, person_turn: PersonTurn, rolls: list[Sum]) -> None:
        person = person_turn.person
        initial_bullet_count = person.count_items(BULLETS)
        attacked_names = self._resolve_attacks(person_turn, rolls)
        if not attacked_names:
            person_turn.report_result(
                f"{self.target_names[0]} has already fallen, so {person.name} holds back."
            )
            return
        person_turn.has_attacked = True
        if isinstance(person, Character):
            person.has_escaped = False
            person.last_target_name = attacked_names[-1]
        bullet_count = person.count_items(BULLETS)
        if spent_count := initial_bullet_count - bullet_count:
            person_turn.report_result(
                f"{person.name} spends {counted(spent_count, 'bullet')} and has {bullet_count:,} left."
            )
        if self.weapon.is_skill_guessed:
            skill_text = self.weapon.skill_name or "no skill"
            person_turn.report_guess(
                f"{person.name}'s attack with {self.weapon.name} uses {skill_text}.",
                Offer("Change the skill", f"/skill {person.name} SKILL"),
            )

    def _resolve_attacks(self, person_turn: PersonTurn, rolls: list[Sum]) -> list[str]:
        """Resolve each attack that has a living target and enough bullets. Return the targets' names."""
        person = person_turn.person
        world = person_turn.world
        attacked_names: list[str] = []
        for ordered_name, roll in zip(self.target_names, rolls, strict=True):
            target_name = ordered_name
            if self.can_retarget or ordered_name not in attacked_names:
                target_name = _find_living_target(world, ordered_name)
            bullet_cost = self.weapon.get_bullet_cost(world.monsters[target_name].is_far)
            if world.is_living_monster(target_name) and bullet_cost <= person.count_items(BULLETS):
                remove_item(person, BULLETS, bullet_cost)
                self._resolve_attack_roll(person_turn, target_name, roll)
                attacked_names.append(target_name)
        return attacked_names

    def _resolve_attack_roll(self, person_turn: PersonTurn, target_name: str, roll: Sum) -> None:
        grade = person_turn.get_combat_grade(GRADES[person_turn.world.get_monster_kind(target_name).defense])
        outcome = person_turn.record_roll(roll, grade)
        if outcome is Outcome.SUCCESS:
            self._apply_hit(person_turn, target_name, roll, grade)
            return
        attacker_name = person_turn.person.name
        person_turn.report_result(self._format_attack(attacker_name, "misses", target_name), roll)
        secondary_note = "; a secondary success is no hit" if outcome is Outcome.SECONDARY else ""
        person_turn.turn.tell_gm(f"To hit {target_name} takes {grade}{secondary_note}.", attacker_name)

    def _apply_hit(self, person_turn: PersonTurn, target_name: str, roll: Sum, grade: Grade) -> None:
        world = person_turn.world
        attacker_name = person_turn.person.name
        monster = world.monsters[target_name]
        is_fire_hit = world.get_monster_kind(target_name).is_flammable and world.rulings.fire_overrides.get(
            attacker_name, self.weapon.is_incendiary
        )
        hit_count = min(2 if is_fire_hit else 1, monster.remaining_hits)
        monster.remaining_hits -= hit_count
        person_turn.hits_dealt += hit_count

        verb = "hits"
        gm_text = f"To hit {target_name} takes {grade}."
        if is_fire_hit:
            verb = "sets fire to"
            gm_text += " Fire counts double."
        if monster.remaining_hits:
            gm_text += f" It has {counted(monster.remaining_hits, 'hit')} left."
        else:
            verb = "kills"
        person_turn.report_result(self._format_attack(attacker_name, verb, target_name), roll)
        person_turn.turn.tell_gm(gm_text, attacker_name)
        person_turn.award_check_mark(self.weapon.skill_name, grade)
        if not monster.remaining_hits:
            _apply_kill(person_turn, target_name)

    def _format_attack(self, attacker_name: str, verb: str, target_name: str) -> str:
        text = f"{attacker_name} {verb} {target_name}"
        return f"{text} with {self.weapon.name}" if self.weapon.name else text


def _parse_targets(world: HouseWorld, text: str) -> tuple[list[str], bool]:
    """Return the names of the monsters in `text`, and whether the first name matched several monsters."""
    first_living_name = next(world.iterate_living_monsters(), None)
    if not first_living_name:
        raise Refusal("There is no monster to attack.", "/check SKILL")
    if _ANY_TARGET_PATTERN.fullmatch(fold(text)):
        return [first_living_name], True
    phrases = [
        trim_punctuation(phrase) for phrase in re.split(r"(?i),| (?:and|then|&) ", text) if fold(phrase)
    ]
    stem = phrases[0].rstrip("0123456789 ")  # in `Zombie 2, 3`, the `3` means `Zombie 3`
    candidate_lists = [
        match_monsters(world, f"{stem} {phrase}" if phrase.isdecimal() else phrase)
        for phrase in phrases[:_MAX_PARSED_TARGET_COUNT]
    ]
    return [candidates[0] for candidates in candidate_lists], len(candidate_lists[0]) > 1


def _select_weapon(
    world: HouseWorld,
    character: Character,
    with_match: re.Match[str] | None,
    using_match: re.Match[str] | None,
    is_far: bool,
) -> Weapon:
    """Return the weapon that the order's `with` or `using` clause names, or else the best usable weapon.

    A `/skill` ruling overrides the weapon's skill. Otherwise `using` does, if the order has both clauses.
    """
    if weapon_match := with_match or using_match:
        weapon = match_weapon(character, weapon_match[1])
    else:
        weapon = choose_best_weapon(character, character.count_items(BULLETS), is_far)
    ruled_skill_name = world.rulings.attack_skills.get(character.name)
    if ruled_skill_name is not None:
        return replace(weapon, skill_name=ruled_skill_name, is_skill_guessed=False)
    if with_match and using_match:
        proposed_skill_name, _ = split_skill(character, using_match[1])
        return replace(weapon, skill_name=proposed_skill_name, is_skill_guessed=True)
    return weapon


def _validate_bullet_supply(character: Character, weapon: Weapon, is_far: bool, attack_count: int) -> None:
    """Raise a `Refusal` that lists the usable weapons if `character` has too few bullets."""
    bullet_count = character.count_items(BULLETS)
    required_count = attack_count * weapon.get_bullet_cost(is_far)
    if required_count <= bullet_count:
        return
    usable_names = [
        carried_weapon.name
        for carried_weapon in list_carried_weapons(character)
        if carried_weapon.get_bullet_cost(is_far) <= bullet_count
    ]
    raise Refusal(
        f"That attack with the {weapon.name} takes {counted(required_count, 'bullet')}, and {character.name} "
        f"has {bullet_count}. Attack with {format_list([*usable_names, FISTS], 'or')}, or /flee."
    )


def _find_living_target(world: HouseWorld, ordered_name: str) -> str:
    """Return `ordered_name` or, if that monster is dead, any living monster of the same kind and range."""
    if world.is_living_monster(ordered_name):
        return ordered_name
    dead_monster = world.monsters[ordered_name]
    substitute_names = (
        name
        for name, monster in world.monsters.items()
        if monster.remaining_hits
        and monster.kind_name == dead_monster.kind_name
        and monster.is_far == dead_monster.is_far
    )
    return next(substitute_names, ordered_name)


def _apply_kill(person_turn: PersonTurn, target_name: str) -> None:
    """Grant the rewards for killing `target_name`, or set its HP to 0 if it is a hostile ally.

    A level 2 kill grants each living character one advancement roll. A level 3 kill grants two, and grants
    the killer a stat point.
    """
    world = person_turn.world
    level = world.get_monster_kind(target_name).level
    if target_name in world.allies:
        world.allies[target_name].hp = 0
    if level < 2:
        return
    roll_count = level - 1
    for character in world.characters.values():
        if not character.is_dead:
            character.kill_roll_count += roll_count
    person_turn.report_result(
        f"A level {level} kill: everyone earns {counted(roll_count, 'roll')} to /advance a skill."
    )
    if level == 3 and isinstance(person_turn.person, Character):
        person_turn.person.stat_points += 1
        person_turn.report_reward(f"{person_turn.person.name} gains a stat point.")
