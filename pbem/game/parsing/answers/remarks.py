"""Finding the paragraphs of a GM's prose that are out of character."""

import re

from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.answers.request_words import (
    has_phrase,
    is_plain_prose,
    iterate_masked_sentences,
    load_request_words,
    normalize_sentence,
)
from pbem.game.parsing.answers.sentences import MAX_SENTENCE_LENGTH, Sentence
from pbem.game.parsing.answers.text_classes import TextClass, has_clear_class
from pbem.game.parsing.answers.vocabulary import consists_of, has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import mask_speech, split_words

_INNER_BRACKETS = re.compile(r"(?<=\w) \([^()]{0,200}\)")
_CLAUSE_DELIMITER = re.compile(r"[,.!?:]")


def is_table_talk(paragraph: str, cast: Cast) -> bool:
    """Return whether every sentence of `paragraph` is for the players, and not for their characters."""
    sentences = [Sentence.from_text(sentence, cast) for _, sentence in iterate_masked_sentences(paragraph)]
    if has_phrase(load_request_words().rules["check"].mention, [sentence.words for sentence in sentences]):
        return False  # a call for a roll belongs to the scene
    main_text = _INNER_BRACKETS.sub("", paragraph)  # a remark in brackets does not make its sentence talk
    if is_plain_prose(paragraph) and has_clear_class(main_text, cast, TextClass.TALK, TextClass.STORY):
        return not any(sentence.is_clearly_story for sentence in sentences)
    has_marker = [has_phrase("<table_talk>", [sentence.words]) for sentence in sentences]
    return any(has_marker) and not any(
        sentence.has_speech or not (is_marked or _is_remark(sentence) or not sentence.resembles_story)
        for sentence, is_marked in zip(sentences, has_marker, strict=True)
    )


def is_talk_in_answer(paragraph: str, cast: Cast, is_last_mail: bool) -> bool:
    """Return whether `paragraph` of an approval is talk that addresses the players.

    Other chat may be private. Mere praise or thanks is part of the approval, unless `is_last_mail` is set.
    """
    if not (
        is_table_talk(paragraph, cast)
        and has_clear_class(paragraph, cast, TextClass.TALK, TextClass.OBJECTION)
    ):
        return False
    answer = classify_answer(paragraph, cast, has_approval=True)
    if answer.approves or answer.needs_change:
        return False
    sentences = [normalize_sentence(sentence, cast) for _, sentence in iterate_masked_sentences(paragraph)]
    if any(has_match("about_the_draft", words) for words in sentences):
        return False
    if has_player_name(paragraph, cast):
        return _has_vocative(paragraph, cast)
    is_pleasantry = all(
        has_match("pleasantry", words) or consists_of(words, "courtesy") for words in sentences
    )
    if is_pleasantry and not (is_last_mail or has_phrase("<apology_to_table>", sentences)):
        return False
    return addresses_table(paragraph, cast) or has_phrase("<second_person>", sentences)


def _has_vocative(text: str, cast: Cast) -> bool:
    """Return whether a clause of `text` is only a player's name, or a courtesy to that player."""
    clauses = _CLAUSE_DELIMITER.split(text[:MAX_SENTENCE_LENGTH])
    return any(
        " ".join(split_words(clause)) in cast.player_names or addresses_player(clause, cast)
        for clause in clauses
    )


def has_player_name(text: str, cast: Cast) -> bool:
    return not cast.player_names.keys().isdisjoint(split_words(text))


def addresses_table(text: str, cast: Cast) -> bool:
    """Return whether `text` has a word such as "everyone", or a courtesy to a named player."""
    clauses = _CLAUSE_DELIMITER.split(text[:MAX_SENTENCE_LENGTH])
    words = [normalize_sentence(clause, cast) for clause in clauses]
    return has_phrase("<table_address>", words) or _has_vocative(text, cast)


def is_addressed_remark(paragraph: str, cast: Cast) -> bool:
    """Return whether `paragraph` of an answer is only a remark to a named player, or thanks to the table."""
    first_clause = cast.normalize_sentence(re.split(r"[,:!]|\s[-–—]\s", paragraph[:MAX_SENTENCE_LENGTH])[0])
    words = normalize_sentence(paragraph, cast)
    if not (has_phrase("^<vocative>$", [first_clause]) or has_phrase("<farewell>", [words])):
        return False
    answer = classify_answer(paragraph, cast, has_approval=True)
    harmless_rules = (
        ("remark", "talk", "reservation")
        if has_phrase("^<farewell><farewell_end>$", [words])
        else ("remark", "talk")
    )
    is_answer = answer.approves or any(
        objection.rule not in harmless_rules for objection in answer.objections
    )
    return (
        bool(answer.remarks or answer.objections) and not is_answer and not has_phrase("<verdict>", [words])
    )


def addresses_player(remark: str, cast: Cast) -> bool:
    """Return whether `remark` is a courtesy to a player by their own name, as "Sorry Ben!" is."""
    words = split_words(remark)
    other_words = [word for word in words if word not in cast.player_names]
    return other_words != words and has_phrase(
        "^<personal_courtesy>(?: mate)?(?: <invitation_to_return>)?$", [" ".join(other_words)]
    )


def is_interjection(paragraph: str) -> bool:
    """Return whether `paragraph` is only words such as "oh right", which say nothing to the table."""
    return has_phrase("^<interjection>(?: <interjection>){0,3}$", [" ".join(split_words(paragraph[:80]))])


def is_opening_dismissal(line: str) -> bool:
    """Return whether `line` is only "never mind" or an equivalent."""
    return has_match("opening_dismissal", " ".join(split_words(line[:80])))


def has_remark(paragraph: str, cast: Cast) -> bool:
    """Return whether any sentence of `paragraph` could be about the players or the running of the game."""
    return not Sentence.from_text(mask_speech(paragraph), cast).is_clearly_story and any(
        _is_remark(Sentence.from_text(sentence, cast)) for _, sentence in iterate_masked_sentences(paragraph)
    )


def resembles_story(paragraph: str, cast: Cast) -> bool:
    return any(
        Sentence.from_text(sentence, cast).resembles_story
        for _, sentence in iterate_masked_sentences(paragraph)
    )


def _is_remark(sentence: Sentence) -> bool:
    return not (sentence.has_speech or sentence.is_clearly_story) and (
        sentence.is_about_the_game
        or has_phrase("<table_talk>|<possible_talk>", [sentence.words])
        or (has_match("chatter", sentence.words) and consists_of(sentence.words, "courtesy"))
    )
