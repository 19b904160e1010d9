"""The `Trait` base class. Every hook is a no-op by default, so the resolver refers to no specific trait."""

import re
from collections.abc import Iterable
from typing import ClassVar

from pbem.rules import Post, Term
from pbem.rulesets.xombie.mechanics.move import Move
from pbem.rulesets.xombie.mechanics.weapons import EffectiveWeapon
from pbem.rulesets.xombie.models import Character, TraitEntry, TraitKind, Weapon, XombieContext, XombieWorld


def _has_word_match(pattern: str, text: str) -> bool:
    # Equivalent to `\b` with `re.IGNORECASE`, which is several times slower.
    return bool(re.search(rf"\W(?:{pattern})", f" {text.lower()}"))


class Trait:
    """The behaviour of a character's `TraitEntry`. Register each subclass in `catalogue.py`."""

    name: str  # stored in `TraitEntry.name`, in the `banned` option and as a counter key: never change it
    kind: TraitKind
    description: ClassVar[str]  # shown by `/traits NAME`
    point_options: ClassVar[tuple[int, ...]]  # the cost, or a Defect's refund, of each version
    aliases: ClassVar[tuple[str, ...]] = ()
    required_species: ClassVar[str] = ""  # "Living", "Variant", or "" for either
    is_repeatable: ClassVar[bool] = False
    command_names: ClassVar[tuple[str, ...]] = ()  # the player commands that the trait enables

    # The GM receives `cue_text` when the narration or the player's post matches the corresponding pattern.
    # A pattern is in lower case, and matches at the start of a word.
    cue_text: str = ""
    scene_cue_pattern: ClassVar[str] = ""
    post_cue_pattern: ClassVar[str] = ""

    # Defaults that a trait may raise. A character has the maximum over their traits.
    hand_count: ClassVar[int] = 1
    healing_interval_hours: ClassVar[int] = 12
    injection_interval_hours: ClassVar[int] = 6
    dressing_delay_rounds: ClassVar[int] = 0

    decaying_stat: ClassVar[str] = ""  # the stat that rot reduces in addition to Body
    impairs_stats: ClassVar[bool] = False  # the trait sets `impaired_stats` while it is on the sheet
    luck_modifier: ClassVar[int] = 0  # added to a Result by `/luck`
    wins_ties: ClassVar[bool] = False

    def __init__(self, entry: TraitEntry, character: Character) -> None:
        self.entry = entry
        self.character = character

    def build_terms(self, value: int) -> list[Term]:
        """Return a list of one `Term` with `value`, labelled with the trait's name."""
        return [Term(self.name, value)]

    # Sheet hooks

    def on_acquired(self) -> None:
        """Apply permanent effects idempotently. Raise `Refusal` if the character may not have the trait."""

    def can_ignore_requirements(self, weapon: Weapon) -> bool:
        return False

    def is_weapon_bound(self, weapon: Weapon) -> bool:
        """Return whether `weapon` can be neither tossed nor displaced from the character's hand."""
        return False

    def build_prompts(self, world: XombieWorld) -> Iterable[str]:
        """Return the reminders to show to the player before they post."""
        return ()

    def list_trigger_conditions(self) -> list[str]:
        """Return the conditions that the trait's cue asks the GM to set."""
        return []

    def is_cue_triggered(self, scene_text: str, post_text: str) -> bool:
        searches = ((self.scene_cue_pattern, scene_text), (self.post_cue_pattern, post_text))
        return any(pattern and _has_word_match(pattern, text) for pattern, text in searches)

    # Fight hooks, in call order

    def can_act_while_down(self) -> bool:
        """Return whether the character may act at 0 Body."""
        return False

    def is_free_to_draw(self, weapon: Weapon) -> bool:
        return False

    def modify_move(self, move: Move) -> None:
        """Modify `move` after it is parsed. Receipts also call this, so it must not change the world."""

    def modify_weapon(self, move: Move, effective_weapon: EffectiveWeapon) -> None:
        """Change the class or ownership with which a weapon counts in `move`."""

    def count_extra_dice(self, move: Move) -> int:
        return 0

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return ()

    def roll_tie_break(self, move: Move, context: XombieContext) -> Term | None:
        """Return a roll to add to an Attack whose Result is 0, or `None`."""
        return None

    def on_knocked_out(self) -> None:
        """Called when the character loses their last point of Body during a battle."""

    def build_flair_override(self, move: Move) -> list[Term] | None:
        """Return the Flair terms that replace all grades and bonuses, or `None`."""
        return None

    def build_flair_terms(self, move: Move) -> Iterable[Term]:
        return ()

    def on_move_resolved(self, move: Move, context: XombieContext) -> None:
        """Called after the Attack and Flair of `move` have been computed."""

    # Other hooks

    def execute_orders(self, post: Post, context: XombieContext) -> None:
        """Execute the orders of `post` that are in `command_names` and need no roll."""

    def on_noncombat_round(self, context: XombieContext) -> None:
        """Called when a round without a battle or a pit fight is resolved."""

    def on_time_advanced(self, minutes: int, context: XombieContext) -> None:
        """Called when the GM advances game time by `minutes`."""


class Attribute(Trait):
    kind: TraitKind = "Attribute"


class Defect(Trait):
    kind: TraitKind = "Defect"


class Skill(Trait):
    kind: TraitKind = "Skill"


class CustomTrait(Trait):
    """The behaviour of a trait that the GM defined with `/trait`."""

    def __init__(self, entry: TraitEntry, character: Character) -> None:
        super().__init__(entry, character)
        assert entry.custom_definition
        self.definition = entry.custom_definition
        self.name = entry.name
        self.kind = self.definition.kind
        self.cue_text = self.definition.description or "it may apply here"

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(self.definition.attack_bonus) if self._is_active(move) else ()

    def build_flair_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(self.definition.flair_bonus) if self._is_active(move) else ()

    def is_cue_triggered(self, scene_text: str, post_text: str) -> bool:
        folded_text = f"{scene_text}\n{post_text}".casefold()
        keywords = (self.name, self.definition.condition)
        return any(keyword and keyword.casefold() in folded_text for keyword in keywords)

    def _is_active(self, move: Move) -> bool:
        return not self.definition.condition or move.is_under_condition(self.definition.condition)
