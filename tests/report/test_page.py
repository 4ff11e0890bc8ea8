"""The HTML audit, in headless Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

import guard
from guard.report import html
from tests.conftest import DJANGO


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
    text = '</script><!--<script><img/src="x"/onerror="document.title=1">{{7*7}}'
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
    library.git("commit", "--all", "--message=Give <b>loans</b> a code")
    page = show()
    steps = [row.locator("td").all_inner_texts() for row in page.locator("#history tbody tr").all()]
    assert [step[1:] for step in steps] == [["-1", "1"], ["", "2"]]
    assert steps[0][0].startswith("Give <b>loans</b> a code")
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
    workspace = replace(result.workspace, scan=replace(result.workspace.scan, sites=sites))
    page = show(html.audit(replace(result, sites=sites, workspace=workspace)))
    assert page.locator("*").count() < 2_000
    page.get_by_role("button", name="Next").press("Enter")
    assert page.get_by_role("status").inner_text() == "20,000 of 20,000, showing 51 to 100"
    page.get_by_role("searchbox").fill("f19999_")
    assert places(page) == ["app.py:3"]


def card(page, title):
    return page.get_by_role("group", name=title)


def test_a_view_survives_reload_back_and_sharing(browser, show, write_sites):
    write_sites("a.py", "red apple", "green apple", "red pear")
    write_sites("b.py", "red wine", codes=["required"])
    page = show()
    everything = places(page)
    page.get_by_role("button", name="a.py").click()
    of_tile = places(page)
    page.get_by_role("searchbox").press_sequentially("red p")
    page.get_by_role("link", name="Go to the sites").click()
    assert places(page) == ["a.py:3", "a.py:5"]
    page.reload()
    assert places(page) == ["a.py:3", "a.py:5"]
    assert page.get_by_role("searchbox").input_value() == "red p"
    with browser.new_page(offline=True) as shared:
        shared.goto(page.url)
        assert places(shared) == ["a.py:3", "a.py:5"]
    page.go_back()
    expect(page.locator("#rows b")).to_have_text(of_tile)
    assert page.get_by_role("searchbox").input_value() == ""
    page.go_back()
    expect(page.locator("#rows b")).to_have_text(everything)
    page.go_forward()
    expect(page.locator("#rows b")).to_have_text(of_tile)


def test_the_page_of_the_list_is_in_the_address_and_a_stale_filter_can_be_removed(show, write_sites):
    write_sites("a.py", *map(str, range(60)))
    page = show()
    page.get_by_role("button", name="Next").click()
    page.reload()
    assert page.get_by_role("status").inner_text() == "60 of 60, showing 51 to 60"
    page.evaluate("location.hash = 'package=gone&page=9&toString=1'")
    page.get_by_role("button", name="Remove the filter package: gone").click()
    assert page.get_by_role("status").inner_text() == "60 of 60, showing 1 to 50"


def test_each_name_in_a_card_lists_just_the_sites_that_its_row_counts(project, show, write_sites):
    write_sites("shop/a.py", "A name is required.", "waived", codes=["required", "required_if", "invalid"])
    write_sites("shop/api/a.py", "no", codes=["required", "requried"])
    write_sites("blog & more/a.py", "no", "nor", "never", "not", "none", codes=["required", "invalid"])
    project.write("sites.toml", '[sites."shop/a.py"]\nstory = "s"\nexempt = { "ValidationError: waived" = "ours" }\n')
    page = show()
    rows = page.locator(".cards tbody tr:has(a)").all()
    assert len(rows) > 10
    for row in rows:
        row.locator("a").first.click()
        assert len(places(page)) == int(row.locator("td").nth(1).inner_text()), row.inner_text()
    card(page, "Reasons in use").get_by_role("link", name="required", exact=True).click()
    assert places(page) == ["blog & more/a.py:8", "shop/a.py:5", "shop/api/a.py:4"]


def test_the_tile_of_a_file_leaves_out_its_namesake(show, write_sites):
    write_sites("models.py", "a", "b")
    write_sites("api/models.py", "c")
    page = show()
    page.locator(".tile").first.click()
    assert places(page) == ["models.py:3", "models.py:4"]


def test_a_phone_shows_source_reason_and_every_tiles_name(show, write_sites, write_fixable):
    write_sites("shop/billing/invoices/serializers.py", *(f"A long message, {'and more ' * n}." for n in range(20)))
    write_sites("shop/codes.py", codes=["invalid", "required"])
    for n in range(8):
        write_fixable(f"shop/billing/invoices/adjustments_{n}.py")
    page = show()
    page.set_viewport_size({"width": 390, "height": 800})
    cut_off = """parts => parts.filter(part => {
        const box = part.getBoundingClientRect();
        return !box.width || box.left < 0 || box.right > 390 || part.scrollWidth > part.clientWidth + 1;
    }).map(part => part.textContent)"""
    assert page.locator(".tile b").count() == 10
    assert page.locator("#window, #rows td, #rows pre, .tile b, .cards .scroll").evaluate_all(cut_off) == []


def test_it_says_when_there_are_no_near_duplicates_and_why_a_site_is_exempt(project, show, write_sites):
    write_sites("app.py", "waived", codes=["required", "too_long"])
    project.write("sites.toml", '[sites."app.py"]\nexempt = { "ValidationError: waived" = "Only staff see it." }\n')
    page = show()
    assert "None: no two Reasons" in page.locator(".card", has_text="Near-duplicate Reasons").inner_text()
    page.get_by_label("Verdict").select_option("Exempt")
    assert "Only staff see it." in page.locator("#rows").inner_text()


def test_generic_and_unknown_sites_are_debt(project, show):
    calls = ["'no', code='invalid'", "**given", "'no'", "'no', code='required'"]
    project.write("app.py", DJANGO + "def f(given):\n" + "".join(f"    raise ValidationError({c})\n" for c in calls))
    page = show()
    assert page.locator(".figures dd").all_text_contents()[:2] == ["25%", "3"]
    page.locator(".tile").click()
    assert page.locator("#rows .badge").all_text_contents() == ["generic", "unknown", "bare"]


def test_a_message_in_a_constant_or_gathered_further_up_is_shown_and_found(project, show):
    project.write("texts.py", 'TOO_LATE = "The last train has left."\n')
    gap = "    print(x)\n" * 9
    project.write(
        "app.py",
        f"{DJANGO}from texts import TOO_LATE\ndef f():\n    raise ValidationError(TOO_LATE)\n"
        f'def g(x):\n    errors = {{}}\n    errors["seat"] = "That seat is taken."\n{gap}'
        "    raise ValidationError(errors)\n",
    )
    page = show()
    for message, place in (("The last train has left.", "app.py:4"), ("That seat is taken.", "app.py:17")):
        page.get_by_role("searchbox").fill(message)
        assert places(page) == [place]
        assert page.locator("#rows").inner_text().count(message) == 1


def test_a_bare_site_that_shows_a_code_says_why(project, show):
    project.write("app.py", f'{DJANGO}def f():\n    raise ValidationError({{"seat": "Taken."}}, code="duplicate")\n')
    [site] = project.json("audit")["sites"]
    assert site["verdict"] == "bare"
    assert "code" in site["why_bare"]
    assert show().locator("#rows .why").inner_text() == site["why_bare"]
    assert site["why_bare"] in project.guard("audit").stdout
