"""Building the command that a GM's request in prose stands for."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from pbem.game.commands.registry import get_commands
from pbem.game.parsing.addresses import ADDRESS_PATTERN
from pbem.game.parsing.answers.request_words import has_phrase, normalize_sentence, remove_politeness
from pbem.game.parsing.answers.requests import Request, find_check_arguments, find_span_text
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import NAME_TOKEN, split_raw_words, split_words
from pbem.game.processing.prose_rulings import (
    find_change_command,
    find_enemies,
    find_health_label,
    find_ruling_command,
)
from pbem.game.scheduling.dates import find_deadline_text
from pbem.game.session.characters import is_dead
from pbem.game.session.session import GameSession
from pbem.rules import When, Who
from pbem.rules.toolkit.reader.names import find_mentioned_names

MAX_SUBJECT_WORD_COUNT = 3

_ADDED_ITEM = re.compile(
    r"\badd (?:the |an? )?(?!(?:that|it|this|them|those) )(?P<item>[\w -]{1,40}?) to\b", re.IGNORECASE
)
_OWNED_ITEM = re.compile(r" now (?:has|carries) (?P<item>\d+(?: (?!and\b)[\w-]+){1,3})", re.IGNORECASE)
_REPLACED_WORD = re.compile(
    r"(?P<old>\w+)\W? should (?:be|read|say|have been) \W?(?P<new>\w+)\W?(?:[,.!]|$)", re.IGNORECASE
)
_NARRATED_CHANGE = re.compile(
    r"(?:\b(?:each|both|all) )?"
    r"\b(?P<verb>take|suffer|lose|gain|regain|recover|heal|get(?=s (?:\w+ ){2,3}back))(?P<singular>s)? "
    r"(?:his |her |their )?(?P<amount>\d+)"
    r"(?P<unit>(?: (?!and\b)\w+){1,3})",
    re.IGNORECASE,
)


def format_command(session: GameSession, cast: Cast, request: Request, text: str) -> str:
    """Return the command for `request`, with placeholders for what `text` omits, or "" if none applies.

    A sentence with several losses or gains yields one line for each.
    """
    commands = get_commands(session.ruleset, Who.GM)
    spec = next((commands[name] for name in request.command_names if name in commands), None)
    if spec is None or session.machine.phase not in spec.phases:
        return ""
    if request.rule_name == "rejoin" and not session.main_round.is_split:
        return ""
    if request.rule_name == "withdraw" and not session.round.narration:
        return ""
    if request.rule_name == "endbattle" and not _has_remaining_enemies(session):
        return ""
    sentence = text[request.span.start : request.span.end]
    if request.rule_name == "stat":
        return find_ruling_command(session, sentence)
    if request.rule_name == "edit":
        return _format_edit(session, sentence)
    names = list_named_characters(session, cast, sentence)
    if request.rule_name == "damage":
        return "\n".join(_list_change_commands(session, cast, sentence))
    if request.rule_name == "death" and any(_is_dying(session, name) for name in names):
        return ""
    if request.rule_name == "enemies":
        words = remove_politeness(normalize_sentence(sentence, cast))
        return session.ruleset.propose_command(session.world.current, words, names) or spec.usage
    addresses = ADDRESS_PATTERN.findall(sentence.lower()) or ADDRESS_PATTERN.findall(text.lower())
    arguments = _Arguments(session, cast, sentence, names, addresses).format_for_rule(request.rule_name)
    return f"/{spec.name} {arguments}".strip()


@dataclass(frozen=True, slots=True)
class _Arguments:
    """The source of a command's arguments: the request's sentence, with its names and addresses."""

    session: GameSession
    cast: Cast
    sentence: str
    names: list[str]
    addresses: list[str]

    @property
    def name(self) -> str:
        return self.names[0] if len(self.names) == 1 else "NAME"

    def format_for_rule(self, rule_name: str) -> str:
        formatters: dict[str, Callable[[], str]] = {
            "handover": self._format_handover,
            "invite": lambda: " ".join(self.addresses) or "ADDRESS",
            "extend": self._format_extension,
            "pace": lambda: f"pace {find_span_text(self.sentence, self.cast, 'pace') or 'SPAN'}",
            **dict.fromkeys(("kick", "death", "admit"), lambda: self.name),
            "check": lambda: find_check_arguments(self.sentence, self.names),
            "adjust": self._format_healing,
            "gear": self._format_gear,
            "help": self._format_help_topic,
            "veto": lambda: f"{self.name}: REASON",
        }
        return formatters.get(rule_name, str)()

    def _format_handover(self) -> str:
        """Without an address, the successor may be a player, whom the sentence calls by their first name."""
        player_names = self.cast.player_names
        successors = {player_names[word] for word in split_words(self.sentence) if word in player_names}
        other_names = set(self.names) - successors
        if not self.addresses and len(successors) == len(other_names) == 1:
            return f"{other_names.pop()} {self.session.roster.players[successors.pop()].address}"
        return f"{self.name} {self.addresses[0] if len(self.addresses) == 1 else 'ADDRESS'}"

    def _format_extension(self) -> str:
        session = self.session
        return (
            find_span_text(self.sentence, self.cast, "extend")
            or find_deadline_text(self.sentence, session.now, session.get_time_zone())
            or "1d"
        )

    def _format_healing(self) -> str:
        names = list_named_characters(self.session, self.cast, self.sentence.partition(" full")[0])
        name = names[0] if len(names) == 1 else self.name
        return f"{name} {find_health_label(self.session, name)} full"

    def _format_gear(self) -> str:
        if match := _OWNED_ITEM.search(self.sentence):
            owners = list_named_characters(self.session, self.cast, self.sentence[: match.start()])
            return f"{owners[-1] if owners else 'NAME'} +{match['item']}"
        match = _ADDED_ITEM.search(self.sentence)
        return f"{self.name} +{match['item'] if match else 'ITEM'}"

    def _format_help_topic(self) -> str:
        commands = get_commands(self.session.ruleset, Who.PLAYER)
        words = split_words(self.sentence)
        is_common_topic = has_phrase("<common_topic>", [" ".join(words)])  # the short help covers it
        return next(filter(commands.__contains__, words), "" if is_common_topic else "all")


def _format_edit(session: GameSession, sentence: str) -> str:
    """Return `/edit` for `Saltmoor should be Saltmarrow` if the scene has the first name, or else ""."""
    match = _REPLACED_WORD.search(sentence)
    if not (match and match["old"].istitle() and match["new"].istitle()):
        return ""
    is_in_scene = any(match["old"] in text for text in session.round.scene_texts)
    return f'/edit "{match["old"]}" "{match["new"]}"' if is_in_scene else ""


def propose_ruleset_command(session: GameSession, cast: Cast, clause: str, when: When) -> str:
    """Return the ruleset's command that `clause` plainly asks for if it takes effect at `when`, or ""."""
    names = list_named_characters(session, cast, clause)
    words = remove_politeness(normalize_sentence(clause, cast))
    with session.enter_group_of(names[0]) if names else nullcontext():
        line = session.ruleset.propose_command(session.world.current, words, names)
    command_name = line.removeprefix("/").partition(" ")[0]
    is_due = any(
        command.name == command_name and command.when is when for command in session.ruleset.commands
    )
    return line if is_due else ""


def list_named_characters(session: GameSession, cast: Cast, sentence: str) -> list[str]:
    text = " ".join(word for word in sentence.split() if "@" not in word)
    raw_words = split_raw_words(text)
    words = split_words(text)
    matches = (cast.match_name(raw_words, words, index) for index in range(len(words)))
    return list(dict.fromkeys(match[0] for match in matches if match and match[0] in session.roster.players))


def _list_change_commands(session: GameSession, cast: Cast, sentence: str) -> list[str]:
    """Return a command for each loss or gain in `sentence` that directly follows a character's name."""
    sentence = " ".join(sentence.split())
    commands = []
    names: list[str] = []
    for match in _NARRATED_CHANGE.finditer(sentence):
        leading_text = sentence[: match.start()]
        subject_words = leading_text.removesuffix(" who ").split()[-MAX_SUBJECT_WORD_COUNT:]
        if subject_words[-1:] == ["and"]:  # the subject is that of the previous verb
            names = names or _find_sole_name(session, cast, leading_text)
        elif subject_words[-1:] in (["he"], ["she"]):
            names = _find_sole_name(session, cast, leading_text)
        elif leading_text.lower() in ("everyone ", "everybody "):
            names = [name for name in session.group_players if not is_dead(session, name)]
        elif not match["singular"]:
            names = list_named_characters(session, cast, leading_text)
        else:
            names = _find_trailing_name(session, cast, subject_words)
        verb = f"{match['verb'].lower()}s"
        commands += [
            find_change_command(session, name, verb, match["amount"], match["unit"]) for name in names
        ]
    return list(filter(None, commands))


def _find_sole_name(session: GameSession, cast: Cast, text: str) -> list[str]:
    """Return the only character that `text` names, as a list that is empty if it names anyone else."""
    names = list_named_characters(session, cast, text)
    return names if len(names) == 1 and not find_mentioned_names(text, find_enemies(session)) else []


def _find_trailing_name(session: GameSession, cast: Cast, words: list[str]) -> list[str]:
    """Return the character whose name ends `words`, as a list that is empty if there is none."""
    if not cast.normalize_sentence(" ".join(words)).endswith(NAME_TOKEN):
        return []
    return list_named_characters(session, cast, " ".join(words))[-1:]


def _has_remaining_enemies(session: GameSession) -> bool:
    """Return whether a fight goes on, even after any waiting draft is approved."""
    draft = session.round.draft
    fight = session.ruleset.fight(session.ruleset.load(draft.world) if draft else session.world.current)
    return fight is not None and fight.enemies_left > 0


def _is_dying(session: GameSession, name: str) -> bool:
    """Return whether `name` is dead, or dies in the waiting draft."""
    with session.enter_group_of(name):
        draft = session.round.draft
        dies_in_draft = draft and session.ruleset.is_dead(session.ruleset.load(draft.world), name)
    return bool(dies_in_draft) or is_dead(session, name)
