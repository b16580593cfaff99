"""The models that a user names, as one corrector of sentences.

Models that share a dictionary and a form average their probabilities. Others vote by edit.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from fairseq_gec.decoding.model_names import is_transformers_model
from fairseq_gec.decoding.settings import CorrectConfig, correct_config
from fairseq_gec.decoding.voter import Scored, Sentence, Voter, best_distinct
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit, apply_to_words

Models = str | Path | Sequence[str | Path]


class Committee:
    def __init__(self, voters: Sequence[Voter], config: CorrectConfig) -> None:
        self.voters, self.config = voters, config
        known = {voter.language.code: voter.language for voter in voters if voter.language.alphabet}
        if len(known) > 1:
            raise InputError(f"The models are for different languages: {' and '.join(known)}.")
        self.language = next(iter(known.values()), voters[0].language)

    @classmethod
    def load(
        cls, models: Models, overrides: Sequence[str] = (), language: Language | None = None
    ) -> "Committee":
        """Each voter has the settings stored with it, under the same overrides.

        `language` is for a Hugging Face model that names none, and stands beside none that does.
        """
        names = [models] if isinstance(models, str | Path) else list(models)
        if not names:
            raise InputError("Name at least one model.")
        voters: list[Voter] = []
        configs = []
        # Each kind of model takes seconds to import.
        if own := [name for name in names if not is_transformers_model(name)]:
            from fairseq_gec.decoding.ensemble import Ensemble
            from fairseq_gec.decoding.fairseq_voter import FairseqVoter

            for ensemble in Ensemble.load_groups(own):
                configs.append(correct_config(ensemble.decode, overrides))
                voters.append(FairseqVoter(ensemble, configs[-1].decode))
        for name in filter(is_transformers_model, names):
            from fairseq_gec.baseline.voter import load_voter

            default = voters[0].language if voters else language
            voter, config = load_voter(str(name), overrides, default)
            voters.append(voter)
            configs.append(config)
        return cls(voters, configs[0])

    def best(self, sentences: Sequence[Sentence]) -> list[list[Edit]]:
        edits = self._voted(sentences)
        changed = [i for i, of_sentence in enumerate(edits) if of_sentence]
        for _ in range(self.config.decode.passes - 1):
            corrected = [apply_to_words(sentences[i], edits[i]) for i in changed]
            again = zip(changed, corrected, self._voted(corrected), strict=True)
            changed = []
            for i, words, further in again:
                if further:
                    edits[i] = _composed(sentences[i], edits[i], words, further)
                    changed.append(i)
        return edits

    def _voted(self, sentences: Sequence[Sentence]) -> list[list[Edit]]:
        ballots = [voter.best(sentences) for voter in self.voters]
        return ballots[0] if len(ballots) == 1 else list(map(majority, zip(*ballots, strict=True)))

    def nbest(
        self, sentences: Sequence[Sentence], count: int, beam: bool = False
    ) -> list[list[Scored]]:
        lists = zip(*(voter.nbest(sentences, count, beam) for voter in self.voters), strict=True)
        return [
            each[0] if len(each) == 1 else best_distinct(_pooled(each), count) for each in lists
        ]

    def likelihoods(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[list[float]]:
        """For each source and target, the log-probability of each target token and of the end."""
        if len(self.voters) == 1:
            return self.voters[0].likelihoods(pairs)
        of_pairs = zip(*(voter.likelihoods(pairs) for voter in self.voters), strict=True)
        return [list(map(fmean, zip(*each, strict=True))) for each in of_pairs]


def majority(ballots: Sequence[list[Edit]]) -> list[Edit]:
    """The edits that over half of the voters make. Any two share a voter, so none overlap."""
    votes: dict[tuple[int, int, str], list[float]] = defaultdict(list)
    for edits in ballots:
        for key, confidence in {edit[:3]: edit.confidence for edit in edits}.items():
            votes[key].append(confidence)
    won = (Edit(*key, fmean(each)) for key, each in votes.items() if 2 * len(each) > len(ballots))
    return sorted(won, key=lambda edit: edit[:2])


def _pooled(lists: Sequence[list[Scored]]) -> list[Scored]:
    """A correction's probability is its mean over the voters, of which some may not list it."""
    pooled: dict[tuple[object, ...], list[Scored]] = defaultdict(list)
    for option in (option for options in lists for option in options):
        pooled[tuple(edit[:3] for edit in option.edits)].append(option)
    options = []
    for same in pooled.values():
        top = max(each.score for each in same)
        mean = sum(math.exp(each.score - top) for each in same) / len(lists)
        options.append(Scored(top + math.log(mean), same[0].edits))
    return options


def _composed(
    source: Sentence, first: list[Edit], middle: Sentence, later: list[Edit]
) -> list[Edit]:
    """Two passes' edits as edits of the source. A new one is as sure as its least sure step."""
    known = {edit[:3]: edit.confidence for edit in first}
    least = min(edit.confidence for edit in later)
    edits = word_edits(source, apply_to_words(middle, later))
    return [edit._replace(confidence=known.get(edit[:3], least)) for edit in edits]
