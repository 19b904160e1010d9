"""Marking the greeting and the sign-off of a GM's answer."""

import re

from pbem.game.parsing.answers.parts import Part
from pbem.game.parsing.answers.sentences import Role
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.prose import (
    GM_NAME,
    NAME_TOKEN,
    split_raw_words,
)

_PERSONAL_NAME = re.compile(r"[\s~–—-]*[^\W\d_a-z][^\W\d_]*(?: [^\W\d_a-z][^\W\d_]*\.?)?\s*")


def mark_sign_off(parts: list[Part], is_scene: bool, has_approval: bool) -> list[Part]:
    """Mark an opening `Hi Dave,`, and a closing `Thanks,` or name."""
    parts = list(parts)
    has_other_text = len(parts) > 1 or has_approval
    if parts and not is_scene and has_other_text and has_match("greeting_line", parts[0].sentence.words):
        parts[0] = _read_greeting(parts[0], any(part.reading.role is Role.NARRATION for part in parts[1:2]))
    if not parts or parts[-1].reading.role is not Role.NARRATION:
        return parts
    last = parts[-1]
    if has_match("ending_line", last.sentence.words):  # "The End" is capitalised like a signature
        return parts
    previous = parts[-2] if len(parts) > 1 else None
    is_own_line = previous is None or previous.line_index < last.line_index
    if not is_own_line or not (
        _PERSONAL_NAME.fullmatch(last.sentence.text) or last.sentence.words == GM_NAME
    ):
        return parts
    is_introduced = any(
        part.sentence.text.rstrip().endswith(":") for part in parts if part.reading.role is Role.NARRATION
    )
    if previous and has_match("closing_line", previous.sentence.words) and not is_introduced:
        parts[-2:] = [
            previous.with_role(Role.COURTESY, "sign_off"),
            last.with_role(Role.COURTESY, "sign_off"),
        ]
    elif last.sentence.words == GM_NAME:
        parts[-1] = last.with_role(Role.COURTESY, "sign_off")
    elif not (is_scene or is_introduced) and NAME_TOKEN not in last.sentence.words:
        parts[-1] = last.with_role(Role.REMARK, "possible_signature")
    return parts


def _read_greeting(part: Part, is_followed_by_story: bool) -> Part:
    """Classify a `part` that opens with a greeting word. Only a plain greeting is omitted unreported."""
    sentence = part.sentence
    _, *other_words = split_raw_words(sentence.text)
    if is_followed_by_story and not other_words and sentence.text.rstrip().endswith("."):
        return (
            part.with_role(Role.NARRATION, "time_of_day")
            if has_match("time_of_day", sentence.words)
            else part
        )
    is_addressed = sentence.text.rstrip().endswith(",") or not any(map(str.islower, other_words))
    if is_addressed or part.reading.role is not Role.NARRATION:
        return part.with_role(Role.COURTESY, "greeting")
    return part if has_match("time_passes", sentence.words) else part.with_role(Role.REMARK, "chatter")
