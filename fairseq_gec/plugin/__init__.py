"""Importing this package registers the task, models, criterion and optimiser with fairseq."""

from fairseq_gec.plugin.quiet_import import import_fairseq

import_fairseq()

from fairseq_gec.plugin import criterion, edits_model, fixes, muon, task, text_model  # noqa: E402

__all__ = ["criterion", "edits_model", "fixes", "muon", "task", "text_model"]
