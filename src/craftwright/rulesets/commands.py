"""Every command, with the options of every ruleset. A campaign refuses those that its own has no use for.

Where the rulesets extend a shared class, such as `BaseStart`, this module has one `Start` that takes the
options of them all. Editors and type checkers read `commands.pyi`, which `tests/command_stub.py` generates.
"""

from craftwright.campaign.commands.base import Command as Command
from craftwright.rulesets.combined import Choices as Choices
from craftwright.rulesets.merging import public_commands
from craftwright.rulesets.workshop.campaign.party import Rank as Rank

VERBS = public_commands(module=__name__)
"""The class of each command, by its verb."""

globals().update({command.__name__: command for command in VERBS.values()})
