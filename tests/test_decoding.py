import math
import random
from dataclasses import replace

import pytest
import torch
from commands import ROOT, torch_models
from proposers import Proposer

from fairseq_gec import Corrector, Edit
from fairseq_gec.backends.loading import load_group, read_group
from fairseq_gec.backends.pytorch import BeamSearch, load_torch
from fairseq_gec.correction.selection import settled
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.models.settings import Settings
from fairseq_gec.plugin.validation import drafting_models
from fairseq_gec.search.drafting import Drafter
from fairseq_gec.search.hypothesis import Hypothesis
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
        "pieces": [ROOT / "tests/stored/0.1.0/model"] * 2,
        "text": [text_checkpoint] * 2,
    }
    ensemble = unsettled(torch_models(paths[form][:size]), 0.02 if form == "text" else 0.15)
    rng, pieces = random.Random(0), range(4, len(ensemble.vocabularies.source) - 4)
    sources = [rng.choices(pieces, k=rng.randint(1, 7)) for _ in range(60)]
    greedy, drafted = beam_of(ensemble, 1).best(sources), search_of(ensemble).best(sources)
    assert [each.script for each in drafted] == [each.script for each in greedy]
    for ours, theirs in zip(drafted, greedy, strict=True):
        assert ours.log_probs == pytest.approx(theirs.log_probs, abs=1e-3)
    assert sum(set(each.script) != {KEEP} for each in drafted) > 10


def test_a_copy_takes_one_decoder_pass(text_checkpoint):
    ensemble = torch_models([text_checkpoint])
    source = ensemble.vocabularies.source.encode("кіт спить тут пес")
    drafter = Drafter(drafting_models(ensemble.models, ensemble.vocabularies), [source])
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
    words = ["Ось", *old.split(), "тут", "і", "є", "наше", "слово"]
    edit = Edit(1, 1 + len(old.split()), new)
    assert SentenceCorrector([Proposer(lambda _: [edit])]).best([words]) == [[edit] * allowed]


@pytest.mark.parametrize(
    ("language", "text", "commas", "expected"),
    [
        ("ru", "Он встал ни свет ни заря .", [4], "Он встал ни свет ни заря ."),
        (
            "ru",
            "Он был ни жив ни мёртв и ни мал ни велик",
            [4, 9],
            "Он был ни жив ни мёртв и ни мал , ни велик",
        ),
        ("uk", "Я хочу хочу їсти .", [2], "Я хочу їсти ."),
        ("uk", "Він ішов ішов і прийшов .", [2], "Він ішов , ішов і прийшов ."),
    ],
)
def test_set_phrases_and_doubled_words(language, text, commas, expected):
    model = Proposer(lambda _: [Edit(i, i, ",", 0.9) for i in commas], language)
    [edits] = SentenceCorrector([model]).best([text.split()])
    assert apply_to_words(text.split(), edits) == expected.split()


@pytest.mark.parametrize(
    ("token", "mended"),
    [
        ("Нехочу", "Не хочу"),
        ("м’яcо", "м’ясо"),
        *(
            (token, None)
            for token in ("ненавиджу", "немає", "небудь", "невеликий", "cop", "ITшник", "IP-адреса")
        ),
    ],
)
def test_dictionary_repairs(token, mended):
    assert SentenceCorrector([Proposer(None)]).respelt(token) == (mended and (mended, 1.0))


def config_of(*overrides):
    return Settings.parse(["decode.precision=fp32", *overrides]).decode


def search_of(ensemble, *overrides):
    return load_torch(ensemble, config_of(*overrides)).search


def beam_of(ensemble, size):
    return BeamSearch(search_of(ensemble).models, ensemble.models, config_of(f"decode.beam={size}"))


def random_sources(ensemble, count, longest):
    rng, pieces = random.Random(1), range(4, len(ensemble.vocabularies.source) - 4)
    return [rng.choices(pieces, k=rng.randint(1, longest)) for _ in range(count)]


@pytest.fixture(params=["edits", "text"])
def either_form(request, toy_checkpoints, text_checkpoint):
    if request.param == "edits":
        return unsettled(torch_models(toy_checkpoints), 0.1)
    return unsettled(torch_models([text_checkpoint] * 2), 0.02)


def test_drafts_checked_a_few_steps_at_a_time_give_the_same(either_form, monkeypatch):
    monkeypatch.setattr("fairseq_gec.search.drafting._FEWEST_STEPS", 2)
    sources = random_sources(either_form, 30, 20)
    models = search_of(either_form).models
    with torch.no_grad():
        whole, short = (Drafter(replace(models, steps_per_pass=n), sources) for n in (9999, 1))
        assert [each.script for each in whole.best()] == [each.script for each in short.best()]
    assert short.passes > whole.passes


def test_nbest_lists_are_distinct_and_as_good_as_beam_searchs(either_form):
    sources, search = random_sources(either_form, 25, 6), search_of(either_form)
    lists, gaps = search.nbest(sources, 5), []
    for source, ours, greedy, beam in zip(
        sources, lists, search.best(sources), beam_of(either_form, 5).nbest(sources, 5), strict=True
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
    ensemble = unsettled(torch_models([text_checkpoint]), 0.02)
    sources, search = random_sources(ensemble, 20, 6), search_of(ensemble)
    for source, hypotheses in zip(sources, search.nbest(sources, 6), strict=True):
        targets = [
            run_script(ensemble.vocabularies.as_target(source), h.script) for h in hypotheses
        ]
        [forced] = search.likelihoods([source], [targets])
        assert list(map(sum, forced)) == pytest.approx([h.score for h in hypotheses], abs=1e-2)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_fewer_bits_change_little(precision):
    ensemble = torch_models(["uk"])
    sources = [ensemble.vocabularies.source.encode("Я знаю що він прийде але не знаю коли .")]
    exact, rough = (
        search_of(ensemble, f"decode.precision={p}").best(sources)[0] for p in ("fp32", precision)
    )
    assert rough.script == exact.script and 0 < abs(rough.score - exact.score) < 0.3


def test_averaged_checkpoints_are_one_model_with_the_mean_weights(toy_checkpoints):
    ensemble = torch_models(toy_checkpoints)
    [mean] = ensemble.averaged().models
    weights = [model.decoder.action.weight for model in ensemble.models]
    assert torch.allclose(mean.decoder.action.weight, sum(weights) / 2)
    backend = Corrector.load(toy_checkpoints, ["decode.average_weights=true"]).sentences.backends[0]
    assert backend.parameters == sum(weight.numel() for weight in mean.parameters())


@pytest.mark.parametrize("is_averaged", [False, True])
@pytest.mark.parametrize("unit", ["words", "pieces"])
def test_onnx_runtime_equals_torch(unit, is_averaged, toy_checkpoints, tmp_path):
    paths = toy_checkpoints if unit == "words" else [ROOT / "tests/stored/0.1.0/model"] * 2
    unsettled(torch_models(paths), 0.15).save(tmp_path)
    ensemble, config = torch_models([tmp_path]), config_of(f"decode.average_weights={is_averaged}")
    light, heavy = load_group(read_group([tmp_path]), config), load_torch(ensemble, config)
    assert light.is_single_threaded and light.parameters == heavy.parameters
    sources = [*random_sources(ensemble, 40, 12), [5] * light.max_pieces]
    ours, theirs = (each.search.best(sources) for each in (light, heavy))
    assert [each.script for each in ours] == [each.script for each in theirs]
    assert [each.score for each in ours] == pytest.approx([each.score for each in theirs], abs=1e-2)
    assert sum(set(each.script) != {KEEP} for each in ours) > 5
    for source, together in zip(sources, ours, strict=True):
        [alone] = light.search.best([source])
        assert alone.script == together.script
        assert alone.log_probs == pytest.approx(together.log_probs, abs=1e-4)


def test_a_word_is_not_inserted_twice():
    word, comma, phrase = Edit(1, 1, "з", 0.6), Edit(2, 2, ","), Edit(1, 2, "з наказом")
    assert settled([word, comma], [phrase]) == [phrase, comma]


def test_models_with_other_subwords_average_each_edit():
    word, comma = Edit(0, 1, "кіт", 0.9), Edit(2, 2, ",", 0.8)

    class Doubting(Proposer):
        def likelihoods(self, pairs):
            return [[math.log(0.8 if old == new else 0.2)] for old, new in pairs]

    models = [
        Doubting(lambda _: [word, comma], overrides=["decode.threshold=0.45"]),
        Doubting(lambda _: [word._replace(confidence=0.5), Edit(3, 4, "пес", 0.6)]),
    ]
    [edits] = SentenceCorrector(models).best([["кит", "спить", "але", "лис", "ні"]])
    assert [edit[:3] for edit in edits] == [word[:3], comma[:3]]
    assert [edit.confidence for edit in edits] == pytest.approx([0.7, 0.5])


def test_models_of_two_forms_and_dictionaries_work_together(text_checkpoint):
    both = Corrector.load(["uk", text_checkpoint]).correct("кіт спить але пес", nbest=3)
    assert (
        both.corrected == "кіт спить, але пес" and len({each.corrected for each in both.nbest}) == 3
    )


def test_a_further_pass_builds_on_the_first():
    def one_at_a_time(words):
        return (
            [Edit(i := words.index("ой"), i + 1, "ну так", 3 / len(words))] if "ой" in words else []
        )

    corrector = SentenceCorrector([Proposer(one_at_a_time, overrides=["decode.passes=2"])])
    edits = [Edit(0, 1, "ну так", 3 / 7), Edit(2, 3, "ну так", 3 / 8)]
    assert corrector.best([["ой", "ми", "ой", "ви", "ой", "він", "тут"], ["ми"]]) == [edits, []]
