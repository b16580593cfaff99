"""Public data by name, such as unlp:gec-only/valid or cc100:uk: downloaded once, into a cache."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path

from fairseq_gec.errors import InputError

_UNLP = "https://raw.githubusercontent.com/asivokon/unlp-2023-shared-task/0a392f3/data"
_SOURCES = {  # the pattern of a name, the suffix of its file, and the address of its folder
    "unlp": (r"gec-(only|fluency)/(train|valid)", ".m2", _UNLP),
    "cc100": (r"[A-Za-z_-]+", ".txt.xz", "https://data.statmt.org/cc-100"),
}
_SHA256 = {
    "unlp:gec-only/valid": "153a003188ef3f0215046af94715eb12ead46da3c0a880e449602902dee924fb",
    "unlp:gec-fluency/valid": "30f2a026bd1571ebcea9ce2e5e9a0c6172cdc3d35eb39de6ba079947bc4b5558",
}
_RETRIES = 1
_WRITTEN = Path(__file__).with_name("written")  # the project's own, model-written text


def cache_folder() -> Path:
    return Path(os.environ.get("FAIRSEQ_GEC_CACHE") or user_cache_path("fairseq-gec"))


def local_path(name: str) -> str:
    """The file of a public or bundled name. Anything else is a path already."""
    source, _, rest = name.partition(":")
    if source == "written" and not Path(name).exists():
        return str(_WRITTEN / rest)
    if source not in _SOURCES or not rest or Path(name).exists():
        return name
    pattern, suffix, address = _SOURCES[source]
    if not re.fullmatch(pattern, rest):
        raise InputError(f"Unknown data {name}: try unlp:gec-only/valid or cc100:uk.")
    mirror = os.environ.get("FAIRSEQ_GEC_DATA")
    if mirror and "://" not in mirror:
        return str(Path(mirror, source, rest + suffix))
    if mirror:
        address = f"{mirror.rstrip('/')}/{source}"
    url = f"{address}/{rest}{suffix}"
    return _download(url, cache_folder() / source / (rest + suffix), _SHA256.get(name))


def _download(url: str, path: Path, sha256: str | None) -> str:
    """The file gets its name only when it is whole."""
    import pooch  # slow to import

    pooch.get_logger().setLevel("WARNING")
    files = pooch.create(path.parent, "", urls={path.name: url}, retry_if_failed=_RETRIES)
    files.registry[path.name] = sha256
    try:
        return str(files.fetch(path.name, progressbar=True))
    except ValueError as error:
        raise InputError(f"{url} does not have the expected checksum.") from error
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        raise InputError(
            f"Cannot download {url} ({status or type(error).__name__}): try again, or give a file."
        ) from error
