"""`/kill`, the fields of `/adjust` for a character or an enemy, and the consequences of setting them."""

from difflib import get_close_matches
from functools import partial

from pbem.rules import Call, Refusal, fold
from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.deaths import create_kill_command
from pbem.rules.toolkit.fields import NumberField
from pbem.rules.words import Words
from pbem.rulesets.xrrpg.commands.advancement import raise_level
from pbem.rulesets.xrrpg.mechanics.decay import increase_decay
from pbem.rulesets.xrrpg.mechanics.fights import end_fight
from pbem.rulesets.xrrpg.mechanics.game_time import set_wear
from pbem.rulesets.xrrpg.mechanics.health import heal_character, incapacitate_character, knock_out_character
from pbem.rulesets.xrrpg.models import Character, Enemy, XeonWorld
from pbem.rulesets.xrrpg.rulebook import FATAL_DECAY, MAX_BONUS, MAX_LEVEL, MAX_WEAR, STATS

MAX_ENEMY_BONUS = 1000
MAX_ARMOR_BONUS = 10
MAX_SKILL_NAME_LENGTH = 40

_STAT_ALIASES = {"Vigor": ("vigour",)}
# Stat names from other games, which must not be accepted as new skills.
_NON_SKILL_KEYS = (
    "xp",
    "experience",
    "ac",
    "dc",
    "body",
    "hits",
    "credits",
    "money",
    "gold",
    "ammo",
    "speed",
)


def list_fields(call: Call[XeonWorld], name: str) -> list[NumberField]:
    if enemy := call.world.enemies.get(name):
        return _list_enemy_fields(call, enemy)
    return _list_character_fields(call, call.world.characters[name])


def create_field(call: Call[XeonWorld], name: str, field_text: str) -> NumberField | None:
    """Return the field of a new skill, or None.

    Unless `field_text` has the word `skill`, a name that looks like a typing error is rejected.
    """
    character = call.world.characters.get(name)
    words = Words(field_text.replace(".", " "))
    has_skill_keyword = bool(words.take("(?:new )?skills?"))
    skill = words.rest
    if not character or not skill[:1].isalpha() or len(skill) > MAX_SKILL_NAME_LENGTH:
        return None
    if len(known_skills := find_matching_names(skill, character.skills)) == 1:
        return _build_skill_field(character, known_skills[0])
    field_keys = [fold(field.name) for field in _list_character_fields(call, character)]
    is_doubtful = (
        fold(skill) in _NON_SKILL_KEYS
        or fold(skill.split()[0]) in field_keys
        or get_close_matches(fold(skill), field_keys, cutoff=0.75)
    )
    if fold(skill) in map(fold, STATS) or (is_doubtful and not has_skill_keyword):
        return None
    return _build_skill_field(character, skill[0].upper() + skill[1:])


def _list_enemy_fields(call: Call[XeonWorld], enemy: Enemy) -> list[NumberField]:
    bounds = {"minimum": -MAX_ENEMY_BONUS, "maximum": MAX_ENEMY_BONUS}
    return [
        NumberField("HP", enemy.hp, partial(_set_enemy_hp, call, enemy), restored_value=enemy.max_hp),
        NumberField.bind("DC", enemy, "dc", maximum=MAX_ENEMY_BONUS),
        NumberField.bind("attack bonus", enemy, "attack_bonus", **bounds),
        NumberField.bind("damage bonus", enemy, "damage_bonus", **bounds),
    ]


def _list_character_fields(call: Call[XeonWorld], character: Character) -> list[NumberField]:
    max_stamina = call.world.compute_stamina_limits(character).maximum
    return [
        NumberField(
            "HP",
            character.hp,
            partial(_set_hp, call, character),
            maximum=character.max_hp,
            restored_value=character.hp if character.is_dead else character.max_hp,
        ),
        NumberField("max HP", character.base_max_hp, partial(_set_max_hp, character), minimum=1),
        NumberField.bind("stamina", character, "stamina", maximum=max_stamina, full_value=max_stamina),
        NumberField(
            "spent", character.stamina_spent, partial(_set_spent, call, character), label="spent stamina"
        ),
        NumberField("decay", character.decay, partial(_set_decay, call, character), maximum=FATAL_DECAY),
        NumberField("wear", character.wear, partial(set_wear, call, character), maximum=MAX_WEAR),
        NumberField("level", character.level, partial(raise_level, call, character), maximum=MAX_LEVEL),
        NumberField.bind("armor", character.gear, "flat_armor_bonus", maximum=MAX_ARMOR_BONUS),
        *(_build_stat_field(character, stat) for stat in STATS),
        *(_build_skill_field(character, skill) for skill in character.skills if skill not in STATS),
    ]


def _build_stat_field(character: Character, stat: str) -> NumberField:
    def set_bonus(bonus: int) -> None:
        character.stats[stat] = bonus
        character.has_advanced = True

    return NumberField(
        stat, character.stats[stat], set_bonus, -MAX_BONUS, MAX_BONUS, _STAT_ALIASES.get(stat, ())
    )


def _build_skill_field(character: Character, skill: str) -> NumberField:
    """Return the field for the bonus of `skill`, which may be new to `character`. 0 deletes the skill."""

    def set_bonus(bonus: int) -> str:
        is_new = skill not in character.skills
        if is_new and not bonus:
            raise Refusal(f'{character.name} has no skill called "{skill}".')
        character.skills[skill] = bonus
        character.has_advanced = True
        if not bonus:
            del character.skills[skill]
        return "It is a new skill." if is_new else ""

    return NumberField(skill, character.skills.get(skill, 0), set_bonus, maximum=MAX_BONUS)


def _set_enemy_hp(call: Call[XeonWorld], enemy: Enemy, hp: int) -> None:
    enemy.hp = hp
    enemy.max_hp = max(enemy.max_hp, hp)
    if not hp:
        enemy.clear_states()
        call.world.release_grapples(enemy.name)
    if not call.world.is_in_fight:
        end_fight(call)


def _set_max_hp(character: Character, max_hp: int) -> None:
    character.base_max_hp = max_hp
    character.hp = min(character.hp, character.max_hp)
    character.has_advanced = True


def _set_spent(call: Call[XeonWorld], character: Character, stamina_spent: int) -> None:
    character.stamina_spent = stamina_spent
    call.world.normalize_stamina(character)


def _set_hp(call: Call[XeonWorld], character: Character, hp: int) -> None:
    """Set `hp`. A positive value revives even a dead character, because the GM overrides the rules."""
    character.hp = hp
    if hp:
        character.is_dead = False
        heal_character(call, character, 0)
    elif not character.is_down:
        knock_out_character(call, character)


def _set_decay(call: Call[XeonWorld], character: Character, decay: int) -> None:
    """Set `decay`. An increase rolls the new level's symptoms, and 0 removes all Spirit Decay effects."""
    if decay > character.decay:
        character.decay = decay - 1
        increase_decay(call, character)
    character.decay = decay
    if not decay:
        character.effects = [effect for effect in character.effects if effect.rule == "maimed"]


def _kill(call: Call[XeonWorld], name: str) -> bool:
    if character := call.world.characters.get(name):
        is_alive = not character.is_dead
        character.is_dead = True
        incapacitate_character(call, character)
        return is_alive
    enemy = call.world.enemies[name]
    is_alive = enemy.hp > 0
    _set_enemy_hp(call, enemy, 0)
    return is_alive


KILL_COMMAND = create_kill_command(
    lambda world: (world.characters, world.enemies), _kill, "hp 1", lambda world, name: True
)
