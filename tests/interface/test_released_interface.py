"""Today's product has at least the options, routes, keys and names that each released version had.

The files in `v0.1.0` record those. The files in `v0.2.0` record what that version added, or for a command
whatever it changed. Neither is ever regenerated. In them, `{"a.b": "c d"}` stands for the nested names
`a.b.c` and `a.b.d`, and calls that have the same names share one entry.
"""

import dataclasses
import json
import shutil
from itertools import product
from pathlib import Path

import pytest
import typer

import craftwright as cw
from tests.support import ROOT, data

VERSIONS = {"v0.1.0": "v1", "v0.2.0": "v2"}  # Each with the folder of the campaigns that it wrote.
FIXTURES = ROOT / "tests" / "store" / "fixtures"


def command_tree():
    from craftwright.cli.tree import build

    return typer.main.get_command(build())


def openapi(campaign):
    from tests.web.serving import client_for

    client, _ = client_for(campaign)
    return client.get("/openapi.json").json()


def released(name, version):
    return json.loads((Path(__file__).parent / version / f"{name}.json").read_text(encoding="utf-8"))


def by_call(groups):
    """Each call's dotted names, from the groups of a snapshot."""
    return {
        call: {
            f"{parent}.{name}".lstrip(".")
            for parent, names in group["names"].items()
            for name in names.split()
        }
        for group in groups
        for call in group["calls"]
    }


def missing(recorded, found):
    """What each call has lost."""
    lost = {call: sorted(names - found.get(call, set())) for call, names in recorded.items()}
    return {call: names for call, names in lost.items() if names}


def commands_under(command, line="craftwright"):
    found = {line: command}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands_under(child, f"{line} {name}")
    return found


def parameters(command, kind):
    return [parameter for parameter in command.params if parameter.param_type_name == kind]


def options_of(command):
    """Every spelling of every option: `--flag`, `--value=`, and also `--value=...` if it can be repeated."""
    found = set()
    for option in parameters(command, "option"):
        for spelling in option.opts + option.secondary_opts:
            found.add(spelling if option.is_flag else f"{spelling}=")
            if option.multiple:
                found.add(f"{spelling}=...")
    return found


COMMAND_LINES = {version: released("command-line", version) for version in VERSIONS}


@pytest.fixture(scope="module")
def commands():
    return commands_under(command_tree())


@pytest.mark.parametrize(("version", "line"), [(v, line) for v in VERSIONS for line in COMMAND_LINES[v]])
def test_a_command_takes_what_it_took_and_demands_no_more(commands, version, line):
    command, recorded = commands[line], COMMAND_LINES[version][line]
    assert set(" ".join(recorded["options"]).split()) - options_of(command) == set()
    demanded = {option.opts[0] for option in parameters(command, "option") if option.required}
    assert demanded <= set(recorded.get("required", "").split())

    # An argument is known by its place, so it may be renamed.
    old, new = recorded.get("arguments", "").split(), parameters(command, "argument")
    assert len(new) >= len(old)
    for usage, argument in zip(old, new, strict=False):
        assert not (usage.startswith("[") and argument.required), usage
        assert "..." not in usage or argument.nargs == -1, usage
    assert not any(argument.required for argument in new[len(old) :])


def schema_fields(schema, document, prefix="", within=()):
    """The dotted names of a schema's fields, through references, unions, lists and maps."""
    if not isinstance(schema, dict):
        return set()
    if reference := schema.get("$ref"):
        if reference in within:
            return set()
        target = document["components"]["schemas"][reference.rpartition("/")[2]]
        return schema_fields(target, document, prefix, (*within, reference))
    parts = [part for key in ("anyOf", "oneOf", "allOf", "prefixItems") for part in schema.get(key, ())]
    found = set()
    for part in [*parts, schema.get("items"), schema.get("additionalProperties")]:
        found |= schema_fields(part, document, prefix, within)
    for name, part in schema.get("properties", {}).items():
        found |= {prefix + name} | schema_fields(part, document, f"{prefix}{name}.", within)
    return found


def body_fields(body, document):
    schemas = [media.get("schema") for media in body.get("content", {}).values()]
    return schema_fields({"anyOf": schemas}, document)


def api_names(document):
    """The names in each route's request and in each of its responses."""
    requests, responses = {}, {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            requests[route] = {f"{p['in']}.{p['name']}" for p in operation.get("parameters", ())}
            requests[route] |= {f"body.{n}" for n in body_fields(operation.get("requestBody", {}), document)}
            for status, response in operation["responses"].items():
                responses[f"{route} {status}"] = body_fields(response, document)
    return {"requests": requests, "responses": responses}


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_the_api_keeps_its_routes_and_fields(ruleset):
    names = api_names(openapi(cw.Campaign.new("game.craft", ruleset)))
    for version, (part, found) in product(VERSIONS, names.items()):
        recorded = by_call(released("openapi", version)[part])
        assert recorded.keys() - found.keys() == set()
        # A command of one ruleset used to list the other's choices too, and ignore them.
        gone = {
            route: set(lost) - FOREIGN.get(route, set()) for route, lost in missing(recorded, found).items()
        }
        assert not any(gone.values()), (version, part, gone)


HOURLY = {f"body.choices.{name}" for name in ("bad_thing", "budget", "mint", "noise_price")}
WORKSHOP = {f"body.choices.{name}" for name in ("fast", "per_day", "quality")}
FOREIGN = {
    "POST /api/commands/gather": WORKSHOP,
    "POST /api/commands/salvage": WORKSHOP,
    "POST /api/commands/repair": HOURLY,
    "POST /api/plan-repair": HOURLY,
}


def keys_of(value, prefix=""):
    found = set()
    if isinstance(value, list):
        for each in value:
            found |= keys_of(each, prefix)
    elif isinstance(value, dict):
        for key, each in value.items():
            found |= {prefix + key} | keys_of(each, f"{prefix}{key}.")
    return found


def json_keys(call, version):
    """The keys of the last of some command lines, run beside copies of that version's files."""
    unused = shutil.ignore_patterns("jobs", "expected.json")
    shutil.copytree(FIXTURES / VERSIONS[version], ".", dirs_exist_ok=True, ignore=unused)
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    return keys_of([data(line) for line in call.split(" && ")][-1])


JSON_KEYS = {version: by_call(released("json-keys", version)) for version in VERSIONS}


@pytest.mark.parametrize(("version", "call"), [(v, call) for v in VERSIONS for call in JSON_KEYS[v]])
def test_json_output_keeps_its_keys(version, call):
    assert JSON_KEYS[version][call] - json_keys(call, version) == set()


def fields_of(kind):
    if dataclasses.is_dataclass(kind):
        return {field.name for field in dataclasses.fields(kind)}
    return set(kind.model_fields)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_library_keeps_its_public_names(version):
    names = " ".join(released("library", version)["__all__"]).split()
    assert set(names) - set(cw.__all__) == set()
    assert [name for name in names if not hasattr(cw, name)] == []


def test_a_campaign_keeps_its_methods():
    assert set(released("library", "v0.2.0")["Campaign"].split()) - set(dir(cw.Campaign)) == set()


@pytest.mark.parametrize(
    ("name", "fields"),
    [pair for version in VERSIONS for pair in released("library", version)["fields"].items()],
)
def test_a_public_class_keeps_its_fields(name, fields):
    owner, _, kind = name.rpartition(".")
    assert set(fields.split()) - fields_of(getattr(cw.commands if owner else cw, kind)) == set()
