"""Which commands and options a ruleset has, so that help can leave out the rest."""

from craftwright import rulesets
from craftwright.app.typed_commands.command_line import Parser
from craftwright.cli.frame import Line
from craftwright.core.errors import Refusal
from craftwright.engine.options import Declared


def ruleset_of(campaign: str | None) -> str | None:
    """Return the name of a campaign file's ruleset, or None if there is no file that can be read."""
    if not campaign:
        return None
    from craftwright.cli.session import Session

    try:
        with Session(campaign=campaign).untouched() as opened:
            return str(opened.rules.ruleset)
    except Refusal:
        return None


def is_offered(line: Line, ruleset: str | None) -> bool:
    """Return whether this ruleset has the command. With no ruleset, every command is offered."""
    if ruleset is None:
        return True
    if any(line.words in each.queries for each in rulesets.every()):
        return line.words in rulesets.named(ruleset).queries
    if not line.verb:
        return True
    command = rulesets.bench(ruleset).verbs.get(line.verb)
    return command is not None and (not line.needs_field or line.needs_field in command.model_fields)


def options_offered(line: Line, ruleset: str | None) -> list[Declared]:
    """Return a command's arguments and options under one ruleset, or with None under any of them."""
    requests = line.requests
    if ruleset and line.verb and getattr(requests["command"], "verb", None):
        requests = {"command": rulesets.bench(ruleset).verbs[line.verb]}
    options = [each for each in Parser(line.run, requests).options if each.option.help]
    if ruleset is None:
        return options
    choices = rulesets.named(ruleset).choices.model_fields
    return [each for each in options if "choices" not in each.path or each.path[-1] in choices]
