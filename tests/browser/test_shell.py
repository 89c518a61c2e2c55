"""What surrounds every page: the menu, the look, frames, and saved charts."""

import csv
import io

import bokeh

from app.site import menu

BOKEH_AS_READ = "3.9"


def saved_rows(tab, chart):
    tab.click(f"[data-part={chart}] summary")
    content = tab.download(f"[data-part={chart}] [data-chart-tool=csv]")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_menu_says_where_the_reader_is_and_closes_on_escape(visit):
    tab, lesson = visit("?page=price", size=(360, 640)), menu.sections()["Lesson"]
    place = [page.key for page in lesson].index("price") + 1
    assert f"Lesson · {place} of {len(lesson)} The price" in tab.text("#menu summary")
    tab.click("#menu summary")
    assert tab.page.locator("#menu a:visible").count() == len(menu.PAGES)
    assert tab.page.get_attribute("#menu [aria-current]", "data-page") == "price"
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.press("Tab").press("Escape").page.locator("#menu a:visible").count() == 0
    assert tab.page.evaluate("document.activeElement.matches('#menu summary')")


def test_a_new_page_opens_at_its_top_and_back_returns_to_the_place(visit):
    tab = visit("?page=glossary")
    tab.page.evaluate("scrollTo(0, 900), courtyard.open('?page=game')")
    assert tab.settle().page.evaluate("scrollY") == 0
    assert tab.back().page.evaluate("scrollY") == 900
    tab.follow("?page=game#field-code")
    assert 0 <= tab.settle().page.locator("#field-code").bounding_box()["y"] < 768


def test_a_projector_link_has_the_phones_layout_on_a_phone(visit):
    tab = visit("?page=game&projector=1", size=(390, 844))
    size = "getComputedStyle(document.documentElement).fontSize"
    assert tab.page.evaluate(size) == "16px"
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    tab.page.wait_for_function(f"parseFloat({size}) > 22")


def test_a_snippet_of_one_chart_is_not_hidden_behind_a_guess(visit):
    tab = visit("?guess=1").click("[data-share]")
    assert "guess=1" in tab.page.input_value("#share-embed")
    assert "guess" not in tab.click("#share-parts [value=budget]").page.input_value("#share-embed")


def test_a_sandboxed_frame_works_with_the_documented_flags_or_names_them(visit, server, site):
    flags = "allow-scripts allow-same-origin allow-downloads"
    frame = (
        f'<iframe src="{server.url}?page=game" sandbox="{{}}" width="900" height="700"></iframe>'
    )
    inside = visit(site(frame.format(flags))).page.frame_locator("iframe")
    inside.locator("#launch-all").click()
    inside.get_by_text("140 launches left").wait_for()
    inside.locator("[data-share]").click()
    inside.locator("#share [data-close]").click()
    assert not inside.locator("#share").is_visible()
    tab = visit(site(frame.format("allow-scripts")) + "?strict")
    tab.page.frame_locator("iframe").get_by_text(flags).wait_for()
    tab.close_after_outage()


def test_two_frames_of_one_page_keep_their_own_views_through_a_reload(visit, server, site):
    frames = "".join(f'<iframe src="{server.url}?only=k&k={k}"></iframe>' for k in (4, 32))
    page = visit(site(frames)).page
    for _ in range(2):
        for frame, k in zip(page.main_frame.child_frames, ("4", "32"), strict=True):
            frame.wait_for_selector("main[aria-busy=false]")
            assert frame.input_value("#field-k") == k
        page.reload()


def test_a_saved_chart_holds_plain_numbers_with_units_in_the_header(visit):
    tab = visit("?page=game").click("#launch-all")
    headings, *rows = saved_rows(tab, "intervals")
    assert headings[1:] == [
        "Hits",
        "Hits, out of",
        "95 % interval, from (%)",
        "95 % interval, to (%)",
    ]
    assert all(float(low) <= 20 * int(hits) <= float(high) for _, hits, _, low, high in rows)
    headings, *rows = saved_rows(tab.go("zoo"), "ranking")
    measured = [place for place, heading in enumerate(headings) if heading.endswith(("(m)", "(%)"))]
    assert len(measured) >= 2
    assert all(float(row[place]) >= 0 for row in rows[:12] for place in measured)


def test_a_path_saved_during_play_is_whole(visit):
    tab = visit(animated=True)
    whole = saved_rows(tab, "yard")
    tab.page.click("[data-play]")
    assert saved_rows(tab, "yard") == whole


def test_a_column_of_text_becomes_numbers_only_if_all_of_it_is(visit):
    page = visit("?page=glossary").page
    as_csv = """async (cells) => {
      const { csvOf, plainColumns } = await import("charts/spreadsheet")
      return csvOf(plainColumns("x", cells)[0].map((cell) => [cell]))
    }"""
    for cells, written in (
        (["+0.37", "−0.03", "undefined"], ["x", "0.37", "-0.03", ""]),
        (["1.88\u00a0m", "1,200.5\u00a0m"], ["x (m)", "1.88", "1200.5"]),
        (["1 point", "−3 points"], ["x (points)", "1", "-3"]),
        (["2 m", "3 %"], ["x", "2 m", "3 %"]),
        (["007", "1.10"], ["x", "007", "1.10"]),
        (["=1+1", "a;@b", "-1+1"], ["x", "'=1+1", '"a;\'@b"', "'-1+1"]),
    ):
        assert page.evaluate(as_csv, cells).split("\r\n")[:-1] == written


def test_bokehs_internals_are_those_that_were_read(visit):
    """On an upgrade, check each reason in bokeh_internals.js, and then move BOKEH_AS_READ."""
    assert bokeh.__version__.rpartition(".")[0] == BOKEH_AS_READ
    tab = visit("?page=game")
    found = tab.in_chart(
        "intervals",
        """async ({ view, doc }) => {
          const internals = await import("charts/bokeh_internals")
          return {
            tooltips: internals.tooltipsOf(view).length > 0,
            canvas: Math.abs(internals.canvasOf(view).width - view.el.offsetWidth) <= 1,
            listed: Bokeh.documents.includes(doc),
          }
        }""",
    )
    assert len(found) == 3
    assert [name for name, holds in found.items() if not holds] == []
    assert tab.go("glossary").page.evaluate("Bokeh.documents.length") == 0
