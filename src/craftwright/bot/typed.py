"""Turns a slash command's options into a request. Its `more` option takes any command-line flags."""

import re
from collections.abc import Mapping
from typing import Any

from craftwright.core.errors import Illegal, Malformed, quoted
from craftwright.core.model import Document, Request
from craftwright.core.names import no_match
from craftwright.engine.options import Declared, R, flags_of, nested, options_of

# Phones turn two hyphens into a dash.
_FLAG = re.compile(r"(?:^|(?<=\s))(?:--|[—–])([a-zA-Z][a-zA-Z-]*)=?")


def declared(model: type[Request], name: str) -> Declared | None:
    """Find an option by its field's name or its flag. The request's own fields come before nested ones."""
    each = sorted(options_of(model), key=lambda option: len(option.path))
    return next((d for d in each if name == d.path[-1] or f"--{name.replace('_', '-')}" in flags_of(d)), None)


def _more(model: type[Request], text: str) -> list[tuple[Declared, Any]]:
    """Read text such as `--fast 2 --queue` as options and their values."""
    flags: dict[str, tuple[Declared, bool]] = {}
    for option in sorted(options_of(model), key=lambda option: len(option.path)):
        for flag in flags_of(option):
            for place, spelling in enumerate(flag.split("/")):
                flags.setdefault(spelling[2:], (option, not place))
    before, *parts = _FLAG.split(text)
    if before.strip():
        raise Malformed(f"{quoted(before.strip())} is not an option.", "Write it like --fast 2 --queue.")
    found: list[tuple[Declared, Any]] = []
    for name, value in zip(parts[::2], (part.strip().strip('"“”') for part in parts[1::2]), strict=True):
        if name.lower() == "help":
            raise Malformed("These are the other options.", ", ".join(f"--{flag}" for flag in flags))
        if name.lower() not in flags:
            raise no_match(name, list(flags), "option")
        option, is_on = flags[name.lower()]
        if bool(value) == (bool in option.kinds):
            raise Malformed(
                f"--{name} takes {'no' if value else 'a'} value.", "Write it like --fast 2 --queue."
            )
        found.append((option, value or is_on))
    return found


def fields_of(model: type[Request], typed: Mapping[str, Any]) -> Document:
    pairs = _more(model, typed.get("more", ""))
    for name, value in typed.items():
        if name != "more" and (option := declared(model, name)):
            pairs.append((option, value))
        elif name != "more":
            raise Illegal(f"These rules have no use for {quoted(name)} here.", "Leave it out.")
    values: dict[tuple[str, ...], Any] = {}
    for option, value in pairs:
        values[option.path] = [*values.get(option.path, ()), value] if option.takes_many else value
    return nested(values)


def request(model: type[R], typed: Mapping[str, Any]) -> R:
    return model.model_validate(fields_of(model, typed))
