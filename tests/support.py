"""Helpers that several test modules share."""

import json
import os
import random
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import craftwright as cw
from craftwright.cli.tree import build

ROOT = Path(__file__).parent.parent
SMITH = {"weaponcraft": 72, "metalcraft": 61, "mineralogy": 48}
SMITH_OPTIONS = "--skill weaponcraft=72 --skill metalcraft=61 --skill mineralogy=48"
CRAFTWRIGHT = [sys.executable, "-m", "craftwright"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "src")}


def run(line):
    arguments = shlex.split(line)
    result = CliRunner().invoke(build(arguments), arguments, prog_name="craftwright")
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return result


def ok(line):
    result = run(line)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def data(line):
    return json.loads(ok(f"{line} --json"))


def refused(line):
    result = run(line)
    assert result.exit_code != 0, result.stdout
    assert not result.stdout
    return result.stderr


def shared(path):
    """A file of the reference material that may lie beside the checkout."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip("The reference material is not beside this checkout.")
    return found


def state(campaign):
    """Every record of a campaign."""
    return json.loads(campaign.export_text())["records"]


def who(campaign, name):
    return next(character for character in campaign.status().characters if character.name == name)


def character(campaign, name):
    """Like `who`, but quicker, as it leaves out the forecasts."""
    status = campaign.status(forecasts=False, card=False)
    return next(each for each in status.characters if each.name == name)


def do(campaign, *commands):
    """Give each command in turn, and return what the last one did."""
    return [campaign.do(command) for command in commands][-1]


def straight_and_resumed(job, seed):
    """A job played to its end twice on the same answers: straight, and saved and loaded at every step."""
    rng, straight, resumed = random.Random(seed), job, job
    while need := straight.need:
        answer = (
            rng.choice(need.options)
            if isinstance(need, cw.Choice)
            else [rng.randint(1, need.sides) for _ in range(need.count)]
        )
        straight, resumed = straight.advance(answer), cw.load_job(cw.dump_job(resumed)).advance(answer)
    return straight, resumed
