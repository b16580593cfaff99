"""Population Based Training (Jaderberg et al. 2017) of the fine-tuning values, by Ray Tune."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.models.files import READING
from fairseq_gec.models.pretrained import Reading


@dataclass
class SearchConfig:
    population: int
    rounds: int
    epochs_per_round: float
    learning_rate: list[float]  # the least and the most, for the first round
    weight_decay: list[float]

    def __post_init__(self) -> None:
        if self.population < 2 or self.rounds < 1 or self.epochs_per_round <= 0:
            raise InputError("baseline.search needs a population of two or more, and a round.")


def import_tune() -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    return import_extra("ray.tune", "tune")


def search(job: Any, correct: Any, config: SearchConfig, cores: int, gpus: int) -> dict[str, float]:
    """The values, and the number of epochs, of the best round. The first two are `train`'s."""
    tune, ray = import_tune(), import_extra("ray", "tune")
    space = {
        "learning_rate": tune.loguniform(*config.learning_rate),
        "weight_decay": tune.uniform(*config.weight_decay),
    }
    trial = tune.with_resources(
        tune.with_parameters(_trial, job=job, correct=correct, config_of_search=config),
        {"cpu": max(1, cores // max(gpus, 1)), "gpu": min(gpus, 1)},
    )
    scheduler = tune.schedulers.PopulationBasedTraining(
        "round", perturbation_interval=1, hyperparam_mutations=space, synch=True
    )
    ray.init(
        "local",
        num_cpus=cores,
        num_gpus=gpus,
        include_dashboard=False,
        log_to_driver=False,
        logging_level="ERROR",
        _node_ip_address="127.0.0.1",
    )
    try:
        folder = Path(job.folder, "trials")
        tuner = (
            tune.Tuner.restore(str(folder), trial, resume_errored=True)
            if tune.Tuner.can_restore(str(folder))
            else tune.Tuner(
                trial,
                param_space=space,
                tune_config=tune.TuneConfig(
                    "max",
                    "f05",
                    scheduler=scheduler,
                    num_samples=config.population,
                    reuse_actors=True,
                ),
                run_config=tune.RunConfig(
                    folder.name,
                    job.folder,
                    checkpoint_config=tune.CheckpointConfig(num_to_keep=4),
                    verbose=0,
                ),
            )
        )
        results = tuner.fit()
    finally:
        ray.shutdown()
    if results.errors:
        raise InputError(f"The search failed: {str(results.errors[0]).splitlines()[-1]}")
    rounds = [row for result in results for row in result.metrics_dataframe.to_dict("records")]
    best = max(rounds, key=lambda row: row["f05"])
    epochs = best["round"] * config.epochs_per_round
    return {"num_train_epochs": float(epochs), **{key: float(best[key]) for key in space}}


def _trial(
    values: dict[str, float], job: Any, correct: Any, config_of_search: SearchConfig
) -> None:
    """Each round starts from the weights of the last, which may be another trial's."""
    from fairseq_gec.baseline.training import train

    tune = import_tune()
    checkpoint = tune.get_checkpoint()
    start = checkpoint.path if checkpoint else job.start
    done = int(Path(start, "round").read_text()) if checkpoint else 0
    with TemporaryDirectory() as folder:
        READING.write(Reading.read(Path(job.folder)), Path(folder))
        for number in range(done + 1, config_of_search.rounds + 1):
            arguments = (
                job.arguments
                | values
                | {
                    "num_train_epochs": config_of_search.epochs_per_round,
                    "max_steps": -1,
                    "lr_scheduler_type": "constant",
                    "save_strategy": "no",
                    "seed": job.arguments["seed"] + number,
                }
            )
            this_round = replace(
                job, start=start, folder=folder, keeps_best=False, arguments=arguments
            )
            f05 = train(this_round, correct, lambda _: None, scored=True)
            start = str(Path(folder, "model").rename(Path(folder, f"round{number}")))
            Path(start, "round").write_text(str(number))
            result = {"f05": f05, "round": number, **values}
            tune.report(result, checkpoint=tune.Checkpoint.from_directory(start))
