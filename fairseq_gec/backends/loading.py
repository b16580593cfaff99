"""From the names of models to the back ends that run them. Only what is needed is imported."""

from collections.abc import Sequence
from pathlib import Path

from fairseq_gec.backends.backend import Backend
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.languages.language import Language
from fairseq_gec.models.folder import StoredModel, read_folder, read_language
from fairseq_gec.models.names import bundled_names, is_transformers_model, path_of, paths_of
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.models.settings import DecodeConfig

Name = str | Path
_ON_ONNX: dict[str, list[object]] = {
    "beam": [1],
    "precision": ["auto", "fp32"],
    "device": ["auto", "cpu"],
}


def read_groups(names: Sequence[Name]) -> list[list[StoredModel]]:
    """Models that share a dictionary and a form, and so can average their probabilities."""
    groups: list[tuple[Name, list[StoredModel]]] = []
    for name in names:
        models = _read(name)
        own = models[0].vocabularies
        for first, group in groups:
            if group[0].vocabularies.has_same_ids(own):
                if group[0].form == models[0].form:
                    group += models
                    break
            # Unlike an unrelated model, this is the sign of a mix-up.
            elif group[0].vocabularies.has_same_symbols(own):
                raise InputError(f"{first} and {name} have different dictionaries.")
        else:
            groups.append((name, models))
    return [group for _, group in groups]


def read_group(names: Sequence[Name]) -> list[StoredModel]:
    group, *others = read_groups(names)
    if others:
        raise InputError(f"{', '.join(map(str, names))} share no dictionary or target form.")
    return group


def by_language(names: Sequence[Name]) -> dict[str, tuple[Language, list[Name]]]:
    """By its code. A model that names no language joins the first that does."""
    found: dict[str, tuple[Language, list[Name]]] = {}
    languages = list(map(_language_of, names))
    default = next((each for each in languages if each.alphabet), Language())
    for name, own in zip(names, languages, strict=True):
        language = own if own.alphabet else default
        found.setdefault(language.code, (language, []))[1].append(name)
    return found


def _language_of(name: Name) -> Language:
    if is_transformers_model(name):
        return Reading.read(path_of(name)).language
    if path_of(name).is_dir():
        return read_language(path_of(name))
    return _read(name)[0].vocabularies.language


def _read(name: Name) -> list[StoredModel]:
    path = path_of(name)
    if path.is_dir():
        return [model for folder in paths_of(name) for model in read_folder(folder)]
    if not path.is_file():
        raise InputError(
            f"No model {name}: give a model folder, a checkpoint, a Hugging Face owner/name "
            f"or a bundled name ({', '.join(bundled_names())})."
        )
    require_extra("train", f"The checkpoint {path}")
    from fairseq_gec.backends.ensemble import read_checkpoint

    return [read_checkpoint(path)]


def load_group(models: Sequence[StoredModel], config: DecodeConfig) -> Backend:
    graphs = list(filter(None, (model.find_graphs() for model in models)))
    asked = [f"decode.{k}={v}" for k, v in vars(config).items() if v not in _ON_ONNX.get(k, [v])]
    if len(graphs) == len(models) and not asked:
        from fairseq_gec.backends.onnx_runtime import load_onnx

        return load_onnx(models, graphs, config)
    if any(model.encoder for model in models):
        require_extra("baseline", "A model with a pretrained encoder")
    require_extra(
        "train", asked[0] if asked else f"{models[0].weights.parent}, with no ONNX graphs,"
    )
    from fairseq_gec.backends.ensemble import Ensemble
    from fairseq_gec.backends.pytorch import load_torch

    return load_torch(Ensemble.build([m.with_encoder(config.encoder) for m in models]), config)
