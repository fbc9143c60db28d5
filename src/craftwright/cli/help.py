"""Help as a card. Typer's own shows Python's types, and differs from one version to the next."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

from craftwright.core.card import Card, Table


def _row(parameter: Any) -> tuple[str, str]:
    if parameter.param_type_name == "argument":
        return parameter.metavar, parameter.help
    flags = " / ".join(filter(None, [", ".join(parameter.opts), ", ".join(parameter.secondary_opts)]))
    required = " Required." if parameter.required else ""
    return f"{flags} {parameter.metavar or ''}".strip(), parameter.help + required


def _print_help(command: Any, context: Any, subcommands: list[Any]) -> None:
    from craftwright.cli.terminal import print_cards

    def panel(part: Any, usual: str) -> list[tuple[str, ...]]:
        title = getattr(part, "rich_help_panel", None)
        return panels.setdefault(title if isinstance(title, str) else usual, [])

    panels: dict[str, list[tuple[str, ...]]] = {"Arguments": []}
    for each in subcommands:
        panel(each, "Commands").append((each.name, (each.help or "").partition("\n")[0]))
    panels["Options"] = []
    for parameter in command.get_params(context):
        if not getattr(parameter, "hidden", False):
            panel(parameter, f"{parameter.param_type_name.capitalize()}s").append(_row(parameter))
    panels["Examples"] = [(example,) for example in (command.epilog or "").splitlines()]
    tables = tuple(Table(title, ("",) * len(rows[0]), tuple(rows)) for title, rows in panels.items() if rows)
    usage = " ".join(["Usage:", context.command_path, *command.collect_usage_pieces(context)])
    print_cards(Card(usage, " ".join((command.help or "").split()), tables=tables))


class CardCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = []
        for parameter in (p for p in self.params if p.param_type_name == "argument"):
            name = f"{parameter.metavar}{'' if parameter.nargs == 1 else '...'}"
            pieces.append(name if parameter.required else f"[{name}]")
        return [*pieces, "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _print_help(self, ctx, [])


class CardGroup(TyperGroup):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", "COMMAND", "..."]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        commands = sorted(self.commands.values(), key=lambda each: self.order.index(each.name or ""))
        _print_help(self, ctx, commands)

    order: list[str] = []
