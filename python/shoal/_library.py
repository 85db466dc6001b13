"""libshoal, as its own header declares it. cffi releases the GIL for each call."""

import os
import re
import threading
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cffi

PREFIX = Path(__file__).parent / "prefix"
SCENES = PREFIX / "share" / "shoal" / "scenes"
"""The scenes that come with Shoal."""

StrPath = str | os.PathLike[str]

ffi = cffi.FFI()
ffi.cdef(
    re.sub(
        r"#ifdef __cplusplus.*?#endif|^#[^\n]*|SHOAL_API",
        "",
        (PREFIX / "include" / "shoal" / "shoal.h").read_text(encoding="utf-8"),
        flags=re.DOTALL | re.MULTILINE,
    )
)
lib = ffi.dlopen(str(PREFIX / "lib" / "libshoal.so"))


class Error(Exception):
    """Bad input, or work that failed. The message has the place in the file."""


class SceneWarning(UserWarning):
    """Something doubtful in a scene or a style."""


_caller = threading.local()  # messages come on the thread that made the call


def _keep_message(_user: Any, severity: int, message: Any) -> None:
    _caller.messages.append((severity, ffi.string(message).decode(errors="replace")))


_on_message = ffi.callback("void(void *, ShoalSeverity, const char *)", _keep_message)


class Outcome:
    """What one call into the library gave, and said."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.messages: list[tuple[int, str]] = []
        _caller.messages = self.messages
        self.value = function(*arguments)

    def checked(self) -> Any:
        for severity, text in self.messages:
            if severity == lib.SHOAL_WARNING:
                warnings.warn(text, SceneWarning, stacklevel=3)
        if not self.value:
            raise Error("\n".join(text for severity, text in self.messages if severity != lib.SHOAL_WARNING))
        return self.value


class Strings:
    """Keeps C strings alive for as long as it is."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def one(self, text: StrPath | None) -> Any:
        if text is None:
            return ffi.NULL
        encoded = os.fsencode(text)
        if b"\0" in encoded:
            raise Error("text for Shoal cannot hold a zero byte")
        self._kept.append(ffi.new("char[]", encoded))
        return self._kept[-1]

    def many(self, texts: Iterable[StrPath] | StrPath) -> Any:
        listed = [texts] if isinstance(texts, str | os.PathLike) else texts
        self._kept.append(ffi.new("const char *[]", [*map(self.one, listed), ffi.NULL]))
        return self._kept[-1]


def options(name: str, **members: Any) -> Any:
    return ffi.new(f"{name} *", {"size": ffi.sizeof(name), **members})


def load_options(**members: Any) -> Any:
    return options("ShoalLoadOptions", on_message=_on_message, **members)


def as_text(value: object) -> str:
    """A value as a scene or a style writes it."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return " ".join(map(as_text, value))
    return str(value).lower()


def version() -> str:
    return str(ffi.string(lib.shoal_version()).decode())
