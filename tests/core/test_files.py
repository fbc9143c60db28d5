import pytest

import craftwright as cw

# The decoder's own ranking takes this one, in UTF-8, for Windows-1252.
TEXT = "Thing 733,733 gp\nThing 960,960 gp\nThing 590,590 gp\nThing 735,735 gp\nCaféThing 802,802 gp\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_it_was_saved(encoding):
    assert cw.File("a.csv", TEXT.encode(encoding)).text() == TEXT
