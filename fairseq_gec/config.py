"""Composes conf/ with Hydra, and turns its errors into sentences."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.files import read_yaml

CONF = Path(__file__).parent / "conf"


@contextmanager
def config_errors() -> Iterator[None]:
    try:
        yield
    except MissingMandatoryValue as error:
        raise InputError(f"Set {error.full_key}=..., which has no default.") from error
    except MissingConfigException as error:
        choices = ", ".join(error.options or [])
        raise InputError(f"Unknown config {error.missing_cfg_file}: choose {choices}.") from error
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        cause = error.__cause__ if isinstance(error.__cause__, OmegaConfBaseException) else error
        key = getattr(cause, "full_key", None)
        reason = str(cause).splitlines()[0].rstrip(".")
        if key and "not in" in reason:
            raise InputError(f"Unknown config key {key}.") from error
        raise InputError(f"Wrong config{f' at {key}' if key else ''}: {reason}.") from error


def _quoted(override: str) -> str:
    """Hydra's grammar refuses Cyrillic, and takes commas for a sweep, unless they are quoted."""
    key, equals, value = override.partition("=")
    try:
        if not equals or not OverridesParser.create().parse_override(override).is_sweep_override():
            return override
    except HydraException:
        pass
    return f"{key}={in_quotes(value)}"


def in_quotes(value: str | Path) -> str:
    return str(QuotedString(str(value), Quote.single).with_quotes())


@contextmanager
def _hydra_to_ourselves() -> Iterator[None]:
    """fairseq fills Hydra's global store with names that we use too, such as tokenizer/moses."""
    Plugins.instance()  # its first call adds Hydra's own entries, which must outlive the swap
    store, current = ConfigStore.instance(), GlobalHydra.instance()
    stored, callers = store.repo, current.hydra  # our caller may be a Hydra app itself
    store.repo = {name: node for name, node in stored.items() if name.startswith(("hydra", "_"))}
    current.clear()
    try:
        yield
    finally:
        store.repo = stored
        GlobalHydra.instance().hydra = callers


def _with_users_file(override: str) -> str:
    """`language=de.yaml` chooses a file of the user's for a group."""
    group, _, name = override.partition("=")
    if not (name.lower().endswith((".yaml", ".yml")) and (CONF / group).is_dir()):
        return _quoted(override)
    ConfigStore.instance().store("users_file", read_yaml(Path(name)), group)
    return f"{group}=users_file"


def overrides_under(overrides: Sequence[str], *keys: str) -> list[str]:
    return [override for override in overrides if override.lstrip("+~").startswith(keys)]


def compose_config(name: str, overrides: Sequence[str], folder: Path = CONF) -> DictConfig:
    with (
        config_errors(),
        _hydra_to_ourselves(),
        initialize_config_dir(str(folder.absolute()), version_base="1.3"),
    ):
        ConfigStore.instance().store("every_key", asdict(Language()), "language_keys", "language")
        return compose(name, list(map(_with_users_file, overrides)))


def validated[Schema](schema: type[Schema], values: Any) -> Schema:
    """The dataclass that `values` describe, with their keys and types checked."""
    with config_errors():
        if isinstance(values, DictConfig):
            values = OmegaConf.to_container(values, resolve=True)
        merged = OmegaConf.merge(OmegaConf.structured(schema), values)
        return cast(Schema, OmegaConf.to_object(merged))


def instantiate(key: str, values: Any) -> Any:
    """The dataclass that `_target_` names, with the other values. `key` is for messages."""
    if not isinstance(values, dict) or "_target_" not in values:
        raise InputError(f"{key} has no _target_.")
    module, _, name = str(values["_target_"]).rpartition(".")
    try:
        schema = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import {values['_target_']} for {key}.") from error
    return validated(schema, {k: value for k, value in values.items() if k != "_target_"})
