"""The words with which each command that changes a campaign is typed, in a terminal or in Discord."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from craftwright import rulesets
from craftwright.campaign.commands.base import Command, Name, Reason, WhichItem, Who
from craftwright.campaign.commands.goods import AllUnlessSaid
from craftwright.campaign.commands.people import Heir
from craftwright.core.model import Request
from craftwright.engine.options import flags_of, given, options_of
from craftwright.rulesets import commands


class Spelling(NamedTuple):
    """One way to type a command. `build` turns the request that follows the words into that command."""

    words: str
    command: type[Command]
    help: str
    request: type[Request]
    build: Callable[[Any], Command] = lambda command: command
    field: str = ""  # The command's field that these words fill, which only some rules may have.

    def is_for(self, ruleset: str) -> bool:
        """Return whether the ruleset of this name has the command, and any field that these words fill."""
        command = rulesets.bench(ruleset).verbs.get(self.command.verb)
        return command is not None and (not self.field or self.field in command.model_fields)


class _Removal(Request):
    item: WhichItem
    count: AllUnlessSaid = None
    reason: Reason = ""


class _Retirement(Request):
    name: Who
    heir: Heir = None


class _RecordToRemove(Request):
    name: Name


def _remove_item(asked: _Removal) -> Command:
    return commands.EditItem(remove=True, **given(asked))


def _remove_character(asked: _Retirement) -> Command:
    return commands.Remove(character=asked.name, heir=asked.heir)


def _remove_record(kind: str, asked: _RecordToRemove) -> Command:
    return commands.Remove.model_validate({kind: asked.name})


def spellings() -> Iterator[Spelling]:
    """Yield every command. Removing has words of its own for each kind of thing, such as `town remove`."""
    for model in commands.VERBS.values():
        text = model.summary()
        if model is not commands.Remove:
            yield Spelling(model.words or model.verb, model, text, model)
            continue
        for each in options_of(model):
            noun = flags_of(each)[0].removeprefix("--")
            text = f"Take the named {noun} out of play. The log keeps the history."
            if noun == "character":
                yield Spelling("character remove", model, text, _Retirement, _remove_character)
            elif noun != "heir":
                build = partial(_remove_record, each.path[0])
                yield Spelling(f"{noun} remove", model, text, _RecordToRemove, build, each.path[0])
    yield Spelling("item remove", commands.EditItem, "Take an item out of play.", _Removal, _remove_item)
