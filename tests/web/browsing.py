"""What the browser tests do on a page, and the check that they make of it on every screen."""

import os
import shutil

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "color_scheme": "light"},
    "desktop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"},
}
# The faults are picked out in the page, because handing over axe's whole report takes longer than making it.
SERIOUS_FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((fault) => ["serious", "critical"].includes(fault.impact))
    .map((fault) => [fault.id, fault.nodes[0].html])"""
expect.set_options(timeout=20_000)


def program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH.")


def each_screen(page):
    """Show the page on each of the SCREENS in turn, ending on its own, and yield the screen's name."""
    own = page.viewport_size
    for name in sorted(SCREENS, key=lambda name: SCREENS[name]["viewport"] == own):
        page.set_viewport_size(SCREENS[name]["viewport"])
        page.emulate_media(color_scheme=SCREENS[name]["color_scheme"])
        yield name


def check(page):
    """On each screen: no serious fault of accessibility, and nothing wider than the screen."""
    page.evaluate(AXE_SCRIPT)
    for screen in each_screen(page):
        faults = page.evaluate(SERIOUS_FAULTS)
        assert faults == [], f"{page.url} on a {screen}: {faults}"
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= page.viewport_size["width"], f"{page.url} is {width} pixels wide on a {screen}."


def tab(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def fill(page, form, button, **fields):
    if page.locator(f"#fold-{form}:not([open])").count():
        page.locator(f"#fold-{form} > summary").click()
    for name, value in fields.items():
        page.locator(f"#{form} [name={name}]").fill(value)
    with page.expect_navigation():
        page.locator(f"#{form}").get_by_role("button", name=button).click()


def roll(page, *faces):
    for die, face in enumerate(faces, 1):
        page.locator(f'[name="answer.{die}"][value="{face}"]').check()
    press(page, "Enter the roll")


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text)
