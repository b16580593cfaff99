"""Writes the ONNX graphs of a model of the edits form. They hold no weights."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from fairseq_gec.models.files import GRAPH_WEIGHTS
from fairseq_gec.text.output import writing

_OPSET = 20


class _Part(nn.Module):
    def __init__(self, model: Any, function: Callable[..., Any]) -> None:
        super().__init__()
        self.encoder, self.decoder, self._function = model.encoder, model.decoder, function

    def forward(self, *inputs: Tensor) -> Any:
        return self._function(*inputs)


@torch.no_grad()
def export(model: Any, stored_names: Sequence[str], paths: Sequence[Path]) -> None:
    """The encoder, the decoder and its output layer, which read `stored_names` end to end."""
    encoder, decoder = model.eval().encoder, model.decoder
    inputs = encoder.inputs([[4, 4, 4], [4]], torch.device("cpu"))
    memory, *forms = encoder.encode(inputs)
    encoded = {"encoded": 3} | ({"forms": 3} if forms else {})
    draft = {
        "memory": memory,
        "lengths": torch.tensor([4, 2]),
        "sources": torch.tensor([0, 0, 1]),
        "steps": torch.full((3, 5), 4),
        "positions": torch.tensor([[1, 2]] * 3),
        "is_real": torch.tensor([[True, True], [True, False], [True, True]]),
    }
    states = {"states": decoder.draft(*draft.values())[0]}
    parts = [
        (lambda *each: encoder.encode(each), inputs._asdict(), encoded),
        (decoder.draft, draft, {"states": 2, "keeping": 1}),
        (decoder.output_layer, states, {"log_probs": 2}),
    ]
    weights, places, end = model.state_dict(), {}, 0
    for name in stored_names:
        places[weights[name].data_ptr()], end = end, end + weights[name].nbytes
    offsets = {name: places[weight.data_ptr()] for name, weight in weights.items()}
    for (function, examples, outputs), path in zip(parts, paths, strict=True):
        graph = _traced(_Part(model, function), examples, outputs)
        for weight in graph.graph.initializer:
            size = len(weight.raw_data)
            onnx.external_data_helper.set_external_data(
                weight, GRAPH_WEIGHTS, offsets[weight.name], size
            )
            weight.ClearField("raw_data")
        for node in graph.graph.node:
            node.ClearField("name")
        with writing(path) as file:
            file.write(graph.SerializeToString())


def _traced(part: _Part, examples: Mapping[str, Tensor], outputs: Mapping[str, int]) -> Any:
    """By TorchScript's exporter, which is quick and needs no further package."""
    ranks = {name: tensor.ndim for name, tensor in examples.items()} | dict(outputs)
    has_width = ("features", "memory", "encoded", "forms", "states", "log_probs")
    axes = {name: list(range(rank - (name in has_width))) for name, rank in ranks.items()}
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            part.eval(),
            tuple(examples.values()),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=_OPSET,
            input_names=list(examples),
            output_names=list(outputs),
            dynamic_axes=axes,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # or it merges weights that happen to be equal
        )
    graph = onnx.load_from_string(file.getvalue())
    inputs = [each for each in graph.graph.input if each.name in examples]
    del graph.graph.input[:]
    graph.graph.input.extend(inputs)
    return graph
