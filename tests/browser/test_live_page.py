"""Drives `shoal view`, in headless Chromium and by plain requests. $SHOAL is the program."""

import http.client
import json
import os
import shlex
import subprocess
import time
import urllib.parse

import numpy as np
import OpenImageIO as oiio
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

NAME = "<img src=x onerror=alert(1)>"
SCENE = """
Define "blue" "1"
LookAt 0 0 -5  0 0 0  0 1 0
Camera "perspective" "float fov" 40
Film "rgb" "integer xresolution" 160 "integer yresolution" 120
WorldBegin
LightSource "infinite" "rgb L" [0 0 ${blue}]
Include "part.pbrt"
Translate 1.8 0 0
Material "shader" "string Kd" "0" "string emission" "1 1 0 vec"
Shape "sphere" "float radius" 0.3
"""
PART = f"""ShaderWords ": paint 1 0 0 vec ;"
Material "shader" "string Kd" "0"
    "string emission" "paint position y 2 + 0 > *"
Shape "trianglemesh" "point3 P" [-1 -1 0  1 -1 0  1 1 0  -1 1 0] "integer indices" [0 1 2  0 2 3] "string name" "{NAME}"
"""
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
BALL = (0.87, 0.5)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return found


class Server:
    def __init__(self, folder, *options, **environment):
        self.folder = folder
        command = [os.environ["SHOAL"], "view", "scene.pbrt", "--spp", "2", *options]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, text=True, env=os.environ | environment
        )
        self.address = self.process.stdout.readline().strip()
        parts = urllib.parse.urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")
        self.serial = 0

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()

    def ask(self, route, **question):
        return json.loads(self.request(f"/{self.token}/{route}", json.dumps(question))[1])

    def news(self):
        return self.ask("news", after=0)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scene.pbrt").write_text(SCENE)
    (tmp_path / "part.pbrt").write_text(PART)
    (tmp_path / "my.style").write_text('Stylize "flat" "rgb color" [0 1 0] "rgb background" [0 1 0]')
    return tmp_path


@pytest.fixture
def server(folder):
    started = Server(folder, "--no-browser", "--style", "my.style")
    yield started
    started.stop()


class Page:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        browser.get(server.address)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.browser.execute_script("return document.querySelector(arguments[0]).innerText", selector)

    def color(self, x, y, image="picture"):
        script = """const [id, x, y] = arguments, image = document.getElementById(id);
            const context = document.createElement("canvas").getContext("2d");
            context.drawImage(image, -x * image.naturalWidth | 0, -y * image.naturalHeight | 0);
            return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);"""
        return self.browser.execute_script(script, image, x, y)

    def shows(self, color, x=0.5, y=0.5, image="picture"):
        eventually(lambda: np.allclose(self.color(x, y, image), color, atol=3))

    def at(self, x, y):
        frame = self.find("#frame")
        offset = (int((x - 0.5) * frame.size["width"]), int((y - 0.5) * frame.size["height"]))
        return ActionChains(self.browser).move_to_element_with_offset(frame, *offset)

    def type(self, selector, *keys):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)

    def copied(self, button):
        self.browser.execute_script("document.getElementById('toast').textContent = ''")
        self.find(button).click()
        return eventually(lambda: self.text("#toast")).partition(": ")[2]


@pytest.fixture
def page(browser, server):
    opened = Page(browser, server)
    opened.shows(RED)
    yield opened
    assert browser.get_log("browser") == []
    browser.get("about:blank")


def test_the_camera_moves_and_the_copied_command_gives_that_picture(page, folder):
    page.shows(YELLOW, *BALL)
    page.at(0.4, 0.2).key_down(Keys.SHIFT).click_and_hold().move_by_offset(-120, 0).release().key_up(
        Keys.SHIFT
    ).perform()
    page.shows(BLUE, *BALL)
    page.find("#home").click()
    page.shows(YELLOW, *BALL)
    page.at(0.1, 0.2).click_and_hold().move_by_offset(130, 40).release().perform()
    page.type("#defines [type=text]", "0.2", Keys.ENTER)
    page.shows((0, 0, 124), 0.02, 0.02)
    eventually(lambda: "done" in page.text("#status"))
    eye = [float(word) for word in page.copied("#copy-look").split()[1:4]]
    assert eye[0] < -1 and eye[1] > 0.3 and np.linalg.norm(eye) == pytest.approx(5, abs=0.05)
    words = shlex.split(page.copied("#copy-command"))
    subprocess.run([os.environ["SHOAL"], *words[1:], "--style", "none"], cwd=folder, check=True)
    rendered = oiio.ImageBuf(str(folder / words[-1])).get_pixels(oiio.UINT8)
    places = [(x, 60) for x in range(4, 160, 8)]
    agreed = [np.allclose(page.color((x + 0.5) / 160, 60.5 / 120), rendered[y, x], atol=8) for x, y in places]
    assert sum(agreed) >= len(places) - 1


def test_keys_fly_and_a_click_focuses(page):
    page.find("#focus").click()
    page.at(*BALL).click().perform()
    eventually(lambda: "Focused at 4.7" in page.text("#toast"))
    ActionChains(page.browser).key_down("w").perform()
    page.shows(RED, 0.02, 0.5)
    ActionChains(page.browser).key_up("w").perform()


def test_a_broken_file_shows_its_line_over_the_last_good_picture(page, folder):
    built = page.server.news()["scene"]["partsBuilt"]
    (folder / "part.pbrt").write_text(PART.replace("paint position", "paint <b>posit</b>"))
    eventually(lambda: "part.pbrt:3:30: error" in page.text("#errors"))
    assert "<b>posit</b>" in page.text("#errors") and "^~~~" in page.text("#errors")
    page.shows(RED)
    (folder / "saved").write_text(PART.replace("1 0 0 vec", "0 1 0 vec"))
    (folder / "saved").rename(folder / "part.pbrt")
    page.shows(GREEN)
    assert not page.find("#errors").is_displayed()
    assert page.server.news()["scene"]["partsBuilt"] == built


def test_a_texture_is_followed_even_if_it_was_missing(page, folder):
    texture = 'Texture "t" "spectrum" "imagemap" "string filename" "t.png"\n'
    (folder / "part.pbrt").write_text(
        texture + PART.replace('"string emission" "paint position y 2 + 0 > *"', '"texture emission" "t"')
    )
    eventually(lambda: "cannot find 't.png'" in page.text("#errors"))
    for color in (GREEN, YELLOW):
        oiio.ImageBuf(np.full((2, 2, 3), color, np.uint8)).write(str(folder / "t.png"))
        page.shows(color)


def test_a_shader_is_edited_and_no_file_changes(page, folder):
    page.at(0.4, 0.4).click().perform()
    eventually(lambda: page.text("#surface-name") == NAME)
    assert page.text("#material-place") == "part.pbrt:2"
    assert page.text("#programs").split("\n") == ["Kd", "emission", ": paint"]
    page.find("#programs :nth-child(2)").click()
    page.type("#program", "0 1 0 vec 2 3 + pai")
    eventually(lambda: page.text("#completions") == "paint")
    page.find("#program").send_keys(Keys.TAB)
    eventually(lambda: page.text("#stack").split() == ["1", "0", "0", "5", "0", "1", "0"])
    assert "must leave one value" in page.text("#hint") and not page.find("#errors").is_displayed()
    page.find("#program").send_keys("swap drop position x 0 > * +")
    page.shows(YELLOW, 0.6, 0.5)
    page.shows(GREEN, 0.4, 0.5)
    eventually(
        lambda: page.browser.execute_script("""
        const node = [...document.querySelectorAll("#tree .node")].find((node) => node.childNodes[1].data === ">");
        node && node.click();
        return Boolean(node);""")
    )
    page.shows((255, 255, 255), 0.6, 0.5)
    page.shows((0, 0, 0), 0.4, 0.5)
    page.find("#probing button").click()
    page.find("#programs :nth-child(3)").click()
    page.type("#program", ": paint 0 0 ${blue} vec ;")
    page.shows((0, 255, 255), 0.6, 0.5)
    (folder / "scene.pbrt").write_text("# saved again\n" + SCENE.replace('"1 1 0 vec"', '"1"'))
    page.browser.refresh()
    page.shows((255, 255, 255), *BALL)
    page.shows((0, 255, 255), 0.6, 0.5)
    assert (folder / "part.pbrt").read_text() == PART and len(list(folder.iterdir())) == 3


def test_a_style_is_wiped_adjusted_and_downloaded(page, folder, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    page.browser.execute_cdp_cmd("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
    page.shows(GREEN, image="styled")
    (folder / "my.style").write_text('Stylize "flat" "rgb color" [1 1 0] "rgb background" [1 1 0] "float amount" 1')
    page.shows(YELLOW, image="styled")
    page.at(0.5, 0.5).click_and_hold().move_by_offset(-page.find("#frame").size["width"] // 4, 0).release().perform()
    assert page.find("#wipe").get_attribute("aria-valuenow") == "25"
    page.type("#stages [type=text][aria-label=amount]", "0.5", Keys.ENTER)
    page.shows((255, 188, 0), image="styled")
    assert "--set flat.amount=0.5" in page.copied("#copy-command")
    page.find("#save-style").click()
    page.find("#save-picture").click()
    eventually(lambda: (downloads / "scene.png").exists() and (downloads / "my.style").exists())
    saved = oiio.ImageBuf(str(downloads / "scene.png")).get_pixels(oiio.UINT8)[..., :3]
    assert np.allclose([saved[10, 30], saved[10, 50]], [BLUE, (188, 188, 188)], atol=3)
    assert '"float amount" [ 0.5 ]' in (downloads / "my.style").read_text()
    Select(page.find("#style-choice select")).select_by_value("white")
    eventually(lambda: "lines" in page.text("#stages"))


def test_exposure_and_layers_need_no_new_trace(page):
    sitting = page.server.news()["picture"]["sitting"]
    page.type("#picture-controls [type=text]", "-1", Keys.ENTER)
    page.shows((188, 0, 0))
    Select(page.find("[aria-label=Layer]")).select_by_value("normal")
    page.shows((128, 128, 0))
    assert page.server.news()["picture"]["sitting"] == sitting
    Select(page.find("[aria-label=Layer]")).select_by_value("emission")
    page.shows((188, 0, 0))


def test_requests_need_the_token_and_a_local_host_and_origin(server):
    home, wrong = f"/?token={server.token}", "0" * len(server.token)
    for path in ("/", "/?token=", f"/?token={wrong}", home[:-1], f"{home}0", "/main.js", f"/{wrong}/main.js"):
        assert server.request(path)[0] == 403
    assert server.request("/wishes", "{}")[0] == server.request(f"/{wrong}/news", "{}")[0] == 403
    assert server.request(home)[0] == 200
    assert server.request(home, Host="localhost:9", Origin="http://localhost:9")[0] == 200  # as through a tunnel
    for host in ("example.com", f"localhost.example.com:{server.port}", "127.0.0.1:1@example.com"):
        assert server.request(home, Host=host)[0] == 403
    for origin in ("http://example.com", "null", "http://127.0.0.1:9"):
        assert server.request(f"/{server.token}/wishes", "{}", Origin=origin)[0] == 403
    for name in ("scene.pbrt", "../scene.pbrt", str(server.folder / "scene.pbrt")):
        assert server.request(f"/{server.token}/{name}")[0] == 404


@pytest.mark.parametrize(
    "wishes",
    [
        {"style": "./secret.txt"},
        {"style": "cel", "settings": {"1.ramp": "secret.txt", "2.ramp": "secret.txt", "cel.ramp": "secret.txt"}},
        {"defines": {"blue": '1] Include "secret.txt" LightSource "infinite" "rgb L" [0 0 1'}},
    ],
)
def test_no_wish_reads_a_file(server, wishes):
    (server.folder / "secret.txt").write_text("password")
    server.ask("wishes", serial=1, exposure=1, **wishes)
    news = eventually(lambda: (latest := server.news()).get("picture", {}).get("serial") == 1 and latest)
    assert "password" not in json.dumps(news) and "secret.txt" not in json.dumps(news["messages"])


def test_wild_requests_do_no_harm(server):
    generator = np.random.default_rng(1)
    ray = server.ask("pick", x=0.5, y=0.5)["ray"]
    values = [None, -1, 1, 1e300, "", "emission", [], [0, 0, 0], [1e15, 0, 1e-30], {}, True]
    members = ["eye", "target", "direction", "fov", "focus", "aperture", "node", "world", "blue", "1.amount"]
    names = [
        "camera",
        "shrink",
        "defines",
        "edits",
        "settings",
        "style",
        "layer",
        "probe",
        "exposure",
        "ray",
        "id",
        "text",
        "cursor",
        "x",
        "y",
    ]

    def wild():
        inner = {name: values[generator.integers(len(values))] for name in members}
        return [inner, inner, ray, *values][generator.integers(len(values) + 3)]

    for _ in range(150):
        for route in ("wishes", "pick", "inspect"):
            server.ask(route, **{name: wild() for name in names if generator.random() < 0.4})
    assert server.request(f"/{server.token}/wishes", "[" * 100_000)[0] == 400
    server.ask("wishes", serial=7, exposure=0.125)
    eventually(lambda: server.news()["picture"]["serial"] == 7)


def test_the_browser_gets_an_address_that_works_once(folder):
    (folder / "xdg-open").write_text('#!/bin/sh\necho "$1" >opening && mv opening opened\n')
    (folder / "xdg-open").chmod(0o755)
    server = Server(folder, PATH=f"{folder}:{os.environ['PATH']}", DISPLAY=":0")
    eventually((folder / "opened").exists)
    ticket = (folder / "opened").read_text().strip().partition(str(server.port))[2]
    assert server.token not in ticket
    assert [server.request(ticket)[0] for _ in range(2)] == [303, 403]
    server.stop()
