"""The files that a model is stored in, and the versions of their formats."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from fairseq_gec.errors import InputError
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.records import as_record

SUBWORDS_FILE = "subwords.model"
DICTIONARY_FILE = "dict.txt"
WEIGHTS_FILE = "weights-{}.safetensors"  # by the model's number
GRAPH_FILE = "network1-{}.{}.onnx"  # by shape and part. Other inputs or outputs need a new number.
GRAPH_WEIGHTS = "weights"  # what graphs call all of a model's weights: by name, end to end, in fp32
TRANSFORMERS_FILE = "config.json"
CHECKPOINT_VERSION = 1


def check_version(version: Any, newest: int, path: Path) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"{path} is damaged: it names no version of its format.")
    if version > newest:
        raise InputError(f"{path} was written by a newer release of fairseq-gec.")


class Format(NamedTuple):
    """A dataclass as JSON, with a version."""

    name: str
    version: int
    indent: int | None = None

    def read[Record](self, schema: type[Record], path: Path) -> Record:
        try:
            values = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}.") from error
        check_version(values.pop("format_version", None), self.version, path)
        return as_record(schema, values, path)

    def find[Record](self, schema: type[Record], folder: Path) -> Record | None:
        return self.read(schema, folder / self.name) if (folder / self.name).is_file() else None

    def write(self, record: Any, folder: Path) -> None:
        values = {"format_version": self.version, **asdict(record)}
        separators = None if self.indent else (",", ":")
        text = json.dumps(values, ensure_ascii=False, indent=self.indent, separators=separators)
        write_lines(folder / self.name, [text])


MODEL = Format("model.json", 1, indent=2)
SPELLING = Format("spelling.json", 2)
CALIBRATION = Format("assessment.json", 2)
READING = Format("gec.json", 1, indent=2)
