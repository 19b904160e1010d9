"""Command declarations: who may send a command, when it takes effect, and its `/help` text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Any, TypeVar

HandlerT = TypeVar("HandlerT", bound=Callable[..., None])


class Who(Flag):
    """The roles that may send a command. Combine members with `|`."""

    GM = auto()
    PLAYER = auto()
    OBSERVER = auto()
    GUEST = auto()  # invited or applying, with no character yet
    MEMBER = GM | PLAYER | OBSERVER
    ANYONE = MEMBER | GUEST


class When(Enum):
    """The point in a round at which a command takes effect."""

    NOW = auto()
    """Modifies the world immediately. While a draft is under review, it is deferred to the next round."""
    ORDER = auto()
    """Is stored with the post: `Ruleset.read_post` validates it and `Ruleset.resolve` executes it."""
    RULING = auto()
    """Runs on a copy of the world before each `Ruleset.resolve` of this round, and so revises the draft."""
    CIRCUMSTANCE = auto()
    """Acts as `RULING` in a reply to a draft, unless it follows `/scene` there. Otherwise acts as `NOW`."""
    QUERY = auto()
    """Replies immediately from the published world, and modifies nothing."""


@dataclass(frozen=True, slots=True)
class Command:
    """An element of `Ruleset.commands`. Create one with `command` or `order`."""

    usage: str  # the syntax, starting with the name: `/horde [NAME] points 10 threat 1`
    summary: str  # the `/help` text
    who: Who
    when: When
    run: Callable[..., None] | None = None  # the handler, which receives a `Call`; None for an order
    block: bool = False  # consumes the following lines, up to the next command or `/end`
    repeats: bool = False  # this order replaces only an order with the same name and first argument
    group: str = ""  # orders in one group replace each other, as orders with the same name do
    common: bool = False  # listed by `/help` without arguments
    reference: bool = False  # a query that reveals no secret, so guests may run it on the real world
    accumulates: bool = False  # a later order with the same name does not replace this order
    # Used if `block` is False. Receives the following lines, and returns how many belong to this command.
    count_block_lines: Callable[[Sequence[str]], int] | None = None
    # Used with `When.CIRCUMSTANCE`. Receives the published world and the arguments, and returns whether the
    # command acts as `When.NOW`.
    is_deferred: Callable[[Any, str], bool] | None = None
    calls_roll: bool = False  # used with `When.CIRCUMSTANCE`; beside an approval, it is for the next round
    # Used with `When.CIRCUMSTANCE`. Receives the published world, and returns whether the round already has
    # this command's roll. Below the narration of an approval, the command is then for the next round.
    has_roll: Callable[[Any], bool] | None = None

    @property
    def name(self) -> str:
        """The first word of `usage`, without its slash or a trailing colon."""
        return self.usage.split()[0].strip("/:")


def command(usage: str, who: Who, when: When = When.NOW, **options: Any) -> Callable[[HandlerT], Command]:
    """Return a decorator that converts a handler, which takes a `Call`, to a `Command`.

    The first line of the handler's docstring becomes `Command.summary`. `options` sets the other fields of
    `Command`, such as `block` and `common`.
    """

    def build_command(handler: HandlerT) -> Command:
        summary = (handler.__doc__ or "").strip().partition("\n")[0]
        return Command(usage, summary, who, when, handler, **options)

    return build_command


def order(usage: str, summary: str, **options: Any) -> Command:
    """Return a player's `Command` that has no handler and is stored in `Post.orders`.

    `options` sets the other fields of `Command`, such as `repeats` and `group`.
    """
    return Command(usage, summary, Who.PLAYER, When.ORDER, **options)
