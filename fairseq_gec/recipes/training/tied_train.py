"""`fairseq-train`, ending when its standard input closes.

A run holds that pipe open. So if the run is killed, no trainer lives on to write in its folder.
"""

import importlib
import os
from threading import Thread

from fairseq_cli.train import cli_main

from fairseq_gec.preprocess.workers import collect_seldom

# This package is imported already, so --user-dir would register nothing.
importlib.import_module("fairseq_gec.plugin")


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_exit_with_parent, daemon=True).start()
    collect_seldom()
    cli_main()
