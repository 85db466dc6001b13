"""Markdown tables on standard output, progress on standard error, plots in files."""

import platform
import re
import sys
from pathlib import Path

Curve = list[tuple[float, float]]  # (seconds, error), in order of work


def progress(message: str) -> None:
    print(f"... {message}", file=sys.stderr, flush=True)


def print_machine(threads: int) -> None:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)
    print(f"{model[1] if model else platform.machine()}, {threads} threads\n")


def print_table(title: str, headings: list[str], rows: list[list[str]]) -> None:
    widths = [max(len(row[column]) for row in [headings, *rows]) for column in range(len(headings))]
    print(f"{title}\n")
    for row in [headings, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
    print(flush=True)


def plot_errors(path: Path, curves_by_scene: dict[str, dict[str, Curve]]) -> None:
    from matplotlib.figure import Figure  # slow to load, and only some sections draw

    figure = Figure(figsize=(5 * len(curves_by_scene), 4), layout="constrained")
    for number, (scene, curves) in enumerate(curves_by_scene.items(), start=1):
        axes = figure.add_subplot(1, len(curves_by_scene), number)
        for renderer, curve in curves.items():
            axes.loglog(*zip(*curve, strict=True), marker="o", label=renderer)
        axes.set(title=scene, xlabel="seconds", ylabel="relative squared error")
        axes.grid(which="both", alpha=0.2)
        axes.legend()
    figure.savefig(path, dpi=110)
    progress(f"drew {path}")
