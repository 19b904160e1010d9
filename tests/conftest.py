import gc


def pytest_collection_finish():
    """Exclude the imported modules and collected tests, which live until exit, from garbage collection."""
    gc.freeze()
    gc.set_threshold(10_000)
