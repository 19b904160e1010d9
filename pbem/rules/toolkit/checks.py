"""`/check`, with which a GM requests a roll. The syntax is the same in every ruleset."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from pbem.rules.commands import Command, When, Who
from pbem.rules.dice import Dice, Roll
from pbem.rules.errors import Refusal
from pbem.rules.events import GM
from pbem.rules.names import fold
from pbem.rules.ruleset import Call, Turn, World
from pbem.rules.sheets import whole_number
from pbem.rules.stored import StoredModel
from pbem.rules.toolkit.name_groups import collect_name_words, split_name_groups
from pbem.rules.words import Words, remove_article

CHECK_USAGE = "/check NAME|all WHAT [DC 13] [secret|off]"
CALLED_CHECK_PURPOSE = "called check"  # include this purpose in `Ruleset.public_dice`
SECRET_CHECK_PURPOSE = "secret check"
MAX_CALLED_CHECK_COUNT = 6  # for one character in one round
MAX_DC = 1000

_CANCELLATION_PATTERN = re.compile(r",? (?:off|cancel(?:l?ed)?)$", re.IGNORECASE)
_LEADING_VERB_PATTERN = re.compile(r"^(?:(?:must|to|rolls?|makes?|for) )+", re.IGNORECASE)
_PURPOSE_PATTERN = re.compile(r",?( to [a-z]\D{1,200})$")  # as in `Muscle to break the chain`
_TRAILING_NOUN_PATTERN = re.compile(r" (?:check|roll|test)$", re.IGNORECASE)


class CalledCheck(StoredModel):
    """The check that a `/check` command requests from one character."""

    name: str
    subject: str  # the stat, skill or move
    dc: int | None = None
    is_secret: bool = False  # the roll is visible only to GMs, and changes no sheet
    stakes: str = ""  # the purpose of the roll, with a leading space, as in ` to keep your footing`

    def __str__(self) -> str:
        dc_text = "" if self.dc is None else f" against DC {self.dc}"
        return (
            f"{self.name} rolls {self.subject}{dc_text}{self.stakes}{' in secret' if self.is_secret else ''}"
        )


class CheckWorld(World):
    """A world that stores the checks which are rolled when the current round is resolved."""

    called_checks: list[CalledCheck] = []


CheckWorldT = TypeVar("CheckWorldT", bound=CheckWorld)


def parse_called_checks(text: str, names: Iterable[str], everyone: Iterable[str]) -> list[CalledCheck]:
    """Parse `Sue and Raj Dex save DC 13 secret` into one check for each name. `all` stands for `everyone`.

    Raise `Refusal` if a name is unknown, the DC is invalid, or there is no subject.
    """
    words = Words(text)
    # In `Secret Doors`, the word belongs to the subject.
    is_secret = bool(
        words.take(r"[(\[](?:in )?secret(?:ly)?[)\]]|^secret(?:ly)?|in secret|secretly|secret(?=\W*(?:dc|$))")
    )
    dc_match = words.take(
        r"(?:(?:at|against|vs\.?) )?(?:dc|difficulty) ?[:=]? ?(-?[\d.]*\d)(?:,?( (?:to|or) \D{1,200})$)?"
    )
    stakes = (dc_match[2] or "").rstrip(" .") if dc_match else ""
    dc = whole_number(dc_match[1], "A DC", 1, MAX_DC) if dc_match else None
    check_names, remaining_text = _split_check_names(words.rest, list(names), list(everyone))
    if remaining_text.startswith("secret "):
        is_secret = True
        remaining_text = remaining_text.removeprefix("secret ")
    subject = remove_article(_LEADING_VERB_PATTERN.sub("", remaining_text))
    if purpose := _PURPOSE_PATTERN.search(subject):
        subject = subject[: purpose.start()]
        stakes = purpose[1].rstrip(" .,") + stakes
    subject = _TRAILING_NOUN_PATTERN.sub("", subject)
    if not subject:
        raise Refusal("Say what to roll, after the names.")
    return [
        CalledCheck(name=name, subject=subject, dc=dc, is_secret=is_secret, stakes=stakes)
        for name in check_names
    ]


def _split_check_names(text: str, names: list[str], everyone: list[str]) -> tuple[list[str], str]:
    """Return the `names` that start `text`, and the remaining text. A space alone can separate names."""
    check_names, remaining_text = split_name_groups(text, names, everyone, "character")
    first_words = collect_name_words(names, ())  # without a comma, a surname may be the subject
    while " " in remaining_text and fold(remaining_text.split()[0]) in first_words:
        further_names, remaining_text = split_name_groups(remaining_text, names, everyone, "character")
        check_names += further_names
    return list(dict.fromkeys(check_names)), remaining_text


def split_cancellation(text: str) -> tuple[str, bool]:
    """Return `text` without a final `off`, and whether it had one."""
    check_text = _CANCELLATION_PATTERN.sub("", text.rstrip(" ."))
    return (text, False) if check_text == text.rstrip(" .") else (check_text, True)


def parse_cancelled_checks(text: str, names: Iterable[str]) -> list[CalledCheck]:
    """Parse the `text` before `off`. A check's subject is "" if `text` has only names."""
    names = list(names)
    check_names, remaining_text = _split_check_names(text, names, names)
    if remaining_text:
        return parse_called_checks(text, names, names)
    return [CalledCheck(name=name, subject="") for name in check_names]


def remove_called_checks(world: CheckWorld, selector: CalledCheck) -> list[CalledCheck]:
    """Remove and return the stored checks with the name of `selector`, and with its subject if it has one."""
    removed_checks = [
        check
        for check in world.called_checks
        if check.name == selector.name and selector.subject in ("", check.subject)
    ]
    world.called_checks = [check for check in world.called_checks if check not in removed_checks]
    return removed_checks


def report_cancellations(
    call: Call[CheckWorldT], checks: Sequence[CalledCheck], notifies_players: bool = True
) -> None:
    """Confirm that `checks` are cancelled. Raise `Refusal` if `checks` is empty."""
    if not checks:
        raise Refusal("No such roll is called for in this round.")
    for check in checks:
        text = f"{check.name}'s {check.subject} roll is called off."
        if notifies_players and not check.is_secret:
            call.tell_player(check.name, text)
        else:
            call.reply(text)


def queue_called_check(call: Call[CheckWorldT], check: CalledCheck) -> None:
    """Store `check` for this round. A check with the same name and subject is replaced, but not rerolled."""
    checks = call.world.called_checks
    keys = [(queued_check.name, queued_check.subject) for queued_check in checks]
    if (check.name, check.subject) in keys:
        checks[keys.index((check.name, check.subject))] = check
    elif sum(name == check.name for name, _ in keys) < MAX_CALLED_CHECK_COUNT:
        checks.append(check)
    else:
        raise Refusal(f"A round has room for {MAX_CALLED_CHECK_COUNT} checks for each character.")
    call.reply(f"{check}.")
    if not check.is_secret and (check.name, check.subject) not in keys:
        call.tell_player(
            check.name,
            f"The GM calls for a roll from {check.name}: {check.subject}{check.stakes}. "
            "It is rolled for you, and comes with the round's results.",
        )


@dataclass(frozen=True)
class CheckRules(Generic[CheckWorldT]):
    """The ruleset-specific callbacks and help text of `/check`."""

    summary: str  # the `/help` text
    list_names: Callable[[CheckWorldT], Sequence[str]]  # returns the names that `/check` accepts
    # Returns the canonical subject of a check. Raises `Refusal` if the game cannot roll it.
    normalize_subject: Callable[[CheckWorldT, CalledCheck], str]
    roll_check: Callable[[Turn[CheckWorldT], CalledCheck], None]  # emits the roll as its first `Sum`

    def create_command(self) -> Command:
        """Return the GM's `/check`, for `Ruleset.commands`."""
        return Command(
            CHECK_USAGE,
            self.summary,
            Who.GM,
            When.CIRCUMSTANCE,
            self._handle_check,
            common=True,
            calls_roll=True,
        )

    def resolve_checks(self, turn: Turn[CheckWorldT]) -> None:
        """Call `resolve_called_checks` with these rules."""
        resolve_called_checks(turn, self.list_names(turn.world), self.roll_check)

    def _handle_check(self, call: Call[CheckWorldT]) -> None:
        names = self.list_names(call.world)
        text, is_cancellation = split_cancellation(call.args)
        if is_cancellation:
            self._cancel_checks(call, parse_cancelled_checks(text, names))
            return
        for check in parse_called_checks(text, names, names):
            check.subject = self.normalize_subject(call.world, check)
            queue_called_check(call, check)

    def _cancel_checks(self, call: Call[CheckWorldT], selectors: list[CalledCheck]) -> None:
        removed_checks = []
        for selector in selectors:
            selector.subject = selector.subject and self.normalize_subject(call.world, selector)
            removed_checks += remove_called_checks(call.world, selector)
        report_cancellations(call, removed_checks)


def resolve_called_checks(
    turn: Turn[CheckWorldT],
    names: Container[str],
    roll_check: Callable[[Turn[CheckWorldT], CalledCheck], None],
) -> None:
    """Call `roll_check` for each stored check of `names`, and then clear all stored checks.

    Each character's totals are recorded in `turn.results` under the key `called`.
    """
    checks = turn.world.called_checks
    turn.world.called_checks = []
    for check in checks:
        if check.name not in names:
            continue
        check_turn = _create_check_turn(turn, check)
        try:
            roll_check(check_turn, check)
        except Refusal as refusal:
            check_turn.tell_gm(f"{check.name} cannot roll {check.subject}. {refusal.message}", check.name)
        turn.events += (
            replace(event, audience=GM) if check.is_secret else event for event in check_turn.events
        )
        if check.name in turn.results:
            totals = [event.sum.total for event in check_turn.events if event.sum]
            turn.results[check.name].setdefault("called", []).extend(totals[:1])


def _create_check_turn(turn: Turn[CheckWorldT], check: CalledCheck) -> Turn[CheckWorldT]:
    """Return a turn in which `check` changes neither the dice nor the results of any post."""
    return Turn(
        world=turn.world.model_copy(deep=True) if check.is_secret else turn.world,
        dice=_SinglePurposeDice(turn.dice, SECRET_CHECK_PURPOSE if check.is_secret else CALLED_CHECK_PURPOSE),
        posts=turn.posts,
        results={check.name: {}} | deepcopy(turn.results),
    )


class _SinglePurposeDice(Dice):
    """Dice that delegate every roll to `source` under a single purpose."""

    def __init__(self, source: Dice, purpose: str) -> None:
        super().__init__("", "")
        self._source = source
        self._purpose = purpose

    def roll(self, actor: str, purpose: str, count: int = 1, sides: int = 6) -> Roll:
        return self._source.roll(actor, self._purpose, count, sides)
