"""`/do`: reading a command as it would be typed after `craftwright` in a terminal."""

import re
import shlex
from contextlib import suppress
from functools import partial
from typing import Any

import typer
from typer._click.exceptions import UsageError

from craftwright.app.typed_commands.command_line import Parser, spelling_of, usage_of
from craftwright.bot.do_lines import do_lines
from craftwright.bot.play import Call
from craftwright.bot.reply import Post
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import Illegal, Malformed, Refusal, listed, quoted
from craftwright.core.model import Document
from craftwright.core.names import no_match

HOST_COMMANDS = {
    *("serve", "discord", "new", "backup", "restore", "export", "verify", "ledger"),
    *("pack", "import", "read-prices", "read-foundry"),
}
"""The commands that read or write files, which only the host may do."""
TERMINAL_OPTIONS = {"-c", "--campaign", "--pack", "--json", "--markdown", "--full"}
_HELP = {"--help", "-h"}
_PHONE_DASH = re.compile(r"(?<!\S)[—–](?=[a-zA-Z])")


def _split(text: str) -> list[str]:
    """Split text as a shell would, after undoing a phone's changes to dashes and quotes."""
    lexer = shlex.shlex(_PHONE_DASH.sub("--", re.sub("[“”„]", '"', text)), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.whitespace += "\N{NO-BREAK SPACE}"
    try:
        words = list(lexer)
    except ValueError:
        remedy = 'Put a name that has a space or an apostrophe in double quotes, like "Mira\'s axe".'
        raise Malformed("A quote is opened and never closed.", remedy) from None
    return words[1:] if words and words[0].lower() == "craftwright" else words


def _command_of(words: list[str]) -> str | None:
    beginnings = (" ".join(words[:length]).lower() for length in (2, 1))
    return next((each for each in beginnings if each in do_lines()), None)


def is_slow(text: str) -> bool:
    """Return whether a command may take long, and so must wait its turn."""
    try:
        name = _command_of(_split(text))
    except Refusal:
        return False
    return name is not None and do_lines()[name].is_slow


def _unknown(first: str) -> Refusal:
    if first in HOST_COMMANDS:
        remedy = "To import a file, attach it to /gm import. For the rest, ask whoever runs the bot."
        return Illegal(f"{quoted(first)} uses files on the bot's computer, so /do cannot run it.", remedy)
    if members := [name for name in do_lines() if name.startswith(f"{first} ")]:
        return Malformed(f"{quoted(first)} needs a second word.", f"Type {listed(members, 'or')}.")
    return no_match(first, list(do_lines()), "command")


def _usage(name: str, parser: Parser) -> str:
    return " ".join(["/do", name, *usage_of(parser.options)])


def _help(name: str, parser: Parser) -> Card:
    rows = tuple((spelling_of(each), each.option.help) for each in parser.options if each.option.help)
    return Card(_usage(name, parser), tables=with_rows(Table("Options", ("", ""), rows)))


def _read(name: str, parser: Parser, words: list[str]) -> dict[str, Any]:
    app = typer.Typer(add_completion=False)
    app.command(name, add_help_option=False)(parser.for_typer(lambda **typed: None))
    try:
        return typer.main.get_command(app).make_context(name, words).params
    except UsageError as error:
        remedy = f"Type it like this: {_usage(name, parser)}\nAdd --help to see its options."
        raise Malformed(error.format_message(), remedy) from None


def run(call: Call, typed: Document) -> list[Post]:
    """Carry out the text of a `/do`."""
    words = _split(typed["command"])
    for flag in (word.partition("=")[0] for word in words):
        if flag in TERMINAL_OPTIONS:
            remedy = "Leave it out. /do uses this channel's campaign, and answers here."
            raise Illegal(f"{flag} works only in a terminal.", remedy)
    if not words or words[0].lower() in {*_HELP, "help"}:
        card = Card("What /do takes", ", ".join(sorted(do_lines())), notes=("Add --help to any of them.",))
        return [Post(card, is_private=True)]
    if not (name := _command_of(words)):
        raise _unknown(words[0].lower())
    line, rest = do_lines()[name], words[len(name.split()) :]
    carry_out = partial(line.run, call)
    parser = Parser(carry_out, line.requests)
    if _HELP.intersection(rest):
        return [Post(_help(name, parser), is_private=True)]
    if name == "rank" and (own := call.binding.seats.get(call.caller.user)):
        with suppress(Malformed):  # It is for the player's own character, unless they have named one.
            _read(name, parser, [own, *rest])
            rest = [own, *rest]
    defaults: dict[tuple[str, ...], Any] = {}
    if line.command and any(each.path == ("command", "who") for each in parser.options):
        binding, user = call.binding, call.caller.user
        if user not in binding.gms:  # A player's `work` is their own, and not the whole party's.
            defaults["command", "who"] = binding.seat(user)
    answer = carry_out(**parser.arguments(_read(name, parser, rest), defaults))
    return answer if isinstance(answer, list) else [call.show(answer)]
