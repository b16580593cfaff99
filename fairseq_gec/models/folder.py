"""The model folder: weights as safetensors, and all else as data that cannot run code."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling_model import SpellingModel
from fairseq_gec.models import files
from fairseq_gec.models.files import GRAPH_FILE, MODEL, SPELLING, WEIGHTS_FILE
from fairseq_gec.models.names import BUNDLED
from fairseq_gec.models.settings import check_stored
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.text.records import as_record
from fairseq_gec.text.vocabulary import Vocabulary

Architecture = dict[str, Any]
GRAPH_PARTS = ("encoder", "decoder", "steps")
_ENCODER = "pretrained_encoder"


@dataclass
class _Description:
    decode: dict[str, Any]
    architectures: list[Architecture]
    language: dict[str, Any]


@dataclass(frozen=True)
class StoredModel:
    """One model of a folder, or a checkpoint. Its weights are a back end's to read."""

    weights: Path
    architecture: Architecture
    vocabularies: Vocabularies
    decode: dict[str, Any]  # its own settings
    spelling: SpellingModel | None = None
    is_checkpoint: bool = False

    @property
    def form(self) -> str:
        return "edits" if str(self.architecture.get("arch")).startswith("gec_edits") else "text"

    @property
    def encoder(self) -> str | None:
        """The pretrained one that it stands on."""
        return self.architecture.get(_ENCODER)

    def with_encoder(self, folder: str | None) -> StoredModel:
        if not (folder and self.encoder):
            return self
        return replace(
            self, architecture=self.architecture | {_ENCODER: str(Path(folder).absolute())}
        )

    def graph_files(self) -> list[Path]:
        """Where its folder keeps its graphs. They hold no weights, and fit all of one shape."""
        try:
            with safe_open(self.weights, "numpy") as stored:
                shapes = {name: stored.get_slice(name).get_shape() for name in stored.keys()}  # noqa: SIM118
        except (OSError, SafetensorError) as error:
            raise InputError(f"{self.weights} is damaged: {error}.") from error
        described = json.dumps([shape_of(self.architecture), shapes], sort_keys=True)
        shape = hashlib.sha256(described.encode()).hexdigest()[:8]
        return [self.weights.with_name(GRAPH_FILE.format(shape, part)) for part in GRAPH_PARTS]

    def find_graphs(self) -> list[Path] | None:
        """A folder that has none may borrow those of a bundled model."""
        if self.is_checkpoint or self.encoder:
            return None
        own = self.graph_files()
        if own[0].is_file():
            return own
        if any(self.weights.parent.glob(GRAPH_FILE.format("*", "*"))):
            raise self.mismatch()
        lent = next(BUNDLED.glob(f"*/{own[0].name}"), None)
        return [lent.with_name(path.name) for path in own] if lent else None

    def mismatch(self) -> InputError:
        description = self.weights.with_name(MODEL.name)
        return InputError(
            f"{description} and {files.DICTIONARY_FILE} do not fit {self.weights.name}."
        )


def shape_of(architecture: Architecture) -> Architecture:
    """Dropout and the bias may differ by phase, and the weights show whether there are forms."""
    free = "dropout", "pretrained_dropout", "edit_bias", "predict_forms"
    return {key: value for key, value in architecture.items() if key not in free}


def check_uniform(models: Sequence[StoredModel]) -> None:
    if any(shape_of(each.architecture) != shape_of(models[0].architecture) for each in models):
        raise InputError(f"The models beside {models[0].weights} differ in their architecture.")


def spelling_of(models: Iterable[StoredModel]) -> SpellingModel | None:
    return next(filter(None, (each.spelling for each in models)), None)


def _description(folder: Path) -> _Description:
    if (description := MODEL.find(_Description, folder)) is None:
        raise InputError(f"{folder} is not a model folder: it has no {MODEL.name}.")
    return description


def read_language(folder: Path) -> Language:
    return as_record(Language, _description(folder).language, folder / MODEL.name)


def read_folder(folder: Path) -> list[StoredModel]:
    description, path = _description(folder), folder / MODEL.name
    if not description.architectures:
        raise InputError(f"{path} names no architecture.")
    check_stored(description.decode, path)
    subwords = folder / files.SUBWORDS_FILE
    vocabulary = Vocabulary.from_files(folder / files.DICTIONARY_FILE, subwords)
    try:
        vocabulary.encode("")
    except RuntimeError as error:
        raise InputError(f"{subwords} is damaged.") from error
    shared = Vocabularies(vocabulary, vocabulary, read_language(folder)), description.decode
    spelling = SPELLING.find(SpellingModel, folder)
    return [
        StoredModel(folder / WEIGHTS_FILE.format(number), architecture, *shared, spelling)
        for number, architecture in enumerate(description.architectures, 1)
    ]


def write_folder(folder: Path, models: Sequence[StoredModel]) -> list[StoredModel]:
    """All but the weights and graphs, whose places the result tells."""
    first, vocabulary = models[0], models[0].vocabularies.source
    folder.mkdir(parents=True, exist_ok=True)
    (folder / files.SUBWORDS_FILE).write_bytes(vocabulary.subword_model or b"")
    vocabulary.write_dictionary(folder / files.DICTIONARY_FILE)
    if first.spelling:
        SPELLING.write(first.spelling, folder)
    architectures = [model.architecture for model in models]
    MODEL.write(
        _Description(first.decode, architectures, vars(first.vocabularies.language)), folder
    )
    return [
        replace(model, weights=folder / WEIGHTS_FILE.format(number), is_checkpoint=False)
        for number, model in enumerate(models, 1)
    ]


def store_settings(folder: Path, decode: dict[str, Any]) -> None:
    MODEL.write(replace(MODEL.read(_Description, folder / MODEL.name), decode=decode), folder)


def copy_folder(source: Path, target: Path, calibration: Path | None) -> None:
    """In the place of an earlier model. `calibration` is a folder that holds one."""
    target.mkdir(exist_ok=True)
    configs = (MODEL.name, files.TRANSFORMERS_FILE)
    optional = (files.CALIBRATION.name, SPELLING.name, WEIGHTS_FILE, GRAPH_FILE)
    for pattern in (*configs, *optional):
        for path in list(target.glob(pattern.format("*", "*"))):
            path.unlink()
    paths = {path.name: path for path in source.iterdir() if path.is_file()}
    if calibration:
        paths[files.CALIBRATION.name] = calibration / files.CALIBRATION.name
    # Without its config, which comes last, a half-copied folder does not load.
    for name in sorted(paths, key=configs.__contains__):
        shutil.copyfile(paths[name], target / name)
