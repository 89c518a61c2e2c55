"""Links that people have kept must open, whole, in every release. Add to these; never edit one."""

import json
from urllib.parse import parse_qsl

import pytest

from app.site.visit import Visit
from zoo.lab import game

LINKS = [
    "page=zoo&zoo=3&goal=4,1.5,0.7&k=128&exam=intervention&a=twin&b=big-cautious&launch=7&step=2",
    "page=ladder&goal=moved&k=16&exam=judged&zoo=20",
    "page=why&zoo=3&goal=moved&k=16&model=cautious&wind=0.02",
    "page=price&p1=60&p2=50.5&alpha=1&power=90&clean=300&accuracy=80&confidence=95",
    "page=atlas&row=modes&nuisance=2&collapse=20&modes=2.4&compounding=40&confounding=3"
    "&exploitation=16&myopia=60&forgetting=12&identity=2&contact=3",
    "page=first&zoo=3&goal=moved&k=16&model=big",
    "page=check&error=yes&imagined=no&safe=no&winner=yes&bound=1&needed=0.33&gap=0.05",
    "page=map&zoo=3&goal=2.1,3.9&k=2&show=model&exam=coverage&over=twenty",
    "page=build&units=96&trials=300&reach=1.5&wind=0.02&weighted=1&luck=4&a=mid&b=mine",
    "page=game&code=ROOM-101",
    "page=map&widest=intervention",
    "page=end&trust=none",
    "page=price&played=0&goals=4&cost=170",
    "page=design&zoo=3&goal=moved&model=big&trials=shared&keep=10&summary=median&checked=1&named=1",
    "page=zoo&exam=near_goal&sixth=1&ranks=lines&launches=all&step=drag",
]


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.partition("&")[0])
def test_a_stored_link_opens_whole(link):
    fields = dict(parse_qsl(link))
    answer = json.loads(Visit().answer({"page": fields.pop("page"), "open": True, "set": fields}))
    assert answer["notes"] == []
    assert fields.items() <= answer["state"].items()


def test_a_stored_code_is_still_the_same_game():
    dealt = game.deal("ROOM-101")
    assert (dealt.names[:3], dealt.hits.sum()) == (["small", "big-cautious", "mid"], 572)
