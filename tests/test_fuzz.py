"""A damaged file gives a result or a clear error."""

from contextlib import suppress
from random import Random

import pytest

from fairseq_gec import InputError
from fairseq_gec.preprocess.confusion.sets import read_rows
from fairseq_gec.preprocess.gold.tsv import read_tsv
from fairseq_gec.text.exercise_files import read_exercises
from fairseq_gec.text.m2 import read_m2

M2 = "S Я знаю що\nA 2 2|||P|||,|||REQUIRED|||-NONE-|||0\nA 0 1|||X|||Ми||Ви|||R|||-|||1\n\nS так\n"
RELCO = "Мы\tNone\tNone\t1\nиз\tNone\tNone\t1\nшкола\tшколы\tErr\t0\n\n@@@\nя\tмы\tMA\t1\tcase\t1\n"
SHEET = 'text,label,options\n"Мы, из [школа|школы].",error,школа|школы\n[я|мы|он] и [ты|],error,\n'
RECORD = '{"text": "Мы из школа", "answers": [{"start": 6, "end": 11, "expected": ["школы"]}]}\n'
READERS = {
    "gold.m2": (M2, lambda path: [each.references() for each in read_m2(path)]),
    "answers.conll": (RELCO, read_exercises),
    "answers.csv": (SHEET, read_exercises),
    "answers.jsonl": (RECORD * 2, read_exercises),
    "gold.tsv": (
        'source\ttarget\nшо це\tщо це\n"ну, так"\tтак\n',
        lambda path: list(read_tsv(path)),
    ),
    "sets.tsv": ("що\tшо\t3\nтак\tтакі\t1\n", lambda path: list(read_rows(path))),
}
DEBRIS = [
    *'\t\n\r\0"[]{}|,;- ²\u2028\ufeff',
    "|||",
    "-1",
    "9" * 5000,
    "None",
    "null",
    "1e999",
    "[" * 3000,
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 3, 20])
        elsewhere = text[rng.randrange(len(text) + 1) :][:8]
        text = text[:start] + rng.choice(["", elsewhere, *rng.sample(DEBRIS, 3)]) + text[end:]
    return text


@pytest.mark.parametrize("name", READERS)
def test_damaged_files(tmp_path, name):
    (text, read), path, rng = READERS[name], tmp_path / name, Random(1)
    results = 0
    for _ in range(600):
        path.write_bytes(damaged(text, rng).encode())
        with suppress(InputError):
            read(path)
            results += 1
    assert 0 < results < 600
