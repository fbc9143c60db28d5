"""A list of everything that a seat can do, and a page for each command with all of its options."""

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.campaign.commands.base import Command
from craftwright.core.errors import Unknown
from craftwright.web.controls import commands_for
from craftwright.web.page import PageRequest, route

# Each of these replies to something on a page, such as a question or a proposal, and is offered beside it.
_REPLIES = {"answer", "approve", "correct", "decline", "dismiss"}
_HEADINGS = {
    "jobs": "Jobs",
    "goods": "Items and coin",
    "people": "People, places and time",
    "record": "The log",
}

# A summary is written to follow the command's name. These say too little without it.
_TITLES = {
    "adjust": "Adjust someone's coin, hours or state.",
    "remove": "Remove a person or a place.",
    "undo": "Undo something in the log.",
}
# A command's name is its verb in words, except for these.
_NAMES = {"configure": "Settings", "set": "Name a wish list", "drop-wishes": "Drop the wish list"}

router = APIRouter()


def _offered(page: PageRequest) -> dict[str, type[Command]]:
    commands = commands_for(page.seat, page.status().ruleset)
    return {verb: command for verb, command in commands.items() if verb not in _REPLIES}


def _title(command: type[Command]) -> str:
    return _TITLES.get(command.verb) or command.summary()


def _name(verb: str) -> str:
    return _NAMES.get(verb) or verb.replace("-", " ").capitalize()


@route(router, "/actions", post=None)
def actions(page: PageRequest) -> Response:
    offered = _offered(page).items()
    groups = {
        heading: [(verb, _name(verb), _title(cls)) for verb, cls in offered if cls.subject == subject]
        for subject, heading in _HEADINGS.items()
    }
    return page.render("actions.html", status=page.status(), groups=groups)


@route(router, "/actions/{verb}")
def action(page: PageRequest) -> Response:
    """Draw one command's form. The query fills it in, so that another page can link to it for one record."""
    verb = page.request.path_params["verb"]
    if (command := _offered(page).get(verb)) is None:
        raise Unknown("That is not something that you can do in this campaign.", "Go back to the party.")
    page.query_form("action")
    return page.render("action.html", status=page.status(), verb=verb, title=_title(command))
