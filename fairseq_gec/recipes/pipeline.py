"""The whole pipeline: from text and gold data to a scored model folder."""

import json
import shlex
import shutil
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from omegaconf import OmegaConf

from fairseq_gec.decoding.model_folder import CONFIG_FILE
from fairseq_gec.errors import InputError
from fairseq_gec.recipes.data_stages import DataStages
from fairseq_gec.recipes.evaluation import PAGE, evaluate
from fairseq_gec.recipes.inputs import Inputs, read_inputs
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.report import markdown, with_means
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.recipes.training import Training
from fairseq_gec.recipes.training_log import training_charts
from fairseq_gec.text.files import write_lines


class Pipeline:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.output = Path(recipe.output)
        self._inputs = cache(self._read_inputs)
        self._plan = Plan(self.output)
        self._trainings: list[tuple[Training, Stage]] = []
        self._checkpoints: dict[int, Path] = {}  # the latest of each seed
        if not recipe.dry_run:
            self._check_output()
            self._inputs()
        data = DataStages(self._plan, recipe, self._inputs)
        self._add_trainings(data)
        inputs = [recipe.decode.stored(), recipe.evaluation.tune_threshold, data.text]
        inputs += [str(path.relative_to(self.output)) for path in self._checkpoints.values()]
        self._evaluation = self._plan.add("evaluation", inputs, self._evaluate)

    def _read_inputs(self) -> Inputs:
        return read_inputs(self.recipe)

    def _check_output(self) -> None:
        is_run = (self.output / "stages").is_dir()
        if self.output.is_file() or (not is_run and any(self.output.glob("*"))):
            raise InputError(f"{self.output} exists and is not a run's folder: set another output.")

    def _add_trainings(self, data: DataStages) -> None:
        recipe = self.recipe
        corpora = {name: data.add_corpus(name, p.corpus) for name, p in recipe.phases().items()}
        later = len(recipe.seeds) * sum(phase.updates for phase in recipe.phases().values())
        for seed in recipe.seeds:
            earlier = None
            for name, phase in recipe.phases().items():
                start = self._checkpoints.get(seed)
                training = Training(recipe, phase, seed, corpora[name].folder, start)
                later -= phase.updates
                # `keep` changes what starts from this stage, but not the stage.
                inputs = [corpora[name], earlier, recipe.model, replace(phase, keep="last"), seed]
                run = partial(training.run, later_updates=later)
                stage = self._plan.add(f"{name}-seed{seed}", inputs, run)
                training.check(stage.folder)
                self._trainings.append((training, stage))
                self._checkpoints[seed] = stage.folder / f"checkpoint_{phase.keep}.pt"
                earlier = [stage, phase.keep]

    def _evaluate(self, folder: Path) -> dict[str, Any]:
        checkpoints = list(self._checkpoints.values())
        folders = {
            f"seed {seed}": [stage.folder for each, stage in self._trainings if each.seed == seed]
            for seed in self.recipe.seeds
        }
        sets = self._inputs().evaluation_sets
        return evaluate(self.recipe, checkpoints, sets, training_charts(folders), folder)

    def commands(self) -> list[str]:
        """Each fairseq command, after the `cd` that its paths need."""
        trainings = (training.arguments(stage.folder) for training, stage in self._trainings)
        commands = [["cd", str(self.output)], *(["fairseq-train", *each] for each in trainings)]
        return [shlex.join(command) for command in commands]

    def run(self) -> list[str]:
        """Run the stages that are not done. Returns the lines of the report."""
        (self.output / "stages").mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.output / "stages" / "lock", timeout=0):
                config = OmegaConf.to_yaml(asdict(self.recipe))
                write_lines(self.output / "config.yaml", config.splitlines())
                self._plan.run()
                return self._publish()
        except Timeout as error:
            raise InputError(f"Another run is working in {self.output}.") from error

    def _publish(self) -> list[str]:
        record = self._evaluation.record()
        report = {
            "parameters": record["parameters"],
            "scores": with_means(record["scores"]),
            "checkpoints": [str(c.relative_to(self.output)) for c in self._checkpoints.values()],
            "seconds": {s.folder.name: s.record()["seconds"] for s in self._plan.stages},
        }
        lines = list(markdown(report, self.recipe))
        # The stage keeps its copy, so replacing an earlier run's folder loses nothing.
        model, source = self.output / "model", self._evaluation.folder / "model"
        model.mkdir(exist_ok=True)
        for path in (model / CONFIG_FILE, *model.glob("weights-*.safetensors")):
            path.unlink(missing_ok=True)
        # Without its config, which comes last, a half-copied folder does not load.
        for path in sorted(source.iterdir(), key=lambda path: path.name == CONFIG_FILE):
            shutil.copyfile(path, model / path.name)
        write_lines(self.output / "report.json", [json.dumps(report, indent=2)])
        write_lines(self.output / "report.md", lines)
        shutil.copyfile(self._evaluation.folder / PAGE, self.output / PAGE)
        return lines
