"""docs/tutorial.md, run as it is written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx
from commands import ROOT
from servers import serve_command

from fairseq_gec.backends.loading import read_group


def test_from_pairs_to_a_served_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    *steps, serve = re.findall(r"(?s)```sh\n(.*?)```", page)
    [expected] = re.findall(r"```\n(.+)\n```", page)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", "".join(steps)],
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    assert "result is better than the start" in result.stdout and expected in result.stdout
    assert "] subwords" not in result.stderr
    adapted, start = (read_group([each])[0] for each in ("office/model", "uk"))
    assert adapted.decode == start.decode and adapted.spelling  # twelve pairs move no threshold
    with serve_command(*shlex.split(serve)[2:]) as (url, _):
        body = {"texts": ["Я знаю що Тетяна оновила сторінку."]}
        [answer] = httpx.post(f"{url}/v1/correct", json=body, trust_env=False, timeout=60).json()
    assert answer["corrected"] == expected
