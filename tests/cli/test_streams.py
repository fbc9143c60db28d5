import os
import subprocess
import sys
from pathlib import Path

import pytest

from craftwright import commands as c
from tests.support import CRAFTWRIGHT, ENVIRONMENT, who

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs /dev/full and a POSIX shell.")


def shell(line, **options):
    command = ["sh", "-c", f'"$@" {line}', "sh", *CRAFTWRIGHT]
    done = subprocess.run(command, env=ENVIRONMENT, stderr=subprocess.PIPE, encoding="utf-8", **options)
    return done.returncode, done.stderr


@pytest.mark.parametrize("output", [">/dev/full", ">&-", "--json >/dev/full", "--markdown >&- <&-"])
def test_a_command_whose_output_is_lost_says_that_it_was_carried_out(hourly, output):
    status, message = shell(f"-c {hourly.path} buy Mira --materials 1 {output}")
    assert (status, message.count("\n"), who(hourly, "Mira").materials) == (74, 2, 301)
    assert message.startswith("The command was carried out, but its output could not be written")


@pytest.mark.parametrize("line", ["--help", "-c hourly.craft status", "-c hourly.craft ledger"])
def test_a_closed_pipe_ends_quietly(hourly, line):
    reading, writing = os.pipe()
    os.close(reading)
    assert shell(line, stdout=writing) == (141, "")
    os.close(writing)


@pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
def test_a_refusal_with_nowhere_to_go_is_still_a_refusal(errors):
    assert shell(f"-c nope.craft status >out {errors}") == (1, "")
    assert Path("out").read_text() == ""


def test_ctrl_c_on_the_way_out_changes_nothing():
    script = (
        "import atexit, signal; from craftwright.cli.main import main\n"
        "atexit.register(signal.raise_signal, signal.SIGINT); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "--version"], env=ENVIRONMENT, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("ascii", '"Ku" -2 x 1 1/2*... # 3/4 ?'), ("cp437", '"Kû" -2 x 1½*... █ 3/4 ?')],
)
def test_a_narrow_terminal_is_given_stand_ins(hourly, encoding, shown):
    hourly.do(c.AddItem(who="Mira", name="“Kû” −2 × 1½†… █ ¾ 剣"))
    environment = ENVIRONMENT | {"PYTHONIOENCODING": encoding}
    text = pexpect.run(f"{' '.join(CRAFTWRIGHT)} -c hourly.craft items", env=environment)
    assert shown in text.decode(encoding)
