import random

import pytest
import torch

from fairseq_gec import Edit
from fairseq_gec.decoding.drafting import Drafter
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.guards import Guards
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.search import Search
from fairseq_gec.decoding.settings import correct_config
from fairseq_gec.languages.language import Language
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.script import DELETE, KEEP, run_script, write_script
from fairseq_gec.text.vocabulary import SPECIALS, Vocabulary

PIECES = Vocabulary((*SPECIALS, "▁a", "▁b", "▁c", "x", "y"))
A, B, C, X, Y = range(4, 9)


def starts(source):
    return [i for i, piece in enumerate(source) if piece < X] + [len(source)]


def unsettled(ensemble, spread):
    """Noisy weights make many edits, so that drafts fail in every way."""
    torch.manual_seed(0)
    for model in ensemble.models:
        for weight in model.parameters():
            weight.data += spread * torch.randn_like(weight)
    return ensemble


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("form", ["edits", "text"])
def test_drafting_equals_fairseqs_greedy_search(form, size, toy_checkpoints, text_checkpoint):
    paths = toy_checkpoints[:size] if form == "edits" else [text_checkpoint] * size
    ensemble = unsettled(Ensemble.load(paths), 0.15 if form == "edits" else 0.02)
    rng, pieces = random.Random(0), range(4, len(ensemble.lexicon.source) - 4)
    sources = [rng.choices(pieces, k=rng.randint(1, 7)) for _ in range(60)]
    search = Search(ensemble, correct_config({}, ["decode.precision=fp32"]).decode)
    greedy = [hypotheses[0] for hypotheses in search.beam(sources, 1)]
    drafted = search.best(sources)
    assert [each.script for each in drafted] == [each.script for each in greedy]
    for ours, theirs in zip(drafted, greedy, strict=True):
        assert ours.log_probs == pytest.approx(theirs.log_probs, abs=1e-3)
    assert sum(set(each.script) != {KEEP} for each in drafted) > 10


def test_a_copy_takes_one_decoder_pass(text_checkpoint):
    ensemble = Ensemble.load([text_checkpoint])
    source = ensemble.lexicon.source.encode("кіт спить тут пес")
    drafter = Drafter(ensemble.models, ensemble.lexicon, [source])
    assert drafter.best()[0].script == [KEEP] * 4 and drafter.passes == 1


def test_word_edits_spell_what_the_script_does():
    rng = random.Random(0)
    for _ in range(2000):
        source, target = ([A, *rng.choices([A, B, C, X, Y], k=rng.randint(0, 6))] for _ in "st")
        script = write_script(source, target[rng.randint(0, 1) :])
        edits = Hypothesis(script, [0.0] * len(script), 0).edits(source, starts(source), PIECES)
        expected = PIECES.decode(run_script(source, script))
        assert apply_to_words(PIECES.decode(source), edits) == expected


def test_each_edit_has_the_product_of_its_own_steps():
    source, script = [A, B, X, C], [DELETE, C, KEEP, DELETE, Y, KEEP]
    log_probs = torch.tensor([0.5, 0.8, 0.1, 0.9, 1.0, 0.1]).log().tolist()
    edits = list(Hypothesis(script, log_probs, 0).edits(source, starts(source), PIECES))
    assert edits == [Edit(0, 1, "c", pytest.approx(0.4)), Edit(1, 2, "by", pytest.approx(0.9))]


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("шо", "що", True),
        ("не має", "немає", True),
        ("", ",", True),
        ("шо", "щощо", False),
        ("東京", "", False),
        ("3,14", "3", False),
        ("Python", "Пітон", False),
        ("https://a.ua/Київ", "Київ", False),
        ("п'ять", "5", False),
        ("так", "<unk>", False),
        ("так", "так так так так так", False),
    ],
)
def test_guards(old, new, allowed):
    guards = Guards(Language.load("uk"), correct_config({}, []).decode)
    words = ["Ось", *old.split(), "тут"]
    assert guards.allows(words, Edit(1, len(words) - 1, new)) == allowed


@pytest.mark.parametrize(
    ("token", "mended"),
    [
        ("Нехочу", "Не хочу"),
        ("м’яcо", "м’ясо"),
        *(
            (token, None)
            for token in ("ненавиджу", "немає", "небудь", "невеликий", "cop", "ITшник")
        ),
    ],
)
def test_dictionary_repairs(token, mended):
    assert Guards(Language.load("uk"), correct_config({}, []).decode).repair(token) == (
        mended and (mended, 1.0)
    )
