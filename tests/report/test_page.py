"""The HTML audit, in headless Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

import guard
from guard.report import html


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def show(browser, project, tmp_path):
    """Open the project's page. It may ask for nothing but itself, and its script may not fail."""
    file = tmp_path / "audit.html"
    page = browser.new_page(offline=True)
    surprises = []
    page.on("request", lambda request: request.url == file.as_uri() or surprises.append(request.url))
    page.on("pageerror", lambda error: surprises.append(error))

    def open_page(text=None):
        file.write_text(text or project.guard("audit", "--format", "html").stdout, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert surprises == []


def places(page):
    return page.locator("#rows b").all_text_contents()


def test_a_site_has_its_source_and_its_suggested_reason(show, write_sites, write_fixable):
    write_sites("a.py", codes=["required"])
    write_fixable("b.py")
    page = show()
    assert places(page) == ["b.py:4", "a.py:3"]
    row = page.locator("#rows tr").first
    assert row.locator("pre").inner_text() == 'if len(set(ids)) != len(ids):\n    raise ValidationError("twice")'
    assert "duplicate" in row.locator("code").inner_text()
    assert page.locator(".figures dd").all_text_contents() == ["50%", "1", "1", "1"]


def test_search_and_filters_narrow_the_list_together(project, show, write_sites, write_fixable):
    write_sites("shop/a.py", "Red apple", "green apple", codes=["apple"])
    write_fixable("blog/b.py")
    project.write("sites.toml", '[sites."blog"]\nstory = "posts"\n')
    page = show()
    search = page.get_by_role("searchbox")
    search.fill("APPLE")
    assert len(places(page)) == 3
    page.get_by_label("Verdict").select_option("Bare")
    assert places(page) == ["shop/a.py:3", "shop/a.py:4"]
    search.fill("apple red")
    assert places(page) == ["shop/a.py:3"]
    search.fill("pear")
    assert page.get_by_role("status").inner_text() == "No site matches."
    for name, choice in (("story", "posts"), ("package", "blog"), ("fix", "Sure")):
        page.get_by_role("button", name="Clear").click()
        assert len(places(page)) == 4
        page.select_option(f"[name={name}]", choice)
        assert places(page) == ["blog/b.py:4"]


@pytest.mark.parametrize("paths", [["a.py", "b.py"], ["a/m.py", "b/m.py", "c/m.py", "d/m.py"]])
def test_it_works_from_the_keyboard(show, write_sites, paths):
    for path in paths:
        write_sites(path, "first", "second", codes=["required"])
    page = show()
    for key in ("Tab", "Tab", "Tab", "Enter"):  # the link, the first tile, the second
        page.keyboard.press(key)
    assert places(page) == [f"{paths[1]}:3", f"{paths[1]}:4"]
    page.keyboard.type(f"/{paths[1]} second")
    page.keyboard.press("Enter")
    assert places(page) == [f"{paths[1]}:4"]


def test_text_stays_text(project, show, write_sites):
    text = '</script><!--<script><img src=x onerror="document.title=1">{{ 7*7 }}'
    path = '"><img src=y>.py'
    write_sites(path, text, codes=[text])
    project.write("sites.toml", f"[sites.'**']\nstory = '{text}'\n")
    page = show()
    assert page.locator("img").count() == 0
    assert page.title() == "Validation errors in project"
    assert text in page.locator("#rows pre").first.inner_text()
    assert page.locator(".cards td").all_text_contents().count(text) == 2
    page.locator(".tile").click()
    page.select_option("[name=story]", text)
    assert places(page) == [f"{path}:3"]


def test_the_burn_down_follows_the_ledgers_commits(library, show):
    library.edit("library/loans.py", 'a day"', 'a day", code="not_positive"')
    library.guard("update")
    library.commit()
    page = show()
    assert "2 at first, 1 now" in page.locator("#history").inner_text()
    first, second = (point.bounding_box() for point in page.locator("#history circle").all())
    assert first["x"] < second["x"]
    assert first["y"] < second["y"]


def test_a_project_with_no_sites_has_a_page(project, show):
    project.write("app.py", "x = 1\n")
    assert "No sites in 1 file." in show().inner_text("body")


def test_it_suits_a_dark_scheme_and_a_phone(library, show):
    page = show()
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_twenty_thousand_sites_are_shown_a_page_at_a_time(project, show, write_sites):
    write_sites("app.py", codes=["required"])
    result = guard.audit(project.root)
    sites = tuple(replace(result.sites[0], scope=f"f{n}_") for n in range(20_000))
    page = show(html.audit(replace(result, sites=sites)))
    assert page.locator("*").count() < 2_000
    page.get_by_role("button", name="Next").press("Enter")
    assert page.get_by_role("status").inner_text() == "20,000 of 20,000, showing 51 to 100"
    page.get_by_role("searchbox").fill("f19999_")
    assert places(page) == ["app.py:3"]
