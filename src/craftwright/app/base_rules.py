"""The pack that a campaign's rules came from, before any house rules were applied."""

from dataclasses import replace

from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal
from craftwright.core.files import File
from craftwright.engine.pack import Pack
from craftwright.engine.rules import Rules
from craftwright.packs.changes import likely_base
from craftwright.packs.load import builtin, open_pack

LATEST = "latest"
EDITED = "House rules"


def base_of(view: View) -> Rules:
    """Return the rules in force without the figures that the GM has changed."""
    rules: Rules = view.rulebook(view.in_force.base) if view.in_force.base else likely_base(view.rules)
    return rules


def latest_pack(view: View) -> Pack:
    """Read the campaign's pack again, so that it gains what the built-in rules have gained since."""
    in_force, ruleset = view.in_force, view.rules.ruleset
    if not in_force.source and in_force.name not in (builtin(ruleset).name, EDITED):
        cause = f"The file of {in_force.name} was not kept with this campaign."
        raise Illegal(cause, "Adopt that file again. It brings in what is new too.")
    text = in_force.source or f'extends = "{ruleset}"\n'
    return replace(open_pack(File("pack.toml", text.encode())), name=in_force.name)
