"""Jinja environments with less overhead for each macro call, attribute and printed value."""

from collections.abc import Callable, MutableMapping
from types import MethodType
from typing import Any

import markupsafe
from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from pbem.game.messages.blocks import Block
from pbem.render.filters.html import escape_text


def escape_value(value: object) -> str:
    """Return the text of `markupsafe.escape(value)`, without creating a `Markup` where none is needed."""
    if type(value) is Markup:
        return value
    if type(value) is str:
        return escape_text(value)
    return str(value) if type(value) is int else markupsafe.escape(value)


class _DirectCallContext(Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a macro or a block's method without inspecting it for a required implicit argument."""
        if type(function) is Macro:
            args = (self.eval_ctx, *args)
        elif type(function) is not MethodType or not isinstance(function.__self__, Block):
            return super().call(function, *args, **kwargs)
        kwargs.pop("_loop_vars", None)
        kwargs.pop("_block_vars", None)
        return function(*args, **kwargs)


class _InliningCodeGenerator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        if all(name.ctx == "load" for name in node.find_all(nodes.Name) if name.name == "look"):
            for output in node.find_all(nodes.Output):
                output.nodes = list(map(self._inline_style, output.nodes))
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape_value as escape")

    def _inline_style(self, node: nodes.Expr) -> nodes.Expr:
        """Return the value of `node` as a constant if `node` is `look.NAME`, and otherwise `node`."""
        match node:
            case nodes.Getattr(node=nodes.Name(name="look"), attr=style_name):
                if style := getattr(self.environment.globals["look"], style_name, None):
                    return nodes.Const(style, lineno=node.lineno, environment=self.environment)
        return node


class _DirectAttributeCodeGenerator(_InliningCodeGenerator):
    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")


class OptimizedEnvironment(Environment):
    """Requires the global `look`, whose attributes are read when a template is compiled."""

    context_class = _DirectCallContext
    code_generator_class = _InliningCodeGenerator

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Return the template globals as a dict, which Jinja copies much faster than its default ChainMap."""
        return {**self.globals, **(d or {})}


class BuiltInEnvironment(OptimizedEnvironment):
    """For the built-in templates only: `a.b` is Python's attribute access, and never looks up a key."""

    code_generator_class = _DirectAttributeCodeGenerator
