"""Corrects tokenised sentences: sources propose, guards drop what is unsafe, and the sure wins."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fairseq_gec.backends.backend import Backend, Scored
from fairseq_gec.backends.loading import Name, load_group, read_groups
from fairseq_gec.correction.averaging import averaged
from fairseq_gec.correction.guards import LONGEST_WORD, Guards, with_users_apostrophe
from fairseq_gec.correction.nbest import best_distinct, pooled
from fairseq_gec.correction.selection import composed, settled, sure, traced
from fairseq_gec.correction.sources.inflection import Inflection
from fairseq_gec.correction.sources.lexicon import Lexicon
from fairseq_gec.correction.sources.model import ModelSource, Part
from fairseq_gec.correction.sources.repairs import Repairs
from fairseq_gec.correction.sources.source import Candidate, Sentence, Source
from fairseq_gec.correction.sources.spelling import Spelling
from fairseq_gec.correction.sources.subject import Subject
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.languages.identification import Identifier
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.languages.orthography.spelling_model import SpellingModel, Suggestion
from fairseq_gec.models.folder import spelling_of
from fairseq_gec.models.names import is_transformers_model
from fairseq_gec.models.settings import DecodeConfig, Settings
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.tokens import CACHED_READINGS, plain

Models = Name | Sequence[Name]
Tokens = Sequence[str]
Wanted = Callable[[Sentence, Candidate], bool]


class Proposals(NamedTuple):
    """For one sentence."""

    sentence: Sentence  # with the forms that the first model expects
    of_models: list[Candidate]
    of_sources: list[list[Candidate]]


class SentenceCorrector:
    def __init__(self, backends: Sequence[Backend], spelling: SpellingModel | None = None) -> None:
        """The first back end's settings rule."""
        known = {each.language.code: each.language for each in backends if each.language.alphabet}
        if len(known) > 1:
            raise InputError(f"The models are for different languages: {' and '.join(known)}.")
        self.language = language = next(iter(known.values()), backends[0].language)
        self.backends, self.config, self.spelling = backends, backends[0].config, spelling
        self.identifier, self._speller = Identifier(language), Speller(language)
        self.models = [ModelSource(backend) for backend in backends]
        self.guards = Guards(language, self.config)
        self.repairs = Repairs(language) if self.config.dictionary_repairs else None
        self.suggestions = Spelling(language, spelling) if spelling and self.repairs else None
        self._sources: list[Source] = list(filter(None, (self.repairs, self.suggestions)))
        if language.morphology:
            self._count = count = (spelling or SpellingModel()).commonness(language)
            self._sources.append(Inflection(language, count, self.models[0].fluency))
            if self.repairs:
                self._sources.append(Subject(language, count))
            if self.config.lexicons:
                self._sources.append(self.lexicon(self.config.lexicons))
        self.word = lru_cache(CACHED_READINGS)(self._word)

    @classmethod
    def load(
        cls, models: Models, settings: Settings, language: Language | None = None
    ) -> SentenceCorrector:
        """`language` is for a Hugging Face model, if neither it nor another model names one."""
        names = [models] if isinstance(models, str | Path) else list(models)
        if not names:
            raise InputError("Name at least one model.")
        groups = read_groups([name for name in names if not is_transformers_model(name)])
        backends = [
            load_group(group, settings.decoding(next(filter(None, (m.decode for m in group)), {})))
            for group in groups
        ]
        for name in filter(is_transformers_model, names):
            require_extra("baseline", f"The Hugging Face model {name}")
            from fairseq_gec.backends.hugging_face import load_hugging_face

            default = backends[0].language if backends else language
            backends.append(load_hugging_face(str(name), settings, default))
        return cls(backends, spelling_of(chain(*groups)))

    def lexicon(self, names: Sequence[str]) -> Lexicon:
        return Lexicon(self.language, names, self._count, self.models[0].fluency)

    def _word(self, token: str) -> str:
        """What a model is shown for a token."""
        word = "_".join((plain(token) or token).split())[:LONGEST_WORD] or "_"
        return self._speller.without_lookalikes(word)

    def read(self, tokens: Tokens) -> Sentence:
        return Sentence(tokens, tuple(map(self.word, tokens)))

    def read_own(self, tokens: Tokens) -> Sentence:
        """One in another language is read as empty."""
        sentence = self.read(tokens)
        is_own = self.identifier.language_of(sentence.words) == self.language.code
        return sentence if is_own else Sentence((), ())

    def best(self, sentences: Sequence[Tokens]) -> list[list[Edit]]:
        return self.edits(list(map(self.read_own, sentences)))

    def nbest(self, sentences: Sequence[Tokens], count: int) -> list[list[Scored]]:
        return self.options(list(map(self.read_own, sentences)), count)

    def edits(
        self, sentences: Sequence[Sentence], is_wanted: Wanted | None = None
    ) -> list[list[Edit]]:
        """For sentences that are known to be in the models' language."""
        edits = self._one_pass(sentences, is_wanted)
        changed = [i for i, of_sentence in enumerate(edits) if of_sentence]
        for _ in range(self.config.passes - 1):
            corrected = [self.read(apply_to_words(sentences[i].tokens, edits[i])) for i in changed]
            again = {
                i: new
                for i, new in zip(changed, self._one_pass(corrected, is_wanted), strict=True)
                if new
            }
            for i, further in again.items():
                edits[i] = list(composed(sentences[i].tokens, edits[i], further))
            changed = list(again)
        return edits

    def _one_pass(
        self, sentences: Sequence[Sentence], is_wanted: Wanted | None
    ) -> list[list[Edit]]:
        return [
            [c.edit for c in self.chosen(each) if not is_wanted or is_wanted(each.sentence, c)]
            for each in self.proposals(sentences)
        ]

    def proposals(self, sentences: Sequence[Sentence]) -> list[Proposals]:
        of_models: list[list[list[Candidate]]] = []
        for model in reversed(self.models):
            candidates, sentences = model.read(sentences)  # the first model's forms stay
            of_models.insert(0, list(map(self._models_own, sentences, candidates, strict=True)))
        mean = averaged(self.backends, sentences, of_models)
        of_sources = [source.propose(sentences) for source in self._sources]
        return [
            Proposals(sentence, mean[i], [each[i] for each in of_sources])
            for i, sentence in enumerate(sentences)
        ]

    def chosen(self, proposals: Proposals, config: DecodeConfig | None = None) -> list[Candidate]:
        """In order. With a `config`, its thresholds stand for the models' own."""
        sentence, of_models, of_sources = proposals

        def sure_edits(candidates: list[Candidate]) -> list[Edit]:
            if not candidates:
                return []
            return self.guards.passed(sentence, sure(sentence, candidates, config or self.config))

        edits = settled(sure_edits(of_models), chain(*map(sure_edits, of_sources)))
        return [traced(edit, chain(*of_sources)) for edit in edits]

    def _models_own(self, sentence: Sentence, candidates: list[Candidate]) -> list[Candidate]:
        return [
            each
            for each in candidates
            if not any(source.knows_better(sentence, each.edit) for source in self._sources)
        ]

    def options(self, sentences: Sequence[Sentence], count: int) -> list[list[Scored]]:
        """Distinct corrections, best first, without the thresholds."""
        _, sentences = self.models[0].read(sentences)
        others = [list[Edit]() for _ in sentences]
        for source in self._sources:
            for i, candidates in enumerate(source.propose(sentences)):
                if isinstance(source, Inflection):  # it proposes even unlikely forms
                    candidates = sure(sentences[i], candidates, self.config)
                others[i] += self.guards.passed(sentences[i], candidates)

        def guard(part: Part, found: list[Candidate]) -> list[Edit]:
            start, end = part.offset, part.offset + len(part.chunk.words)
            inside = (edit for edit in others[part.number] if start <= edit.start < edit.end <= end)
            return settled(self.guards.passed(sentences[part.number], found), inside)

        lists = [model.nbest(sentences, count, guard) for model in self.models]
        return [best_distinct(pooled(each), count) for each in zip(*lists, strict=True)]

    def likelihoods(self, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[list[float]]:
        """For each source and target, the log-probability of each target token and of the end."""
        read = [(self.read(source).words, self.read(target).words) for source, target in pairs]
        first, *others = (backend.likelihoods(read) for backend in self.backends)
        of_pairs = zip(first, *others, strict=True)
        return [list(map(fmean, zip(*each, strict=True))) for each in of_pairs] if others else first

    def respelt(self, token: str) -> Suggestion | None:
        """What the dictionary would make of one word."""
        mended = self.repairs and self.repairs.of_word(token)
        found = (
            (mended, 1.0) if mended else self.suggestions and self.suggestions.of_word(plain(token))
        )
        return (with_users_apostrophe(found[0], [token]), found[1]) if found else None
