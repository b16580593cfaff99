import json
import shutil
import sys

import pytest
import torch
from commands import ROOT, TOY_BASELINE
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from fairseq_gec import Assessor, Corrector, InputError
from fairseq_gec.baseline import training
from fairseq_gec.hub import load_pretrained, load_tokenizer


def finished(outcome):
    assert outcome.status == 0, outcome.err[-2000:]
    return outcome


def test_the_demo_learns_and_leaves_a_transformers_folder(baseline_run):
    report = json.loads((baseline_run / "report.json").read_text())
    assert report["scores"]["held-out"]["mean"]["f05"] > 0.6
    assert type(
        load_pretrained("AutoModelForSeq2SeqLM", baseline_run / "model")
    ).__name__.startswith("MT5")
    assert "Validation F0.5" in (baseline_run / "report.html").read_text(encoding="utf-8")


def test_it_corrects_with_confidences_and_lists(cli, baseline_run):
    arguments = ["--model", baseline_run / "model", "--format", "jsonl", "--nbest", "3"]
    record = json.loads(finished(cli("correct", *arguments, stdin="кіт шо спить\n")).out)
    assert "що" in record["corrected"] and "що" in record["nbest"][0]["corrected"]
    assert 0.5 < record["edits"][0]["confidence"] <= 1


@pytest.fixture
def echo(baseline_run, monkeypatch):
    """The real tokeniser and checks, around a model that writes what the test tells it to."""
    corrector = Corrector.load(baseline_run / "model", ["decode=paper"])
    backend = corrector.sentences.backends[0]

    def with_output(rewrite):
        def generate(input_ids, **_):
            texts = map(
                rewrite, backend._tokenizer.batch_decode(input_ids, skip_special_tokens=True)
            )
            return backend._tokenizer(list(texts), padding=True, return_tensors="pt").input_ids

        monkeypatch.setattr(backend._model, "generate", generate)
        return corrector

    return with_output


def test_no_tail_and_no_character_is_lost(echo):
    text = "кіт шо спить 東京 🙂 ґедзь тут " * 60
    assert echo(lambda seen: seen.replace("шо", "що")).correct(text).corrected == text.replace(
        "шо", "що"
    )
    assert echo(lambda seen: seen[:8]).correct("кіт спить тут там").corrected.endswith("тут там")


def test_a_short_sentence_is_not_repeated(echo):
    assert echo(lambda seen: f"{seen} кіт").correct("кіт :").corrected == "кіт :"


def test_it_works_beside_our_models_and_assesses(baseline_run, text_checkpoint):
    models = [baseline_run / "model", text_checkpoint, "uk"]
    assert "що" in Corrector.load(models).correct("кіт шо спить").corrected
    exercise = {"text": "кіт ну спить", "answers": [{"start": 4, "end": 6, "expected": "тут"}]}
    [assessment] = Assessor.load(baseline_run / "model").assess([exercise])
    assert assessment.answers[0].verdict == "error"


def test_a_folders_own_code_is_not_run(cli, baseline_run, tmp_path):
    folder = shutil.copytree(baseline_run / "model", tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    assert str(folder) in cli("correct", "--model", folder, stdin="так").refusal()
    assert not (tmp_path / "ran").exists()


def test_an_interrupted_training_resumes_to_the_same_weights(cli, toy_gold, tmp_path, monkeypatch):
    short = ["pretrain.updates=0", "finetune.updates=20", "finetune.checkpoint_every=5"]
    arguments = ["run", *TOY_BASELINE, toy_gold, *short]
    finished(cli(*arguments, f"output={tmp_path / 'whole'}"))

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(training._Log, "on_log", interrupt)
        assert cli(*arguments, f"output={tmp_path / 'cut'}").status == 130
    assert list(tmp_path.glob("cut/stages/*/checkpoint-5"))
    finished(cli(*arguments, f"output={tmp_path / 'cut'}"))
    whole, cut = (
        load_pretrained("AutoModel", tmp_path / name / "model") for name in ("whole", "cut")
    )
    assert all(map(torch.equal, whole.parameters(), cut.parameters(), strict=True))


def test_two_processes_train_under_torchrun(cli, toy_gold, tmp_path):
    short = [
        "pretrain.updates=0",
        "finetune.updates=10",
        "finetune.keep=best",
        "baseline.processes=2",
    ]
    finished(cli("run", *TOY_BASELINE, toy_gold, *short, f"output={tmp_path}"))
    [stage] = tmp_path.glob("stages/finetune-seed*")
    assert (
        json.loads((stage / "job.json").read_text())["arguments"]["per_device_train_batch_size"]
        == 16
    )
    assert (stage / "train.log").read_text().count('"num_updates": 10') == 1


def test_population_based_training_chooses_the_fine_tuning_values(cli, toy_gold, tmp_path):
    search = [
        "+baseline/search=pbt",
        "baseline.search={population:2,rounds:2,epochs_per_round:0.2}",
    ]
    short = ["pretrain.updates=0", "finetune.updates=null"]
    finished(cli("run", *TOY_BASELINE, toy_gold, *short, *search, f"output={tmp_path}"))
    values = json.loads(next(tmp_path.glob("stages/search-*/stage.json")).read_text())["values"]
    used = json.loads(next(tmp_path.glob("stages/finetune-seed*/job.json")).read_text())[
        "arguments"
    ]
    assert values.items() <= used.items() and values["learning_rate"] < 2e-4


def test_t5_small_loads_by_name_and_keeps_what_it_cannot_read():
    try:
        corrector = Corrector.load("google-t5/t5-small")
    except InputError:
        pytest.skip("google-t5/t5-small cannot be downloaded")
    texts = ["Їжак п’є 東京 🙂.", "The <extra_id_0> walks in the park."]
    ukrainian, english = (each.corrected for each in corrector.correct(texts))
    assert ukrainian == texts[0] and english.count("<extra_id") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["+finetune.options.colour=red"], "colour"),
        (["baseline.sizes=null", "baseline.model=./absent"], "absent"),
        (["finetune.sentences_per_update=null"], "sentences_per_update"),
    ],
)
def test_wrong_input_is_refused_before_any_work(cli, toy_gold, tmp_path, arguments, cause):
    assert cause in cli("run", *TOY_BASELINE, toy_gold, *arguments, f"output={tmp_path}").refusal()
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(cli, baseline_run, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert ".[baseline]" in cli("correct", "--model", baseline_run / "model").refusal()


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_a_tokenizer_laid_out_as_rut5s(tmp_path, kind):
    ids = {"pad_id": 0, "unk_id": 1, "eos_id": 2, "bos_id": -1}
    text, prefix = ROOT / "preprocess/written/ru/life.txt", tmp_path / "spiece"
    SentencePieceTrainer.train(
        input=text, model_prefix=prefix, model_type=kind, vocab_size=300, **ids
    )
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    sentence = "Сегодня 東 переписывались долго."
    expected = [*SentencePieceProcessor(f"{prefix}.model").encode(sentence), 2]
    load_tokenizer(tmp_path).save_pretrained(saved := tmp_path / "saved")
    shutil.copy(tmp_path / "config.json", saved)
    for tokenizer in map(load_tokenizer, (tmp_path, saved)):
        assert tokenizer(sentence).input_ids == expected and tokenizer.unk_token_id == 1
        assert tokenizer.decode(expected[-6:], skip_special_tokens=True).endswith("долго.")
