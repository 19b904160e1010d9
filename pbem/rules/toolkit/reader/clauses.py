"""A clause of a post, with its subject and its mood."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

SUBJECT_PRONOUNS = frozenset({"i", "we", "he", "she", "they", "you"})


class Subject(Enum):
    NONE = auto()  # the clause has no verb, and continues the previous one
    WRITER = auto()
    PERHAPS_WRITER = auto()  # "he" or "she" after a clause about someone else
    TOOL = auto()  # the writer's weapon or limb
    ALLY = auto()
    OTHER = auto()


WRITER_SUBJECTS = (Subject.WRITER, Subject.PERHAPS_WRITER)


class Mood(IntEnum):
    """The grammatical mood of a verb, from factual to unreal. Combine two moods with `max`."""

    ACTUAL = 0
    DESIRED = 1
    CONDITIONAL = 2  # stated in the present tense, with a condition after it
    UNREAL = 3  # a threat, a memory, a question or a plan for later
    NEGATED = 4


@dataclass(slots=True)
class Clause:
    start: int
    end: int
    sentence_number: int
    paragraph_number: int
    openers: list[str]  # the conjunctions and punctuation marks before the clause
    subject: Subject = Subject.NONE
    verb_index: int = 0  # the index of the first auxiliary or verb
    is_background: bool = False  # a whole sentence, which is not parsed
    mood: Mood = Mood.ACTUAL
    is_subordinate: bool = False
    is_subject_implied: bool = False
