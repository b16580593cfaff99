import pytest
import torch

from fairseq_gec.assessment.rerankers import Candidate
from fairseq_gec.assessment.rerankers.comet import Comet
from fairseq_gec.assessment.rerankers.masked_lm import MaskedLm
from fairseq_gec.hub import import_transformers

CANDIDATES = [Candidate("a b c", hypothesis, "a d c") for hypothesis in ("a e c", "a b c", "a d c")]


def test_comets_command_gets_the_three_sentences(comet_command):
    assert Comet("any", str(comet_command), 0).orders([CANDIDATES])[0][0] == 2


def test_a_masked_language_model_prefers_the_likelier_words(tmp_path):
    transformers = import_transformers()
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{letter}" for letter in "abcde"), "<mask>"]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces), intermediate_size=8, **sizes)
    model = transformers.XLMRobertaForMaskedLM(config)
    model.lm_head.bias.data[-3:-1] = torch.tensor([5.0, -5.0])  # of d and e
    for each in (model, tokenizer):
        each.save_pretrained(tmp_path)
    scores = MaskedLm(str(tmp_path), 12, 100).scores(CANDIDATES)
    assert scores == pytest.approx([-5, 0, 5], abs=0.5)
