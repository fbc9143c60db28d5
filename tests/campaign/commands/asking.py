"""Short ways to give a command and read what comes back."""

from craftwright import commands as c


def said(game, command):
    """Carry out a command, and return everything that it reports."""
    return " ".join(game.do(command).lines)


def refusal(game, command):
    """Return why a command is refused, and the field at fault."""
    found = game.check(command)
    assert found, "The command was not refused."
    return found.cause, found.field


def cause(game, command):
    return refusal(game, command)[0]


def needs(game, name, command):
    """Return who must agree when this character's player gives a command."""
    return game.as_player(name).preview(command).needs


def notes(game, command):
    return game.preview(command).notes


def status(game):
    return game.status(forecasts=False, card=False)


def held(game, name):
    """Return the name, count and value of each of someone's stacks."""
    return [(item.name, item.count, item.value) for item in game.items(name).items]


def add_shield_recipe(game, **more):
    """List a shield under the hourly rules, made from three scales with a rivet set."""
    game.do(c.SetArticle(name="Shield", price=20))
    recipe = {"ingredients": ["3 x Scale"], "tools": ["Rivets"], "new": {"Scale": 12, "Rivets": 5}}
    return said(game, c.SetRecipe(name="Shield", **recipe | more))
