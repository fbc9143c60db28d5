"""Every field that takes a length of time says what a number alone means."""

import re

import pytest

from craftwright import commands as c
from tests.web.serving import client_for

TIME_FIELD = re.compile(r'<input id="([^"]+)" name="(?:\w+\.)?(days|hours|worked|within|within_hours)"')
HINTS = {"days": "A number alone means days.", "within": "Say days, weeks or hours, or give the last day."}


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_each_time_field_names_its_unit(request, ruleset):
    campaign = request.getfixturevalue(ruleset)
    if ruleset == "hourly":
        campaign.do(c.AddSource(name="Wood"))
    client, _ = client_for(campaign)
    seen = set()
    for path in ("/desk", "/outfit", "/plan?name=dagger", "/actions/start", "/actions/pass-time"):
        page = client.get(path).text
        for field, name in TIME_FIELD.findall(page):
            seen.add(name)
            assert f'id="{field}-hint">{HINTS.get(name, "A number alone means hours.")}' in page, field
        assert ('name="tools"' in page) == (ruleset == "hourly" and path == "/desk")
    assert seen == {"days", "hours", "worked", "within", "within_hours"}
