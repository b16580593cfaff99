import hashlib
import json
import shutil

import pytest
from commands import run

from fairseq_gec import InputError
from fairseq_gec.text.tokenizers import TokenizerConfig, build_tokenizer

TEXT = "Ми купили м'ясо, хліб і молоко. Вони пішли додому!"
SENTENCES = ["Ми купили м'ясо , хліб і молоко .", "Вони пішли додому !"]


@pytest.mark.parametrize("name", ["lossless", "moses", "stanza"])
def test_sentences_of_tokens_with_offsets(name, stanza_model):
    tokenizer = build_tokenizer(TokenizerConfig(name, str(stanza_model)), "uk", [])
    sentences, blank = tokenizer.sentences([TEXT, " "])
    assert [" ".join(token.text for token in each) for each in sentences] == SENTENCES
    assert all(TEXT[t.start : t.end] == t.text for each in sentences for t in each)
    assert blank == []


def test_moses_normalises_punctuation_and_does_not_escape():
    moses = build_tokenizer(TokenizerConfig("moses"), "uk", [])
    assert moses.normalize("„так“ — ні …") == '"так" — ні ...'
    assert [token.text for token in moses.tokens('"за\u0301мок" & [1]')] == (
        ['"', "за́мок", '"', "&", "[", "1", "]"]
    )


def test_missing_stanza_model_is_named():
    with pytest.raises(InputError, match="absent.pt"):
        build_tokenizer(TokenizerConfig("stanza", "absent.pt"), "uk", [])


def test_stanza_reuses_what_it_has_downloaded(stanza_model, tmp_path):
    (folder := tmp_path / "uk/tokenize").mkdir(parents=True)
    shutil.copy(stanza_model, folder / "toy.pt")
    model = {"toy": {"md5": hashlib.md5(stanza_model.read_bytes()).hexdigest()}}
    packages = {"default": {"tokenize": "toy"}}
    index = {
        "url": "none",
        "uk": {"tokenize": model, "packages": packages, "lang_name": "Ukrainian"},
    }
    (tmp_path / "resources.json").write_text(json.dumps(index))
    # With no address for its index, any download fails before it reaches a network.
    offline = {"STANZA_RESOURCES_DIR": str(tmp_path), "STANZA_RESOURCES_URL": "none"}
    arguments = "corrupt", "--language", "uk", "tokenizer=stanza", "noise=letters"
    assert "хліб ." in run("fairseq-gec", *arguments, stdin="Ми купили хліб.", env=offline).stdout
