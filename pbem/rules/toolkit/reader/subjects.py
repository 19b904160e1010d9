"""Assignment of a subject to each clause, tracking the writer across sentences."""

from functools import cache

from pbem.rules.toolkit.reader.clauses import SUBJECT_PRONOUNS, WRITER_SUBJECTS, Clause, Mood, Subject
from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon, merge_classes
from pbem.rules.toolkit.reader.mentions import Mention, Role

_MAX_SUBJECT_LENGTH = 8  # words
_PRONOUNS_BY_POSSESSIVE = {"his": "he", "himself": "he", "her": "she", "herself": "she", "their": "they"}
_DEFINITE_DETERMINERS = frozenset({"the", "this", "that", "my", "his", "her", "its", "their", "our"})
_NEGATED_PREDICATES = [["going"], ["gonna"], ["working"], ["helping"], ["enough"], ["an"]]
_OBJECT_OPENERS = frozenset({"the", "him", "it", "them"})
_FINITE_AUXILIARIES = frozenset(
    {"am", "is", "are", "was", "were", "does", "did", "will", "has", "can", "cannot", "not", "would"}
)


class SubjectTracker:
    """Assigns a subject to each clause in reading order, tracking the writer across sentences."""

    def __init__(self, words: list[str], mentions: dict[int, Mention]) -> None:
        self._words = words
        self._mentions = mentions
        self._lexicon = get_lexicon()
        self._classes = self._lexicon.classes
        is_writer_named = any(mention.role is Role.SELF for mention in mentions.values())
        self._is_first_person = not is_writer_named and ("i" in words or "my" in words or "me" in words)
        self._is_writer_pending = is_writer_named  # the writer is named, but has not yet been a subject
        self._is_writer_named = is_writer_named
        self._paragraph_number = 0
        self._writer_pronoun = ""
        self._last_person = Subject.WRITER  # the latest subject that "he" or "she" can refer to

    def track_background(self, start: int, end: int, paragraph_number: int) -> None:
        """Record the name or pronoun, if any, that starts the unparsed sentence from `start` to `end`."""
        if self._is_first_person:
            return
        self._enter_paragraph(paragraph_number)
        if start in self._mentions or self._words[start] in SUBJECT_PRONOUNS:
            self._assign_explicit_subject(Clause(start, end, 0, paragraph_number, []))

    def _enter_paragraph(self, paragraph_number: int) -> None:
        if paragraph_number != self._paragraph_number:
            self._paragraph_number = paragraph_number
            self._last_person = Subject.WRITER
            self._is_writer_pending = False

    def assign_subjects(self, sentence: list[Clause]) -> None:
        subordinators = merge_classes("subordinator", "condition", "temporal")
        main_clause = None
        last_clause = None
        writer_clause = None
        self._enter_paragraph(sentence[0].paragraph_number)
        for clause in sentence:
            clause.is_subordinate = not subordinators.isdisjoint(clause.openers)
            self._assign_explicit_subject(clause)
            if clause.is_subject_implied:
                self._inherit_subject(clause, main_clause, last_clause, writer_clause)
            elif last_clause and not clause.openers:
                self._embed_clause(clause, last_clause, follows_writer=writer_clause is not None)
            if clause.subject is Subject.NONE:
                continue
            last_clause = clause
            if not clause.is_subordinate:
                main_clause = clause
            if clause.subject in WRITER_SUBJECTS:
                writer_clause = clause
        if sentence[0].is_subject_implied and len(sentence) > 1:
            self._attach_leading_participle(sentence)

    def _assign_explicit_subject(self, clause: Clause) -> None:
        words = self._words
        index = clause.start
        auxiliaries = self._classes["auxiliary"]
        while (
            index + 1 < clause.end
            and (words[index] in auxiliaries or words[index].endswith("ly"))
            and index not in self._mentions
            and words[index] not in self._classes["determiner"]
        ):
            index += 1
        index = self._skip_request(clause, index)
        word = words[index]
        mention = self._mentions.get(index)
        clause.verb_index = index + 1
        if word in SUBJECT_PRONOUNS:
            clause.subject = self._resolve_pronoun(
                word, is_main=not clause.is_subordinate and words[index - 1] != "that"
            )
        elif mention and mention.role in (Role.SELF, Role.ALLY):
            self._assign_named_subject(clause, index, mention)
        elif self._is_verb_initial(clause, index):
            clause.verb_index = clause.start
            clause.is_subject_implied = True
        elif word not in self._classes["preposition"]:
            self._assign_noun_subject(clause, index)
        elif not _FINITE_AUXILIARIES.isdisjoint(words[index : clause.end]):  # `in films the hero would…`
            clause.subject = Subject.OTHER

    def _skip_request(self, clause: Clause, start: int) -> int:
        """Return the index of the writer's name in `Please have Ann shoot`, or else `start`."""
        index = start + (self._words[start] == "please")
        if index + 2 >= clause.end or self._words[index] != "have":
            return start
        mention = self._mentions.get(index + 1)
        return index + 1 if mention and mention.role is Role.SELF else start

    def _resolve_pronoun(self, pronoun: str, is_main: bool) -> Subject:
        if pronoun in ("i", "we"):
            if self._is_first_person:
                self._last_person = Subject.WRITER
            return Subject.WRITER
        if self._is_first_person:
            return Subject.OTHER
        if pronoun == "you":
            return Subject.OTHER if self._is_writer_named else Subject.WRITER
        if pronoun == "they" and self._writer_pronoun != pronoun:
            is_possible = self._is_writer_named and not self._is_writer_pending
            return Subject.PERHAPS_WRITER if is_possible else Subject.OTHER
        if self._writer_pronoun not in ("", pronoun):
            return Subject.PERHAPS_WRITER
        is_known = self._writer_pronoun == pronoun and self._last_person is not Subject.ALLY
        if self._is_writer_pending or not (is_known or self._last_person is Subject.WRITER):
            return Subject.PERHAPS_WRITER
        if is_main:
            self._writer_pronoun = pronoun
        return Subject.WRITER

    def _assign_named_subject(self, clause: Clause, index: int, mention: Mention) -> None:
        words = self._words
        while self._mentions.get(index + 1) == mention:
            index += 1
        clause.verb_index = index + 1
        clause.subject = Subject.WRITER if mention.role is Role.SELF else Subject.ALLY
        if not clause.is_subordinate or mention.role is Role.SELF:
            self._last_person = clause.subject
        if mention.role is Role.ALLY:
            return
        self._is_writer_pending = False
        if (
            index + 2 < clause.end
            and words[index + 1] == "'s"
            and not words[index + 2].endswith(("ing", "gone", "out_of", "gonna", "ously", "clearly", "had"))
        ):
            self._assign_noun_subject(clause, index + 2)
        elif not self._writer_pronoun:
            possessives = (word for word in words[index : clause.end] if word in _PRONOUNS_BY_POSSESSIVE)
            self._writer_pronoun = _PRONOUNS_BY_POSSESSIVE.get(next(possessives, ""), "")

    def _is_verb_initial(self, clause: Clause, index: int) -> bool:
        """Return whether the word at `index` is a verb with an omitted subject."""
        words = self._words
        classes = self._classes
        word = words[index]
        next_word = words[index + 1] if index + 1 < clause.end else ""
        if word in self._lexicon.function_words:
            return (
                word in classes["negation"] or word in classes["hypothetical"] or word in classes["perfect"]
            )
        has_object = (
            next_word in classes["determiner"]
            or next_word in classes["object_pronoun"]
            or index + 1 in self._mentions
        )
        if (
            word.endswith("ing")
            and index > 2
            and words[index - 1] in ("and", "or")
            and words[index - 3] == "the"
            and words[index - 2].endswith("ing")
        ):
            return False  # `the stabbing and shooting`
        if (
            word.endswith("ing")
            and next_word == "not"
            and words[index + 2 : index + 3] in _NEGATED_PREDICATES
        ):
            return False  # `shooting isn't going to help`
        is_list_item = clause.openers == [","] and not next_word and word in self._classes["dressing"]
        if is_list_item:
            return False  # `saline, sutures, antibiotics`
        if word in self._lexicon.weapons and index in self._mentions and next_word in _OBJECT_OPENERS:
            return words[index + 1 : index + 3] != ["it", "is"]  # `machete the dog`, but not `knife it is`
        if word not in self._lexicon.verbs:
            is_unknown_third_person = (
                word.endswith("s")
                and next_word != "of"
                and word not in self._lexicon.vocabulary
                and not self._is_first_person
            )
            is_imperative = next_word != "of" and self._precedes_imperative(clause, word)
            is_verb_like = word.endswith(("ing", "ed")) or bool(clause.openers) or is_imperative
            has_object = has_object or (
                next_word in classes["preposition"]
                and (
                    "then" in clause.openers
                    or word.endswith("ed")
                    or is_unknown_third_person
                    or is_imperative
                )
            )
            is_participle = word.endswith("ing") and "thing" not in word and clause.openers == [","]
            has_object = has_object or (is_participle and next_word not in self._lexicon.function_words)
            return (
                is_verb_like
                and has_object
                and next_word != "'s"
                and index not in self._mentions
                and word not in classes["adjective"]
            )
        if index in self._mentions:
            return (
                bool(clause.openers)
                and has_object
                and next_word != "'s"
                and self._mentions.get(index + 1) != self._mentions[index]
            )
        next_verb = self._lexicon.verbs.get(next_word)
        if word in self._lexicon.weapons and next_verb and next_verb.form in (VerbForm.PAST, VerbForm.GERUND):
            return False  # `bat held high`, `gun blazing`
        is_noun = (next_word in _FINITE_AUXILIARIES and next_word != "not") or (
            next_verb is not None
            and next_verb.form is VerbForm.THIRD_PERSON
            and not clause.openers
            and not has_object
        )
        return not is_noun

    def _precedes_imperative(self, clause: Clause, word: str) -> bool:
        """Return whether the unknown `word` is coordinated with a bare verb: `ollie off it and kick`."""
        lexicon = self._lexicon
        if clause.openers or word.endswith("s") or word in lexicon.vocabulary:
            return False
        conjunction, next_word, *_ = *self._words[clause.end : clause.end + 2], "", ""
        verb = lexicon.verbs.get(next_word)
        return conjunction in ("and", "then") and verb is not None and verb.form is VerbForm.BASE

    def _assign_noun_subject(self, clause: Clause, start: int) -> None:
        """Set the subject of `clause` to the noun phrase at `start`, if a verb follows that phrase."""
        words = self._words
        classes = self._classes
        verbs = self._lexicon.verbs
        has_noun = words[start] in classes["other_subject"] and words[start] not in classes["determiner"]
        modifiers = _get_noun_modifiers()
        for index in range(start + has_noun, min(clause.end, start + _MAX_SUBJECT_LENGTH)):
            word = words[index]
            is_verb = has_noun and (word in verbs or word in _FINITE_AUXILIARIES or word.endswith("ed"))
            is_noun = is_verb and (
                index in self._mentions
                or (word in self._lexicon.weapons and words[index - 1] not in classes["body"])
                or (word in classes["ammo"] and words[index - 1] in ("one", "per"))
                or (word in classes["body"] and index + 1 == clause.end)
                or (word == "'s" and self._is_possessive(start, index, clause.end))
            )
            if (
                word in classes["copula"]
                and words[index - 1] in classes["purpose"]
                and words[index + 1 : index + 2] == ["to"]
            ):
                clause.verb_index = index + 1
                clause.subject = Subject.WRITER
                return
            if is_verb and not is_noun:
                clause.verb_index = index
                clause.subject = self._classify_noun_phrase(start, index, clause.is_subordinate)
                return
            has_noun = word not in modifiers
        if clause.end - start > 2 and not clause.openers:  # its verb is unknown, unless it is a fragment
            is_directed = not classes["target_preposition"].isdisjoint(words[start + 1 : start + 3])
            is_counted = words[start] in self._lexicon.numbers and words[clause.end - 1] in classes["ammo"]
            mention = self._mentions.get(start)
            is_enemy_acting = mention and mention.role is Role.ENEMY and words[start + 1].endswith("s")
            is_fragment = not (is_enemy_acting or words[start] in _DEFINITE_DETERMINERS) and (
                is_directed or is_counted
            )
            is_tool = (
                self._classify_noun_phrase(
                    start, min(clause.end, start + _MAX_SUBJECT_LENGTH), is_subordinate=True
                )
                is Subject.TOOL
            )
            clause.subject = Subject.NONE if is_fragment or is_tool else Subject.OTHER

    def _is_possessive(self, start: int, index: int, end: int) -> bool:
        """Return whether the `'s` at `index` ends a phrase such as `straight at the cop's heart`."""
        classes = self._classes
        is_directed = not classes["target_preposition"].isdisjoint(self._words[start:index])
        return is_directed and not classes["body"].isdisjoint(self._words[index + 1 : min(index + 3, end)])

    def _classify_noun_phrase(self, start: int, end: int, is_subordinate: bool) -> Subject:
        """Return `Subject.TOOL` if the words from `start` to `end` name the writer's tool, else `OTHER`."""
        is_tool = False
        prepositions = self._classes["preposition"]
        tool_nouns = _get_tool_nouns()
        for index in range(start, end):
            word = self._words[index]
            mention = self._mentions.get(index)
            if word in prepositions and word != "of":
                break
            if word in ("its", "their") or (mention and mention.role in (Role.ENEMY, Role.ALLY)):
                is_person = not (is_subordinate or self._words[end - 1].endswith("s"))
                if is_person and self._last_person is Subject.WRITER:
                    self._last_person = Subject.OTHER
                return Subject.OTHER
            is_tool = is_tool or ((mention is not None or word in tool_nouns) and self._is_own_tool(index))
        return Subject.TOOL if is_tool else Subject.OTHER

    def _is_own_tool(self, index: int) -> bool:
        word = self._words[index]
        mention = self._mentions.get(index)
        is_possessed_by_other = self._is_first_person and self._words[index - 1] in ("his", "her")
        if is_possessed_by_other:
            return False
        if word in self._classes["limb"]:
            return self._words[index - 1] in ("my", "his", "her", "your", "'s")
        if self._last_person is Subject.ALLY and mention is None and self._words[index - 1] == "the":
            return False  # `Bob fires. The shot…`
        is_generic_weapon = word in self._lexicon.weapons and not self._lexicon.weapons[word].synonyms
        return (
            is_generic_weapon
            or word in self._classes["ammo"]
            or (mention is not None and mention.role is Role.TOOL)
        )

    def _inherit_subject(
        self,
        clause: Clause,
        main_clause: Clause | None,
        last_clause: Clause | None,
        writer_clause: Clause | None,
    ) -> None:
        """Set the subject of `clause` to that of the latest clause with which its verb agrees."""
        source = last_clause
        verb = self._lexicon.verbs.get(self._words[clause.start])
        if source and source.is_subordinate and ("," in clause.openers or "then" in clause.openers):
            source = main_clause
        if source and writer_clause and source.subject is not writer_clause.subject:
            source_verb = self._lexicon.verbs.get(self._words[min(source.verb_index, source.end - 1)])
            has_singular_verb = (
                source_verb is None or source_verb.form is not VerbForm.BASE or source_verb.lemma == "will"
            )
            is_aside = (
                source.subject is Subject.TOOL
                or "so" in source.openers
                or ("as" in source.openers and verb is not None and verb.lemma in ("shoot", "fire"))
                or self._words[min(source.verb_index, source.end - 1)] in self._classes["copula"]
                or (source_verb is not None and source_verb.form is VerbForm.GERUND)
            )
            if is_aside or (verb and verb.form is VerbForm.BASE and has_singular_verb):
                source = writer_clause
        if not {"who", "which"}.isdisjoint(clause.openers):
            clause.subject = Subject.OTHER
        elif source is None:
            clause.subject = Subject.WRITER
        else:
            clause.subject = source.subject
            clause.is_subordinate = clause.is_subordinate or source.is_subordinate
            clause.mood = source.mood

    def _embed_clause(self, clause: Clause, outer_clause: Clause, follows_writer: bool) -> None:
        """Mark `clause`, which has no conjunction, as subordinate if it depends on `outer_clause`."""
        if self._is_embedded(clause, outer_clause):
            clause.is_subordinate = True
            clause.mood = Mood.UNREAL
        elif follows_writer and clause.subject is Subject.OTHER:
            clause.is_subordinate = True

    def _is_embedded(self, clause: Clause, outer_clause: Clause) -> bool:
        """Return whether `clause` is reported (`I swear I will`) or relative (`the one I shot`)."""
        words = self._words
        if outer_clause.end != clause.start:
            return False
        if (
            outer_clause.end - outer_clause.start == 1
            and words[outer_clause.start] in self._classes["question"]
        ):
            return True  # `can I`, in a question without a question mark
        mention = self._mentions.get(clause.start - 1)
        if (
            words[clause.start - 2 : clause.start] == ["the", "one"]
            or words[clause.start - 1] in ("that", "like", "time", "day")
            or (mention and mention.role is Role.ENEMY and outer_clause.subject is Subject.OTHER)
        ):
            return True
        verb = self._lexicon.verbs.get(words[min(outer_clause.verb_index, outer_clause.end - 1)])
        return verb is not None and verb.lemma in self._lexicon.governors["report"]

    def _attach_leading_participle(self, sentence: list[Clause]) -> None:
        """Assign to a leading participle, as in `Swinging wildly, Bob…`, the subject of the next clause."""
        is_participle = self._words[sentence[0].start].endswith("ing") and sentence[1].openers == [","]
        is_pronoun = self._words[sentence[1].start] in ("he", "she", "it", "they", "you")
        if is_participle and not is_pronoun and sentence[1].subject in (Subject.ALLY, Subject.OTHER):
            sentence[0].subject = sentence[1].subject


@cache
def _get_noun_modifiers() -> frozenset[str]:
    classes = get_lexicon().classes
    numbers = get_lexicon().numbers.keys() - {"one", "both"}
    return classes["determiner"].union(classes["adjective"], classes["preposition"], numbers)


@cache
def _get_tool_nouns() -> frozenset[str]:
    lexicon = get_lexicon()
    return lexicon.classes["limb"].union(lexicon.classes["ammo"], lexicon.weapons)
