"""What `adapt` derives from the size of its gold, so that a small file does the model no harm."""

import math
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from random import Random

from fairseq_gec.preprocess.downloads import local_path
from fairseq_gec.preprocess.gold import ua_gec
from fairseq_gec.preprocess.gold.reading import read_more_gold, tokenized_gold
from fairseq_gec.preprocess.pairs import GoldSentence, pairs_of
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokenizers import Tokenizer
from fairseq_gec.text.vocabulary import Vocabulary

_ONE_PASS_FROM, _MOST_PASSES = 20_000, 8  # sentences, and passes
_FEWEST_REPLAYED, _MOST_REPLAYED = 3000, 20_000


def with_replay(
    own: list[GoldSentence], recipe: Recipe, tokenizer: Tokenizer, held_out: list[GoldSentence]
) -> list[GoldSentence]:
    """A few passes over the user's sentences, and as many general ones, lest those be forgotten."""
    passes = min(max(round(math.sqrt(_ONE_PASS_FROM / len(own))), 1), _MOST_PASSES)
    sources = {each.source for each in (*own, *held_out)}
    general = [each for each in _general(recipe, tokenizer) if each.source not in sources]
    count = min(max(passes * len(own), _FEWEST_REPLAYED), _MOST_REPLAYED, len(general))
    return own * passes + Random(1).sample(general, count)


def _general(recipe: Recipe, tokenizer: Tokenizer) -> list[GoldSentence]:
    code = recipe.language.code
    if code not in ("uk", "ru") or not recipe.gold.files():
        return []
    pairs = read_more_gold([local_path(f"written:{code}/pairs.tsv")], False, tokenizer)
    if code == "uk" and find_spec("ua_gec"):
        return pairs + ua_gec.read_train(recipe.gold.ua_gec)
    texts = (Path(local_path(f"written:{code}/{name}.txt")) for name in ("life", "work"))
    return pairs + tokenized_gold(((s, s) for path in texts for s in read_lines(path)), tokenizer)


def with_schedule(recipe: Recipe, train: list[GoldSentence], vocabulary: Vocabulary) -> Recipe:
    """As many updates as the corpus fills, unless their number is given."""
    phase = recipe.finetune
    if phase.updates is not None or not phase.tokens_per_update:
        return recipe
    pieces = sum(len(vocabulary.encode(source)) + 1 for source, _ in pairs_of(train))
    updates = math.ceil(pieces * phase.corpus.gold / phase.tokens_per_update)
    warmup = min(phase.options["warmup_updates"], updates // 2)
    options = phase.options | {"total_num_update": updates, "warmup_updates": warmup}
    return replace(recipe, finetune=replace(phase, updates=updates, options=options))
