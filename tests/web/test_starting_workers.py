"""A real server starts its workers wherever its temporary folder is."""

import re

import httpx

from tests.web.serving import serving


def test_odds_are_served_when_the_temporary_folder_is_too_long_for_a_socket(tmp_path):
    folder = tmp_path / ("long" * 25)
    folder.mkdir()
    with serving(tmp_path, "serve", "--demo", "--no-browser", TMPDIR=str(folder)) as said:
        address = re.search(r"http://127\.0\.0\.1:\d+", said)[0]
        page = httpx.get(f"{address}/c/stonebridge/plan?name=Dagger", timeout=60, trust_env=False)
    assert "Odds: Dagger" in page.text
