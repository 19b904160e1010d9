"""Renders outgoing messages as MIME mail: a plain-text part, an HTML part, and headers with the token."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime, formataddr
from functools import lru_cache, partial
from urllib.parse import quote

from markupsafe import Markup

from pbem.config import SiteConfig
from pbem.game.messages.blocks import Block, Heading, Writing, list_files
from pbem.game.messages.outgoing import OutgoingMessage
from pbem.game.model import FileReference
from pbem.mail.compose import Attachment, MailAttachment, MailBody, StoredAttachment
from pbem.mail.tokens import SENT_ID_SUFFIX, generate_token
from pbem.render.files import get_storage_name, partition_files
from pbem.render.filters.plain_text import escape_command_lines
from pbem.render.html_only_text import list_html_only_text
from pbem.render.page_renderer import PageRenderer, create_picture_file
from pbem.render.size_limit import (
    MAX_HTML_BYTES,
    HtmlFragment,
    compute_html_size,
    render_within_limit,
    truncate_block,
)
from pbem.render.templates import TemplateRenderer
from pbem.rules import Panel

_MAX_MAILTO_SUBJECT_LENGTH = 60


@dataclass(frozen=True, slots=True)
class RenderedMail:
    raw: bytes
    text: str  # the plain-text part, with any heading that only the HTML part shows
    html_only_text: str  # the phrases of the HTML part that `text` lacks


@dataclass(frozen=True, slots=True)
class _RenderedBody:
    """The parts of a mail, with a placeholder for the recipient's token."""

    mime_body: MailBody
    quotable_text: str
    html_only_text: str


class MessageRenderer:
    def __init__(self, site: SiteConfig) -> None:
        self._site = site
        self._template_renderer = TemplateRenderer(site.templates)
        self._page_renderer = PageRenderer(site.templates)

    def drain_errors(self) -> list[str]:
        """Return and clear the error messages of broken template overrides, without duplicates."""
        errors = [*self._template_renderer.drain_errors(), *self._page_renderer.drain_errors()]
        return list(dict.fromkeys(errors))

    def render_messages(
        self, messages: Sequence[OutgoingMessage], tokens: Sequence[str], now: datetime
    ) -> list[RenderedMail]:
        """Return one mail for each of `messages`, carrying the token at the same index in `tokens`."""
        batch = _BatchRenderer(self._site, self._template_renderer, self._page_renderer)
        date_header = format_datetime(now)
        mails = []
        for message, token in zip(messages, tokens, strict=True):
            body = batch.render_body(message)
            quotable_text = body.quotable_text.replace(batch.placeholder_token, token)
            raw = body.mime_body.compose_mail(self._build_headers(message, token, date_header), token)
            mails.append(RenderedMail(raw, quotable_text, body.html_only_text))
        return mails

    def compile_templates(self) -> None:
        self._template_renderer.compile_built_in_templates()

    def render_plain_text(self, blocks: Iterable[Block]) -> str:
        """Return `blocks` as text for a terminal: without the mail layout, and with commands unescaped."""
        block_texts = (self._template_renderer.render_block(block, "txt") for block in blocks)
        return "\n\n".join(filter(None, block_texts))

    def _build_headers(self, message: OutgoingMessage, token: str, date_header: str) -> dict[str, str]:
        subject = f"[{message.game}] {message.subject}"
        domain = self._site.address.partition("@")[2]
        thread_id = hashlib.sha256(f"{message.address} {subject}".encode(errors="replace")).hexdigest()[:20]
        from_header = _format_sender(message.sender_name or self._site.name, self._site.address)
        headers = {"From": from_header, "To": message.address}
        if self._site.plus_addressing:
            headers["Reply-To"] = _format_reply_address(self._site, token)
        return headers | {
            "Subject": subject,
            "Date": date_header,
            "Message-ID": f"<{token}@{domain}>",
            # Microsoft's servers replace Message-ID, but preserve References.
            "References": f"<thread-{thread_id}@{domain}> <{token}{SENT_ID_SUFFIX}@{domain}>",
            "X-PBeM-Game": message.game,
            "X-PBeM-Kind": message.kind.value,
            "Auto-Submitted": "auto-generated",
            "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
            "x-ms-reactions": "disallow",
        }


@lru_cache(maxsize=16)  # the copies of a post have one sender
def _format_sender(name: str, address: str) -> str:
    return formataddr((name, address))


def _format_reply_address(site: SiteConfig, token: str) -> str:
    return site.address.replace("@", f"+{token}@") if site.plus_addressing else site.address


def _create_attachment(file: FileReference) -> StoredAttachment:
    return StoredAttachment(file.name, get_storage_name(file), file.content_type, file.content_hash)


def _get_cache_key(block: Block) -> Hashable:
    """Return the cache key of `block`: the value of a `Writing`, and otherwise `id(block)`.

    The receipt and the copies of a post contain equal but distinct `Writing` objects.
    """
    return block if isinstance(block, Writing | Heading) else id(block)


class _BatchRenderer:
    """Renders one batch of messages. Shared content is rendered once, with `placeholder_token` in it."""

    def __init__(
        self, site: SiteConfig, template_renderer: TemplateRenderer, page_renderer: PageRenderer
    ) -> None:
        self.placeholder_token = generate_token()  # random, so that user text cannot contain it
        self._mailto_address = quote(_format_reply_address(site, self.placeholder_token), "@")
        self._template_renderer = template_renderer
        self._page_renderer = page_renderer
        self._body_cache: dict[tuple[int, int, str, str], _RenderedBody] = {}
        self._text_cache: dict[Hashable, str] = {}
        self._html_cache: dict[tuple[Hashable, int | None, str, tuple[str, ...]], HtmlFragment] = {}
        self._picture_cache: dict[int, MailAttachment] = {}
        self._story_cache: dict[int, MailAttachment] = {}

    def render_body(self, message: OutgoingMessage) -> _RenderedBody:
        cache_key = (id(message.blocks), id(message.story), message.kind, message.subject)
        if cache_key not in self._body_cache:
            self._body_cache[cache_key] = self._build_body(message)
        return self._body_cache[cache_key]

    def _render_attachments(self, message: OutgoingMessage) -> list[MailAttachment]:
        """Return `message.story` as one HTML file, or an empty list if the message has no story."""
        if not message.story:
            return []
        cache_key = id(message.story)
        if cache_key not in self._story_cache:
            html = self._page_renderer.render_story(message.game, message.story)
            self._story_cache[cache_key] = MailAttachment(
                f"{message.game}.html", "text/html; charset=utf-8", html.encode(errors="replace")
            )
        return [self._story_cache[cache_key]]

    def _build_body(self, message: OutgoingMessage) -> _RenderedBody:
        # The remaining files are sent in further mails.
        files = partition_files(list_files(message.blocks))[0]
        file_urls = {file.content_hash: f"cid:{get_storage_name(file)}" for file in files}
        html = self._render_html_part(message, file_urls)
        picture_files = {
            picture_file.name: picture_file
            for block in message.blocks
            if (picture_file := self._get_picture_file(block))
        }
        referenced_files = [picture_file for name, picture_file in picture_files.items() if name in html]
        text = self._render_text_part(message, message.blocks)
        blocks = [Heading(block.text) if isinstance(block, Heading) else block for block in message.blocks]
        quotable_text = text if blocks == list(message.blocks) else self._render_text_part(message, blocks)
        inline_files = [file for file in files if file.is_picture and file_urls[file.content_hash] in html]
        pictures: list[Attachment] = [*referenced_files, *map(_create_attachment, inline_files)]
        documents = [_create_attachment(file) for file in files if file not in inline_files]
        attachments: list[Attachment] = [*documents, *self._render_attachments(message)]
        mime_body = MailBody(self.placeholder_token, text, html, pictures, attachments)
        return _RenderedBody(mime_body, quotable_text, "\n".join(list_html_only_text(html, quotable_text)))

    def _render_text_part(self, message: OutgoingMessage, blocks: Sequence[Block]) -> str:
        body_text = "\n\n".join(filter(None, map(self._render_block_text, blocks)))
        return self._render_layout("mail.txt", message, body_text)

    def _render_layout(self, template_name: str, message: OutgoingMessage, body: str) -> str:
        return self._template_renderer.render_template(
            template_name,
            body=body,
            game=message.game,
            kind=message.kind,
            subject=message.subject,
            token=self.placeholder_token,
        )

    def _render_block_text(self, block: Block) -> str:
        cache_key = _get_cache_key(block)
        if cache_key not in self._text_cache:
            text = self._template_renderer.render_block(block, "txt")
            self._text_cache[cache_key] = escape_command_lines(text)
        return self._text_cache[cache_key]

    def _render_html_part(self, message: OutgoingMessage, file_urls: Mapping[str, str]) -> str:
        """Return the HTML part of `message`, truncated if it exceeds `MAX_HTML_BYTES`."""
        render_block = partial(self._render_block_html, self._build_mailto_prefix(message), file_urls)
        body = "\n".join(render_block(block, None).html for block in message.blocks)
        html = self._render_layout("mail.html", message, Markup(body))
        html_size = compute_html_size(html)
        if html_size <= MAX_HTML_BYTES:
            return html
        layout_size = html_size - compute_html_size(body)
        body = "\n".join(render_within_limit(message.blocks, render_block, MAX_HTML_BYTES - layout_size))
        return self._render_layout("mail.html", message, Markup(body))

    def _build_mailto_prefix(self, message: OutgoingMessage) -> str:
        """Return the URL of a button in `message`, up to the point where its command is appended."""
        subject = (
            f"[{message.game}] {message.subject[:_MAX_MAILTO_SUBJECT_LENGTH]} ({self.placeholder_token})"
        )
        return f"mailto:{self._mailto_address}?subject={quote(subject, errors='replace')}&body="

    def _render_block_html(
        self, mailto_prefix: str, file_urls: Mapping[str, str], block: Block, max_length: int | None
    ) -> HtmlFragment:
        """Return the HTML of `block`, truncated to `max_length` unless that is None."""
        cache_key = (_get_cache_key(block), max_length, mailto_prefix, tuple(file_urls))
        if fragment := self._html_cache.get(cache_key):
            return fragment
        truncated_block = block if max_length is None else truncate_block(block, max_length)
        if truncated_block is block and max_length is not None:
            fragment = self._render_block_html(mailto_prefix, file_urls, block, None)
        else:
            picture_file = self._get_picture_file(block)
            picture_url = f"cid:{picture_file.name}" if picture_file else ""
            html = self._template_renderer.render_block(
                truncated_block, "html", mailto=mailto_prefix, picture=picture_url, file_urls=file_urls
            )
            fragment = HtmlFragment(html, compute_html_size(html))
        self._html_cache[cache_key] = fragment
        return fragment

    def _get_picture_file(self, block: Block) -> MailAttachment | None:
        if isinstance(block, Panel) and block.picture and id(block) not in self._picture_cache:
            self._picture_cache[id(block)] = create_picture_file(block.picture)
        return self._picture_cache.get(id(block))
