"""The interface between the game core and a ruleset.

The core manages rounds, mail and secrets. A ruleset manages a world, and modifies it only in `enrol`,
`remove`, `resolve` and the methods and handlers that receive a `Call`. If one of these raises, the core
discards the world that it passed in.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from pbem.rules.actions import ActionMenu
from pbem.rules.commands import Command
from pbem.rules.dice import Dice, Sum
from pbem.rules.errors import Refusal
from pbem.rules.events import GM, TABLE, Audience, Event, Offer, Tone
from pbem.rules.expressions import RollStats, flatten_roll_stats
from pbem.rules.posts import Order, Post, Reading
from pbem.rules.sheets import Sheet
from pbem.rules.views import Panel, View

StatValues = dict[str, Any]
"""JSON values by lower-case key, as `pbem show --json` prints them."""


class Options(BaseModel):
    """The base class of house rules. Each field is a `/set` key, and its `description` is its help text."""

    model_config = ConfigDict(extra="forbid", validate_assignment=True)


class World(BaseModel):
    """The base class of a ruleset's entire state, which is stored as one JSON document.

    Loading ignores unknown keys. A subclass that also derives from `StoredModel` rejects them.
    """

    version: int = 1  # a stored world with another version is passed to `Ruleset.upgrade`
    options: Options = Options()


WorldT = TypeVar("WorldT", bound=World)


@dataclass(kw_only=True)
class RuleContext(Generic[WorldT]):
    """The base class of `Turn` and `Call`: the world to modify, the dice, and the events emitted so far."""

    world: WorldT
    dice: Dice
    posts: Sequence[Post] = ()  # in the order in which they act
    scene: str = ""  # the GM's public narration for this round
    events: list[Event] = field(default_factory=list)

    def tell_table(self, text: str, about: str = "", sum: Sum | None = None) -> None:
        """Append a public event, which is printed after the post of the character `about`."""
        self.events.append(Event(TABLE, text, about, sum))

    def tell_player(self, name: str, text: str, sum: Sum | None = None, offer: Offer | None = None) -> None:
        """Append an event that only the GMs and the player of the character `name` may see."""
        self.events.append(Event(Audience(character=name), text, name, sum, offer=offer))

    def tell_gm(
        self,
        text: str,
        about: str = "",
        sum: Sum | None = None,
        tone: Tone = Tone.RESULT,
        offer: Offer | None = None,
    ) -> None:
        """Append an event that only the GMs may see. `tone` determines how the draft presents it."""
        self.events.append(Event(GM, text, about, sum, tone, offer))


@dataclass(kw_only=True)
class Turn(RuleContext[WorldT]):
    """The context of `Ruleset.resolve`. `posts` has one post for each character in play."""

    results: dict[str, StatValues] = field(default_factory=dict)  # by character; the core adds `auto`


@dataclass(kw_only=True)
class Call(RuleContext[WorldT]):
    """The context of one command. `posts` is empty unless the command runs as a ruling."""

    args: str = ""  # the text after the command's name
    block: str = ""  # the following lines, if the command takes a block
    character: str = ""  # the sender's character; empty for a GM

    def reply(self, text: str, sum: Sum | None = None) -> None:
        """Append an event for the receipt of the command's sender."""
        audience = Audience(gm=not self.character, character=self.character)
        self.events.append(Event(audience, text, self.character, sum))


@dataclass(frozen=True, slots=True)
class Fight:
    """The status of a fight, for `/odds`."""

    enemies_left: int
    down: Collection[str]  # the names of the characters who can no longer fight
    is_hidden: bool = False  # no enemy is visible to the players, so the fight is not announced
    odds_error: str = ""  # if set, the fight is not simulated, and the GM gets this reason instead


class Ruleset(ABC, Generic[WorldT]):
    """The base class of a game's rules, registered in the entry point group `pbem.rulesets`.

    One instance serves every game, so it must be stateless.
    """

    title: ClassVar[str]  # the game's display name
    credit: ClassVar[str] = ""  # one sentence that names the game's author
    how_to_post: ClassVar[str] = "Write what your character does."  # instructions for players
    stat_roll_template: ClassVar[str] = "d20+{stat}"  # suggested for a `/roll` of a stat without dice
    public_dice: ClassVar[frozenset[str]] = frozenset()  # the dice purposes that players may see and verify
    commands: ClassVar[Sequence[Command]] = ()
    sheet_keys: ClassVar[Sequence[str]] = ()  # the keys that `enrol` reads, other than those of the form
    sheet_terms: ClassVar[Mapping[str, Sequence[str]]] = {}  # by key, the values to find in a prose sheet
    panel_keys: ClassVar[Sequence[str]] = ()  # the labels that `sheet` shows and `enrol` does not read
    world_type: type[WorldT]  # called without arguments to create the world of a new game

    # Storage

    def load(self, document: str) -> WorldT:
        """Parse the JSON `document` as `world_type`, through `upgrade` if its `version` is not current."""
        current_version = self.world_type.model_fields["version"].default
        if document.startswith(f'{{"version":{current_version},'):
            return self.world_type.model_validate_json(document)
        return self.world_type.model_validate(self.upgrade(json.loads(document)))

    def upgrade(self, document: dict[str, Any]) -> dict[str, Any]:
        """Return `document`, a world that was stored with another `version`, in the current format.

        The default implementation raises `ValueError`.
        """
        raise ValueError(f"{self.title} cannot open a world of version {document['version']}")

    # Characters

    @abstractmethod
    def form(self, world: WorldT, dice: Dice) -> tuple[str, str]:
        """Return the character creation instructions and the blank `Key:` lines for an invitation.

        `dice` is specific to the invited address, and `enrol` receives dice that give the same rolls.
        """

    def normalize_sheet(self, text: str, name: str) -> str:
        """Return the submitted `text` as `Key: value` lines. `name` is the character's, if that is known."""
        return text

    @abstractmethod
    def enrol(self, world: WorldT, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        """Add the character `sheet.name` to `world`, and return remarks on how `sheet` was interpreted.

        If the character exists, `sheet` is a revision, which must preserve the gains and losses from play.
        `by_gm` is whether a GM sent the sheet. Raise `Refusal` if `sheet` is invalid.
        """

    def convert_panel(self, world: WorldT, sheet: Sheet) -> Sheet:
        """Return the form's fields for `sheet`, which was copied from the panel of `Ruleset.sheet`.

        The panel's title is the `Name`, and a gauge is `2/3`. The core then drops the fields in `panel_keys`.
        """
        return sheet

    def is_dead(self, world: WorldT, name: str) -> bool:
        """Return whether the character `name` is permanently dead, so its player may create another.

        The default reads `characters`: a true `dead`, or a `state`, `status` or `condition` of "dead".
        """
        stats = self.characters(world).get(name, {})
        states = [str(stats.get(key)).lower() for key in ("state", "status", "condition")]
        return str(stats.get("dead")).lower() in ("true", "yes") or "dead" in states

    @abstractmethod
    def remove(self, world: WorldT, name: str) -> None:
        """Delete the character `name`, and every reference to that character, from `world`."""

    def place_arrivals(self, world: WorldT, names: Sequence[str]) -> None:
        """Update `world` for the characters `names`, who were just moved from another group's world."""

    @abstractmethod
    def adjust(self, call: Call[WorldT], name: str, field: str, change: str) -> None:
        """Handle `/adjust NAME FIELD CHANGE`.

        `name` is the exact name of a character or an enemy. `field` and `change` are unvalidated input.
        """

    # Posts

    def read_post(self, world: WorldT, post: Post) -> Reading:
        """Return the interpretation of `post`, without modifying `world`.

        Raise a `Refusal` that lists the legal choices if an order is illegal.
        """
        return Reading()

    def check_orders(self, world: WorldT, post: Post) -> None:
        """Raise the `Refusal` that `read_post` would, if any. Override it only to be faster than that."""
        self.read_post(world, post)

    def declare_actions(self, world: WorldT, post: Post) -> ActionMenu | None:
        """Return the actions that the prose of `post` may select, without modifying `world`.

        The core reads the prose against the menu, and adds the result to the explicit orders in
        `Post.orders`. If the result is None, the default, the prose is not read.
        """
        return None

    def propose_command(self, world: WorldT, words: str, names: Sequence[str]) -> str:
        """Return the command line that a clause of the GM's prose plainly asks for, or "".

        `words` are in lower case, without punctuation or "please", and have `NAME` for each of `names`.
        """
        return ""

    def is_labelled(self, text: str) -> bool:
        """Return whether `text` is explicitly marked as a post, even in a reply to another player."""
        return False

    def merge(self, earlier: str, later: str) -> str:
        """Return the prose of a post after a second mail adds `later` to `earlier`."""
        return f"{earlier}\n\n{later}".strip()

    def replaces(self, world: WorldT, later: Order, earlier: Order) -> bool:
        """Return whether `later` cancels `earlier`, an order from a previous mail.

        This adds to the replacements that `Command.name`, `Command.group` and `Command.repeats` define.
        """
        return False

    def awaited(self, world: WorldT, name: str) -> bool:
        """Return whether the round waits for the character `name`. If not, a missing post is a pass."""
        return True

    # Rounds

    def set_scene(self, call: Call[WorldT]) -> None:
        """Handle the GM's public narration, `call.scene`, for example by emitting cues."""

    @abstractmethod
    def resolve(self, turn: Turn[WorldT]) -> None:
        """Apply `turn.posts` to `turn.world`, emit events, and fill `turn.results`.

        Never raise `Refusal`: an order that has become impossible fails instead.
        """

    def update_decision(self, world: WorldT, decision: Event) -> Event | None:
        """Return the decision event `decision`, updated for the GM's later changes to `world`.

        Return None if those changes resolve the decision. The core itself removes a decision whose `offer`
        the GM has sent unchanged.
        """
        return decision

    def fight(self, world: WorldT) -> Fight | None:
        """Return the status of the fight that is in progress or has just ended, or None."""
        return None

    def typical_post(self, world: WorldT, name: str) -> Post:
        """Return the post that `/odds` simulates for the character `name`: an ordinary attack."""
        return Post(name, auto=True)

    def end_battle(self, call: Call[WorldT]) -> None:
        """Handle `/endbattle`. Raise `Refusal` if no battle is in progress, as the default always does."""
        raise Refusal("There is no battle to end.")

    # Queries

    @abstractmethod
    def sheet(self, world: WorldT, name: str, audience: Audience) -> Panel:
        """Return the sheet of the character `name`, with only the rows that `audience` may see.

        `TABLE` includes every player and observer.
        """

    @abstractmethod
    def view(self, world: WorldT, audience: Audience) -> View:
        """Return the state of `world` apart from the sheets, with only what `audience` may see."""

    @abstractmethod
    def characters(self, world: WorldT) -> Mapping[str, StatValues]:
        """Return each character's stats by name. Its player may use them in rolls and standing orders."""

    def list_roll_stats(self, world: WorldT, name: str) -> RollStats:
        """Return the stats and named rolls of the character `name`. The default uses `characters`."""
        return RollStats(flatten_roll_stats(self.characters(world).get(name, {})))

    def enemies(self, world: WorldT) -> Mapping[str, StatValues]:
        """Return each enemy's stats by name, including hidden stats."""
        return {}

    def progress(self, world: WorldT, name: str) -> Mapping[str, int]:
        """Return a few public stats of the character `name` by label, which the archive charts by round."""
        return {}
