import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from app.site import first_response, shell
from app.site.menu import HOME, PAGES
from app.site.visit import Visit
from app.views import about


def response(link, headers=None, host="lesson.example", **options):
    address = urlsplit(link)
    request = SimpleNamespace(
        protocol="http", host=host, path=address.path, query=address.query, headers=headers or {}
    )
    return BeautifulSoup(first_response.html(request, **options), "html.parser")


def tag(soup, name):
    return soup.select_one(f'meta[property="{name}"], meta[name="{name}"]')["content"]


def opened(key):
    return json.loads(Visit().answer({"page": key, "open": True}))


@pytest.mark.parametrize("key", PAGES)
@pytest.mark.slow
def test_a_page_comes_with_its_own_tags_picture_and_text(key):
    page, frame = PAGES[key], opened(key)["frame"]
    soup = response(f"/lesson/?page={key}&utm_source=chat")
    assert soup.title.text == f"{page.title} · Courtyard"
    assert tag(soup, "og:title").startswith(page.title)
    assert tag(soup, "description") == tag(soup, "og:description")
    assert tag(soup, "description") == (page.description or about.SUMMARY)
    picture = f"http://lesson.example/lesson/app/static/previews/{shell.preview(page).name}"
    assert tag(soup, "og:image") == picture
    assert Image.open(shell.preview(page)).size == (1200, 630)
    assert bool(soup.main.h1) == (key != "game")  # each visitor is dealt a game of their own
    for slot in soup.main.select("[data-slot]"):
        content = BeautifulSoup(frame.get(slot["data-slot"], ""), "html.parser")
        assert content.select("[data-slot]") or slot.text == content.text


def test_the_picture_is_found_under_panel_serve_and_behind_a_proxy():
    soup = response("/app?page=nowhere", {"X-Forwarded-Proto": "https"})
    assert tag(soup, "og:image") == f"https://lesson.example/app/static/previews/{HOME}.png"
    for soup in response("/app", {"X-Forwarded-Prefix": "/hub"}), response("/", root_path="/hub/"):
        assert tag(soup, "og:image") == f"http://lesson.example/hub/app/static/previews/{HOME}.png"


@pytest.mark.parametrize("field", ["class=ABCDEFGH", "only=k", "hide=k", "frame=0", "projector=1"])
def test_a_class_or_an_embed_gets_the_tags_and_no_text(field):
    opened("pendulum")
    soup = response(f"/?page=pendulum&{field}")
    assert not soup.main.contents and tag(soup, "description") == PAGES["pendulum"].description
    assert tag(soup, "og:image").endswith("/pendulum.png")
    assert "ABCDEFGH" not in str(soup)


def test_answers_are_veiled_and_so_are_results_that_the_links_settings_would_change():
    opened("pendulum")
    for settings, hides_results in ("", False), ("&retraining=1", False), ("&retraining=3", True):
        soup = response(f"/?page=pendulum{settings}")
        rules = soup.select_one("style#early").text
        assert soup.select("html.veiling main [data-answer]")
        assert "[data-answer] { display: none" in rules
        assert ("[data-slot]" in rules) == hides_results


def test_a_users_own_zoo_is_not_described_by_the_lessons_text():
    opened(HOME)
    assert response("/").main.text and not response("/", with_text=False).main.contents


def test_nothing_of_an_upload_or_a_link_is_in_the_response(monkeypatch):
    monkeypatch.setattr(first_response, "_texts", {})
    visit, table = Visit(), "bW9kZWwscmVhbCxzaW0Kc2VjcmV0LWEsMSwxCnNlY3JldC1iLDIsMwpjLDMsMgo="
    upload = ["upload", {"name": "secret-file.csv", "content": table}]
    assert "secret-" in visit.answer({"page": "audit", "open": True, "act": upload})
    visit.answer({"page": "audit", "open": True})
    assert "secret-" not in str(response("/?page=audit"))
    opened("audit")
    assert response("/?page=audit").main.text
    assert "secret-" not in str(response("/?page=audit"))
    opened("tally")
    assert "secret-" not in str(response("/?page=tally&first=secret-arm&theme=secret-x"))
    assert not response("/", host='"><i id="odd">').select("#odd")


def test_the_offline_copy_has_the_lessons_tags():
    soup = BeautifulSoup(shell.offline({}), "html.parser")
    assert soup.title.text.startswith(about.TITLE) and tag(soup, "og:title") == about.TITLE
    assert tag(soup, "description") == about.SUMMARY
    assert tag(soup, "og:image").startswith("data:image/png;base64,iVBOR")
