"""Hugging Face models, by name or from a folder. No code of theirs is run."""

from pathlib import Path
from types import ModuleType
from typing import Any

from fairseq_gec.errors import InputError, import_extra

_T5_UNKNOWN = 2
_FILES = [
    "*.safetensors",
    "config.json",
    "*token*.json",
    "*.index.json",
    "*.model",
    "vocab.*",
    "merges.txt",
]


def import_transformers() -> ModuleType:
    transformers = import_extra("transformers", "baseline")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def fetch(name: str) -> Path:
    """The folder of a model's files. They are downloaded once, with progress."""
    if Path(name).is_dir():
        return Path(name)
    hub = import_extra("huggingface_hub", "baseline")
    try:
        cached = Path(hub.snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if any(cached.glob(_FILES[0])):
            return cached
    except OSError, ValueError:
        pass
    hub.utils.enable_progress_bars()
    try:
        return Path(hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # those of its HTTP client have no common base with its own
        raise InputError(
            f"{name} is no folder, and cannot be downloaded ({type(error).__name__}): where there "
            f"is a network, run `hf download {name} --local-dir DIR`, and give decode.encoder=DIR."
        ) from error


def load_pretrained(auto_class: str, name: str | Path, **options: Any) -> Any:
    loader = getattr(import_transformers(), auto_class)
    try:
        return loader.from_pretrained(str(name), trust_remote_code=False, **options)
    except Exception as error:  # each of the libraries under transformers raises its own kind
        reason = " ".join(str(error).split()).split(". ")[0].rstrip(".")
        raise InputError(f"Cannot load the Hugging Face model {name}: {reason}.") from error


def load_tokenizer(name: str | Path) -> Any:
    """transformers takes any T5's pieces for Unigram's, with the unknown at 2. ruT5's differ."""
    tokenizer, transformers = load_pretrained("AutoTokenizer", name), import_transformers()
    file = getattr(tokenizer, "vocab_file", None)
    if not (file and isinstance(tokenizer, transformers.T5Tokenizer)):
        return tokenizer
    from tokenizers import models
    from transformers.convert_slow_tokenizer import generate_merges, import_protobuf

    spec = import_protobuf().ModelProto.FromString(Path(file).read_bytes())
    is_bpe = spec.trainer_spec.model_type == spec.trainer_spec.BPE
    if not is_bpe and spec.trainer_spec.unk_id == _T5_UNKNOWN:
        return tokenizer
    scores, backend = {each.piece: each.score for each in spec.pieces}, tokenizer.backend_tokenizer
    ids, unknown = backend.get_vocab(False), spec.pieces[spec.trainer_spec.unk_id].piece
    if is_bpe:
        merges = generate_merges({piece: ids[piece] for piece in scores}, scores)
        backend.model = models.BPE(ids, merges, unk_token=unknown, fuse_unk=True)
    else:
        pieces = [(piece, scores.get(piece, 0.0)) for piece in sorted(ids, key=ids.get)]
        backend.model = models.Unigram(pieces, ids[unknown])
    # Of a plain class, which is saved and loaded as it is.
    specials = {key: getattr(tokenizer, key) for key in ("pad_token", "eos_token", "unk_token")}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **specials)


def identity(name: str) -> str | list[Path]:
    """What decides a model's output: a folder's files, or else its name."""
    return sorted(filter(Path.is_file, Path(name).iterdir())) if Path(name).is_dir() else name
