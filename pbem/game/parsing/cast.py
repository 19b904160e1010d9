"""The character and GM names that a mail can refer to."""

from collections import Counter
from collections.abc import Iterable

from pbem.game.parsing.prose import GM_NAME, NAME_TOKEN, PhraseTable, fold_word, split_raw_words, split_words

# These words match a name only when capitalised, and never abbreviate a longer name.
_COMMON_WORDS = frozenset(
    split_words(
        "a an the of and to for in on at it is me my so no ok old young big little will may hope mark "
        "bill grace private secret master lord lady sir miss mr mrs ms dr doc captain "
        "just only note post roll well all"
    )
)


class Cast:
    """The names that a text can use. `writer` is a character's name or `GM_NAME`.

    `gm_names` are the GMs' personal names, and `player_names` pairs a player's with their character.
    """

    def __init__(
        self,
        writer: str,
        characters: Iterable[str],
        gm_names: Iterable[str] = (),
        player_names: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.writer = writer
        characters = list(characters)
        name_parts = [(word, name) for name in characters for word in set(split_words(name))]
        part_counts = Counter(word for word, _ in name_parts)
        names = {
            part: GM_NAME
            for name in gm_names
            for part in (name, *split_words(name)[:1])
            if _is_distinct(part)
        }
        first_names = {
            (word, character) for name, character in player_names for word in split_words(name)[:1]
        }
        first_name_counts = Counter(word for word, _ in first_names)
        # Each first name that only one player has, and no character, with that player's character.
        self.player_names = {
            word: character
            for word, character in first_names
            if first_name_counts[word] == 1 and _is_distinct(word) and word not in part_counts
        }
        names |= self.player_names
        names |= {word: name for word, name in name_parts if part_counts[word] == 1 and _is_distinct(word)}
        self._names = PhraseTable(names | {name: name for name in characters})
        self.name_words = self._names.words

    @property
    def is_gm(self) -> bool:
        return self.writer == GM_NAME

    def match_name(self, raw_words: list[str], words: list[str], index: int) -> tuple[str, int] | None:
        """Return the character name or `GM_NAME` that begins at `words[index]`, and its word count."""
        match = self._names.match_phrase(words, index)
        if match and match[1] == 1 and words[index] in _COMMON_WORDS and raw_words[index].islower():
            return None
        return match

    def has_name(self, text: str, name: str) -> bool:
        """Return whether `text` mentions the character `name`."""
        raw_words = split_raw_words(text)
        words = list(map(fold_word, raw_words))
        matches = (self.match_name(raw_words, words, index) for index in range(len(words)))
        return any(match and match[0] == name for match in matches)

    def normalize_sentence(self, sentence: str) -> str:
        """Return the folded words of `sentence`, with `NAME_TOKEN` or `GM_NAME` in place of each name."""
        words = split_words(sentence)
        if self.name_words.isdisjoint(words):
            return " ".join(words)
        raw_words = split_raw_words(sentence)
        tokens: list[str] = []
        next_index = 0
        for index in [index for index, word in enumerate(words) if word in self.name_words]:
            if index >= next_index and (match := self.match_name(raw_words, words, index)):
                tokens += [*words[next_index:index], GM_NAME if match[0] == GM_NAME else NAME_TOKEN]
                next_index = index + match[1]
        return " ".join([*tokens, *words[next_index:]])


def _is_distinct(word: str) -> bool:
    return len(word) > 2 and word.casefold() not in _COMMON_WORDS and not word.isdigit()
