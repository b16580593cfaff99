"""The README's examples run as they are written, the long ones at toy size."""

import re
import shlex
import shutil

import pytest
from commands import ROOT, TOY_RECIPE, run

README = (ROOT / "README.md").read_text(encoding="utf-8")
COMMANDS = [shlex.split(line, comments=True) for line in re.findall(r"(?m)^fairseq-.*", README)]
FILES = {
    "essay.txt": "Я знаю що він прийде.\n",
    "class.csv": "text\nМы шли из [школа|школы].\n",
    "output.tok": "Я знаю , що\n",
    "valid.m2": "S Я знаю що\nA 2 2|||P|||,|||REQUIRED|||-NONE-|||0\n",
}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: " ".join(command[:3]))
def test_commands(cli, command, toy_run, toy_shard, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    if command[0] == "fairseq-train":
        (tmp_path / "DATA").symlink_to(toy_shard)
        (tmp_path / "fairseq_gec").symlink_to(ROOT / "fairseq_gec")
        run(*command, "--max-update=1", "--disable-validation", cwd=tmp_path)
        assert (tmp_path / "checkpoints/checkpoint_last.pt").is_file()
        return
    if "demo" in command:
        shutil.copytree(toy_run, "runs/demo")
    smaller = {"demo": TOY_RECIPE[1:], "uk_paper": ["dry_run=true"]}.get(command[2], [])
    outcome = cli(*command[1:], *smaller)
    assert outcome.status == (command[1] == "check"), outcome.err
    written = (tmp_path / command[-1]).read_bytes() if "-o" in command else outcome.out
    assert written


def test_python(capsys):
    [code] = re.findall(r"(?s)```python\n(.*?)```", README)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/pretrained/*/*.md")]:
        for link, heading in re.findall(r"]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), (page, link)
            if heading:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], (
                    page
                )
