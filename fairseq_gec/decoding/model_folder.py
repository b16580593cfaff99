"""The model folder: weights as safetensors, and all else as data that cannot run code."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch.nn import ModuleDict

from fairseq_gec.decoding.model_names import CONFIG_FILE
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.languages.spelling_model import SPELLING_FILE, SpellingModel
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.vocabulary import DICTIONARY_FILE, SUBWORDS_FILE, Vocabulary

FORMAT_VERSION = 1


def _weights(folder: Path, number: int) -> str:
    return str(folder / f"weights-{number}.safetensors")


def write(
    folder: Path,
    models: Sequence[Any],
    architectures: Sequence[dict[str, Any]],
    lexicon: Lexicon,
    decode: dict[str, Any],
    spelling: SpellingModel | None,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, model in enumerate(models, 1):
        save_model(deepcopy(model).half().cpu(), _weights(folder, number))
    (folder / SUBWORDS_FILE).write_bytes(lexicon.source.subword_model or b"")
    lexicon.source.write_dictionary(folder / DICTIONARY_FILE)
    if spelling:
        spelling.write(folder / SPELLING_FILE)
    config = {
        "format_version": FORMAT_VERSION,
        "decode": decode,
        "architectures": architectures,
        "language": asdict(lexicon.language),
    }
    _write_config(folder, config)


def update(folder: Path, **values: Any) -> None:
    _write_config(folder, json.loads((folder / CONFIG_FILE).read_bytes()) | values)


def _write_config(folder: Path, config: dict[str, Any]) -> None:
    write_lines(folder / CONFIG_FILE, [json.dumps(config, ensure_ascii=False, indent=2)])


def read(
    folder: Path,
) -> tuple[list[Any], list[dict[str, Any]], Lexicon, dict[str, Any], SpellingModel | None]:
    if not (folder / CONFIG_FILE).is_file():
        raise InputError(f"{folder} is not a model folder: it has no {CONFIG_FILE}.")
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
        if config["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer release of fairseq-gec.")
        vocabulary = Vocabulary.from_files(folder / DICTIONARY_FILE, folder / SUBWORDS_FILE)
        vocabulary.encode("")  # fails now if the subword model is damaged
        lexicon = Lexicon(vocabulary, vocabulary, Language(**config["language"]))
        models = [build_model(architecture, lexicon) for architecture in config["architectures"]]
        for number, model in enumerate(models, 1):
            # fairseq's own loading adds the keys of tied weights, which safetensors then refuses.
            load_model(ModuleDict(dict(model.named_children())), _weights(folder, number))
        has_spelling = (folder / SPELLING_FILE).is_file()
        spelling = SpellingModel.read(folder / SPELLING_FILE) if has_spelling else None
        return models, config["architectures"], lexicon, dict(config["decode"]), spelling
    except InputError:
        raise
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The model folder {folder} is damaged: {reason}.") from error
