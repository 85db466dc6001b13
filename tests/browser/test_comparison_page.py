"""Drives the page that `shoal compare` writes, in headless Chromium. $SHOAL is the program."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

Page = webdriver.Chrome

SCENE_NAME = '<b>R&amp;D\'s "ball" {{exhibits}}.pbrt'
COLORS = {"red": (255, 0, 0), "<i>grün & <!--": (0, 255, 0)}
SKY = (0, 0, 255)
SCENE = """
Film "rgb" "integer xresolution" 160 "integer yresolution" 80
WorldBegin
LightSource "infinite" "rgb L" [0 0 1]
"""


@pytest.fixture(scope="module")
def page_file(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("trace")
    (folder / SCENE_NAME).write_text(SCENE)
    for name, (red, green, blue) in COLORS.items():
        (folder / name).write_text(f'Stylize "flat" "rgb background" [{red // 255} {green // 255} {blue // 255}]')
    alone = tmp_path_factory.mktemp("alone") / "page.html"
    command = [os.environ["SHOAL"], "compare", SCENE_NAME, "--spp", "1", "--styles", ",".join(COLORS), "-o", str(alone)]
    subprocess.run(command, cwd=folder, check=True)
    return alone


@pytest.fixture
def page(browser: Page, page_file: Path) -> Iterator[Page]:
    browser.get(page_file.as_uri())
    yield browser
    assert browser.get_log("browser") == []


def find(page: Page, selector: str) -> WebElement:
    return page.find_element(By.CSS_SELECTOR, selector)


def press(page: Page, *keys: str) -> None:
    ActionChains(page).send_keys(*keys).perform()


def colors_across(page: Page, folder: Path, *shares: float) -> list[tuple[int, ...]]:
    """What the screen shows at these shares of the stage's width."""
    shot = folder / "stage.png"
    shot.write_bytes(find(page, "main").screenshot_as_png)
    pixels = oiio.ImageInput.open(str(shot)).read_image(oiio.UINT8)
    row = pixels[len(pixels) // 3]
    return [tuple(255 * np.round(row[int(share * len(row)), :3] / 255).astype(int)) for share in shares]


def placement(page: Page, side: str) -> dict[str, float]:
    """Where a side's picture lies in its pane."""
    return page.execute_script(
        "const [pane, image] = [arguments[0], arguments[0].firstElementChild].map((e) => e.getBoundingClientRect());"
        "return {x: image.x - pane.x, y: image.y - pane.y, width: image.width};",
        find(page, f"#{side}"),
    )


def test_names_stay_text(page: Page) -> None:
    assert page.title == find(page, "h1").text == SCENE_NAME
    for selector in ("nav button", "#left-name option"):
        names = [element.get_property("textContent") for element in page.find_elements(By.CSS_SELECTOR, selector)]
        assert names == ["photoreal", *COLORS]
    assert page.find_elements(By.CSS_SELECTOR, "b, i") == []


def test_the_page_holds_all_that_it_shows(page: Page, page_file: Path) -> None:
    assert not re.search(r"https?:|<link|@import", page_file.read_text())
    assert page.execute_script("return [...document.images].map((image) => image.naturalWidth)") == [160] * 5


def test_the_wipe_follows_the_pointer_and_the_arrows(page: Page, tmp_path: Path) -> None:
    red = COLORS["red"]
    assert colors_across(page, tmp_path, 0.45, 0.55) == [SKY, red]
    ActionChains(page).drag_and_drop_by_offset(find(page, "#wipe"), -find(page, "main").size["width"] // 4, 0).perform()
    assert colors_across(page, tmp_path, 0.22, 0.28) == [SKY, red]
    press(page, Keys.RIGHT, Keys.RIGHT)
    assert colors_across(page, tmp_path, 0.32, 0.38) == [SKY, red]
    assert find(page, "#wipe").get_attribute("aria-valuenow") == "35"


def test_any_two_pictures_can_be_chosen(page: Page, tmp_path: Path) -> None:
    red, green = COLORS.values()
    thumbnails = page.find_elements(By.CSS_SELECTOR, "nav button")
    ActionChains(page).click(thumbnails[2]).key_down(Keys.SHIFT).click(thumbnails[1]).key_up(Keys.SHIFT).perform()
    assert colors_across(page, tmp_path, 0.25, 0.75) == [red, green]
    press(page, "x", Keys.UP)
    assert colors_across(page, tmp_path, 0.25, 0.75) == [green, SKY]


def test_zoom_keeps_the_point_under_the_pointer(page: Page) -> None:
    press(page, "+", "+")
    before = placement(page, "left")
    ActionChains(page).scroll_from_origin(ScrollOrigin.from_element(find(page, "main"), 200, 0), 0, -100).perform()
    page.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    after = placement(page, "left")
    pointer = find(page, "main").size["width"] / 2 + 200
    assert after["width"] == pytest.approx(before["width"] * 2**0.5, rel=0.001)
    assert (pointer - after["x"]) / after["width"] == pytest.approx(
        (pointer - before["x"]) / before["width"], abs=0.002
    )


def test_both_sides_zoom_and_pan_together(page: Page) -> None:
    press(page, "b", "1")
    assert placement(page, "left")["width"] == 160
    press(page, "0", "+", "+", "+", "+")
    start = placement(page, "left")
    press(page, "d")
    ActionChains(page).drag_and_drop_by_offset(find(page, "#left"), -30, 0).perform()
    assert placement(page, "left")["x"] == pytest.approx(start["x"] - 90, abs=1)
    assert placement(page, "right") == pytest.approx(placement(page, "left"), abs=2)
