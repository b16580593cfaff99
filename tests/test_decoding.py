import random

import pytest
import torch
from commands import ROOT
from fairseq_gec.decoding.repairs import Repairs

from fairseq_gec import Corrector, Edit
from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.correction.guards import Guards
from fairseq_gec.correction.sentences import SentenceCorrector, majority
from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import correct_config
from fairseq_gec.search.drafting import Drafter
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.search.search import Search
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
@pytest.mark.parametrize("form", ["words", "pieces", "text"])
def test_drafting_equals_fairseqs_greedy_search(form, size, toy_checkpoints, text_checkpoint):
    paths = {
        "words": toy_checkpoints,
        "pieces": [ROOT / "tests/model_0.1.0"] * 2,
        "text": [text_checkpoint] * 2,
    }
    ensemble = unsettled(Ensemble.load(paths[form][:size]), 0.02 if form == "text" else 0.15)
    rng, pieces = random.Random(0), range(4, len(ensemble.vocabularies.source) - 4)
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
    source = ensemble.vocabularies.source.encode("кіт спить тут пес")
    drafter = Drafter(ensemble.models, ensemble.vocabularies, [source])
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
    assert Repairs(Language.load("uk"), correct_config({}, []).decode).of_word(token) == (
        mended and (mended, 1.0)
    )


def search_of(ensemble, *overrides):
    return Search(ensemble, correct_config({}, ["decode.precision=fp32", *overrides]).decode)


def random_sources(ensemble, count, longest):
    rng, pieces = random.Random(1), range(4, len(ensemble.vocabularies.source) - 4)
    return [rng.choices(pieces, k=rng.randint(1, longest)) for _ in range(count)]


@pytest.fixture(params=["edits", "text"])
def either_form(request, toy_checkpoints, text_checkpoint):
    if request.param == "edits":
        return unsettled(Ensemble.load(toy_checkpoints), 0.1)
    return unsettled(Ensemble.load([text_checkpoint] * 2), 0.02)


def test_drafts_checked_a_few_steps_at_a_time_give_the_same(either_form, monkeypatch):
    monkeypatch.setattr("fairseq_gec.search.drafting._FEWEST_STEPS", 2)
    sources = random_sources(either_form, 30, 20)
    with torch.no_grad():
        whole, short = (
            Drafter(either_form.models, either_form.vocabularies, sources, n) for n in (9999, 1)
        )
        assert [each.script for each in whole.best()] == [each.script for each in short.best()]
    assert short.passes > whole.passes


def test_nbest_lists_are_distinct_and_as_good_as_beam_searchs(either_form):
    sources, search = random_sources(either_form, 25, 6), search_of(either_form)
    lists, gaps = search.nbest(sources, 5), []
    for source, ours, greedy, beam in zip(
        sources, lists, search.best(sources), search.beam(sources, 5), strict=True
    ):
        texts = {
            tuple(run_script(either_form.vocabularies.as_target(source), h.script)) for h in ours
        }
        scores = [hypothesis.score for hypothesis in ours]
        assert len(texts) == 5 and scores == sorted(scores, reverse=True)
        assert scores[0] >= greedy.score - 1e-3
        [[theirs]] = search.likelihoods(
            [source], [[run_script(either_form.vocabularies.as_target(source), beam[0].script)]]
        )
        gaps.append(sum(theirs) - scores[0])
    assert sum(gap < 1e-3 for gap in gaps) >= 20


def test_a_deviations_score_is_that_of_decoding_it_afresh(text_checkpoint):
    ensemble = unsettled(Ensemble.load([text_checkpoint]), 0.02)
    sources, search = random_sources(ensemble, 20, 6), search_of(ensemble)
    for source, hypotheses in zip(sources, search.nbest(sources, 6), strict=True):
        targets = [
            run_script(ensemble.vocabularies.as_target(source), h.script) for h in hypotheses
        ]
        [forced] = search.likelihoods([source], [targets])
        assert list(map(sum, forced)) == pytest.approx([h.score for h in hypotheses], abs=1e-2)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_fewer_bits_change_little(precision):
    ensemble = Ensemble.load(["uk"])
    sources = [ensemble.vocabularies.source.encode("Я знаю що він прийде але не знаю коли .")]
    exact, rough = (
        search_of(ensemble, f"decode.precision={p}").best(sources)[0] for p in ("fp32", precision)
    )
    assert rough.script == exact.script and 0 < abs(rough.score - exact.score) < 0.3


def test_averaged_checkpoints_are_one_model_with_the_mean_weights(toy_checkpoints):
    ensemble = Ensemble.load(toy_checkpoints)
    [mean] = ensemble.averaged().models
    weights = [model.decoder.action.weight for model in ensemble.models]
    assert torch.allclose(mean.decoder.action.weight, sum(weights) / 2)
    [voter] = Corrector.load(
        toy_checkpoints, ["decode.average_weights=true"]
    ).sentence_corrector.voters
    assert voter.parameters == sum(weight.numel() for weight in mean.parameters())


def test_edits_need_a_majority():
    a, b, c = Edit(0, 1, "a", 0.5), Edit(0, 2, "b"), Edit(3, 3, ",")
    assert majority([[a, c], [a._replace(confidence=1.0)], [b, c]]) == [Edit(0, 1, "a", 0.75), c]
    assert majority([[a, c], [c]]) == [c]


def test_models_of_two_forms_and_dictionaries_vote(text_checkpoint):
    both = Corrector.load(["uk", text_checkpoint]).correct("кіт спить але пес", nbest=3)
    assert (
        both.corrected == "кіт спить, але пес" and len({each.corrected for each in both.nbest}) == 3
    )


def test_a_further_pass_builds_on_the_first():
    class OneAtATime:
        language = Language()

        def best(self, sentences):
            return [
                [Edit(i := s.index("x"), i + 1, "y z", 1 / len(s))] if "x" in s else []
                for s in sentences
            ]

    sentence_corrector = SentenceCorrector([OneAtATime()], correct_config({}, ["decode.passes=2"]))
    edits = [Edit(0, 1, "y z", 1 / 5), Edit(2, 3, "y z", 1 / 6)]
    assert sentence_corrector.best([list("xaxax"), ["a"]]) == [edits, []]
