"""The peer: lingotweaker, a third party's port of LanguageTool's engine and rules."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

PEER = "lingotweaker"
_LOCALES = {"uk": "uk-UA", "ru": "ru-RU"}


def peer_corrections(code: str, texts: Sequence[str]) -> list[str] | None:
    """With the first suggestion of each finding. None, if it cannot check the language."""
    if not (code in _LOCALES and find_spec("lt_py") and find_spec(f"lingotweaker_data_{code}")):
        return None
    import lt_py

    engine = lt_py.Engine(_LOCALES[code])
    return [_corrected(engine, text) for text in texts]


def _corrected(engine: Any, text: str) -> str:
    try:
        findings = engine.check(text)
    except KeyboardInterrupt:
        raise
    except BaseException:  # it panics on a rare line
        return text
    data, parts, position = text.encode(), list[bytes](), 0  # its offsets count bytes
    for each in sorted(findings, key=lambda each: each["offset"]):
        if each["suggestions"] and each["offset"] >= position:
            parts += data[position : each["offset"]], each["suggestions"][0].encode()
            position = each["offset"] + each["length"]
    return b"".join([*parts, data[position:]]).decode(errors="replace")
