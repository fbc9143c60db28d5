"""The public commands are built from the list of rulesets."""

import pickle

import pytest

from craftwright import Choices, commands, rulesets
from tests.command_stub import STUB, stub_text


@pytest.mark.parametrize("ruleset", rulesets.NAMES)
def test_a_public_command_takes_every_option_of_a_rulesets_own(ruleset):
    own = rulesets.bench(ruleset).verbs
    for verb in own.keys() & commands.VERBS.keys():
        assert own[verb].model_fields.keys() <= commands.VERBS[verb].model_fields.keys(), verb


def test_only_the_commands_that_use_cases_build_are_kept_from_users():
    every = {command for name in rulesets.NAMES for command in rulesets.bench(name).verbs.values()}
    hidden = {command.__name__ for command in every if command.verb not in commands.VERBS}
    assert hidden == {"StartPlan", "Adopt", "Import", "Prune"}


def test_a_merged_command_holds_the_choices_of_any_ruleset_and_survives_pickling():
    start = commands.Start(who="Ann", name="Dagger", choices={"fast": 1, "bad_thing": "injury"})
    assert start.choices == Choices(fast=1, bad_thing="injury")
    assert pickle.loads(pickle.dumps(start)) == start
    assert commands.EditJob(job="Dagger").choices is None


def test_a_merged_command_has_the_examples_of_every_ruleset():
    examples = " ".join(commands.AddCharacter.examples)
    assert "--edu" in examples
    assert "--skill" in examples


def test_the_stub_for_editors_is_up_to_date():
    assert STUB.read_text(encoding="utf-8") == stub_text(), "Run `python tests/command_stub.py`."
