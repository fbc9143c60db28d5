"""Builds the public commands from the list of rulesets, by merging each ruleset's version of a command."""

from importlib import import_module

from pydantic import Field, create_model

from craftwright import rulesets
from craftwright.campaign.commands import SHARED_COMMANDS
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.outfit import StartPlan
from craftwright.campaign.commands.rules import Adopt, Import, Prune
from craftwright.core.model import Document
from craftwright.rulesets.combined import Choices

_INTERNAL = (StartPlan, Adopt, Import, Prune)
"""The commands that only a use case builds, so that they have no command line or route of their own."""

_MENU_ORDER = """
    add-character edit-character adjust hire edit-hireling add-workshop edit-workshop add-source edit-source
    remove configure open-downtime close-downtime pass-time approve decline
    set-article add-item edit-item buy buy-materials sell give use damage mend market set-recipe share
    note-item clear-noise clear-slight add-town edit-town travel extend-downtime
    add-artisan edit-artisan commission set drop-wishes edit-calendar
    start gather salvage repair work answer correct edit-job leave abandon undo redo dismiss
""".split()  # noqa: SIM905
"""The order of the commands in help and menus. Any other command comes after these."""


def public_commands(module: str) -> dict[str, type[Command]]:
    """Return one class for each verb that any ruleset has.

    Args:
        module: The module that will hold the merged classes, which is where `pickle` looks for them.
    """
    versions: dict[str, list[type[Command]]] = {verb: [] for verb in _MENU_ORDER}
    for name in rulesets.NAMES:
        own = import_module(f"{rulesets.__name__}.{name}.campaign.commands").COMMANDS
        for command in SHARED_COMMANDS + own:
            if command not in _INTERNAL:
                versions.setdefault(command.verb, []).append(command)
    return {verb: _merged(commands, module) for verb, commands in versions.items()}


def _merged(versions: list[type[Command]], module: str) -> type[Command]:
    """Return a class with the options and examples of every ruleset's version of one command."""
    original = next(base for base in versions[0].__mro__ if "verb" in vars(base))
    extensions = [version for version in versions if version is not original]
    if not extensions:
        return original
    name = original.__name__.removeprefix("Base")
    merged = create_model(
        name, __base__=tuple(reversed(extensions)), __module__=module, **_shared_choices(extensions[0])
    )
    if examples := [example for version in extensions for example in vars(version).get("examples", [])]:
        merged.examples = examples
    return merged


def _shared_choices(command: type[Command]) -> Document:
    """Return the definition of a `choices` field that holds any ruleset's, if the command has that field."""
    field = command.model_fields.get("choices")
    if field is None:
        return {}
    if field.default is None:
        return {"choices": (Choices | None, None)}
    return {"choices": (Choices, Field(default_factory=Choices))}
