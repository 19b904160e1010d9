"""The menu of actions that a ruleset declares to the prose reader for one character."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

MAX_TARGET_COUNT = 200  # the maximum size of a menu; prose that names an omitted enemy prompts a question


class ToolKind(StrEnum):
    """How a tool is used in an attack, which determines the verbs that select the tool."""

    GUN = "gun"
    BLADE = "blade"
    BLUNT = "blunt"
    THROWN = "thrown"
    MAGIC = "magic"
    UNARMED = "unarmed"


@dataclass(frozen=True, slots=True)
class Target:
    """The object of an action, which fills `{target}` in an order."""

    name: str
    aliases: tuple[str, ...] = ()  # other nouns and adjectives that refer to this target
    argument: str | None = None  # the text for `{target}`; by default `name`
    is_crowd: bool = False  # a horde, whose members a post may describe in any way


@dataclass(frozen=True, slots=True)
class Tool:
    """A weapon or an item that an action can be done with. It fills `{tool}` in an order."""

    name: str
    kind: ToolKind | None = None  # by default it is derived from `name`
    aliases: tuple[str, ...] = ()
    argument: str | None = None  # the text for `{tool}`; by default `name`
    is_reserve: bool = False  # selected only if the post names it, or if the post's verb fits no other tool
    is_generic: bool = False  # matches any weapon of this `kind` that the post names


@dataclass(frozen=True, slots=True)
class ActionOption:
    """An action that is available to a character, and the order template for that action."""

    command: str  # a template with any of `{target}`, `{tool}` and `{amount}`
    intents: tuple[str, ...] = ()  # the intents in the reader's lexicon that select this option
    label: str = ""  # if set, the button text in a `round` mail; may contain `{target}`
    names: tuple[str, ...] = ()  # the names of a skill or a move; each also implies its usual intents
    cues: tuple[str, ...] = ()  # words that suggest this option, and prompt a question to the player
    targets: Sequence[Target] = ()  # the likeliest first
    tools: Sequence[Tool] = ()  # the likeliest first
    improvised_tool: str | None = None  # the `{tool}` for a prop that is not carried: `improvised {}`
    units: tuple[str, ...] = ()  # the nouns that `{amount}` counts
    max_amount: int = 1  # the `{amount}` that "all" means
    max_target_count: int = 1  # several targets are joined with commas
    is_extra: bool = False  # can be done in addition to the round's action
    needs_attempt: bool = False  # selected only if the post says "try" or names this option
    needs_confirmation: bool = False  # the player must confirm any match but its name
    is_fallback: bool = False  # has lower precedence than other options that the same words select

    @property
    def command_name(self) -> str:
        """The first word of `command`, without its slash."""
        return self.command.split()[0].removeprefix("/")


@dataclass(frozen=True, slots=True)
class ActionMenu:
    """The result of `Ruleset.declare_actions`. It must contain no hidden information."""

    options: Sequence[ActionOption] = ()  # the likeliest first
    enemies: Sequence[Target] = ()  # the nearest first
    allies: Sequence[str] = ()
    is_fight: bool = False
    has_distances: bool = False  # `enemies` is sorted by distance instead of by placement order
    # If True, a post is read as a series of attacks in any style, and a numbered action always counts.
    is_freestyle: bool = False
