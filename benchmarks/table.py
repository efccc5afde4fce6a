"""1,000 players at `blackjack table`: how soon a move reaches its table, the server's memory, and where the chips went.

The yardstick is a ping sent just before each move, which costs the server nothing but the trip.
"""

import argparse
import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import psutil
from tornado.websocket import websocket_connect

from blackjack_helpers.game.strategy import pick_move
from blackjack_helpers.table_client.client import Line
from blackjack_helpers.table_client.links import read_link
from blackjack_tools.table.ledger import STARTING_CHIPS, Ledger
from blackjack_tools.table.server import allow_many_sockets

STRATEGY = {("pair", points, up): "split" for points in (2, 7, 8, 11) for up in range(2, 12)}
STRATEGY |= {("hard", 11, up): "double" for up in range(2, 12)}

chance = random.Random(1)
sent, arrivals = {}, defaultdict(list)  # By the step that a move answered.
pinged_at, pings, rounds, counts = {}, [], {}, Counter()
hands_off = asyncio.Event()


async def play(link, name, line, may_drop):
    step = answered = None
    while True:
        table, now = await line.receive(), time.perf_counter()
        if table["type"] == "pong" and name in pinged_at:
            pings.append(now - pinged_at.pop(name))
        if table["type"] != "table":
            continue
        if table["step"] != step and step in sent:
            arrivals[step].append(now - sent[step])
        step, game = table["step"], table["round"] or {"seats": [], "turn": None}
        mine = next((seat for seat in game["seats"] if seat["name"] == name), None)
        me = next(seat for seat in table["seats"] if seat and seat["name"] == name)
        if not game["turn"]:
            rounds[table["deal"]] = game["seats"]
        if may_drop and chance.random() < 0.01:
            counts["drops"] += 1
            line.socket.protocol.stream.close()
            await asyncio.sleep(chance.uniform(0, 2))
            line, step, answered = await Line.open(link, name, name * 4), None, None
        elif step != answered and game["turn"] == name:
            cards = next(hand["cards"] for hand in mine["hands"] if hand["active"])
            move = pick_move(STRATEGY, cards, game["dealer"]["cards"][0], game["moves"])
            move = chance.choice(game["moves"]) if move == "decline" else move
            asyncio.get_running_loop().call_later(chance.uniform(0.1, 0.5), send_move, line, move, step)
            answered = step
        elif step != answered and not me["bet"] and not (mine and game["turn"]):
            line.send(type="bet", amount=chance.randint(1, 25))
            answered = step


def send_move(line, move, step):
    if line.socket.protocol and not line.socket.protocol.is_closing() and not hands_off.is_set():
        sent[step] = pinged_at[line.name] = time.perf_counter()
        line.send(type="ping")
        line.send(type="move", move=move, step=step)


async def look_on(link, **greeting):
    """As the projector and the host do. Each has the server go through every account once a second."""
    line = Line(await websocket_connect(link.url("socket", "ws")), "")
    line.send(**greeting)
    while True:
        await line.receive()


async def crowd(link, host_key, server, players, seconds):
    """Play, kill the server in mid-round, and return its peak memory. One player a table stays, to see every round."""
    names = [f"Player {number}" for number in range(players)]
    lines = [await Line.open(link, name, name * 4) for name in names]
    tasks = [asyncio.create_task(play(link, name, lines[n], may_drop=n % 5 > 0)) for n, name in enumerate(names)]
    tasks.append(asyncio.create_task(look_on(link, type="watch", table=1, room="")))
    tasks.append(asyncio.create_task(look_on(link, type="host", key=host_key)))
    peak = 0
    for _ in range(seconds):
        await asyncio.sleep(1)
        peak = max(peak, sum(each.memory_info().rss for each in [server, *server.children()]))
    hands_off.set()  # So that the kill falls between two results, not between one's saving and its sending.
    await asyncio.sleep(1)
    failed = [task.exception() for task in tasks if task.done()]
    assert not failed, failed
    for process in [*server.children(), server]:
        process.kill()
    await asyncio.gather(*tasks, return_exceptions=True)
    return peak


def p95(seconds):
    return statistics.quantiles(seconds, n=20)[-1] * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as folder:
        balances = Path(folder) / "table.sqlite3"
        command = [sys.executable, "-m", "blackjack_tools", "table", "--port", "0", "--balances", str(balances)]
        with psutil.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                players, _, host = (server.stdout.readline().split()[1] for _ in range(3))
                link, host_key = read_link(players), host.partition("#")[2]
                peak = asyncio.run(crowd(link, host_key, server, options.players, options.seconds))
            finally:
                if server.is_running():
                    server.kill()
        with closing(Ledger(balances)) as ledger:
            saved = {account.name: float(account.chips) for account in ledger.accounts.values()}
    seen = dict.fromkeys(saved, STARTING_CHIPS)
    for seat in (seat for seats in rounds.values() for seat in seats):
        seen[seat["name"]] += seat["net"]
    wrong = sum(saved[name] != seen[name] for name in saved)
    moves = p95([max(times) for times in arrivals.values()])
    print(f"{len(saved)} players, {len(arrivals)} moves, {counts['drops']} drops, load {psutil.getloadavg()[0]:.1f}")
    print(f"95% of moves reach the whole table in {moves:.1f} ms: {moves / p95(pings):.2f} times a ping's")
    print(f"Peak memory {peak / 1e6:.0f} MB. Saved balances that differ from the rounds seen: {wrong}")
    return int(moves > 100 or peak > 200e6 or wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
