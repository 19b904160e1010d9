"""Writes a game as a static site: an index page, and one page for each round."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pbem.errors import OperatorError
from pbem.game.messages.builders.history import HistoryBuilder, StatSample
from pbem.game.model import FileReference, TextRecord
from pbem.game.session.session import GameSession
from pbem.mail.compose import MailAttachment
from pbem.render.files import get_storage_name
from pbem.render.page_renderer import Link, PageRenderer, build_chapter_link

_INDEX_FILE_NAME = "index.html"
_GENERATED_FILE_PATTERN = re.compile(r"round-\d+\.html|picture-[0-9a-f]{16}\.png|file-[0-9a-f]{32}\.[a-z]{3}")
_GENERATOR_TAG = b'<meta name="generator" content="pbem">'
_PRIVATE_DIRECTORY_MODE = 0o700
_PRIVATE_FILE_MODE = 0o600
_PUBLIC_FILE_MODE = 0o666  # reduced by the umask


@dataclass(frozen=True)
class WrittenRounds:
    """What the index page needs from a range of round pages."""

    links: list[Link]
    stat_samples: list[StatSample]
    template_errors: list[str]


class ArchiveWriter:
    """Writes the archive of `session`. Several processes can each call `write_rounds` for one directory.

    If `private_records` is given, as (round number, record) pairs, the result is the GM's edition,
    which only its owner can read. `get_file_content` returns the bytes of a stored file.
    """

    def __init__(
        self,
        session: GameSession,
        output_directory: Path,
        override_directory: Path | None = None,
        private_records: Iterable[tuple[int, TextRecord]] | None = None,
        get_file_content: Callable[[str], bytes | None] = lambda content_hash: None,
    ) -> None:
        self._tag = session.state.tag
        self._is_gm_edition = private_records is not None
        file_mode = _PRIVATE_FILE_MODE if self._is_gm_edition else _PUBLIC_FILE_MODE
        self._file_writer = _FileWriter(output_directory, file_mode)
        self._records_by_round = defaultdict(list)
        for round_number, record in private_records or ():
            self._records_by_round[round_number].append(record)
        self._renderer = PageRenderer(
            override_directory,
            self._is_gm_edition,
            self._file_writer.write_picture,
            partial(self._file_writer.write_stored_file, get_file_content),
        )
        self._history = HistoryBuilder(session, self._is_gm_edition)
        self.round_count = len(self._history.round_numbers)

    def write_site(self) -> list[str]:
        """Write every page in this process, and return the result of `write_index`."""
        self.prepare_directory()
        return self.write_index([self.write_rounds(self._history.round_numbers, self.round_count)])

    def prepare_directory(self) -> None:
        """Raise `OperatorError` if the output directory holds another site."""
        _prepare_output_directory(self._file_writer.output_directory, self._is_gm_edition)

    def write_rounds(self, round_numbers: range, round_count: int) -> WrittenRounds:
        """Write the pages of `round_numbers`, in an archive of `round_count` rounds."""
        links = []
        for round_number in round_numbers:
            records = self._records_by_round[round_number]
            chapter = self._history.build_chapter(round_number, in_full=True, text_records=records)
            previous_name, file_name, next_name = (
                f"round-{number}.html" if 1 <= number <= round_count else ""
                for number in range(round_number - 1, round_number + 2)
            )
            round_html = self._renderer.render_round_page(self._tag, chapter, previous_name, next_name)
            self._file_writer.write_page(file_name, round_html)
            links.append(build_chapter_link(file_name, chapter))
        stat_samples = self._history.stat_samples
        self._history.stat_samples = []
        return WrittenRounds(links, stat_samples, self._renderer.drain_errors())

    def write_index(self, batches: Sequence[WrittenRounds]) -> list[str]:
        """Write the index of `batches`, and return an error message for each broken template override."""
        links = [link for batch in batches for link in batch.links]
        self._history.stat_samples = [sample for batch in batches for sample in batch.stat_samples]
        remaining_records = [
            record
            for round_number, records in self._records_by_round.items()
            if not 1 <= round_number <= len(links)
            for record in records
        ]
        closing_blocks = self._history.build_closing_blocks(remaining_records)
        index_html = self._renderer.render_index_page(self._tag, self._history.summary, links, closing_blocks)
        self._file_writer.write_page(_INDEX_FILE_NAME, index_html)
        errors = [error for batch in batches for error in batch.template_errors]
        return list(dict.fromkeys([*errors, *self._renderer.drain_errors()]))


def _prepare_output_directory(output_directory: Path, is_private: bool) -> None:
    """Create the directory, and delete an earlier archive, which may have undone rounds or the GM's maps."""
    output_directory.mkdir(parents=True, exist_ok=True)
    index_path = output_directory / _INDEX_FILE_NAME
    if index_path.exists() and _GENERATOR_TAG not in index_path.read_bytes():
        raise OperatorError(
            f"{index_path} is not an archive's, and would be overwritten; name another folder."
        )
    index_path.unlink(missing_ok=True)  # an existing file would keep its mode
    for path in output_directory.iterdir():
        if _GENERATED_FILE_PATTERN.fullmatch(path.name):
            path.unlink()
    if is_private and not any(output_directory.iterdir()):  # chmod only an empty directory
        with suppress(PermissionError):  # another user owns the directory; the file modes suffice
            output_directory.chmod(_PRIVATE_DIRECTORY_MODE)


@dataclass(frozen=True)
class _FileWriter:
    output_directory: Path
    file_mode: int

    def write_picture(self, picture_file: MailAttachment) -> str:
        """Write `picture_file`, and return its relative URL."""
        self._write_file(picture_file.name, picture_file.content)
        return picture_file.name

    def write_stored_file(self, get_content: Callable[[str], bytes | None], file: FileReference) -> str:
        """Write `file`, and return its relative URL, or "" if it has been deleted."""
        file_name = get_storage_name(file)
        if not (self.output_directory / file_name).exists():
            if (content := get_content(file.content_hash)) is None:
                return ""
            self._write_file(file_name, content)
        return file_name

    def write_page(self, file_name: str, html: str) -> None:
        self._write_file(file_name, html.encode(errors="replace"))

    def _write_file(self, file_name: str, content: bytes) -> None:
        path = self.output_directory / file_name
        with open(path, "wb", opener=partial(os.open, mode=self.file_mode)) as file:
            file.write(content)
