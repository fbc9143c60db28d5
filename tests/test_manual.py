"""The README's and the manual's examples run as they are written."""

import doctest
import re

import pytest

import craftwright as cw
from tests.support import ROOT, ok

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@having("console")
def test_the_commands_run_and_print_what_is_shown(page):
    examples = re.findall(
        r"^\$ craftwright (.+)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    )
    assert examples
    for line, shown in examples:
        printed = ok(line)
        assert doctest.OutputChecker().check_output(shown or "...", printed, doctest.ELLIPSIS), printed


@having("pycon")
def test_the_python_gives_what_is_shown(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@having("toml")
def test_the_packs_load(page):
    assert all(cw.check_pack(cw.File("a.toml", text.encode())).changes for text in blocks(page, "toml"))


def test_the_api_page_lists_every_verb():
    table = (ROOT / "docs" / "api.md").read_text(encoding="utf-8").partition("## Verbs")[2].partition("##")[0]
    assert set(re.findall(r"`(.+?)`", table)) == set(cw.commands.VERBS)


def test_the_first_job_of_the_readme_runs():
    (line,) = re.findall(r"pip install \. && craftwright (workshop .+)", PAGES[0].read_text(encoding="utf-8"))
    assert "EML 72" in ok(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(
        r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]
