"""Loads and renders Jinja templates. A file in the host's override directory replaces the built-in one."""

import logging
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateSyntaxError, select_autoescape
from markupsafe import Markup

from pbem.game.messages import blocks
from pbem.game.messages.blocks import Block
from pbem.render.filters import FILTERS
from pbem.render.jinja_environment import BuiltInEnvironment, OptimizedEnvironment
from pbem.render.theme import Theme
from pbem.rules import Panel

logger = logging.getLogger(__name__)

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# The templates are inside the package in a wheel, and beside it in a source checkout.
BUILT_IN_DIRECTORY = next(
    directory
    for directory in (_PACKAGE_DIRECTORY / "templates", _PACKAGE_DIRECTORY.parent / "templates")
    if directory.is_dir()
)

BLOCK_TEMPLATE_NAMES: Mapping[type[Block], str] = {
    blocks.Bullets: "bullets",
    blocks.Deadline: "deadline",
    blocks.Files: "files",
    blocks.Glossary: "glossary",
    blocks.Heading: "heading",
    blocks.Offers: "offers",
    Panel: "panel",
    blocks.Played: "played",
    blocks.Progress: "progress",
    blocks.Proof: "proof",
    blocks.Results: "results",
    blocks.Section: "section",
    blocks.Text: "text",
    blocks.Verbatim: "verbatim",
    blocks.Writing: "writing",
}
"""The NAME in `blocks/NAME.html` and `blocks/NAME.txt` for each block class. These names are public."""

_NO_FILES = Markup()
_THEME_FILE_NAME = "theme.toml"
_REQUIRED_VARIABLE_NAMES = ("body", "token")
_MAX_ERROR_DETAIL_LENGTH = 200


class TemplateRenderer:
    """Renders templates. An override that fails is disabled, and the built-in template is used instead.

    `use_inline_styles` is true for mail, and false for pages, which have a style sheet.
    """

    def __init__(self, override_directory: Path | None = None, use_inline_styles: bool = True) -> None:
        self._override_directory = override_directory
        self._use_inline_styles = use_inline_styles
        self._disabled_override_names: set[str] = set()
        self._errors: list[str] = []

    def drain_errors(self) -> list[str]:
        """Return and clear the error messages for the operator. Each failure is reported once."""
        errors = self._errors
        self._errors = []
        return errors

    def compile_built_in_templates(self) -> None:
        environment = _get_built_in_environment(self._use_inline_styles)
        for template_name in environment.list_templates(["txt", "html"]):
            environment.get_template(template_name)

    def render_block(self, block: Block, extension: Literal["txt", "html"], **variables: Any) -> str:
        """Render `block`, and append its files unless its template prints the variable `files`."""
        template_name = f"blocks/{BLOCK_TEMPLATE_NAMES[type(block)]}.{extension}"
        files = _NO_FILES
        if isinstance(block, (blocks.Writing, blocks.Played)) and block.files:
            files = Markup(self.render_block(blocks.Files(block.files), extension, **variables))
        output = self.render_template(template_name, block=block, files=files, **variables).strip("\n")
        return output if files in output else f"{output}\n{files}".lstrip("\n")

    def render_template(self, template_name: str, **variables: Any) -> str:
        if self._override_environment and template_name not in self._disabled_override_names:
            try:
                output = self._override_environment.get_template(template_name).render(variables)
                _validate_output(output, variables)
            except Exception as error:
                self._disable_override(template_name, error)
            else:
                return output
        environment = _get_built_in_environment(self._use_inline_styles)
        return environment.get_template(template_name).render(variables)

    @cached_property
    def _override_environment(self) -> Environment | None:
        if not self._override_directory:
            return None
        if not self._override_directory.is_dir():
            self._errors.append(f"There is no folder of templates at {self._override_directory}.")
            return None
        theme = self._load_theme(self._override_directory / _THEME_FILE_NAME)
        search_path = [self._override_directory, BUILT_IN_DIRECTORY]
        return _create_environment(search_path, theme, self._use_inline_styles)

    def _load_theme(self, override_path: Path) -> Theme:
        """Return the built-in theme, merged with `override_path` if that exists and is valid."""
        built_in_path = BUILT_IN_DIRECTORY / _THEME_FILE_NAME
        if override_path.exists():
            try:
                return Theme([built_in_path, override_path])
            except Exception as error:
                self._disable_override(_THEME_FILE_NAME, error)
        return Theme([built_in_path])

    def _disable_override(self, template_name: str, error: Exception) -> None:
        self._disabled_override_names.add(template_name)
        error_type = type(error).__name__
        detail = str(error)[:_MAX_ERROR_DETAIL_LENGTH].rstrip(".")
        location = f" (line {error.lineno} of {error.name})" if isinstance(error, TemplateSyntaxError) else ""
        self._errors.append(f"{template_name} failed with {error_type}: {detail}{location}.")
        logger.warning("The host's template %s failed with %s", template_name, error_type)


@cache
def _get_built_in_environment(use_inline_styles: bool) -> Environment:
    theme = Theme([BUILT_IN_DIRECTORY / _THEME_FILE_NAME])
    return _create_environment([BUILT_IN_DIRECTORY], theme, use_inline_styles)


def _create_environment(search_path: list[Path], theme: Theme, use_inline_styles: bool) -> Environment:
    environment_class = BuiltInEnvironment if search_path == [BUILT_IN_DIRECTORY] else OptimizedEnvironment
    environment = environment_class(
        loader=FileSystemLoader(search_path, encoding="utf-8-sig"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,  # a plain dict, which is faster than the default LRU cache
    )
    environment.filters.update(FILTERS)
    environment.globals.update(build_globals(theme, use_inline_styles))
    return environment


def build_globals(theme: Theme, use_inline_styles: bool) -> dict[str, Any]:
    """Return the variables that every template has. Their names are public."""
    return {
        "look": theme.build_style_attributes(use_inline_styles),
        "fonts": theme.fonts,
        "dark_rules": theme.build_dark_mode_css,
        "all_rules": cache(theme.build_style_sheet),
    }


def _validate_output(output: str, variables: Mapping[str, Any]) -> None:
    """Raise `ValueError` if a layout was given the message body or the token, and `output` omits it."""
    for variable_name in _REQUIRED_VARIABLE_NAMES:
        if variables.get(variable_name, "") not in output:
            raise ValueError(f"it does not print {{{{ {variable_name} }}}}")
