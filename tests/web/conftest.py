"""The browser that the browser tests share, and pages in it."""

from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browsing import SCREENS, program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # Imitating one is slow, and no page needs it.
_running = ExitStack()


@cache
def _chromium():
    path = program("chromium", "chromium-browser")
    playwright = _running.enter_context(sync_playwright())
    return _running.enter_context(playwright.chromium.launch(executable_path=path, args=QUIET + NO_GPU))


def _needs_a_browser(test):
    return bool(test and test.get_closest_marker("browser"))


def pytest_collection_modifyitems(items):
    """Run the browser tests one after another, so that one Chromium serves them all."""
    items.sort(key=_needs_a_browser, reverse=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Stop Playwright before any other kind of test, because `asyncio.run` fails while it is running."""
    try:
        return (yield)
    finally:
        if not _needs_a_browser(nextitem):
            _chromium.cache_clear()
            _running.close()


@pytest.fixture
def browser():
    return _chromium()


@pytest.fixture
def open_page(browser):
    """Opens an address as a new visitor, on one of the SCREENS. An error in a script fails the test."""
    faults = []
    with ExitStack() as contexts:

        def opened(url, screen="phone"):
            page = contexts.enter_context(browser.new_context(**SCREENS[screen])).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(url)
            return page

        yield opened
    assert faults == []


@pytest.fixture
def phone(browser):
    with browser.new_context(**SCREENS["phone"], ignore_https_errors=True) as context:
        yield context.new_page()
