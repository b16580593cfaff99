"""What the name of a model stands for."""

import re
from pathlib import Path

from fairseq_gec.models.files import MODEL, TRANSFORMERS_FILE

BUNDLED = Path(__file__).parents[1] / "pretrained"
_LARGE = "-large"
_HUB_NAME = re.compile(r"(\w[\w.-]*)/\w[\w.-]*", re.ASCII)


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MODEL.name}"))


def path_of(name: str | Path) -> Path:
    return BUNDLED / name if name in bundled_names() else Path(name)


def paths_of(name: str | Path) -> list[Path]:
    """A bundled large model is its own network and the small one, which is stored once."""
    if name in bundled_names() and str(name).endswith(_LARGE):
        return [path_of(name), path_of(str(name).removesuffix(_LARGE))]
    return [path_of(name)]


def is_transformers_model(name: str | Path) -> bool:
    """A folder that transformers wrote, or `owner/model` where that is not a path."""
    path = path_of(name)
    if path.exists():
        return (path / TRANSFORMERS_FILE).is_file() and not (path / MODEL.name).exists()
    hub_name = _HUB_NAME.fullmatch(str(name))
    return hub_name is not None and not Path(hub_name[1]).exists()
