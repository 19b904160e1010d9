"""Returning freed memory to the operating system."""

import ctypes
import gc

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # only glibc has it


def release_free_memory() -> None:
    """Collect old cyclic garbage, and release the free pages that glibc keeps in each thread's arena."""
    _, *young_collection_counts = gc.get_count()
    if any(young_collection_counts):  # zero if the process has been idle since the last full collection
        gc.collect()
    if _malloc_trim:
        _malloc_trim(ctypes.c_size_t(0))
