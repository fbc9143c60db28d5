from craftwright import commands as c
from tests.cli.test_at_a_terminal import talk
from tests.support import refused, who


def test_a_terminal_asks_for_what_a_correction_newly_needs(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(c.Work(who="Mira", hours=2, dice="4,4,5,5"))
    line = f"-c {hourly.path} correct Mira 1,1 --roll 1"
    assert "--then waste,FACE,FACE,FACE" in " ".join(refused(f"{line} --then waste").split())
    turns = ("Bad Thing", "waste"), ("Roll 3d6", "1 2 9"), ("cannot show", "1 2 3"), ("Go ahead?", "yes")
    assert talk(line, *turns)[1] == 0
    assert who(hourly, "Mira").materials == 292
