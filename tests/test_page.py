"""The server's page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from fairseq_gec.text.exercise_files import read_exercises

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, scripted_server, request):
    context = browser.new_context(**getattr(request, "param", {}))
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: scripted_server in r.url or faults.append(r.url))
    page.goto(scripted_server)
    expect(page.locator("#example")).not_to_be_empty()
    yield page
    context.close()
    assert not faults


def click_on(page, mark):
    box = page.locator("#marks mark").nth(mark).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_writer_decides_on_each_finding(page):
    text, marks = page.locator("#text"), page.locator("#marks mark")
    written = "🙂 <img src=x> Я бачу що він незнає.\nТут живе брумбзик але спить."
    text.fill(written)
    expect(marks).to_have_text(["бачу", "незнає", "брумбзик", " але"])
    click_on(page, 0)
    expect(page.locator("#popup")).to_contain_text("opens the clause")
    page.locator("#popup .fix").click()
    expect(text).to_have_value(written.replace("бачу", "бачу,"))
    page.get_by_role("button", name="Add to dictionary").click()
    expect(marks).to_have_text(["незнає", "брумбзик"])
    page.locator("#findings").get_by_role("button", name="Dismiss").first.click()
    page.get_by_role("button", name="Accept all").click()
    expect(text).to_have_value(written.replace("бачу", "бачу,").replace(" але", ", але"))
    page.get_by_role("button", name="Undo").click()
    page.keyboard.press("Control+z")
    expect(text).to_have_value(written)
    page.reload()
    expect(marks).to_have_text(["бачу", "незнає", "брумбзик"])
    assert not page.locator("#marks img").count()


def test_by_keyboard_alone(page):
    page.context.grant_permissions(["clipboard-read"])
    page.locator("#text").press_sequentially("Я бачу що він незнає.")
    for left in (2, 1):
        expect(page.locator("#marks mark")).to_have_count(left)
        page.keyboard.press("F8")
        page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("Nothing found")
    expect(page.locator("#text")).to_be_focused()
    page.locator("#copy").press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == "Я бачу, що він не знає."


@pytest.mark.parametrize(
    "page",
    [{"locale": "uk", "viewport": {"width": 360, "height": 640}, "is_mobile": True}],
    indirect=True,
)
def test_on_a_phone_in_ukrainian(page):
    page.locator("#text").fill("Ми дуже добре бачимо що він спить.")
    expect(page.locator("#count")).to_have_text("Зауважень: 1")
    click_on(page, 0)
    popup = page.locator("#popup").bounding_box()
    assert (
        popup["x"] + popup["width"] <= 360 == page.evaluate("document.documentElement.scrollWidth")
    )
    page.select_option("#locale", "ru")
    expect(page.locator("#findings")).to_contain_text("придаточной")


def test_a_dropped_file_comes_back_corrected(page):
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    with page.expect_download() as download:
        page.evaluate(drop, ["a.md", "Я **бачу** що це `незнаю`.\n"])
    assert download.value.suggested_filename == "a.corrected.md"
    assert download.value.path().read_text("utf-8") == "Я **бачу**, що це `незнаю`.\n"
    page.evaluate(drop, ["a.docx", "no"])
    expect(page.locator("#notice")).to_contain_text("damaged")


def test_a_teacher_reviews_a_class(page, tmp_path):
    rows = [
        "Учень;text",
        "Оля;Ми йшли зі [школа|школи].",
        "<b>Іван;Він [читав|] і [спав|].",
        "Оля;без пропуску",
    ]
    (sheet := tmp_path / "7-А.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    page.get_by_role("link", name="Class").click()
    page.set_input_files("#class-file", sheet)
    expect(page.locator("#progress")).to_contain_text("left to review: 2")
    expect(page.locator("#faults")).to_contain_text("Line 4")
    page.keyboard.press("2")
    page.reload()
    expect(page.locator("#progress")).to_contain_text("left to review: 1")
    expect(page.locator("#answer mark")).to_have_text("спав")
    page.keyboard.press("1")
    expect(page.locator("#summary")).to_contain_text("Оля0 / 1Case (1)<b>Іван1 / 2")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the marks").click()
    download.value.save_as(tmp_path / "marks.csv")
    first, second = read_exercises(tmp_path / "marks.csv")
    assert [each.label for each in (*first.answers, *second.answers)] == [
        None,
        "error",
        "alternative",
    ]
    assert (first.text, first.fields["verdict"], second.fields["Учень"]) == (
        "Ми йшли зі школа.",
        "error",
        "<b>Іван",
    )
