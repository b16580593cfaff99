"""`fairseq-gec run`."""

import argparse

from fairseq_gec.recipes.progress import say
from fairseq_gec.recipes.recipe import load_recipe


def main(args: argparse.Namespace) -> None:
    recipe = load_recipe(args.recipe, args.overrides)
    from fairseq_gec.recipes.pipeline import Pipeline  # slow, so a wrong key is refused first

    pipeline = Pipeline(recipe)
    if recipe.dry_run:
        print(*pipeline.commands(), sep="\n")
    else:
        print(*pipeline.run(), sep="\n")
        say(f"The model folder and the reports are in {pipeline.output}.")
