"""Seconds from a change to the first picture of `shoal view`, beside a whole `shoal render` of one sample."""

import json
import shutil
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..report import print_table, progress
from ..settings import Settings
from .waiting import CHECKOUT, seconds

SIZE = ["--resolution", "640x360"]
TRIALS = 9
SKIN, OLD_GREY = "parts/shark.pbrt", "0.72 0.69 0.63 vec"


class Page:
    """Asks as the page does."""

    def __init__(self, address: str) -> None:
        self.base = address.replace("?token=", "") + "/"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.news: dict[str, Any] = {"version": 0}
        self.wishes: dict[str, Any] = {"denoise": True}

    def ask(self, route: str, question: dict[str, Any]) -> Any:
        with self.opener.open(self.base + route, json.dumps(question).encode()) as response:
            return json.load(response)

    def wait_for(self, is_wanted: Callable[[Any], bool]) -> None:
        while "picture" not in self.news or not is_wanted(self.news["picture"]):
            self.news |= self.ask("news", {"after": self.news["version"]})

    def wish(self, **changes: Any) -> None:
        self.wishes |= changes
        self.ask("wishes", self.wishes)

    def delays(self, change: Callable[[int], object]) -> list[float]:
        """Each change comes at another moment of the refinement."""
        found = []
        for trial in range(TRIALS):
            time.sleep(0.37 * (trial + 1))
            self.news |= self.ask("news", {"after": 0})
            sitting = self.news["picture"]["sitting"]
            start = time.perf_counter()
            change(trial)
            self.wait_for(lambda picture, before=sitting: picture["sitting"] != before)  # type: ignore[misc]
            found.append(time.perf_counter() - start)
        return found


def measure(page: Page, folder: Path) -> dict[str, list[float]]:
    page.wait_for(lambda picture: picture["samples"] > 0)
    eye, target = (page.news["scene"]["camera"][name] for name in ("eye", "target"))
    program = page.ask("pick", {"x": 0.45, "y": 0.43})["programs"][0]
    skin = (folder / SKIN).read_text()
    assert OLD_GREY in skin
    changes: dict[str, Callable[[int], object]] = {
        "The camera moves": lambda i: page.wish(camera={"eye": [eye[0] + 0.05 * i, *eye[1:]], "target": target}),
        "A shader is edited on the page": lambda i: page.wish(edits={program["id"]: f"{program['text']} 0.9{i} *"}),
        "A shader's file is saved": lambda i: (folder / SKIN).write_text(skin.replace(OLD_GREY, f"0.6{i}")),
    }
    return {name: page.delays(change) for name, change in changes.items()}


def run(settings: Settings) -> None:
    folder = Path(shutil.copytree(CHECKOUT / "scenes/underwater", settings.work / "live", dirs_exist_ok=True))
    scene = str(folder / "shark.pbrt")
    progress("one whole render")
    whole = seconds(settings.shoal, ["render", scene, *SIZE, "--spp", "1", "-o", str(folder / "a.png")], settings)
    command = [str(settings.shoal.program), "view", scene, *SIZE, "--no-browser", "-q", f"--threads={settings.threads}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            delays = measure(Page(server.stdout.readline().strip()), folder)
        finally:
            server.terminate()
    rows = [
        [name, *(f"{value:.3f}" for value in (statistics.median(times), max(times), statistics.median(times) / whole))]
        for name, times in delays.items()
    ]
    headings = ["Change", "Median", "Worst", f"Median over `shoal render --spp 1`, {whole:.1f} s"]
    print_table(f"Seconds to the first picture, of {TRIALS} trials", headings, rows)
