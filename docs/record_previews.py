"""Draws the pictures that a chat shows beside a link: python -m docs.record_previews [PAGE ...]

Each is a page's headline beside its first figure. No guess is made, so no answer is given away.
"""

import base64
import io
import sys

from markupsafe import Markup
from PIL import Image
from playwright.sync_api import sync_playwright

from app.site.menu import PAGES
from app.site.shell import PREVIEWS
from app.views import about, palette
from tests.browser.tab import Tab
from tests.serving import Server, launch_chromium

WIDTH, HEIGHT = 1200, 630  # what chats and social sites ask for
FIGURES = "main :is(#picture, .card.rivals, figure.chart:not(.standings *)):visible"
OPENING = "start&beat=3&budget=64"  # for it, and for each page that shows no figure at first
CARD = Markup("""
<body style="margin: 0; height: 100vh; box-sizing: border-box; padding: 56px; background: {page};
  display: grid; grid-template: 100% / 1fr 560px; gap: 48px; align-items: center; color: {ink}">
<div>
  <p style="margin: 0; font: 700 26px {font}; letter-spacing: 0.07em; color: {accent}">COURTYARD</p>
  <h1 style="margin: 20px 0; font: 700 58px/1.12 Charter, Georgia, P052, serif">{headline}</h1>
  <p style="margin: 0; font: 26px/1.35 {font}; color: {muted}">A live lesson on evaluating
  world&nbsp;models</p>
</div>
<img src="data:image/png;base64,{figure}" style="width: 520px; max-height: 478px; padding: 20px;
  object-fit: contain; background: {card}; border-radius: 20px">
""")


def headline_and_figure(browser, url):
    page = Tab(browser, url, (460, 900), device_scale_factor=2).page
    with page.context:
        page.add_style_tag(content=".menu, .enlarge, .dials, .finding { display: none !important }")
        page.wait_for_timeout(500)  # for the labels to be placed
        figures = page.locator(FIGURES)
        figure = figures.first.screenshot(animations="disabled") if figures.count() else None
        return page.locator("main h1").first.inner_text(), figure


def main(keys):
    colours = {name: light for name, (light, _) in palette.THEMES.items()}
    PREVIEWS.mkdir(parents=True, exist_ok=True)
    with Server() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        canvas = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        _, yard = headline_and_figure(browser, f"{server.url}?page={OPENING}")
        for key in keys:
            url = f"{server.url}?page={key}"
            headline, figure = (
                (about.TITLE, yard) if key == "start" else headline_and_figure(browser, url)
            )
            figure = base64.b64encode(figure or yard).decode()
            canvas.set_content(
                CARD.format(headline=headline, figure=figure, font=palette.FONT, **colours)
            )
            picture = Image.open(io.BytesIO(canvas.screenshot())).convert("RGB")
            few_colours = picture.quantize(128, Image.Quantize.FASTOCTREE)
            few_colours.save(PREVIEWS / f"{key}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:] or PAGES)
