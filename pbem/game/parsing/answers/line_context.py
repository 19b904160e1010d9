"""Adjusting the reading of each part of a GM's answer for the other parts on its line."""

from pbem.game.parsing.answers.parts import Part
from pbem.game.parsing.answers.sentences import Role, Sentence
from pbem.game.parsing.answers.text_classes import TextClass, has_clear_class
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.prose import (
    NAME_TOKEN,
)


def apply_line_context(parts: list[Part]) -> list[Part]:
    """Return `parts` with each reading adjusted for the other sentences on its line."""
    results: list[Part] = []
    lines: dict[int, list[Part]] = {}
    for part in parts:
        lines.setdefault(part.line_index, []).append(part)
    for line_parts in lines.values():
        follows_objection = bool(results) and results[-1].reading.role is Role.WITHHOLDING
        follows_objection = follows_objection and not any(
            part.sentence.is_clearly_story for part in line_parts
        )
        results += [
            part.with_role(Role.WITHHOLDING, "qualified_approval")
            if _is_sequenced_approval(line_parts, index)
            else _apply_context(line_parts, index, follows_objection)
            for index, part in enumerate(line_parts)
        ]
    return results


def _apply_context(line_parts: list[Part], index: int, follows_objection: bool) -> Part:
    part = line_parts[index]
    role = part.reading.role
    roles = [other.reading.role for other in line_parts[max(index - 8, 0) : index + 8]]
    earlier_roles = roles[: min(index, 8)]
    later_roles = roles[min(index, 8) + 1 :]
    is_inside_story = Role.NARRATION in roles and Role.APPROVAL not in roles
    if role is Role.NARRATION:
        sentence = part.sentence
        reads_as_story = has_match("story_opening", sentence.words) or '"' in sentence.text
        is_beside_other_role = follows_objection or set(roles) != {Role.NARRATION}
        if is_beside_other_role:
            reads_as_story = reads_as_story or sentence.is_clearly_story
        is_beside_objection = follows_objection or any(
            other.reading.role is Role.WITHHOLDING and not _is_dramatic_pause(other, line_parts)
            for other in line_parts[:16]
        )
        if is_beside_objection and (not reads_as_story or _has_objection_before(line_parts, index)):
            return part.with_role(Role.WITHHOLDING, "explanation")
        has_chatter = has_match("chatter", part.sentence.words)
        is_beside_answer = Role.APPROVAL in roles or Role.AGREEMENT in roles
        if is_beside_answer and not has_chatter and _is_possible_reservation(part.sentence):
            return part.with_role(Role.WITHHOLDING, "reservation")
        precedes_approval = Role.APPROVAL in later_roles and (has_chatter or not reads_as_story)
        precedes_approval |= Role.AGREEMENT in later_roles and has_chatter and not reads_as_story
        is_chat = has_chatter or (
            is_beside_answer
            and has_clear_class(sentence.text, sentence.cast, TextClass.TALK, TextClass.STORY)
        )
        follows_approval = Role.APPROVAL in earlier_roles and is_chat and not reads_as_story
        if precedes_approval or follows_approval:
            return part.with_role(Role.REMARK, "chatter")
    elif role is Role.REMARK and Role.APPROVAL in later_roles:
        return part.with_role(Role.REMARK, "chatter")
    elif _is_dramatic_pause(part, line_parts):
        return part.with_role(Role.NARRATION, "dramatic_pause")
    elif (
        role in (Role.AGREEMENT, Role.COURTESY)
        and is_inside_story
        and part.reading.rule not in ("greeting", "sign_off")
    ):
        is_single_word = " " not in part.sentence.words
        if is_single_word and (
            Role.NARRATION in earlier_roles or part.sentence.words in ("yes", "morning", "evening")
        ):
            return part.with_role(Role.NARRATION, "opens_like_an_answer")
    return part


def _is_sequenced_approval(line_parts: list[Part], index: int) -> bool:
    """Return whether the part at `index` is an approval that comes second: `Move the guard. Then approve.`"""
    part = line_parts[index]
    is_second = (
        index > 0
        and part.reading.role is Role.APPROVAL
        and part.sentence.words.startswith(("then ", "and then "))
    )
    return is_second and line_parts[index - 1].reading.role in (Role.NARRATION, Role.REMARK)


def _is_possible_reservation(sentence: Sentence) -> bool:
    """Return whether `sentence` could qualify an approval on the same line."""
    if sentence.is_question and has_match("request", sentence.words):
        return True
    return has_match("reservation", sentence.words) and not (
        sentence.resembles_story or sentence.is_clearly_talk
    )


def _has_objection_before(line_parts: list[Part], index: int) -> bool:
    earlier_parts = line_parts[max(index - 8, 0) : index]
    return any(
        part.reading.role is Role.WITHHOLDING and not _is_dramatic_pause(part, line_parts)
        for part in earlier_parts
    )


def _is_dramatic_pause(part: Part, line_parts: list[Part]) -> bool:
    """Return whether `part` is a hedge inside the story, as in `Is it dead? Not yet.`."""
    if part.reading.rule != "hedge" or has_match("interjection", part.sentence.words):
        return False
    return any(
        other.reading.role is Role.NARRATION and NAME_TOKEN not in other.sentence.words
        for other in line_parts[:16]
    )
