"""One home for each ruleset, one declaration for each option, and stored classes that only grow."""

import ast
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from typer.main import get_command

import craftwright as cw
from craftwright import rulesets
from craftwright.cli.tree import build
from craftwright.engine.options import flags_of, options_of
from tests.interface.test_released_interface import body_fields
from tests.support import ROOT, ok
from tests.web.serving import api_description

SOURCE = ROOT / "src/craftwright"
STORED = Path(__file__).parent / "store/fixtures/v2-defaults.json"


def test_nothing_outside_the_rulesets_asks_which_one_it_is():
    asks = re.compile(r"""(==|!=| in) *\(?["'](hourly|workshop)["']|rulesets\.(hourly|workshop)""")
    files = [p for p in SOURCE.rglob("*.*") if p.suffix in (".py", ".html") and "rulesets" not in p.parts]
    assert len(files) > 80
    assert [p.name for p in files if asks.search(p.read_text(encoding="utf-8"))] == ["api.py"]


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in SOURCE.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


@cache
def whole_command_line():
    return get_command(build())


def command_line(words):
    command = whole_command_line()
    for word in words.split():
        command = command.commands[word]
    return command


def fields_of(model, prefix=""):
    for name, field in model.model_fields.items():
        groups = {"choices": cw.Choices, "design": cw.Design}
        inner = field.annotation if hasattr(field.annotation, "model_fields") else groups.get(name)
        yield from fields_of(inner, f"{name}.") if inner else [prefix + name]


def assert_offered(model, words, body):
    declared = options_of(model)
    assert {".".join(each.path) for each in declared} == set(fields_of(model)) <= body
    offered = {flag for p in command_line(words).params for flag in (*p.opts, *p.secondary_opts)}
    flags = {flag for d in declared if not d.option.positional for flag in "/".join(flags_of(d)).split("/")}
    assert flags <= offered
    arguments = [p for p in command_line(words).params if p.param_type_name == "argument"]
    assert len(arguments) == sum(each.option.positional for each in declared)


def test_the_library_the_command_line_and_the_api_take_the_same_options():
    document = api_description()

    def body(path):
        return body_fields(document["paths"][path]["post"]["requestBody"], document)

    for verb, model in cw.commands.VERBS.items():
        if verb != "remove":  # It is one command for each kind of record there.
            assert_offered(model, model.words or verb, body(f"/api/commands/{verb}"))
    for ruleset in rulesets.every():
        for activity, task in ruleset.tasks.items():
            assert_offered(task, f"{ruleset.name} {activity}", body("/api/play"))
        assert_offered(ruleset.any_task, f"{ruleset.name} odds", body("/api/odds"))


@pytest.mark.parametrize("words", ["work", "start", "character add", "workshop craft", "hourly odds", "give"])
def test_help_shows_no_python(words):
    assert not re.search(r"<(bool|str|int)|\{who", ok(f"{words} --help"))


def test_a_command_is_described_by_what_it_does():
    assert "Start making something" in ok("start --help")


def stored_defaults(schema, found):
    for model in (schema, *schema.get("$defs", {}).values()):
        for name, field in model.get("properties", {}).items():
            required = name in model.get("required", ())
            found[f"{model['title']}.{name}"] = "required" if required else field.get("default")
    return found


def all_stored_defaults():
    found = {}
    for name in rulesets.NAMES:
        for kind in rulesets.bench(name).kinds.values():
            stored_defaults(kind.model_json_schema(), found)
    return found


def test_stored_fields_keep_their_defaults_and_new_ones_have_one():
    recorded, found = json.loads(STORED.read_text(encoding="utf-8")), all_stored_defaults()
    assert {name: found.get(name, "gone") for name in recorded} == recorded
    classes = {name.partition(".")[0] for name in recorded}
    new = {name for name in found.keys() - recorded.keys() if name.partition(".")[0] in classes}
    assert {name for name in new if found[name] == "required"} == set()
