"""The built site, opened over file:// in Chromium as a reader would open it."""

import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
DESKTOP = {"viewport": {"width": 1400, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module", autouse=True)
def built_site():
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT, "-W", "--keep-going"]
    subprocess.run(command, check=True)


@contextmanager
def visit(browser, name, **device):
    """A typeset page, on which an outside request, a missing file or a console error fails."""
    faults = []
    with browser.new_context(offline=True, **device) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.goto((SITE / f"{name}.html").as_uri())
        page.evaluate("window.MathJax?.startup?.promise")
        yield page
    assert not faults


def local_path(address):
    return Path(url2pathname(urlparse(address).path))


@cache
def anchors(path):
    return set(re.findall(r'\bid="([^"]+)"', path.read_text(encoding="utf-8")))


def check_maths(page):
    assert page.locator(".math:not(:has(mjx-container))").all_inner_texts() == []
    # MathJax shows a command that it does not know in red, and reports no error.
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    prose = page.locator("article p").all_inner_texts()
    assert [text for text in prose if re.search(r"\$|\{eval\}|:::", text)] == []


def check_links(page):
    for link in set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")):
        address, anchor = urldefrag(link)
        if address.startswith("file:"):
            assert local_path(address).is_file(), link
            assert not anchor or unquote(anchor) in anchors(local_path(address)), link


def check_pictures(page, name):
    pictures = page.eval_on_selector_all(
        "article img:not([aria-hidden])",
        "all => all.map(i => [i.src.slice(0, 999), i.alt, i.naturalWidth])",
    )
    assert all(alt and "_images" not in alt and width for _, alt, width in pictures)
    files = [local_path(source) for source, _, _ in pictures if source.startswith("file:")]
    assert sum(file.stat().st_size for file in [SITE / f"{name}.html", *files]) < 4 * 2**20


def check_sliders(page, name):
    source = next(ROOT.glob(f"{name}.*"))
    written = len(re.findall(r'^ *" *slider\(', source.read_text(encoding="utf-8"), re.MULTILINE))
    assert page.locator(".eb-slider").count() >= written
    for figure in page.locator(".eb-slider:visible").all():
        picture = figure.locator("img").first
        for handle, value in zip(figure.locator("input").all(), figure.locator("output").all()):
            start, frames, values = handle.input_value(), set(), set()
            for key in ["End", "Home", "ArrowRight", "PageUp"]:
                handle.press(key)
                picture.evaluate("image => image.decode()")
                frames.add(picture.get_attribute("src"))
                values.add(value.inner_text())
            assert len(frames) > 1 and len(values) > 1, picture.get_attribute("alt")
            handle.fill(start)


@pytest.mark.parametrize("name", PAGES)
def test_page(browser, name):
    with visit(browser, name, **DESKTOP) as page:
        check_maths(page)
        check_links(page)
        check_pictures(page, name)
        check_sliders(page, name)
        page.set_viewport_size(PHONE["viewport"])
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)


def test_play_button_runs_and_pauses(browser):
    with visit(browser, PAGES[0], **DESKTOP) as page:
        figure = page.locator(".eb-slider").first
        value = figure.locator("output").first
        page.clock.install()
        page.clock.pause_at("2100-01-01")
        start = value.inner_text()
        figure.get_by_role("button", name="Play").first.click()
        page.clock.run_for(1000)
        figure.get_by_role("button", name="Pause").click()
        paused = value.inner_text()
        page.clock.run_for(1000)
        assert start != paused == value.inner_text()


def test_a_phone_has_touch_sliders_and_a_sidebar(browser):
    with visit(browser, PAGES[0], **PHONE) as page:
        handle = page.locator(".eb-slider input").first
        handle.tap(position={"x": 2, "y": 20})
        expect(handle).to_have_value("0")
        handle.tap(position={"x": handle.bounding_box()["width"] - 2, "y": 20})
        expect(handle).to_have_value(handle.get_attribute("max"))

        link = page.locator(".bd-sidenav a[href='glossary.html']")
        expect(link).not_to_be_in_viewport()
        page.locator(".primary-toggle:visible").tap()
        link.tap()
        expect(page.locator("article h1")).to_contain_text("Glossary")
        page.wait_for_load_state("networkidle")


def test_the_sidebar_folds_away_on_a_desktop(browser):
    with visit(browser, "chapters/glossary", **DESKTOP) as page:
        link = page.locator(".bd-sidenav a").first
        expect(link).to_be_in_viewport()
        page.locator(".primary-toggle:visible").click()
        expect(link).not_to_be_in_viewport()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_search_finds_a_chapter(browser, device):
    with visit(browser, "chapters/bibliography", **device) as page:
        page.locator(".search-button__button:visible").first.click()
        box = page.locator("input[type=search]:visible")
        box.fill("Bhattacharyya")
        box.press("Enter")
        expect(page.locator("ul.search a[href*='02-ellipsoids']").first).to_be_visible()
        page.wait_for_load_state("networkidle")


def test_dark_mode_keeps_figures_on_a_light_ground(browser):
    with visit(browser, PAGES[0], color_scheme="light", **DESKTOP) as page:
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        page.locator(".theme-switch-button:visible").click()
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
        picture = page.locator("article figure img").first
        expect(picture).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_site_holds_no_source_but_the_chapters():
    assert [path.name for path in (SITE / "_sources").iterdir()] == ["chapters"]
