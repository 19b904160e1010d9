"""Reading a GM's reply to an error that asks whether doubted words are story."""

from pbem.game.model import HeldMessage
from pbem.game.parsing.answers.confirmations import MAX_ANSWER_LENGTH
from pbem.game.parsing.answers.vocabulary import consists_of, has_match
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.processing.held_text import insert_approval


def confirm_doubted_story(story_text: str, reply_text: str) -> str:
    """Return `story_text` merged with `reply_text` if its first line says that the words are story, or ""."""
    first_line, *other_lines = remove_sign_off(reply_text).strip().splitlines() or [""]
    if not _mentions_story(first_line) or _is_doubtful(first_line):
        return ""
    lines = story_text.splitlines()
    if has_match("approve_word", _normalize_line(first_line)):
        lines = insert_approval(lines)
    return "\n".join([*lines, "/end", *other_lines] if other_lines else lines)


def is_unclear_story_answer(held: HeldMessage, reply_text: str) -> bool:
    """Return whether `reply_text` answers an offer of "Story" with a question or a negated claim."""
    text = remove_sign_off(reply_text).strip()
    if not held.story_text or "\n" in text:
        return False
    is_query = has_match("asks_for_explanation", _normalize_line(text))
    return is_query or (_mentions_story(text) and _is_doubtful(text))


def _mentions_story(line: str) -> bool:
    words = _normalize_line(line)
    return has_match("story_claim", words) and consists_of(
        words, "story_claim", "story_denial", "approve_word", "confirm_filler"
    )


def _is_doubtful(line: str) -> bool:
    return "?" in line or has_match("story_denial", _normalize_line(line))


def _normalize_line(line: str) -> str:
    return " ".join(split_words(line[:MAX_ANSWER_LENGTH]))
