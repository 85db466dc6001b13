"""How soon a render at its scene's own size saves after a signal, and how well --time holds on a busy machine."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from ..renderers import BenchError
from ..report import print_table, progress
from ..settings import Settings
from .ranks import MPIRUN

SHARK = Path(__file__).resolve().parents[3] / "scenes/underwater/shark.pbrt"
FILES = ("stopping.sums", "stopping.png")
PATIENCE_SECONDS = 300


def wait_until(is_so: Callable[[], bool], process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so() and process.poll() is None:
        if time.monotonic() > deadline:
            process.kill()
            raise BenchError("the render does not answer")
        time.sleep(0.002)


def seconds_to_save(settings: Settings, command: list[str], number: signal.Signals) -> list[str]:
    """From the signal until each file is there. It comes in the middle of a pass, after the first save."""
    files = [settings.work / name for name in FILES]
    for file in files:
        file.unlink(missing_ok=True)
    options = ["--time", "1e6", "--checkpoint", str(files[0]), "--checkpoint-every", "1e6", "-o", str(files[1]), "-q"]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(settings.seconds)
        start = time.monotonic()
        process.send_signal(number)
        waits = []
        for file in files:
            wait_until(file.exists, process)
            waits.append(f"{time.monotonic() - start:.2f}" if file.exists() else "lost")
        process.terminate()
    return waits


def seconds_traced(settings: Settings, command: list[str], rivals: int) -> str:
    stats = settings.work / "stopping.json"
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(rivals)]
    try:
        options = ["--time", str(3 * settings.seconds), "--stats", str(stats), "-o", str(settings.work / FILES[1])]
        settings.shoal.measure([*command, *options], settings.work / "stopping.log")
    finally:
        for process in busy:
            process.kill()
            process.wait()
    return f"{json.loads(stats.read_text())['render_seconds']:.2f}"


def run(settings: Settings) -> None:
    scene = settings.scenes[0] if settings.scenes else SHARK
    alone = [str(settings.shoal.program), "render", str(scene)]
    launched = [*MPIRUN.split(), "-n", str(settings.threads), *alone]
    rows = []
    for who, command, number in [
        ("One process", alone, signal.SIGINT),
        ("One process", alone, signal.SIGUSR1),
        ("mpirun", launched, signal.SIGTERM),
    ]:
        for option in ("--no-denoise", "--denoise"):
            progress(f"{who}, {number.name}, {option}")
            rows.append([who, number.name, option, *seconds_to_save(settings, [*command, option], number)])
    print_table("Seconds from a signal to the file", ["To", "Signal", "With", "Checkpoint", "Picture"], rows)
    traced = [seconds_traced(settings, alone, rivals) for rivals in (0, 2 * settings.threads)]
    print_table(f"Seconds of tracing for --time {3 * settings.seconds:g}", ["Idle", "A third of the CPU"], [traced])
