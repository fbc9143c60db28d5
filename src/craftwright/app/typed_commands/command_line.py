"""How a function's parameters become the arguments and options of a typed command.

The terminal and Discord's `/do` both read commands with this, so that they take the same text.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any

import typer
from pydantic.fields import FieldInfo

from craftwright import rulesets
from craftwright.core.model import Request
from craftwright.engine.options import Declared, flags_of, nested, options_of

_KEYWORD = inspect.Parameter.KEYWORD_ONLY


def _complete_article(incomplete: str) -> list[str]:
    from craftwright.packs.load import builtin

    names = (article.name.lower() for article in builtin(rulesets.WITH_CATALOGUE).articles.values())
    return [name for name in names if name.startswith(incomplete.lower())]


def spelling_of(declared: Declared) -> str:
    """Return how help writes an argument or an option, such as `JOB` or `--yes, -y`."""
    if declared.option.positional:
        return declared.option.shape or declared.path[-1].upper()
    return ", ".join(flags_of(declared)).replace("/", " / ")


def usage_of(options: list[Declared]) -> list[str]:
    """Return a command's arguments as its usage line shows them, with optional ones in brackets."""
    pieces = []
    for argument in (each for each in options if each.option.positional):
        name = spelling_of(argument).removesuffix("...") + ("..." if argument.takes_many else "")
        pieces.append(name if argument.field.is_required() else f"[{name}]")
    return pieces


def _parameter(declared: Declared, kind: Any) -> inspect.Parameter:
    option = declared.option
    panel = option.panel or None
    more: dict[str, Any] = {"help": option.help, "hidden": not option.help, "rich_help_panel": panel}
    if completions := {"ARTICLE": _complete_article, "RULES": lambda: list(rulesets.NAMES)}.get(option.shape):
        more["autocompletion"] = completions
    if option.positional:
        info = typer.Argument(metavar=spelling_of(declared), **more)
    else:
        shape = None if bool in declared.kinds else option.shape
        info = typer.Option(*flags_of(declared), metavar=shape, **more)
    default = inspect.Parameter.empty if declared.field.is_required() else None
    annotation = Annotated[kind, info]
    return inspect.Parameter("__".join(declared.path), _KEYWORD, default=default, annotation=annotation)


def _text_kind(declared: Declared) -> Any:
    """Return the type to give Typer. It is mostly text, as a request parses that for every front end."""
    if bool in declared.kinds:
        return bool | None
    return list[str] | None if declared.takes_many else str | None


class Parser:
    """The arguments and options of one command.

    Args:
        run: The function that carries it out. Each parameter is one option, or else a request that stands
            for all of its own.
        requests: The classes of the requests that are known only at run time, by parameter.
    """

    def __init__(self, run: Callable[..., object], requests: Mapping[str, type[Request]]) -> None:
        self._own = inspect.signature(run).parameters
        kinds = {name: p.annotation for name, p in self._own.items() if isinstance(p.annotation, type)}
        self._requests = {name: kind for name, kind in kinds.items() if issubclass(kind, Request)}
        self._requests.update(requests)
        # Where a group repeats a flag of the request that holds it, the request's own is the one offered.
        options: dict[object, tuple[Declared, Any]] = {}
        for each, kind in sorted(self._walk(), key=lambda pair: len(pair[0].path) > 2):
            options.setdefault(each.path if each.option.positional else flags_of(each)[0], (each, kind))
        self._parameters = [_parameter(*pair) for pair in options.values()]
        self.options = [each for each, _ in options.values()]

    def _walk(self) -> Iterator[tuple[Declared, Any]]:
        for name, parameter in self._own.items():
            if name in self._requests:
                for each in options_of(self._requests[name]):
                    yield each._replace(path=(name, *each.path)), _text_kind(each)
            else:
                default = ... if parameter.default is parameter.empty else parameter.default
                info = FieldInfo.from_annotated_attribute(parameter.annotation, default)
                yield Declared((name,), info, info.metadata[-1]), info.annotation

    def for_typer(self, callback: Callable[..., None]) -> Callable[..., None]:
        """Give a function of `context` and keywords the signature from which Typer builds the command."""
        parameters = [inspect.Parameter("context", _KEYWORD, annotation=typer.Context), *self._parameters]
        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return callback

    def arguments(self, typed: Mapping[str, Any], defaults: Mapping[tuple[str, ...], Any]) -> dict[str, Any]:
        """Turn what Typer read into the function's arguments. `defaults` are by their options' paths."""
        values = {each.path: typed["__".join(each.path)] for each in self.options}
        values = {**defaults, **{p: value for p, value in values.items() if value not in (None, [], ())}}
        given = {path[0]: value for path, value in values.items() if len(path) == 1}
        for name, model in self._requests.items():
            fields = nested({path[1:]: value for path, value in values.items() if path[0] == name})
            given[name] = model.model_validate(fields)
        return given
