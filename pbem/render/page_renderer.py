"""Renders blocks as web pages, for the archive and for the story that is attached to the finale."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from pbem.game.messages.blocks import Block, Chapter, Played, Text, Writing, list_files
from pbem.game.model import FileReference
from pbem.mail.compose import MailAttachment, format_embedded_file
from pbem.render.files import partition_files
from pbem.render.templates import TemplateRenderer
from pbem.rules import Panel, Picture

_EMAIL_ADDRESS_PATTERN = re.compile(r"(?<![\w.+%-])[\w.+%-]++(?:</\w+>)?[@＠][\w-]++(?:\.[\w-]++)+")
_MAX_EXCERPT_WORD_COUNT = 40


class Link(NamedTuple):
    """An entry in the table of contents. Its field names are public in templates."""

    href: str
    title: str
    opening: str  # an excerpt from the start of the chapter


def create_picture_file(picture: Picture) -> MailAttachment:
    """Render `picture` as a PNG file that is named by a hash of its content."""
    png_bytes = picture.png()
    return MailAttachment(f"picture-{hashlib.sha256(png_bytes).hexdigest()[:16]}.png", "image/png", png_bytes)


def build_chapter_link(href: str, chapter: Chapter) -> Link:
    first_text = next((block.text for block in chapter.blocks if isinstance(block, Writing)), "")
    words = _redact_addresses(first_text).replace("*", "").split()
    return Link(href, chapter.title, " ".join(words[:_MAX_EXCERPT_WORD_COUNT]))


def _redact_addresses(text: str) -> str:
    """Replace each address in `text`. The pattern is slow, so it is applied only to lines with an at sign."""
    return "\n".join(
        _EMAIL_ADDRESS_PATTERN.sub("[address]", line) if "@" in line or "＠" in line else line
        for line in text.split("\n")
    )


def _get_recurrence_key(block: Block) -> str:
    """Return a key that is the same in each round if `block` often recurs unchanged, and otherwise ""."""
    if isinstance(block, Panel):
        return f"panel {block.title}"
    return f"post {block.author}" if isinstance(block, Played) and not (block.text or block.files) else ""


def _encode_data_url(attachment: MailAttachment) -> str:
    return f"data:{attachment.content_type};base64,{b64encode(attachment.content).decode()}"


def _create_embedder(files: Iterable[FileReference]) -> Callable[[FileReference], str]:
    """Return a function that maps each of `files` to its data URL on the first call, and then to "".

    Each file is therefore embedded at most once, which bounds the size of the page.
    """
    urls = {
        file.content_hash: f"data:{file.content_type};base64,{format_embedded_file(file.content_hash)}"
        for file in files
    }
    return lambda file: urls.pop(file.content_hash, "")


class PageRenderer:
    """Renders the templates in `archive/`. Email addresses are redacted unless `is_gm_edition` is true.

    `store_picture` stores a picture file and returns its URL. The default returns a data URL.
    `get_file_url` returns the URL of a stored file, or "" if the page must only name it.
    """

    def __init__(
        self,
        override_directory: Path | None,
        is_gm_edition: bool = False,
        store_picture: Callable[[MailAttachment], str] = _encode_data_url,
        get_file_url: Callable[[FileReference], str] = lambda _: "",
    ) -> None:
        self._template_renderer = TemplateRenderer(override_directory, use_inline_styles=False)
        self._is_gm_edition = is_gm_edition
        self._store_picture = store_picture
        self._get_file_url = get_file_url
        self._latest_blocks: dict[str, tuple[Block, str]] = {}  # by `_get_recurrence_key`, with their HTML

    def drain_errors(self) -> list[str]:
        """Return and clear the error messages of broken template overrides."""
        return self._template_renderer.drain_errors()

    def render_story(self, tag: str, blocks: Sequence[Block]) -> str:
        """Return a single page for `blocks`: one summary `Text`, the chapters, then any closing blocks.

        The page is a mail attachment. It embeds the earliest pictures that fit within a mail's size limit,
        and lists the other files by name.
        """
        pictures = partition_files(file for file in list_files(blocks) if file.is_picture)[0]
        self._get_file_url = _create_embedder(pictures)
        self._latest_blocks.clear()  # the daemon renders the stories of all games with one instance
        summary, *content_blocks = blocks
        assert isinstance(summary, Text)
        chapters = [block for block in content_blocks if isinstance(block, Chapter)]
        links = [build_chapter_link(f"#part-{number}", chapter) for number, chapter in enumerate(chapters, 1)]
        return self.render_index_page(tag, summary.text, links, content_blocks[len(chapters) :], chapters)

    def render_index_page(
        self,
        tag: str,
        summary: str,
        links: Sequence[Link],
        closing_blocks: Iterable[Block],
        chapters: Sequence[Chapter] = (),
    ) -> str:
        return self._render_page(
            "archive/front.html",
            f"The story of {tag}",
            game=tag,
            about=summary,
            contents=links,
            chapters=[self._render_blocks(chapter.headed) for chapter in chapters],
            closing=self._render_blocks(closing_blocks),
        )

    def render_round_page(self, tag: str, chapter: Chapter, previous_url: str, next_url: str) -> str:
        return self._render_page(
            "archive/round.html",
            f"{chapter.title} · {tag}",
            game=tag,
            chapter=self._render_blocks(chapter.headed),
            before=previous_url,
            after=next_url,
        )

    def _render_page(self, template_name: str, title: str, **variables: Any) -> str:
        body = self._template_renderer.render_template(template_name, secret=self._is_gm_edition, **variables)
        html = self._template_renderer.render_template(
            "archive/page.html", title=title, body=Markup(body), secret=self._is_gm_edition
        )
        return html if self._is_gm_edition else _redact_addresses(html)

    def _render_blocks(self, blocks: Iterable[Block]) -> Markup:
        return Markup("\n".join(map(self._render_block, blocks)))

    def _render_block(self, block: Block) -> str:
        """Return the HTML of `block`, which is reused if the block is unchanged since an earlier round."""
        if not (key := _get_recurrence_key(block)):
            return self._render_block_template(block)
        latest_block, html = self._latest_blocks.get(key, (None, ""))
        if block != latest_block:
            html = self._render_block_template(block)
            self._latest_blocks[key] = (block, html)
        return html

    def _render_block_template(self, block: Block) -> str:
        picture = block.picture if isinstance(block, Panel) else None
        picture_url = self._store_picture(create_picture_file(picture)) if picture else ""
        file_urls = {file.content_hash: self._get_file_url(file) for file in list_files([block])}
        return self._template_renderer.render_block(
            block, "html", mailto="", picture=picture_url, file_urls=file_urls
        )
