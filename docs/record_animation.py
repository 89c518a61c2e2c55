"""Records the README's animation of the board: python -m docs.record_animation

Each frame is a settled view, so a slow machine makes the same film.
"""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from courtyard import MOVED_GOAL, SERIES_GOAL
from tests.browser.tab import Tab
from tests.serving import Server, launch_chromium

FILE = Path(__file__).with_name("animation.webp")
SIZE = 1138, 640


def views():
    """The fields that each frame changes, and its seconds."""
    yield {}, 4
    yield {"launches": "all"}, 2.5
    path = np.linspace((SERIES_GOAL.x, SERIES_GOAL.y), (MOVED_GOAL.x, MOVED_GOAL.y), 9)
    for x, y in path[1:-1]:
        yield {"goal": f"{x:.2f},{y:.2f}"}, 0.25
    yield {"goal": "moved"}, 2.5
    yield {"exam": "intervention"}, 2.5


def main():
    frames, durations = [], []
    with sync_playwright() as playwright, Server() as server:
        tab = Tab(launch_chromium(playwright), server.url)
        for fields, seconds in views():
            tab.set(**fields).page.wait_for_timeout(500)  # for the labels to be placed
            shot = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
            frames.append(shot.resize(SIZE, Image.Resampling.LANCZOS))
            durations.append(round(1000 * seconds))
    frames[0].save(FILE, save_all=True, append_images=frames[1:], duration=durations, quality=75)
    print(f"{FILE.name}: {sum(durations) / 1000:.0f} s, {FILE.stat().st_size / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
