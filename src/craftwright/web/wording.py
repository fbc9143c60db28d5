"""Messages as a page gives them: with its own controls in place of the command line's flags."""

import re

from craftwright.core.errors import Refusal

_REWORDED = {
    r"leave out the unclear rows and take the rest \(--skip-unclear\)": "tick “Leave out unclear rows”",
    r" To sell, give or use up all that are like it, add --stack\.": "",
    r"use that stock: `job \d+ --allow .*`": "allow that stock on the job's page",
    r"to the stash, first: `give .*": "to the stash, first.",
}


def for_a_page(value: object) -> object:
    """A template's value. Only a refusal or a warning is reworded, and never what someone typed."""
    if not (isinstance(value, Refusal) or (type(value) is str and "`" in value and " --" in value)):
        return value
    text = str(value)
    for flagged, plain in _REWORDED.items():
        text = re.sub(flagged, plain, text)
    return text
