"""Splitting reply text into commands, their blocks, and prose."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pbem.game.parsing.answers.classifier import classify_answer, is_approval_line, is_explicit_approval
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import CommandLine, is_slash_italics, lex_command, lex_loose_command
from pbem.game.parsing.prose import is_wrapped_line
from pbem.game.parsing.talk import find_talk
from pbem.game.parsing.vetoes import parse_veto_args
from pbem.rules.expressions import has_dice_notation

APPROVE_COMMAND = "approve"
FINISH_COMMAND = "finish"
ROLL_COMMAND = "roll"
SCENE_COMMAND = "scene"
VETO_COMMAND = "veto"

_COMMAND_ALIASES = {"approved": APPROVE_COMMAND, "r": ROLL_COMMAND}  # unless the ruleset has that command
_GM_SHORTHAND = re.compile(r"\s*[GD]M ?:(.*)", re.IGNORECASE)  # a player's short form of `/whisper gm`
_SENTENCE = re.compile(r"\W*[^\W\d_a-z](?:.*[.!?…\"”]|\S*(?: [^\W\d]\S*){3,})\s*")
_LIST_ITEM = re.compile(r"\s*[-*•] ")
_INLINE_COMMAND = re.compile(r"(?<!\S)/(\w+)")
_SENTENCE_END = re.compile(r"(?<=[.!])\s")
_WRAP_WIDTHS = range(68, 81)  # the columns at which mail programs wrap lines


@dataclass(slots=True)
class MessageSegment:
    """A command with its block or, if `name` is empty, prose. It spans lines `start` up to `end`."""

    name: str
    args: str
    start: int
    end: int
    block: str = ""

    def get_text(self, first_line: str | None = None) -> str:
        """Return `first_line`, by default the arguments, followed by the block."""
        text = f"{self.args if first_line is None else first_line}\n{self.block}"
        return text.strip().removeprefix(":").strip()


@dataclass(frozen=True, slots=True)
class Grammar:
    """The commands and syntax that are available in one sender's mail."""

    commands: Mapping[str, Trait]  # the commands that the sender may use
    order_names: Collection[str]
    cast: Cast
    character_change_names: Collection[str] = ()
    is_player: bool = False
    answers_draft: bool = False
    veto_targets: Collection[str] | None = None  # if set, approvals and vetoes need no slash
    block_counters: Mapping[str, Callable[[Sequence[str]], int]] = field(default_factory=dict)  # by command

    def has_trait(self, name: str, trait: Trait) -> bool:
        return bool(self.commands.get(name, Trait.NONE) & trait)


def parse_segments(text: str, grammar: Grammar) -> list[MessageSegment]:
    lines = text.splitlines()
    segments: list[MessageSegment] = []
    index = 0
    while index < len(lines):
        command = _parse_command(lines[index], grammar) or _parse_answer(lines[index], grammar)
        name, args = command or ("", "")
        segment = MessageSegment(name, args, index, index + 1)
        line_count = _count_block_lines(name, lines, index, grammar)
        segment.end += line_count
        while not line_count and segment.end < len(lines) and _is_continuation_line(segment, lines, grammar):
            segment.end += 1
        body_lines = lines[index + 1 if command else index : segment.end]
        if command and not line_count and not grammar.has_trait(name, Trait.BLOCK | Trait.PARAGRAPH):
            separator = "\n" if _has_list(segment, lines, grammar) else " "
            segment.args = separator.join([args, *map(str.strip, body_lines)]).strip()
        else:
            body = "\n".join(body_lines)
            segment.block = body.rstrip("\n") if args else body.strip("\n")
        if command or segment.block.strip():
            segments.append(segment)
        index = segment.end
    return segments


def _count_block_lines(name: str, lines: Sequence[str], index: int, grammar: Grammar) -> int:
    """Return the line count of the block after `lines[index]`, or 0 if `name` has no block counter."""
    if name not in grammar.block_counters:
        return 0
    later_lines = (lines[later_index] for later_index in range(index + 1, len(lines)))
    return grammar.block_counters[name](
        list(takewhile(lambda line: not _parse_command(line, grammar), later_lines))
    )


def _parse_command(line: str, grammar: Grammar) -> CommandLine | None:
    if command := _resolve_alias(lex_command(line), grammar):
        is_roll = command.name == ROLL_COMMAND and has_dice_notation(command.args)  # `/roll d20 w/ adv`
        can_contain_slash = is_roll or grammar.has_trait(command.name, Trait.BLOCK)
        return command if can_contain_slash or not is_slash_italics(line) else None
    if (command := _resolve_alias(lex_loose_command(line), grammar)) and command.name in grammar.commands:
        return command
    if grammar.is_player and (match := _GM_SHORTHAND.fullmatch(line)):
        return CommandLine("whisper", f"gm: {match[1].strip()}")
    return None


def _resolve_alias(command: CommandLine | None, grammar: Grammar) -> CommandLine | None:
    if command is None or command.name in grammar.commands:
        return command
    return command._replace(name=_COMMAND_ALIASES.get(command.name, command.name))


def _parse_answer(line: str, grammar: Grammar) -> CommandLine | None:
    if grammar.veto_targets is None:
        return None
    if is_approval_line(line, grammar.cast):
        return CommandLine(APPROVE_COMMAND, "")
    args = parse_veto_args(line, grammar.veto_targets)
    return None if args is None else CommandLine(VETO_COMMAND, args)


def _is_continuation_line(segment: MessageSegment, lines: Sequence[str], grammar: Grammar) -> bool:
    """Return whether the line after `segment` belongs to it."""
    previous_line = lines[segment.end - 1]
    line = lines[segment.end]
    if command := _parse_command(line, grammar):
        return _is_nested_order(segment, command, previous_line, grammar)
    if not segment.name:
        return not _parse_answer(line, grammar) or is_wrapped_line(previous_line[-20:], line)
    if grammar.has_trait(segment.name, Trait.NESTS_POST):
        return not _ends_nested_post(segment, previous_line, line, grammar)
    if grammar.answers_draft and grammar.has_trait(segment.name, Trait.PRIVATE):
        return not _is_closing_approval(lines, segment.end, grammar)
    if grammar.has_trait(segment.name, Trait.BLOCK):
        return True
    takes_paragraph = grammar.has_trait(segment.name, Trait.PARAGRAPH) or _has_list(segment, lines, grammar)
    if _parse_answer(line, grammar):
        # Below a veto's reason, even a lower-case `approve` is usually an answer.
        return takes_paragraph and is_wrapped_line(previous_line[-20:], line)
    if segment.name == VETO_COMMAND and line[:1].isupper() and is_explicit_approval(line, grammar.cast):
        return False
    if takes_paragraph:
        return bool(line.strip())
    return not grammar.has_trait(segment.name, Trait.FOLLOWED_BY_PROSE) and _is_wrapped(previous_line, line)


def _is_closing_approval(lines: Sequence[str], index: int, grammar: Grammar) -> bool:
    """Return whether `lines[index]` is an approval that follows a finished sentence and ends the mail."""
    if index < len(lines) - 1 or not is_approval_line(lines[index], grammar.cast):
        return False
    return "\n".join(lines[:index]).rstrip().endswith((".", "!", "?", '"', "”"))


def _ends_nested_post(segment: MessageSegment, previous_line: str, line: str, grammar: Grammar) -> bool:
    """Return whether `line`, which is not a command, is outside the post that `segment` nests."""
    has_order = _has_inline_order(segment, grammar)
    if not line.strip():
        return has_order
    is_first_line = segment.end == segment.start + 1
    if not is_first_line and line[:1].islower() and _is_wrapped(previous_line, line):
        return False
    if has_order and any(span.start == 0 for span, _ in find_talk(line)):
        return True
    if not grammar.answers_draft:
        return False
    first_sentence = _SENTENCE_END.split(line.strip(), maxsplit=1)[0]
    if _parse_answer(line, grammar) or is_approval_line(first_sentence, grammar.cast):
        return True
    # Inside a paragraph of the post, an informal approval such as "Go ahead" may be the character's speech.
    is_separate = has_order or (not previous_line.strip() and segment.end > segment.start + 2)
    return is_separate and classify_answer(first_sentence, grammar.cast).approves


def _has_inline_order(segment: MessageSegment, grammar: Grammar) -> bool:
    """Return whether the arguments of `segment` contain an order, as in `/act Sue /target rats`."""
    return any(
        name in grammar.order_names or name in grammar.character_change_names
        for name in _INLINE_COMMAND.findall(segment.args.lower())
    )


def _has_list(segment: MessageSegment, lines: Sequence[str], grammar: Grammar) -> bool:
    """Return whether the command of `segment` continues in the following lines, up to a blank line."""
    if not grammar.has_trait(segment.name, Trait.TAKES_LIST) or segment.start + 1 == len(lines):
        return False
    is_introduction = segment.args.endswith((":", "?")) and ":" not in segment.args[:-1]
    return is_introduction or (":" not in segment.args and bool(_LIST_ITEM.match(lines[segment.start + 1])))


def _is_nested_order(
    segment: MessageSegment, order: CommandLine, previous_line: str, grammar: Grammar
) -> bool:
    is_order = order.name in grammar.order_names and not grammar.has_trait(order.name, Trait.NEVER_NESTED)
    if grammar.has_trait(segment.name, Trait.NESTS_POST):
        can_nest = is_order or order.name in grammar.character_change_names
        return can_nest and (bool(previous_line.strip()) or order.name not in grammar.commands)
    return is_order and grammar.has_trait(segment.name, Trait.NESTS_STANDING_ORDERS) and "/" in previous_line


def _is_wrapped(previous_line: str, line: str) -> bool:
    """Return whether `line` continues `previous_line` because a mail program wrapped it."""
    words = line.split()
    first_part = previous_line.rstrip()
    if not words or len(previous_line) >= _WRAP_WIDTHS.stop or first_part.endswith((".", "!", "?")):
        return False
    return len(first_part) + 1 + len(words[0]) > _WRAP_WIDTHS.start and not _SENTENCE.fullmatch(line)
