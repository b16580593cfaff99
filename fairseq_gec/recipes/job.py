"""The Hydra application that a launcher runs: one job of a run."""

import hydra
from omegaconf import DictConfig

from fairseq_gec.config import CONF


@hydra.main(str(CONF), "job", version_base="1.3")
def main(config: DictConfig) -> None:
    # Imported in the job, so that the launcher starts quickly and pickles little.
    from fairseq_gec.recipes.pipeline import Pipeline
    from fairseq_gec.recipes.recipe import load_recipe

    Pipeline(load_recipe(config.settings)).run_job(config.job)


if __name__ == "__main__":
    main()
