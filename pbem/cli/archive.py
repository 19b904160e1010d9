"""The `pbem archive` command."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.completion import TagArgument
from pbem.cli.context import get_clock, load_config
from pbem.clock import Clock

_PROGRESS_DELAY_SECONDS = 0.3
_PROGRESS_INTERVAL_SECONDS = 1


def handle_archive(
    context: typer.Context,
    tag: TagArgument,
    output_directory: Annotated[Path, typer.Argument(metavar="DIR")],
    is_gm_edition: Annotated[
        bool, typer.Option("--gm", help="The GM's edition: whispers, notes, hidden numbers and addresses.")
    ] = False,
) -> None:
    """Write a game's story as a static site."""
    from pbem.cli.archive_processes import ArchiveRequest, write_archive

    clock = get_clock(context)
    tag = tag.strip("[]").lower()
    request = ArchiveRequest(load_config(context), tag, output_directory, is_gm_edition, clock)
    template_errors = write_archive(request, _create_progress_printer(clock))
    for template_error in template_errors:
        print(f"{template_error} The built-in one is used instead.", file=sys.stderr)
    edition = "the GM's edition, which must not be published" if is_gm_edition else "the public story"
    print(f"Wrote {edition}. Open {(output_directory / 'index.html').resolve().as_uri()}")


def _create_progress_printer(clock: Clock) -> Callable[[int, int], None]:
    """Return a rate-limited progress callback for `write_archive`."""
    next_print_seconds = clock.get_monotonic_seconds() + _PROGRESS_DELAY_SECONDS

    def print_progress(written_count: int, total_count: int) -> None:
        nonlocal next_print_seconds
        if clock.get_monotonic_seconds() > next_print_seconds:
            next_print_seconds += _PROGRESS_INTERVAL_SECONDS
            print(f"Written {written_count} of {total_count} rounds…", file=sys.stderr)

    return print_progress
