"""Grammatical error correction for low-resource languages, as a fairseq plugin."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from fairseq_gec.errors import InputError
from fairseq_gec.text.edits import Edit

if TYPE_CHECKING:
    from fairseq_gec.assessment.assessor import Assessor
    from fairseq_gec.assessment.verdicts import AssessedAnswer, Assessment
    from fairseq_gec.correction.checking.checker import Checker
    from fairseq_gec.correction.checking.finding import Finding
    from fairseq_gec.correction.corrector import Correction, Corrector
    from fairseq_gec.scoring.scorer import Score, Scorer
    from fairseq_gec.text.exercises import Answer, Exercise

__version__ = "0.3.0"
__all__ = [
    "Answer",
    "AssessedAnswer",
    "Assessment",
    "Assessor",
    "Checker",
    "Correction",
    "Corrector",
    "Edit",
    "Exercise",
    "Finding",
    "InputError",
    "Score",
    "Scorer",
]
_SLOW_TO_IMPORT = {
    "Assessor": "assessment.assessor",
    **dict.fromkeys(("AssessedAnswer", "Assessment"), "assessment.verdicts"),
    **dict.fromkeys(("Answer", "Exercise"), "text.exercises"),
    "Checker": "correction.checking.checker",
    "Finding": "correction.checking.finding",
    "Correction": "correction.corrector",
    "Corrector": "correction.corrector",
    "Score": "scoring.scorer",
    "Scorer": "scoring.scorer",
}

# `--user-dir` imports this package to register the plugin. Others should not wait for fairseq.
if sys.modules.get("fairseq"):
    importlib.import_module("fairseq_gec.plugin")


def __getattr__(name: str) -> Any:
    if name in _SLOW_TO_IMPORT:
        return getattr(importlib.import_module(f"fairseq_gec.{_SLOW_TO_IMPORT[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
