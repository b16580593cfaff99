"""The edits form on ONNX Runtime, which needs neither torch nor fairseq."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors.numpy import load_file

from fairseq_gec.backends.own import OwnBackend
from fairseq_gec.errors import InputError
from fairseq_gec.models.files import GRAPH_WEIGHTS
from fairseq_gec.models.folder import StoredModel, check_uniform
from fairseq_gec.models.inputs import InputMaker
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.search.drafting import Models
from fairseq_gec.search.passes import EditsPasses
from fairseq_gec.search.search import Search

onnxruntime.disable_telemetry_events()


def load_onnx(
    models: Sequence[StoredModel], graphs: Sequence[list[Path]], config: DecodeConfig
) -> OwnBackend:
    vocabularies, weights = models[0].vocabularies, [load_file(model.weights) for model in models]
    if config.average_weights:
        check_uniform(models)
        weights = [{k: np.stack([w[k] for w in weights]).mean(0, np.float32) for k in weights[0]}]
    networks = list(map(_Network, models, graphs, weights, strict=False))  # averaging leaves one
    readers = [partial(EditsPasses, network) for network in networks]
    search = Search(Models(readers, vocabularies, "edits"), config.batch_pieces)
    parameters = sum(weight.size for each in weights for weight in each.values())
    return OwnBackend(search, config, parameters, "fp32", is_single_threaded=True)


class _Network:
    def __init__(
        self, model: StoredModel, graphs: list[Path], weights: dict[str, np.ndarray]
    ) -> None:
        buckets = model.architecture.get("lemma_buckets", 0)
        self._inputs = InputMaker(model.vocabularies, buckets)
        rows = {
            "pieces": len(model.vocabularies.source),
            "table": len(self._inputs.features) + buckets,
        }
        if any(len(w) != rows.get(name.split(".")[-2], len(w)) for name, w in weights.items()):
            raise model.mismatch()
        data = np.concatenate([weights[name].ravel() for name in sorted(weights)], dtype="<f4")
        self._encoder, self._decoder, self._steps = (_session(path, data) for path in graphs)
        self._encoder_inputs = [each.name for each in self._encoder.get_inputs()]

    def encode(self, sources: Sequence[Sequence[int]]) -> list[np.ndarray]:
        inputs = self._inputs(sources)
        return self._encoder.run(None, {n: getattr(inputs, n) for n in self._encoder_inputs})

    def decode(self, memory: np.ndarray, *arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        names = ("memory", "lengths", "sources", "steps", "positions", "is_real")
        return tuple(self._decoder.run(None, dict(zip(names, (memory, *arrays), strict=True))))

    def steps(self, states: np.ndarray) -> np.ndarray:
        return self._steps.run(None, {"states": states})[0]


def _session(graph: Path, weights: np.ndarray) -> Any:
    options = onnxruntime.SessionOptions()
    # Batches run side by side instead. Threads that share one crawl when a core is taken.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for each new shape
    options.log_severity_level = 4
    options.add_external_initializers_from_files_in_memory(
        [GRAPH_WEIGHTS], [weights.view("u1")], [weights.nbytes]
    )
    try:
        return onnxruntime.InferenceSession(graph.read_bytes(), options, ["CPUExecutionProvider"])
    except Exception as error:  # its errors have no base class of their own
        raise InputError(f"{graph} is missing or damaged.") from error
