import pytest
from commands import TOY_RECIPE, assert_same_corpora_and_weights, run

SHORT = [*TOY_RECIPE, "seeds=[2]", "finetune.updates=0"]


def test_jobs_give_the_corpora_and_weights_of_a_plain_run(toy_run, tmp_path):
    output = tmp_path / "запуск, 3"
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    log = run("fairseq-gec", "run", *SHORT, f"output={output}", *launcher).stderr
    assert "Launching shard0, shard1;" in log and "Launching seed2;" in log
    assert_same_corpora_and_weights(output, toy_run)


def test_a_failed_job_names_its_cause(cli, toy_gold, tmp_path):
    corpus = ["demo", "train=false", "gold.sentences=20", "subwords.size=330", "noise=mined"]
    empty = "pretrain.corpus={shards:1,noised_gold:0,gold:0.001}"
    launcher = ["hydra/launcher=submitit_local"]
    outcome = cli("run", *corpus, toy_gold, empty, f"output={tmp_path}", *launcher)
    assert outcome.status == 2 and "A shard would be empty" in outcome.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        (["hydra/launcher=pigeons"], "joblib"),
        (["hydra/launcher=joblib", "hydra.launcher.jobs=2"], "hydra.launcher.jobs"),
    ],
)
def test_a_wrong_launcher_is_refused_before_any_work(cli, tmp_path, overrides, cause):
    assert cause in cli("run", "demo", f"output={tmp_path}", *overrides).refusal()
    assert not list(tmp_path.iterdir())
