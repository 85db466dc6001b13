"""Scenes, and rendering them."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypedDict, Unpack

from tqdm import tqdm

from shoal._library import Error, Outcome, Strings, StrPath, as_text, ffi, lib, load_options, options
from shoal._picture import Picture

_POLL_SECONDS = 0.05


class LoadOptions(TypedDict, total=False):
    """Each is the option of `shoal render` that has its name."""

    defines: Mapping[str, object]
    resolution: tuple[int, int]
    integrator: str
    camera: str | int
    pose: str
    transparent: bool
    threads: int
    games: Sequence[StrPath]
    plugins: Sequence[StrPath]
    allow: Sequence[StrPath]
    stand_ins: bool


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a render. `picture` is what there was so far, or None."""

    picture: Picture | None = None


def _open(path: StrPath | None, text: str | None, given: LoadOptions) -> Any:
    if unknown := set(given) - set(LoadOptions.__annotations__):
        raise TypeError(f"unknown option {min(unknown)!r}; expected one of {', '.join(LoadOptions.__annotations__)}")
    strings = Strings()
    width, height = given.get("resolution", (0, 0))
    chosen = load_options(
        width=width,
        height=height,
        defines=strings.many([f"{name}={as_text(value)}" for name, value in given.get("defines", {}).items()]),
        integrator=strings.one(given.get("integrator")),
        camera=strings.one(str(given["camera"]) if "camera" in given else None),
        pose=strings.one(given.get("pose")),
        transparent=given.get("transparent", False),
        threads=given.get("threads", 0),
        games=strings.many(given.get("games", ())),
        plugin_folders=strings.many(given.get("plugins", ())),
        allow=strings.many(given.get("allow", ())),
        stand_ins=given.get("stand_ins", False),
    )
    if text is None:
        outcome = Outcome(lib.shoal_scene_load, strings.one(path), chosen)
    else:
        outcome = Outcome(
            lib.shoal_scene_load_text, strings.one(text.removeprefix("\ufeff")), strings.one(path), chosen
        )
    return ffi.gc(outcome.checked(), lib.shoal_scene_free)


def _aim(handle: Any, camera: Mapping[str, Any]) -> None:
    lists = {name: ffi.new("double[]", camera[name]) for name in ("eye", "target", "aperture") if name in camera}
    chosen = options("ShoalCamera", fov=camera.get("fov", 0), focus=camera.get("focus", 0), **lists)
    Outcome(lib.shoal_scene_set_camera, handle, chosen).checked()


class Scene:
    """From `load` or `loads`. It can be rendered any number of times. Pickled, it is loaded again."""

    def __init__(self, path: StrPath | None, text: str | None, given: LoadOptions) -> None:
        self._path, self._text, self._options = path, text, given
        self._camera: dict[str, Any] = {}
        self._lock = threading.Lock()
        self._handle = _open(path, text, given)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scene, (self._path, self._text, self._options), self._camera

    def __setstate__(self, camera: dict[str, Any]) -> None:
        _aim(self._handle, camera)
        self._camera = camera

    def define(self, **values: object) -> None:
        """Sets variables, and loads the scene again with them."""
        changed = self._options.copy()
        changed["defines"] = {**self._options.get("defines", {}), **values}
        handle = _open(self._path, self._text, changed)
        with self._lock:
            _aim(handle, self._camera)
            self._handle, self._options = handle, changed

    def set_camera(
        self,
        eye: Sequence[float] | None = None,
        target: Sequence[float] | None = None,
        *,
        fov: float | None = None,
        focus: float | None = None,
        aperture: float | None = None,
    ) -> None:
        """What is not given stays as it is. `fov` is in degrees, across the shorter side."""
        points = {name: [*map(float, at)] for name, at in (("eye", eye), ("target", target)) if at is not None}
        if any(len(point) != 3 for point in points.values()):
            raise Error("the eye and the target take three numbers each")
        lens = {"fov": fov, "focus": focus, "aperture": None if aperture is None else [aperture]}
        camera = {**self._camera, **points, **{name: value for name, value in lens.items() if value is not None}}
        with self._lock:
            _aim(self._handle, camera)
            self._camera = camera

    def render(
        self,
        spp: int = 0,
        *,
        seconds: float = 0,
        noise: float = 0,
        seed: int = 0,
        time: float | None = None,
        layers: bool = False,
        light_groups: bool = False,
        guides: bool = False,
        denoise: bool | None = None,
        progress: bool | Callable[[float], object] | None = None,
    ) -> Picture:
        """Traces until the first limit is met; with none, the scene's own number of samples.

        `time` makes it a frame of an animation. Most styles need `guides`. `denoise` is by default as the scene asks.
        `progress` is whether to show a bar, or a function that gets the fraction done. By default there is a bar in a
        terminal or a notebook.
        """
        if min(spp, seconds, noise, seed) < 0:
            raise Error("spp, seconds, noise and seed cannot be negative")
        chosen = options(
            "ShoalRenderOptions",
            samples=spp,
            seconds=seconds,
            noise=noise,
            seed=seed,
            is_frame=time is not None,
            time=time or 0,
            layers=layers,
            light_groups=light_groups,
            guides=guides,
            denoise=bool(denoise),
            no_denoise=denoise is False,
        )
        if callable(progress):
            return self._render(chosen, progress)
        if progress is None:
            is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
            progress = is_watched and multiprocessing.parent_process() is None
        if not progress:
            return self._render(chosen, lambda _: None)
        with tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}, {remaining} left", leave=False) as bar:
            return self._render(chosen, lambda done: bar.update(done - bar.n))

    # Python takes signals only between its own instructions, so the call waits on another thread.
    def _render(self, chosen: Any, report: Callable[[float], object]) -> Picture:
        fractions: list[float] = []

        def note(_user: Any, done: float) -> bool:
            fractions.append(done)
            return True

        chosen.cancel = cancel = ffi.new("int *")
        chosen.on_progress = callback = ffi.callback("bool(void *, double)", note)
        with self._lock, ThreadPoolExecutor(1) as pool:
            work = pool.submit(lambda *_: Outcome(lib.shoal_render, self._handle, chosen), cancel, callback)
            try:
                while wait([work], _POLL_SECONDS).not_done or fractions:
                    while fractions:
                        report(fractions.pop(0))
            except KeyboardInterrupt:
                cancel[0] = 1
                interrupted = Interrupted()
                interrupted.picture = Picture(work.result().value) if work.result().value else None
                raise interrupted from None
            except BaseException:
                cancel[0] = 1
                lib.shoal_picture_free(work.result().value)
                raise
        return Picture(work.result().checked())


def load(path: StrPath, **given: Unpack[LoadOptions]) -> Scene:
    """Loads a scene file, a model, or a Quake map or model."""
    return Scene(path, None, given)


def loads(text: str, folder: StrPath | None = None, **given: Unpack[LoadOptions]) -> Scene:
    """Loads a scene from a string. The names in it start at `folder`, or else at the working folder."""
    return Scene(folder, text, given)
