"""From a rule's evidence to the probability of an error: a logistic regression, and its file."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import write_lines

CALIBRATION_FILE = "assessment.json"
FORMAT_VERSION = 1


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


@dataclass
class Calibration:
    weights: dict[str, float]
    bias: float  # for a prior of one half
    prior: float  # the share of errors among the answers that are not the expected ones
    pass_below: float  # an alternative with a lower p_error needs no review
    answers: int  # that it was fitted on

    def p_error(self, features: dict[str, float], prior: float) -> float:
        total = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh((total + self.bias + logit(prior)) / 2)

    def write(self, path: Path) -> None:
        values = {"format_version": FORMAT_VERSION, **asdict(self)}
        write_lines(path, [json.dumps(values, ensure_ascii=False, indent=1)])

    @classmethod
    def read(cls, path: Path) -> "Calibration":
        try:
            values = json.loads(path.read_bytes())
            if values.pop("format_version") <= FORMAT_VERSION:
                weights = {name: float(weight) for name, weight in values.pop("weights").items()}
                logit(values["prior"])
                return cls(weights, **values)
        except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
            raise InputError(f"{path} is not a calibration of `assess`: {error}.") from error
        raise InputError(f"{path} was written by a newer release of fairseq-gec.")
