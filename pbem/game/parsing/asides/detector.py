"""The aside detector. docs/privacy.md lists the shapes that it finds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbem.game.parsing.asides.aside import Aside
from pbem.game.parsing.asides.enclosed import find_enclosed_asides
from pbem.game.parsing.asides.markers import ERRAND_LABEL, parse_marker
from pbem.game.parsing.asides.unenclosed import find_unenclosed_asides
from pbem.game.parsing.asides.vocabulary import load_vocabulary
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import iterate_sentences, mask_speech, unwrap_lines

MAX_SENTENCE_LENGTH = 600  # the phrase rules see only this many characters of a sentence

_LEADING_LABEL = re.compile(r"[^:]{1,160}+:(?!\s*\")|(?:[-=*#~^>_+/!]{2}|vv).{1,120}$")
_BRACKETED_LABEL = re.compile(r"[(\[{<][^()\[\]{}<>]{1,200}+[)\]}>]")
_ERRAND = re.compile(rf"(?P<label>{ERRAND_LABEL.pattern})(?: that |[:,] )(?P<message>.+)", re.IGNORECASE)
# A paragraph that opens with a pronoun may continue the private one above it.
_PARAGRAPH_END = re.compile(
    r"[ \t]*(?:\n[ \t]*\n\s*+(?!(?:it|s?he|they|this|that|her|his)\b)|\s*\Z)", re.IGNORECASE
)
_SUBJECT_PARTS = re.compile(r"[^:()\[\]/|–—]+")


def find_asides(text: str, cast: Cast) -> list[Aside]:
    """Return the asides in `text`, in order. A nested aside stays in the text of the outer aside."""
    enclosed_asides = _remove_nested(find_enclosed_asides(text, cast))
    masked_text = mask_speech(_mask_asides(text, enclosed_asides))
    asides = _remove_nested([*enclosed_asides, *find_unenclosed_asides(text, masked_text, cast)])
    phrase_asides = _find_phrases(text, _mask_asides(masked_text, asides), cast)
    asides = [_check_for_pointer(aside, text, cast) for aside in asides]
    return sorted([*asides, *phrase_asides], key=lambda aside: aside.start)


def find_argument_asides(arguments: str, cast: Cast) -> list[Aside]:
    """Return the enclosed asides in a command's `arguments`, where `secret` or `Sue:` is not a marker."""
    return _remove_nested(find_enclosed_asides(arguments, cast))


def is_private_subject(subject: str, cast: Cast) -> bool:
    """Return whether `subject`, the sender's own part of a subject line, marks the mail as private."""
    for part in [subject, *_SUBJECT_PARTS.findall(subject.replace(" - ", ":"))]:
        marker = parse_marker(part, cast)
        if (marker and not marker.is_weak) or _match_phrase_rule(part, cast):
            return True
    return False


def _check_for_pointer(aside: Aside, text: str, cast: Cast) -> Aside:
    """Return `aside`, or an uncertain copy if it asks for privacy for some other part of `text`."""
    if aside.end - aside.start >= len(text.strip()):
        return aside
    words = cast.normalize_sentence(aside.text[:MAX_SENTENCE_LENGTH])
    if rule := load_vocabulary().pointer_patterns.find_first_name(words):
        return replace(aside, rule=rule, readers=None, is_certain=False)
    return aside


def _find_phrases(text: str, masked_text: str, cast: Cast) -> Iterator[Aside]:
    """Yield an uncertain aside for each sentence that requests privacy without delimiting the text."""
    unwrapped_text = unwrap_lines(masked_text)
    for start, end in iterate_sentences(unwrapped_text):
        sentence = unwrapped_text[start:end]
        if rule := _match_phrase_rule(sentence, cast) or _match_label_rule(sentence, cast):
            aside = Aside(start, end, text[start:end], rule, readers=None, is_certain=False)
            yield _resolve_errand(aside, text, cast) if rule == "asks_to_tell_privately" else aside


def _resolve_errand(aside: Aside, text: str, cast: Cast) -> Aside:
    """Return `aside`, with its readers and its message if it has the form `Tell Sue privately that …`."""
    match = _ERRAND.fullmatch(" ".join(aside.text.split()))
    marker = parse_marker(match["label"], cast) if match else None
    if not (match and marker and marker.readers):
        return aside
    ends_paragraph = _PARAGRAPH_END.match(text, aside.end) is not None
    return replace(aside, text=match["message"], readers=marker.readers, is_certain=ends_paragraph)


def _match_phrase_rule(sentence: str, cast: Cast) -> str | None:
    normalized_sentence = cast.normalize_sentence(sentence[:MAX_SENTENCE_LENGTH])
    rule = load_vocabulary().phrase_patterns.find_first_name(normalized_sentence)
    return None if rule == "asks_to_tell" and not cast.is_gm else rule


def _match_label_rule(sentence: str, cast: Cast) -> str | None:
    sentence = sentence[:MAX_SENTENCE_LENGTH]
    if leading_label := _LEADING_LABEL.match(sentence):
        labels = [leading_label[0], *_BRACKETED_LABEL.findall(sentence, leading_label.end())]
    else:
        labels = _BRACKETED_LABEL.findall(sentence)
    for label in labels:
        if rule := load_vocabulary().label_patterns.find_first_name(cast.normalize_sentence(label)):
            return rule
    return None


def _remove_nested(asides: Iterable[Aside]) -> list[Aside]:
    outer_asides: list[Aside] = []
    for aside in sorted(asides, key=lambda aside: (aside.start, -aside.end)):
        if not outer_asides or aside.start >= outer_asides[-1].end:
            outer_asides.append(aside)
    return outer_asides


def _mask_asides(text: str, asides: Iterable[Aside]) -> str:
    """Return `text` with each of `asides` replaced by full stops, preserving its length."""
    pieces = []
    position = 0
    for aside in asides:
        pieces += [text[position : aside.start], "." * (aside.end - aside.start)]
        position = aside.end
    return "".join([*pieces, text[position:]])
