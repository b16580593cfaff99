"""What a recipe trains: a model for each seed, phase after phase."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.recipes.recipe import Phase, Recipe
from fairseq_gec.recipes.stages import Plan, Stage

if TYPE_CHECKING:
    from fairseq_gec.correction.sentences import SentenceCorrector

ENSEMBLE = "ensemble"


class System(ABC):
    def __init__(self, plan: Plan, recipe: Recipe) -> None:
        self._plan, self._recipe = plan, recipe
        self.commands: list[list[str]] = []  # with paths from the run's folder
        self.stages: dict[int, list[Stage]] = {}  # by seed
        self.checkpoints: dict[int, Path] = {}  # the latest of each seed
        self.spelling: Stage | None = None

    def _add_trainings(self, model: list[Any]) -> None:
        """`model` is all that decides the untrained model."""
        phases = self._recipe.phases()
        later = len(self._recipe.seeds) * sum(phase.updates or 0 for phase in phases.values())
        for seed in self._recipe.seeds:
            earlier = model
            for name, phase in phases.items():
                later -= phase.updates or 0
                start = self.checkpoints.get(seed)
                stage, checkpoint = self._add_training(name, phase, seed, earlier, start, later)
                stage.job_kind, stage.jobs[f"seed{seed}"] = "seed", stage.run
                self.stages.setdefault(seed, []).append(stage)
                self.checkpoints[seed], earlier = checkpoint, [stage, phase.keep]

    @abstractmethod
    def _add_training(
        self, name: str, phase: Phase, seed: int, earlier: list[Any], start: Path | None, later: int
    ) -> tuple[Stage, Path]:
        """Returns the stage and the checkpoint that goes on. `later` updates follow it."""

    @abstractmethod
    def export(self, model: Path, decode: DecodeConfig) -> dict[str, SentenceCorrector]:
        """Write the model folder. Returns each seed and then their ensemble, to be scored."""

    @abstractmethod
    def store(self, model: Path, decode: dict[str, DecodeConfig]) -> None:
        """Keep the folder's own settings, out of those tuned for each that `export` returned."""
