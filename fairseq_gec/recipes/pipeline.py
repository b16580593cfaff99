"""The whole pipeline: from text and gold data to a scored model folder."""

import json
import shlex
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from omegaconf import OmegaConf

from fairseq_gec.errors import InputError
from fairseq_gec.recipes.data_stages import DataStages
from fairseq_gec.recipes.inputs import read_inputs
from fairseq_gec.recipes.publishing import publish_corpora, publish_model
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.report import markdown, with_means
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.recipes.training import Training
from fairseq_gec.recipes.training_log import training_charts
from fairseq_gec.text.files import write_lines


class Pipeline:
    def __init__(self, recipe: Recipe, results: Path | None = None) -> None:
        """The stages go to the recipe's output. So do the results, unless `results` is given."""
        self.recipe, self.is_dry_run = recipe, recipe.dry_run
        self.output = Path(recipe.output)
        self._results = results or self.output
        self._inputs = cache(partial(read_inputs, recipe))
        self._plan = Plan(self.output)
        self._trainings: list[tuple[Training, Stage]] = []
        self._checkpoints: dict[int, Path] = {}  # the latest of each seed
        if not recipe.dry_run:
            self._check_output()
            self._inputs()
        self._data = DataStages(self._plan, recipe, self._inputs)
        self._corpora = {n: self._data.add_shards(n, p.corpus) for n, p in recipe.phases().items()}
        if recipe.train:
            self._add_trainings()
            inputs = [recipe.decode.stored(), replace(recipe.evaluation, m2=None), self._data.text]
            inputs += [str(path.relative_to(self.output)) for path in self._checkpoints.values()]
            self.evaluation = self._plan.add("evaluation", inputs, self._evaluate)

    def _check_output(self) -> None:
        is_run = (self.output / "stages").is_dir()
        if self.output.is_file() or (not is_run and any(self.output.glob("*"))):
            raise InputError(f"{self.output} exists and is not a run's folder: set another output.")

    def _add_trainings(self) -> None:
        recipe = self.recipe
        later = len(recipe.seeds) * sum(phase.updates for phase in recipe.phases().values())
        for seed in recipe.seeds:
            earlier = None
            for name, phase in recipe.phases().items():
                corpus, start = self._corpora[name], self._checkpoints.get(seed)
                training = Training(recipe, phase, seed, corpus.folder, start)
                later -= phase.updates
                # `keep` changes what starts from this stage, but not the stage.
                inputs = [corpus, earlier, recipe.model, replace(phase, keep="last"), seed]
                run = partial(training.run, later_updates=later)
                stage = self._plan.add(f"{name}-seed{seed}", inputs, run)
                training.check(stage.folder)
                self._trainings.append((training, stage))
                self._checkpoints[seed] = stage.folder / f"checkpoint_{phase.keep}.pt"
                earlier = [stage, phase.keep]

    def _evaluate(self, folder: Path) -> dict[str, Any]:
        from fairseq_gec.recipes.evaluation import evaluate  # a corpus alone needs no torch

        checkpoints = list(self._checkpoints.values())
        folders = {
            f"seed {seed}": [stage.folder for each, stage in self._trainings if each.seed == seed]
            for seed in self.recipe.seeds
        }
        sets = self._inputs().evaluation_sets
        return evaluate(self.recipe, checkpoints, sets, training_charts(folders), folder)

    def commands(self) -> list[str]:
        """Each training command, after the `cd` that its paths need."""
        trainings = (training.arguments(stage.folder) for training, stage in self._trainings)
        commands = [["cd", str(self.output)], *(["fairseq-train", *each] for each in trainings)]
        return [shlex.join(command) for command in commands]

    def run(self) -> list[str]:
        """Run the stages that are not done. Returns the lines of the report."""
        for folder in (self.output / "stages", self._results):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.output / "stages" / "lock", timeout=0):
                config = OmegaConf.to_yaml(asdict(self.recipe))
                write_lines(self._results / "config.yaml", config.splitlines())
                self._plan.run()
                if not self.recipe.train:
                    return publish_corpora(self._data, self._corpora, self._results)
                return self._publish()
        except Timeout as error:
            raise InputError(f"Another run is working in {self.output}.") from error

    def report(self) -> dict[str, Any]:
        record = self.evaluation.record()
        return {
            "parameters": record["parameters"],
            "scores": with_means(record["scores"]),
            "checkpoints": [str(c.relative_to(self.output)) for c in self._checkpoints.values()],
            "seconds": {s.folder.name: s.record()["seconds"] for s in self._plan.stages},
        }

    def _publish(self) -> list[str]:
        report = self.report()
        lines = list(markdown(report, self.recipe))
        publish_model(self.evaluation.folder, self._results)
        write_lines(self._results / "report.json", [json.dumps(report, indent=2)])
        write_lines(self._results / "report.md", lines)
        return lines
