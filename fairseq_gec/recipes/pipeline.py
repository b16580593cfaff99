"""The whole pipeline: from text and gold data to a scored model folder."""

import json
import shlex
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from omegaconf import OmegaConf

from fairseq_gec.errors import InputError
from fairseq_gec.recipes.adaptation import with_schedule
from fairseq_gec.recipes.data.data_stages import DataStages
from fairseq_gec.recipes.data.inputs import read_inputs, with_downloads
from fairseq_gec.recipes.launcher import Launcher
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.refit import describe, fit_rule
from fairseq_gec.recipes.reports.publishing import publish_corpora, publish_model
from fairseq_gec.recipes.reports.report import markdown, with_means
from fairseq_gec.recipes.stages import Plan
from fairseq_gec.recipes.training.system import System
from fairseq_gec.text.output import write_lines

if TYPE_CHECKING:
    from fairseq_gec.recipes.training.start import Start


class Pipeline:
    def __init__(
        self, recipe: Recipe, results: Path | None = None, launcher: Launcher | None = None
    ) -> None:
        """The stages go to the recipe's output. So do the results, unless `results` is given."""
        self.output = Path(recipe.output)
        self._plan = Plan(self.output)
        start = None
        if given := recipe.start or recipe.partner:
            from fairseq_gec.recipes.training.start import Start  # it imports fairseq

            start = Start(self._plan, given, recipe)
            recipe = start.applied_to(recipe)
        self.recipe, self.is_dry_run = recipe, recipe.dry_run
        self._results, self._launcher = results or self.output, launcher
        if not recipe.dry_run:
            self._check_output()
            recipe = with_downloads(recipe)
        self._inputs = cache(partial(read_inputs, recipe))
        if not recipe.dry_run:
            self._inputs()
        if start and recipe.adapts and recipe.finetune.updates is None:
            recipe = with_schedule(recipe, self._inputs().train, start.vocabularies.source)
            self.recipe = replace(self.recipe, finetune=recipe.finetune)
        self._data = DataStages(self._plan, recipe, self._inputs, start.stage if start else None)
        if not recipe.train:
            phases = recipe.phases().items()
            self._corpora = {name: self._data.add_shards(name, p.corpus) for name, p in phases}
            return
        self.system = self._add_system(recipe, start)
        inputs = [recipe.decode.stored(), replace(recipe.evaluation, m2=None), self._data.text]
        self.evaluation = self._plan.add(
            "evaluation", [*inputs, self._checkpoints(), self.system.spelling], self._evaluate
        )
        self._rule = None
        if labels := recipe.assessment.labels:
            share, model = recipe.assessment.trained_share, str(self.evaluation.folder / "model")
            fit = partial(fit_rule, [model], Path(labels), share)
            self._rule = self._plan.add("assessment", [self.evaluation, Path(labels), share], fit)

    def _check_output(self) -> None:
        is_run = (self.output / "stages").is_dir()
        if self.output.is_file() or (not is_run and any(self.output.glob("*"))):
            raise InputError(f"{self.output} exists and is not a run's folder: set another output.")

    def _add_system(self, recipe: Recipe, start: Start | None) -> System:
        """Each kind takes seconds to import, and a corpus alone needs neither."""
        if recipe.baseline:
            from fairseq_gec.recipes.training.baseline_system import BaselineSystem

            return BaselineSystem(self._plan, recipe, self._data, recipe.baseline)
        from fairseq_gec.recipes.training.fairseq_system import FairseqSystem

        return FairseqSystem(self._plan, recipe, self._data, start)

    def _checkpoints(self) -> list[str]:
        return [str(path.relative_to(self.output)) for path in self.system.checkpoints.values()]

    def _evaluate(self, folder: Path) -> dict[str, Any]:
        from fairseq_gec.recipes.reports.evaluation import evaluate

        return evaluate(self.recipe, self.system, self._inputs().evaluation_sets, folder)

    def commands(self) -> list[str]:
        """Each training command, after the `cd` that its paths need."""
        trainings = self.system.commands if self.recipe.train else []
        return [shlex.join(command) for command in (["cd", str(self.output)], *trainings)]

    def run(self) -> list[str]:
        """Run the stages that are not done. Returns the lines of the report."""
        for folder in (self.output / "stages", self._results):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.output / "stages" / "lock", timeout=0):
                config = OmegaConf.to_yaml(asdict(self.recipe)).splitlines()
                write_lines(self._results / "config.yaml", config)
                launch = (
                    partial(self._launcher.launch, self.output, config) if self._launcher else None
                )
                self._plan.run(launch)
                if not self.recipe.train:
                    return publish_corpora(self._data, self._corpora, self._results)
                return self._publish()
        except Timeout as error:
            raise InputError(f"Another run is working in {self.output}.") from error

    def run_job(self, job: str) -> None:
        """For a launcher, on behalf of the run that holds the folder."""
        self._plan.run_job(job)

    def report(self) -> dict[str, Any]:
        record = self.evaluation.record()
        return {
            "parameters": record["parameters"],
            "scores": with_means(record["scores"]),
            "checkpoints": self._checkpoints(),
            "seconds": {s.folder.name: s.record()["seconds"] for s in self._plan.stages},
        }

    def _publish(self) -> list[str]:
        report = self.report()
        lines = list(markdown(report, self.recipe))
        publish_model(
            self.evaluation.folder, self._rule.folder if self._rule else None, self._results
        )
        if self._rule:
            lines += ["", describe(self._rule.record())]
        write_lines(self._results / "report.json", [json.dumps(report, indent=2)])
        write_lines(self._results / "report.md", lines)
        return lines
