"""The `gec` task: translation from erroneous to correct text, in either target form."""

import logging
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from fairseq import utils
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from torch import Tensor

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import LANGUAGE_FILE, Language
from fairseq_gec.models.files import CHECKPOINT_VERSION, SUBWORDS_FILE
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.hardware import PRECISIONS, choose_precision, usable_gpus
from fairseq_gec.network.low_precision import has_int8
from fairseq_gec.network.pretrained import Adapted
from fairseq_gec.plugin.batches import PreparedBatches, Sample
from fairseq_gec.plugin.edits_generator import EditsGenerator
from fairseq_gec.plugin.muon import mark_embeddings
from fairseq_gec.plugin.precision import autocast, training_autocast
from fairseq_gec.plugin.subwords import Subwords
from fairseq_gec.plugin.validation import count_edits, log_scores
from fairseq_gec.plugin.word_dropout import drop_words
from fairseq_gec.text.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

_BF16_WIDTH = 128  # on a CPU, a narrower model trains faster in fp32
Precision: Any = ChoiceEnum(["auto", *PRECISIONS])


@dataclass
class GecConfig(TranslationConfig):
    language: str | None = field(
        default=None,
        metadata={"help": f"a code such as uk, or a YAML file (default: DATA/{LANGUAGE_FILE})"},
    )
    source_word_dropout: float = field(
        default=0.0, metadata={"help": "share of source words that training hides behind <unk>"}
    )
    precision: Precision = field(
        default="auto", metadata={"help": "number format of autocast; auto follows the hardware"}
    )


@register_task("gec", dataclass=GecConfig)
class GecTask(TranslationTask):
    cfg: GecConfig

    def __init__(
        self, cfg: GecConfig, src_dict: Any, tgt_dict: Any, vocabularies: Vocabularies | None = None
    ) -> None:
        cfg.left_pad_source = cfg.left_pad_target = False
        super().__init__(cfg, src_dict, tgt_dict)
        # Fixed here, because --post-process adds to fairseq's dictionaries while it decodes.
        self.vocabularies = vocabularies or self._read_vocabularies()
        self.precision = str(cfg.precision)
        self._loaded_checkpoints = 0
        self._trained: Any = None  # the model whose training batches are prepared ahead
        self.teacher: Any = None  # the criterion's

    @classmethod
    def from_vocabularies(cls, vocabularies: Vocabularies) -> GecTask:
        """A task for decoding, which needs no data folder."""
        source, target = Dictionary(), Dictionary()
        for dictionary, vocabulary in (
            (source, vocabularies.source),
            (target, vocabularies.target),
        ):
            for symbol in vocabulary.symbols[dictionary.nspecial :]:
                dictionary.add_symbol(symbol, overwrite=True)
        return cls(GecConfig(eval_bleu=False), source, target, vocabularies)

    def _read_vocabularies(self) -> Vocabularies:
        data = Path(utils.split_paths(self.cfg.data)[0])
        subwords, language_file = data / SUBWORDS_FILE, data / LANGUAGE_FILE
        model = subwords.read_bytes() if subwords.is_file() else None
        language = self.cfg.language or (language_file.is_file() and str(language_file))
        return Vocabularies(
            Vocabulary(tuple(self.src_dict.symbols), model),
            Vocabulary(tuple(self.tgt_dict.symbols), model),
            Language.load(language) if language else Language(),
        )

    def state_dict(self) -> dict[str, Any]:
        """A checkpoint carries its own dictionaries, subword model and language."""
        return {"version": CHECKPOINT_VERSION, "lexicon": self.vocabularies.to_state()}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """fairseq calls this for each checkpoint of --path, before it builds that model."""
        self._loaded_checkpoints += 1
        if "lexicon" not in state_dict:
            return
        saved = Vocabularies.from_state(state_dict["lexicon"])
        if not saved.has_same_ids(self.vocabularies):
            raise InputError(
                f"Checkpoint {self._loaded_checkpoints} of --path was trained with "
                f"other dictionaries than those in {self.cfg.data}."
            )
        has_subwords = saved.source.subword_model is not None
        self.vocabularies = (
            saved if has_subwords else replace(self.vocabularies, language=saved.language)
        )

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if not hasattr(model, "form"):
            raise InputError("--task gec needs a gec_transformer_* or gec_edits_* architecture.")
        if model.form == "edits" and not (
            cfg.no_word_features or self.vocabularies.language.alphabet
        ):
            logger.warning("word features have no dictionary or alphabet; pass --language for them")
        mark_embeddings(model)
        return model

    def dataset(self, split: str) -> Any:
        dataset = super().dataset(split)
        if self._trained and split == self.cfg.train_subset:
            return PreparedBatches(dataset, partial(self._prepared, self._trained))
        return dataset

    def _prepared(self, model: Any, sample: Sample) -> Sample:
        sample = model.training_sample(sample, self.vocabularies)
        return self.teacher.prepared(sample) if self.teacher else sample

    def prepare_ahead(self, cfg: Any, model: Any) -> None:
        """Leave the work on training batches to the loader's workers, if there are any."""
        is_also_valid = self.cfg.train_subset in cfg.valid_subset.split(",")
        if model.form == "edits" and cfg.num_workers and not is_also_valid:
            self._trained = model

    def configure_training(self, cfg: Any, model: Any) -> None:
        """Settle the trainer's options. The fixes module calls this before the trainer is built."""
        if cfg.common.bf16:
            self.precision, cfg.common.bf16 = "bf16", False
        on_gpu = torch.cuda.is_available() and not cfg.common.cpu
        if on_gpu and not usable_gpus():
            raise InputError("This build of torch has no kernels for the GPU: give --cpu.")
        # fairseq's --fp16 hands the optimiser flat copies of the weights, and Muon needs matrices.
        if cfg.common.fp16 and cfg.optimizer._name == "muon":
            self.precision, cfg.common.fp16, cfg.common.memory_efficient_fp16 = "fp16", False, False
        if on_gpu and (cfg.common.amp or cfg.common.fp16):
            self.precision = "fp16"
        if is_free := self.precision == "auto" and not on_gpu:
            width = getattr(cfg.model, "encoder_embed_dim", _BF16_WIDTH)
            self.precision = "fp32" if width < _BF16_WIDTH else "auto"
        self.precision = choose_precision(self.precision, torch.device("cuda" if on_gpu else "cpu"))
        has_adapters = any(isinstance(each, Adapted) for each in model.modules())
        if is_free and has_adapters and self.precision == "fp32" and has_int8():
            logger.info("the frozen encoder computes in int8")
            model.encoder.quantize(for_training=True)
        # fp16 needs the loss scaling of fairseq's --amp.
        cfg.common.amp = on_gpu and self.precision == "fp16" and not cfg.common.fp16
        logger.info(f"computing in {self.precision} on {'CUDA' if on_gpu else 'the CPU'}")
        if cfg.checkpoint.best_checkpoint_metric == "f05":
            cfg.checkpoint.maximize_best_checkpoint_metric = True

    def train_step(
        self,
        sample: Sample,
        model: Any,
        criterion: Any,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> tuple[Tensor, int, dict[str, Any]]:
        model.train()
        model.set_num_updates(update_num)
        if not self._trained:
            sample = self._prepared(model, sample)
        if rate := self.cfg.source_word_dropout:
            net_input = sample["net_input"]
            net_input["src_tokens"] = drop_words(
                net_input["src_tokens"], self.vocabularies.source, rate
            )
            for of_whole_words, key in ((net_input, "inputs"), (sample, "forms")):
                of_whole_words.pop(key, None)
        with training_autocast(self.precision, model):
            loss, sample_size, log = criterion(model, sample)
        optimizer.backward(loss * 0 if ignore_grad else loss)
        return loss, sample_size, log

    def valid_step(
        self, sample: Sample, model: Any, criterion: Any
    ) -> tuple[Tensor, int, dict[str, Any]]:
        model.eval()
        with torch.no_grad(), autocast(self.precision, model):
            loss, sample_size, log = criterion(model, self._prepared(model, sample))
            return loss, sample_size, {**log, **count_edits(model, self.vocabularies, sample)}

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        log_scores(logging_outputs)

    def build_dataset_for_inference(
        self, src_tokens: Any, src_lengths: Any, constraints: Any = None
    ) -> LanguagePairDataset:
        dataset = super().build_dataset_for_inference(src_tokens, src_lengths, constraints)
        dataset.left_pad_source = False
        return dataset

    def build_bpe(self, args: Any) -> Any:
        if bpe := super().build_bpe(args):
            return bpe
        return (
            Subwords(self.vocabularies.source) if self.vocabularies.source.subword_model else None
        )

    def build_generator(self, models: list[Any], args: Any, **options: Any) -> Any:
        if len({model.form for model in models}) > 1:
            raise InputError("--path mixes models of the text form and the edits form.")
        if models[0].form == "edits":
            if getattr(args, "score_reference", False):
                raise InputError("--score-reference needs a model of the text form.")
            ours = {"vocabulary": self.vocabularies.target, "nbest": args.nbest}
            return super().build_generator(models, args, EditsGenerator, ours)
        generator = super().build_generator(models, args, **options)
        if (getattr(args, "max_len_a", 0), getattr(args, "max_len_b", 200)) == (0, 200):
            generator.max_len_a = 1  # fairseq's default would cut every output at 200 pieces
        return generator

    def inference_step(
        self, generator: Any, models: list[Any], sample: Sample, **options: Any
    ) -> Any:
        with autocast(self.precision, models[0]):
            return super().inference_step(generator, models, sample, **options)
