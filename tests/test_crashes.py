"""Runs that are killed, interrupted or started twice. KILLS=20 makes the first test thorough."""

import os
import shutil
import signal
import subprocess
import time
from itertools import cycle, islice
from random import Random

from commands import TOY_RECIPE, assert_same_corpora_and_weights, command_line
from filelock import FileLock

KILLS = int(os.environ.get("KILLS", 0))
# What appears as each stage works, and the most seconds to wait after that.
MOMENTS = [
    *((f"{stage}-*", 0.1) for stage in ("gold", "text", "confusions", "subwords")),
    *((f"{phase}-corpus-*", 0.3) for phase in ("pretrain", "finetune")),
    ("pretrain-seed1-*/train.log", 3),
    ("pretrain-seed1-*/checkpoint*", 0.05),
    ("finetune-seed1-*/checkpoint*", 1),
    ("evaluation-*", 1),
]


def start(*arguments, **options):
    command = command_line("fairseq-gec", *arguments)
    return subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **options)


def wait_for(process, folder, pattern):
    while not list(folder.glob(f"stages/{pattern}")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def test_a_killed_run_resumes_to_the_same_corpora_and_weights(cli, toy_run, tmp_path):
    rng = Random(1)
    moments = sorted(islice(cycle(MOMENTS), KILLS), key=MOMENTS.index) or [
        ("pretrain-corpus-*/shard000", 0),
        ("pretrain-seed1-*/checkpoint_last.pt", 0),
    ]
    arguments = ["run", *TOY_RECIPE, f"output={tmp_path}", "seeds=[1]"]
    arguments += [] if KILLS else ["finetune.updates=0"]
    for pattern, longest in moments:
        with start(*arguments) as process:
            for line in process.stderr:  # until it is at work
                if line.startswith("[") and "unchanged" not in line:
                    break
            wait_for(process, tmp_path, pattern)
            time.sleep(rng.uniform(0, longest))
            process.kill()
    assert cli(*arguments).status == 0
    logs = [path.read_text() for path in tmp_path.glob("stages/pretrain-seed1-*/train.log")]
    assert "Loaded checkpoint" in logs[0] or KILLS
    assert_same_corpora_and_weights(tmp_path, toy_run)


def test_a_run_killed_after_its_last_checkpoint_trains_no_further(cli, toy_run, tmp_path):
    output = shutil.copytree(toy_run, tmp_path / "copy")
    next(output.glob("stages/finetune-seed1-*/stage.json")).unlink()
    assert cli("run", *TOY_RECIPE, f"output={output}").status == 0
    assert_same_corpora_and_weights(output, toy_run)


def test_a_second_run_in_a_folder_is_refused(cli, tmp_path):
    (tmp_path / "stages").mkdir()
    with FileLock(tmp_path / "stages" / "lock"):
        assert "Another run" in cli("run", *TOY_RECIPE, f"output={tmp_path}").refusal()


def test_ctrl_c_ends_a_training_quietly(toy_run, tmp_path):
    output = shutil.copytree(toy_run, tmp_path / "copy")
    arguments = ["run", *TOY_RECIPE, f"output={output}", "seeds=[7]"]
    with start(*arguments, start_new_session=True) as process:
        wait_for(process, output, "pretrain-seed7-*/train.log")
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "long.txt").write_text("Я знаю що він прийде.\n" * 5000, encoding="utf-8")
    with start("correct", tmp_path / "long.txt", stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141
