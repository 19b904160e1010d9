"""Column types that compress their values with Zstandard. SQL cannot search or measure such a value.

The encodings are part of the stored format.
"""

import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import NoReturn, TypeVar

import zstandard
from sqlalchemy import Dialect, LargeBinary, TypeDecorator

# The maximum characters in a batch. Processing a reply decompresses one whole batch. This is also the match
# window of the default compression level.
MAX_BATCH_LENGTH = 2_000_000
_MAX_FAST_BYTES = 64_000  # up to this size, level 1 compresses nearly as well as the default
_TEXT_SEPARATOR = b"\xff"  # never occurs in UTF-8

Value = TypeVar("Value")


class _Contexts(threading.local):
    """Creating a context costs more than using it on one mail, and threads cannot share one."""

    def __init__(self) -> None:
        self.fast_compressor = zstandard.ZstdCompressor(level=1)
        self.compressor = zstandard.ZstdCompressor()
        self.decompressor = zstandard.ZstdDecompressor()


_CONTEXTS = _Contexts()


def compress_bytes(content: bytes) -> bytes:
    """Return one Zstandard frame. Empty `content` stays empty, so that SQL can tell an erased value."""
    compressor = _CONTEXTS.fast_compressor if len(content) <= _MAX_FAST_BYTES else _CONTEXTS.compressor
    return compressor.compress(content) if content else b""


def decompress_bytes(stored_value: bytes) -> bytes:
    return _CONTEXTS.decompressor.decompress(stored_value) if stored_value else b""


def compress_texts(texts: Iterable[str]) -> bytes:
    """Return `texts` compressed as one frame, so that a passage that they share is stored once."""
    return compress_bytes(_TEXT_SEPARATOR.join(text.encode(errors="replace") for text in texts))


def decompress_text(stored_value: bytes, index: int) -> str:
    """Return the text at `index` in the result of `compress_texts`, without decoding the others."""
    return decompress_bytes(stored_value).split(_TEXT_SEPARATOR, index + 1)[index].decode()


def split_batches(texts: Sequence[str]) -> Iterator[slice]:
    """Yield consecutive slices of `texts`, each with one text or at most `MAX_BATCH_LENGTH` characters."""
    start = 0
    batch_length = 0
    for index, text in enumerate(texts):
        if index > start and batch_length + len(text) > MAX_BATCH_LENGTH:
            yield slice(start, index)
            start = index
            batch_length = 0
        batch_length += len(text)
    if texts:
        yield slice(start, len(texts))


class _CompressedType(TypeDecorator[Value]):
    impl = LargeBinary

    def coerce_compared_value(self, op: object, value: object) -> NoReturn:
        raise TypeError("SQL cannot compare or search a compressed column; filter its values in Python.")


class CompressedBytes(_CompressedType[bytes]):
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else compress_bytes(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else decompress_bytes(value)


class CompressedText(_CompressedType[str]):
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else compress_bytes(value.encode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else decompress_bytes(value).decode()


class CompressedTextList(_CompressedType[list[str]]):
    """A column type that stores a non-empty list of texts as one compressed frame."""

    cache_ok = True

    def process_bind_param(self, value: list[str] | None, dialect: Dialect) -> bytes | None:
        return None if value is None else compress_texts(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> list[str] | None:
        if value is None:
            return None
        return [text.decode() for text in decompress_bytes(value).split(_TEXT_SEPARATOR)]
