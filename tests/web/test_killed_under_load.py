"""A server that is killed while groups play has stored every action that it acknowledged."""

import asyncio

from benchmarks.hosting import Load, hosted, hours_lost, new_groups


def test_a_killed_server_loses_nothing_that_it_acknowledged(tmp_path):
    groups, load = new_groups(tmp_path, 3), Load()

    async def keep_working(group):
        await load.open_pages(group)
        while True:
            await load.act(group)

    async def play(server):
        players = [load.start(keep_working(group)) for group in groups]
        while min(group.acknowledged for group in groups) < 3 and not any(p.done() for p in players):
            await asyncio.sleep(0.003)
        server.kill()
        await load.finish()

    with hosted(tmp_path) as server:
        asyncio.run(play(server))
    assert all(group.acknowledged >= 3 for group in groups)
    assert [hours_lost(group) for group in groups] == [0, 0, 0]
