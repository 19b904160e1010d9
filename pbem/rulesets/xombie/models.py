"""The stored world. Each `alias` is the field's key in the stored JSON document."""

import re
from typing import Any, Literal

from pydantic import Field, field_validator

from pbem.rules import Options, Refusal, StoredModel, fold
from pbem.rules.ruleset import RuleContext
from pbem.rules.toolkit.checks import CheckWorld
from pbem.rules.toolkit.quantities import singularize_noun
from pbem.rulesets.xombie.rulebook import RULEBOOK

TraitKind = Literal["Attribute", "Defect", "Skill"]

# Stored keys of `Character.fight_counters`.
KNOCKOUT_COUNTER = "knockouts"
PREVIOUS_ACTION_COUNTER = "previous_actions"  # the number of actions in the character's previous post


class Weapon(StoredModel):
    name: str
    weapon_class: str = Field(alias="weight")
    owner: str = ""  # the character who gets the full bonus; for others it counts as a found weapon
    is_bought: bool = Field(default=False, alias="bought")  # bought with creation points
    plus_bonus: int = Field(default=0, alias="plus")
    is_gun: bool = Field(default=False, alias="gun")
    required_muscle: int = Field(default=0, alias="muscle")  # raises the class's requirement
    shot_capacity: int | None = Field(default=None, alias="shots")
    shots_fired: int = Field(default=0, alias="fired")
    is_held: bool = Field(default=False, alias="held")
    is_free_to_draw: bool = Field(default=False, alias="at_hand")  # the weapon was just caught or displaced

    @property
    def is_ranged(self) -> bool:
        return self.weapon_class.endswith("Ranged")


class CustomTraitDefinition(StoredModel):
    """A trait that the GM defined with `/trait`."""

    name: str
    kind: TraitKind
    points: int = 0
    attack_bonus: int = Field(default=0, alias="attack")
    flair_bonus: int = Field(default=0, alias="flair")
    condition: str = Field(default="", alias="when")  # if set, the bonuses apply only while it is active
    description: str = Field(default="", alias="text")


class TraitEntry(StoredModel):
    """One trait on a character's sheet."""

    name: str  # a `Trait.name`, or the name of a custom trait
    points: int
    detail: str = ""
    weapon_name: str = Field(default="", alias="weapon")  # the weapon that the trait is bound to
    is_learned: bool = Field(default=False, alias="learned")  # acquired in play, not with creation points
    custom_definition: CustomTraitDefinition | None = Field(default=None, alias="custom")


class Character(StoredModel):
    """A player character. A `stat` parameter or key is "muscle", "synapse" or "max_body"."""

    name: str
    is_variant: bool = Field(default=False, alias="variant")
    body: int
    max_body: int
    muscle: int
    synapse: int
    level: int = 1
    flair: int = 0
    xp: int = 0
    is_dead: bool = Field(default=False, alias="dead")
    traits: list[TraitEntry] = []
    weapons: list[Weapon] = []
    gear: list[str] = []
    description: dict[str, str] = {}

    # Stat points gained in play, which a revised sheet retains.
    gained_stats: dict[str, int] = Field(default={}, alias="gained")
    earned_points: int = 0  # the points that a veteran's sheet spends beyond the creation points
    impaired_stats: dict[str, int] = Field(default={}, alias="impaired")  # permanent losses from a Defect
    rotted_stats: dict[str, int] = Field(default={}, alias="rotted")  # losses that embalming fluid restores
    starvation_damage: int = Field(default=0, alias="starved")  # not healed by rest, dressing or fluid

    injection_count: int = Field(default=0, alias="injections")
    minutes_since_injection: int = Field(default=0, alias="since_injection")
    needs_vat: bool = False
    extra_doses: int = 0  # the number of ineffective injections before the character revives
    rest_minutes: int = Field(default=0, alias="rested")  # progress toward the next point of Body
    # Rounds of First Aid toward the next point of Body.
    treatment_rounds: int = Field(default=0, alias="tended")
    has_new_dressing: bool = Field(default=False, alias="dressed")  # applied in this round
    rounds_until_healing: int = Field(default=0, alias="mending")  # until a dressing restores Body

    trait_counters: dict[str, int] = Field(default={}, alias="marks")  # persistent state, by trait name
    fight_counters: dict[str, int] = Field(default={}, alias="fight")  # cleared when the next fight starts
    recent_fingerprints: list[str] = Field(default=[], alias="moves")  # for detecting a repeated action
    cue_cooldowns: dict[str, int] = Field(default={})  # by trait, the rounds for which its cue is suppressed
    round_purchases: list[str] = Field(default=[])  # the stats and Skills bought with XP in this round

    @property
    def is_standing(self) -> bool:
        return self.body > 0

    @property
    def bought_body(self) -> int:
        """Body as written on the sheet, excluding a Variant's free point and points gained in play."""
        free_body = 1 if self.is_variant else 0
        return self.max_body - free_body - self.gained_stats.get("max_body", 0)

    @property
    def healable_damage(self) -> int:
        return 0 if self.is_dead else max(self.max_body - self.starvation_damage - self.body, 0)

    @property
    def held_weapons(self) -> list[Weapon]:
        return [weapon for weapon in self.weapons if weapon.is_held]

    def get_base_stat(self, stat: str) -> int:
        return {"muscle": self.muscle, "synapse": self.synapse, "max_body": self.max_body}[stat]

    def get_effective_stat(self, stat: str) -> int:
        """Return `stat` after impairment and rot, with a minimum of 0."""
        loss = self.impaired_stats.get(stat, 0) + self.rotted_stats.get(stat, 0)
        return max(self.get_base_stat(stat) - loss, 0)

    def add_stat_points(self, stat: str, points: int) -> None:
        """Add `points`, which may be negative, to `stat`, and record them in `gained_stats`."""
        match stat:
            case "muscle":
                self.muscle += points
            case "synapse":
                self.synapse += points
            case "max_body":
                self.max_body += points
            case _:
                raise KeyError(stat)
        increment_counter(self.gained_stats, stat, points)

    def has_trait(self, trait_name: str) -> bool:
        return any(entry.name == trait_name for entry in self.traits)

    def restore_body(self, max_points: int) -> int:
        """Heal up to `max_points` of Body, and return the number of points restored."""
        restored_points = min(max_points, self.healable_damage)
        self.body += restored_points
        return restored_points


class Enemy(StoredModel):
    name: str
    is_named: bool = Field(default=False, alias="named")
    points: int  # for a Named enemy, its Body
    max_points: int = Field(alias="full")
    threat: int
    is_living: bool = Field(default=False, alias="living")

    @property
    def display_name(self) -> str:
        return "the Horde" if self.name == "Horde" else self.name

    @property
    def points_label(self) -> str:
        return "Body" if self.is_named else "points"

    def select_verb(self, singular_form: str, plural_form: str) -> str:
        """Return the verb form that agrees with `name`. Only a horde's name can be plural."""
        is_plural = not self.is_named and singularize_noun(self.name) != self.name
        return plural_form if is_plural else singular_form


class Battle(StoredModel):
    round_number: int = Field(default=1, alias="round")
    is_over: bool = Field(default=False, alias="over")
    was_won: bool = False  # Victory Awards were proposed, even if a revived enemy reopened the battle
    death_blows: dict[str, str] = {}  # by character name, the enemy on which they have earned a Death Blow
    defeated_this_round: list[str] = Field(default=[], alias="just_fallen")  # enemy names
    style_scores: dict[str, int] = Field(default={}, alias="style")  # by character name, from their grades
    prop_counts: dict[str, int] = Field(default={}, alias="scenery")  # by character name
    casualty_names: list[str] = []  # the characters who were knocked out or killed, even if since replaced


class PitFight(StoredModel):
    """A fight between copies of two characters, so that it changes neither sheet."""

    fighters: dict[str, Character]
    round_number: int = Field(default=1, alias="round")
    carried_flair: dict[str, int] = Field(default={}, alias="momentum")  # added to a fighter's next Attack


class Award(StoredModel):
    name: str
    recipients: list[str] = Field(alias="to")
    flair: int = 0
    xp: int = 0
    explanation: str = Field(default="", alias="working")
    proposal_count: int = Field(default=0, alias="offers")  # the number of drafts that have proposed it


class Ruling(StoredModel):
    """The GM's rulings on one post of the open round."""

    grades: list[int] = []
    corrections: dict[str, int] = Field(default={}, alias="deeds")  # action counts, by `/correct` keyword
    weapon_name: str = Field(default="", alias="weapon")
    target_name: str = Field(default="", alias="target")
    ally_name: str = Field(default="", alias="ally")
    applies_luck: bool = Field(default=False, alias="luck")
    hallucination: str = ""


class HouseRules(Options, StoredModel):
    banned: list[str] = Field(default=[], description="traits that nobody may take, with commas between")
    variants: bool = Field(default=True, description="whether a character may be a Variant")
    lethal: bool = Field(default=False, description="whether 0 Body kills")
    pvp: bool = Field(default=False, description="whether players may fight each other to first blood")
    ammunition: int = Field(
        default=0, ge=0, le=1000, description="shots in a Heavy Ranged weapon; 0 for no limit"
    )
    found_super_heavy: int = Field(
        default=RULEBOOK.weapon_classes["Super Heavy Ranged"].found_bonus,
        ge=0,
        le=100,
        description="Flair from a found Super Heavy Ranged weapon",
    )
    injections: int = Field(default=4, ge=0, le=100, description="injections that a new Variant carries")

    @field_validator("banned", mode="before")
    @classmethod
    def _parse_trait_names(cls, value: Any) -> Any:
        # Imported here because the traits import this module.
        from pbem.rulesets.xombie.mechanics.traits import match_trait_name

        names = re.split(r"[,;]|\band\b", value) if isinstance(value, str) else value
        if not isinstance(names, list):
            return names
        try:
            return [match_trait_name(str(name)) for name in names if fold(str(name)) not in ("", "none")]
        except Refusal as refusal:
            raise ValueError(refusal.message) from None


class XombieWorld(CheckWorld, StoredModel):
    options: HouseRules = HouseRules()
    characters: dict[str, Character] = Field(default={})
    enemies: dict[str, Enemy] = Field(default={})
    battle: Battle | None = None  # retained for one round after it is over
    # A battle was won since the last round opened.
    has_new_victory: bool = Field(default=False, alias="victory")
    pit_fight: PitFight | None = Field(default=None, alias="pit")
    conditions: list[str] = Field(default=[])
    # Conditions set on this draft, which persist after its fight ends.
    new_conditions: list[str] = Field(default=[])
    scene_stems: list[str] = Field(default=[], alias="props")  # from the latest narration
    elapsed_minutes: int = Field(default=0, alias="clock")  # game time
    pending_awards: list[Award] = Field(default=[], alias="awards")
    custom_traits: dict[str, CustomTraitDefinition] = Field(default={})
    rulings: dict[str, Ruling] = Field(default={})

    @property
    def active_battle(self) -> Battle | None:
        return self.battle if self.battle and not self.battle.is_over else None

    @property
    def standing_enemies(self) -> list[Enemy]:
        return [enemy for enemy in self.enemies.values() if enemy.points] if self.active_battle else []

    def get_reachable_characters(self, character_name: str) -> dict[str, Character]:
        """Return the characters that `character_name` can affect, by name: in a pit fight, the copies."""
        if self.pit_fight and character_name in self.pit_fight.fighters:
            return self.pit_fight.fighters
        return self.characters

    def get_acting_character(self, character_name: str) -> Character:
        """Return the `Character` that the post of `character_name` modifies: in a pit fight, the copy."""
        return self.get_reachable_characters(character_name)[character_name]

    def has_death_blow(self, character_name: str) -> bool:
        """Return whether the next post of `character_name` is a Death Blow."""
        battle = self.active_battle
        return battle is not None and character_name in battle.death_blows

    def get_or_create_ruling(self, character_name: str) -> Ruling:
        return self.rulings.setdefault(character_name, Ruling())


XombieContext = RuleContext[XombieWorld]


def increment_counter(counters: dict[str, int], key: str, amount: int = 1) -> int:
    """Add `amount` to `counters[key]`, which defaults to 0, and return the new value."""
    counters[key] = counters.get(key, 0) + amount
    return counters[key]
