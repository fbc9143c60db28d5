"""Help says what each command does, and shows a campaign only what its rules have."""

import re
import runpy

import pytest

from tests.support import ROOT, ok


def test_the_generated_reference_is_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "docs" / "reference" / "generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python docs/reference/generate.py"


@pytest.mark.parametrize(
    "line", ["-c {} start --help", "start --help -c {}", "--campaign={} start -h", "-c {} odds --help"]
)
def test_a_campaign_is_shown_only_its_own_options(hourly, workshop, line):
    for campaign, own, other in ((hourly, "--bad-thing", "--fast"), (workshop, "--fast", "--bad-thing")):
        shown = ok(line.format(campaign.path))
        assert own in shown
        assert other not in shown


def test_a_campaign_is_shown_only_its_own_commands(hourly, monkeypatch):
    monkeypatch.setenv("CRAFTWRIGHT_CAMPAIGN", str(hourly.path))
    commands = re.findall(r"^  ([\w-]+)", ok("--help"), re.MULTILINE)
    assert "gather" in commands
    assert not {"hire", "shop", "hireling", "rank", "sheet", "read-foundry"} & set(commands)
    assert "The hourly rules have no use for this command." in ok("hire --help")


@pytest.mark.parametrize("line", ["start --help", "-c missing.craft start --help"])
def test_with_no_campaign_the_shared_options_come_first(line):
    shown = ok(line)
    places = [shown.index(text) for text in ("--count", "Options (workshop rules only)", "--assistant")]
    assert places == sorted(places)


def test_every_command_in_the_list_is_described_in_a_sentence():
    listed = ok("--help").partition("\nOptions")[0]
    summaries = re.findall(r"^  [\w-]+ +(.+)", listed, re.MULTILINE)
    assert len(summaries) > 50
    assert [text for text in summaries if len(text.split()) < 3 or text.endswith("or remove.")] == []
