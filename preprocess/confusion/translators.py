"""Hugging Face translation models, run by CTranslate2 or by transformers."""

import importlib.util
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

from fairseq_gec.errors import import_extra
from fairseq_gec.hub import load_pretrained
from fairseq_gec.preprocess.workers import batched

ENGINES = ("ctranslate2", "transformers")
Translate = Callable[[list[str], int], list[list[str]]]  # each text's best translations
_Engine = Callable[[list[list[int]], int, int], list[list[int]]]
_MAX_PIECES = 250


def load_translator(name: str, engine: str, gpu: bool, batch_sentences: int) -> Translate:
    tokenizer = load_pretrained("AutoTokenizer", name)
    has_ctranslate2 = importlib.util.find_spec("ctranslate2") is not None
    if gpu and engine != "transformers":
        from fairseq_gec.network.hardware import load_cublas_12  # which imports torch

        has_ctranslate2 = has_ctranslate2 and load_cublas_12()
    use_ctranslate2 = engine == "ctranslate2" or (engine == "auto" and has_ctranslate2)
    load = _ctranslate2 if use_ctranslate2 else _transformers
    search = load(name, tokenizer, "cuda" if gpu else "cpu")

    def translate(texts: list[str], count: int) -> list[list[str]]:
        sources = tokenizer(texts, truncation=True, max_length=_MAX_PIECES).input_ids
        found: list[list[str]] = [[] for _ in texts]
        by_length = sorted(range(len(texts)), key=lambda i: len(sources[i]))
        for batch in batched(by_length, batch_sentences):
            longest = 2 * len(sources[batch[-1]]) + 10
            for number, ids in enumerate(search([sources[i] for i in batch], count, longest)):
                found[batch[number // count]].append(
                    tokenizer.decode(ids, skip_special_tokens=True)
                )
        return found

    return translate


def _transformers(name: str, tokenizer: Any, device: str) -> _Engine:
    model = load_pretrained("AutoModelForSeq2SeqLM", name).to(device)

    def search(sources: list[list[int]], count: int, longest: int) -> list[list[int]]:
        batch = tokenizer.pad({"input_ids": sources}, return_tensors="pt").to(device)
        options = {"num_beams": count, "num_return_sequences": count, "max_length": longest}
        return list(model.generate(**batch, **options, do_sample=False).tolist())

    return search


def _ctranslate2(name: str, tokenizer: Any, device: str) -> _Engine:
    ctranslate2 = import_extra("ctranslate2", "bench")
    converter = ctranslate2.converters.TransformersConverter(name)
    converter.load_model = lambda *_, **__: load_pretrained("AutoModelForSeq2SeqLM", name)
    with TemporaryDirectory() as folder:
        translator = ctranslate2.Translator(
            converter.convert(folder, force=True), device, compute_type="auto"
        )

    def search(sources: list[list[int]], count: int, longest: int) -> list[list[int]]:
        results = translator.translate_batch(
            list(map(tokenizer.convert_ids_to_tokens, sources)),
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=longest,
        )
        return [tokenizer.convert_tokens_to_ids(h) for each in results for h in each.hypotheses]

    return search
