"""The atlas: any row of `zoo.atlas`, with its two exams and its scenes."""

from collections.abc import Mapping
from typing import Any

from app.charts.chapters.scene import scene_frame, scene_key
from app.views import text
from app.views.fields import Amount, IntegerField, Tabs
from app.views.frames import Frame, Update
from app.views.guesses import NumberGuess
from app.views.page import Page, part
from courtyard.world.physics import FLIGHT_STEPS
from zoo import atlas
from zoo.atlas import compounding
from zoo.atlas.row import Knob

_ROWS = atlas.rows()
_TABS = {name: f"{row.ROW.number}. {row.ROW.failure}" for name, row in _ROWS.items()}


class AtlasPage(Page):
    key, title, order = "atlas", "The atlas", 85
    section, minutes = "Side trips", 10
    description = "Small experiments in which a broken world model still passes its exam."

    row = Tabs(next(iter(_ROWS)), "Failure", _TABS)
    drift = NumberGuess(
        f"A model predicts one short step at a time, and is fed its own output for {FLIGHT_STEPS}"
        " steps. How many times larger is its error at the end than after one step?",
        (3, 15, 80, 250),
        lambda: compounding.run().ending / compounding.run().one_step,
        "times",
        evidence="drifted",
    )

    @part
    def exams(self) -> Frame:
        module = _ROWS[self.row]
        has_story, why = text.has_macro(self.key, self.row), f"{self.row}_why"
        exams = self.passage("exams", module.ROW, module.run())
        if module is compounding:  # its two errors answer the guess
            exams = text.reading.answer("drift", caller=lambda marks=exams: marks)
        return {
            "knob": self.control(self.row),
            "exams": exams,
            "failure": _TABS[self.row],
            "moral": self.passage(why, module.run()) if text.has_macro(self.key, why) else "",
            "story": self.passage(self.row, module.run()) if has_story else module.__doc__ or "",
        }

    @part
    def scenes(self) -> Frame:
        scenes = _ROWS[self.row].run().scenes(getattr(self, self.row))
        frame: dict[str, Update | str] = {}
        for number, scene in enumerate(scenes):
            frame |= scene_frame(f"scene{number}", scene)
            frame[f"title{number}"] = scene.title
            frame[f"scene{number}.key"] = text.widgets.chart_key(scene_key(scene))
        # Titles and keys have slots of their own, or every turn of the knob would redraw it all.
        return frame | {"scenes": self.passage("scenes", [scene.axes is None for scene in scenes])}

    @classmethod
    def prepare(cls) -> None:
        for row in _ROWS:
            page = cls()
            page.read({"row": row})
            page.scenes  # noqa: B018  (reading a part works it out)

    def facts(self) -> Mapping[str, Any]:
        return {
            "rows": {name: module.ROW for name, module in _ROWS.items()},
            "compounding_run": compounding.run(),
        }


def _knob_field(knob: Knob) -> Amount:
    kind = IntegerField if all(isinstance(value, int) for value in knob.values) else Amount
    return kind(knob.default, knob.label, (min(knob.values), max(knob.values)), knob.values)


for _name, _module in _ROWS.items():
    AtlasPage.param.add_parameter(_name, _knob_field(_module.ROW.knob))
