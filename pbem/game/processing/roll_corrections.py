"""Correcting an invalid inline roll in held lines, without losing their prose or changing its readers."""

from pbem.game.model import ErrorLocation
from pbem.game.parsing.answers.remarks import is_interjection
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.rolls import INLINE_ROLL_PATTERN, INLINE_ROLL_PREFIX, retain_secrecy, unwrap_lines
from pbem.rules.expressions import has_dice_notation

MAX_REMARK_LENGTH = 60


def remove_roll(lines: list[str], location: ErrorLocation) -> list[str]:
    """Return `lines` without the invalid roll, or without its opening brackets if its end is unknown."""
    return _replace_roll(lines, location, "")


def correct_roll(
    lines: list[str], location: ErrorLocation, new_lines: list[str], is_command: bool
) -> list[str] | None:
    """Return the lines that replace `lines`, or None if `new_lines` are an independent message."""
    if len(new_lines) == 1 and (roll_text := _extract_roll_text(new_lines[0])):
        return _replace_roll(lines, location, f"[[{retain_secrecy(location.invalid_roll, roll_text)}]]")
    new_text = "\n".join(new_lines)
    leading_text = unwrap_lines("\n".join(lines).partition(location.invalid_roll)[0])
    if leading_text and unwrap_lines(new_text).startswith(leading_text):
        return new_lines
    if is_command:
        return None
    if leading_text and (roll_text := _find_roll_in_remark(new_text, location)):
        return _replace_roll(lines, location, f"[[{retain_secrecy(location.invalid_roll, roll_text)}]]")
    return (
        _replace_roll(lines, location, new_text) if location.is_roll_private and leading_text else new_lines
    )


def _find_roll_in_remark(text: str, location: ErrorLocation) -> str:
    """Return the only roll of `text` if its other words are about the invalid roll, and are no new post."""
    roll_texts = INLINE_ROLL_PATTERN.findall(text)
    remark = INLINE_ROLL_PATTERN.sub("", text)
    names = {word for word in split_words(location.invalid_roll) if word.isalpha()}
    is_remark = is_interjection(remark) or not names.isdisjoint(split_words(remark))
    return roll_texts[0] if len(roll_texts) == 1 and is_remark and len(remark) <= MAX_REMARK_LENGTH else ""


def _replace_roll(lines: list[str], location: ErrorLocation, new_text: str) -> list[str]:
    old_roll = location.invalid_roll
    if not old_roll.endswith("]"):
        new_text = f"{new_text} {old_roll.removeprefix(INLINE_ROLL_PREFIX)}".lstrip()
    return "\n".join(lines).replace(old_roll, new_text, 1).splitlines()


def _extract_roll_text(line: str) -> str:
    """Return `line` without its brackets if it is one inline roll or starts with dice, and otherwise ""."""
    if match := INLINE_ROLL_PATTERN.fullmatch(line):
        return match[1]
    starts_with_dice = has_dice_notation(line.partition(" ")[0]) and not line.startswith("/")
    return line if starts_with_dice and INLINE_ROLL_PREFIX not in line else ""
