"""Extracting a character's description from a sheet that is written as prose."""

import re
from collections.abc import Callable, Collection

from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.prose_fields import infer_name
from pbem.game.parsing.sheets.typed_sheet import TypedSheet
from pbem.game.parsing.sheets.vocabulary import DESCRIPTION_KEY, NAME_KEY, NOTES_KEY, WORDS
from pbem.rules import fold
from pbem.rules.toolkit.vocabulary import VOCABULARY

_SENTENCE_END_PATTERN = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\bMrs\.) ")
_GREETING_PATTERN = re.compile(r"(?i)^(?:hi|hello|hey|dear)(?: \w+){0,2}, ")
_SIGN_OFF_PATTERN = re.compile(
    r" (?:(?i:thanks|cheers|best|regards)[,!]? |[-–—] ?)?(?P<name>[A-Z]\w+)(?: x+)?$"
)


def extract_description(
    typed_sheet: TypedSheet, sender_names: Collection[str], is_remark: Callable[[str], bool]
) -> None:
    """Divide the `Notes` of `typed_sheet`, which are a whole mail, into remarks and a description.

    The description is public, so the text from the first sentence that may be private stays in `Notes`.
    """
    name = typed_sheet.fields.get(NAME_KEY, "")
    text = " ".join(typed_sheet.fields.pop(NOTES_KEY, "").split())
    text, sign_off = _split_sign_off(text, sender_names, name)
    description_sentences: list[str] = []
    note_sentences: list[str] = []
    for sentence in _SENTENCE_END_PATTERN.split(text):
        if note_sentences or WORDS.private_pattern.search(sentence.lower()):
            note_sentences.append(sentence)
        elif name and infer_name(sentence) == name:
            description_sentences.append(_remove_introduction(sentence, name))
        elif is_remark(sentence):
            typed_sheet.remarks.append(sentence)
        else:
            description_sentences.append(sentence)
    if sign_off:
        typed_sheet.remarks.append(sign_off)
    for key, sentences in ((DESCRIPTION_KEY, description_sentences), (NOTES_KEY, note_sentences)):
        if value := " ".join(filter(None, sentences)):
            typed_sheet.fields[key] = value


def _split_sign_off(text: str, sender_names: Collection[str], character_name: str) -> tuple[str, str]:
    """Return `text` without a trailing sign-off that has one of `sender_names`, and that sign-off."""
    match = _SIGN_OFF_PATTERN.search(text)
    sender_words = {word for name in sender_names for word in split_words(name)}
    if not match or match["name"].lower() not in sender_words - set(split_words(character_name)):
        return text, ""
    body = text[: match.start()]
    is_object = body.rpartition(" ")[2] in VOCABULARY.stop_words  # `the brother of Ben`
    return (text, "") if is_object else (body, match[0].strip())


def _remove_introduction(sentence: str, name: str) -> str:
    """Return `a deckhand` for `I'll be Tobb, a deckhand`, or `sentence` if other words precede `name`."""
    text = _GREETING_PATTERN.sub("", sentence)
    match = re.search(rf"(?i)\b{re.escape(name)}(?:[,:] | [-–—] |[.!]*$)", text)
    if match and WORDS.introduction_words.issuperset(map(fold, text[: match.start()].split())):
        return text[match.end() :]
    return text
