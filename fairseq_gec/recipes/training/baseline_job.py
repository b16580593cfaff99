"""One training of a baseline, validated as `correct` would run it. torchrun runs this."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_gec.backends.hugging_face import HuggingFaceBackend
from fairseq_gec.baseline.training import Job, train
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.models.settings import Settings
from fairseq_gec.text.edits import apply_to_words


def correct(
    model: Any, tokenizer: Any, reading: Reading, sources: list[list[str]]
) -> list[list[str]]:
    config = replace(Settings.parse().decoding(reading.decode), beam=1)
    corrector = SentenceCorrector([HuggingFaceBackend(model, tokenizer, reading, config)])
    return list(map(apply_to_words, sources, corrector.best(sources), strict=True))


if __name__ == "__main__":
    job = Job(**json.loads(Path(sys.argv[1]).read_bytes()))
    train(job, correct, lambda line: print(line, end="", flush=True))
