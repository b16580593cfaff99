"""`fairseq-gec run`."""

import argparse
from typing import Any

from fairseq_gec.errors import require_extra
from fairseq_gec.text.progress import say


def main(args: argparse.Namespace) -> None:
    require_extra("train", "`run`")
    from fairseq_gec.recipes.launcher import Launcher
    from fairseq_gec.recipes.recipe import REFIT, load_recipe, names_in

    job: Any
    launcher, overrides = Launcher.split(args.overrides)
    if args.recipe == REFIT:
        from fairseq_gec.recipes.refit import Refit

        job = Refit(overrides)
    elif args.recipe in names_in("table"):
        from fairseq_gec.recipes.table import Table

        job = Table(args.recipe, overrides, launcher)
    else:
        recipe = load_recipe(args.recipe, overrides)
        from fairseq_gec.recipes.pipeline import Pipeline  # slow, so a wrong key is refused first

        job = Pipeline(recipe, launcher=launcher)
    if job.is_dry_run:
        print(*job.commands(), sep="\n")
    else:
        print(*job.run(), sep="\n")
        say(f"The results are in {job.output}.")
