"""Lets fairseq, and the Hydra that it pins, run on Python 3.14.

`fairseq-train` fails in `import fairseq`, before it loads any plugin. So a .pth file imports this
module when Python starts. It imports nothing itself, and only waits for the two modules below.
"""

import sys

TYPE_CHECKING = False  # `typing` would slow every start
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any


def _read_optional_types(utils: Any) -> None:
    """fairseq knows `Optional[str]` by its repr, which is now `str | None`."""
    from typing import Union, get_origin

    interpret = utils.interpret_dc_type

    def interpret_dc_type(kind: Any) -> Any:
        is_optional = get_origin(kind) is Union and type(None) in kind.__args__
        return kind.__args__[0] if is_optional else interpret(kind)

    utils.interpret_dc_type = interpret_dc_type


def _accept_lazy_help(utils: Any) -> None:
    """argparse now checks each help text as it is added, and one of Hydra's is no string."""
    import argparse
    from types import SimpleNamespace

    class Parser(argparse.ArgumentParser):
        def add_argument(self, *names: str, **options: Any) -> argparse.Action:
            text = options.pop("help", None)
            action = super().add_argument(*names, **options)
            action.help = text
            return action

    utils.argparse = SimpleNamespace(**vars(argparse) | {"ArgumentParser": Parser})


_REPAIRS = {
    "fairseq.dataclass.utils": _read_optional_types,
    "hydra._internal.utils": _accept_lazy_help,
}


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _: object = None
    ) -> ModuleSpec | None:
        if name not in _REPAIRS:
            return None
        from importlib.machinery import PathFinder

        if spec := PathFinder.find_spec(name, path):
            loader: Any = spec.loader
            execute = loader.exec_module

            def exec_module(module: Any) -> None:
                execute(module)
                _REPAIRS[name](module)

            loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, _Finder())
