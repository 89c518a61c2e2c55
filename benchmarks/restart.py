"""A server killed in a vote: python -m benchmarks.restart [STUDENTS] [panel]

Some vote before the kill, and half tap while the server is down. All then come back, in several
orders, and the lecturer shows the split at once. Some who are still cut off tap after that, too
late. The students and the lecturer are stand-ins, which keep and send what the scripts do.
"""

import asyncio
import random
import sys
from collections import Counter

from benchmarks.visitor import Member
from tests.serving import Server, panel_serve

QUESTION, CHOICES = "price.cost", 4
ORDERS = {"the lecturer first": 0, "the phones first": 1, **{f"shuffled {n}": None for n in "123"}}


async def vote_through_a_kill(server, count, chance, share_before_lecturer):
    """Returns the projector's turnout as the split was shown, the votes in time, and the count."""
    lecturer = await Member.lecturer(server.url)
    students = [await Member(server.url, lecturer.code).join() for _ in range(count)]
    await lecturer.tell(ask=QUESTION)
    await asyncio.gather(*(each.until(lambda state: state["vote"]) for each in students))
    in_time = {each: chance.randrange(CHOICES) for each in chance.sample(students, count // 2)}
    await asyncio.gather(*(each.move(f"pick {pick}") for each, pick in in_time.items()))
    await lecturer.until(lambda state: state["finished"])  # its record may not have them all
    server.kill()
    for each in chance.sample(students, count // 2):
        in_time[each] = chance.randrange(CHOICES)
        each.tap(f"pick {in_time[each]}")
    server.start()

    chance.shuffle(students)
    ahead = students[: round(count * share_before_lecturer)]
    await asyncio.gather(*(each.join() for each in ahead))  # and are told to try again
    await lecturer.lead(lecturer.secret, lecturer.record)
    back = len(ahead) // 2
    await asyncio.gather(*(each.join() for each in students[:back]))
    await lecturer.tell(stage="shown")
    turnout = f"{lecturer.state['finished']} of {lecturer.state['present']}"
    await asyncio.sleep(0.5)  # more than a stand-in's error in the server's clock
    for each in students[back::5]:
        each.tap(f"pick {chance.randrange(CHOICES)}")
    await asyncio.gather(*(each.join() for each in students[back:]))
    _, *rows = (await lecturer.tell(save=True)).state["table"]
    for each in lecturer, *students:
        each.leave()
    cast = Counter(in_time.values())
    return turnout, [cast[pick] for pick in range(CHOICES)], [row[4] for row in rows]


def main(count, start):
    with start() as server:
        for order, share in ORDERS.items():
            chance = random.Random(order)
            scene = vote_through_a_kill(
                server, count, chance, chance.random() if share is None else share
            )
            turnout, cast, counted = asyncio.run(scene)
            print(f"{order:20} shown at {turnout:12} cast in time {cast}, counted {counted}")
            assert cast == counted


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, panel_serve if "panel" in sys.argv else Server)
