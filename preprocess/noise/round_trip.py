"""Words that came back from a round trip in a word's place (Palma Gomez et al. 2023)."""

from dataclasses import dataclass

from fairseq_gec.errors import InputError
from fairseq_gec.preprocess.confusion.round_trip_sets import Filters
from fairseq_gec.preprocess.confusion.round_trips import RoundTripConfig
from fairseq_gec.preprocess.confusion.sets import read_words
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate, word_by_word


@dataclass
class RoundTripNoise:
    rate: float
    path: str | None
    translations: str | None
    translate: RoundTripConfig
    filters: Filters

    def __post_init__(self) -> None:
        check_rate("round_trip.rate", self.rate)

    def prepare(self, materials: Materials) -> Corrupt:
        if self.path is None:
            raise InputError(
                "Set noise.round_trip.path= to confusion sets; "
                "`fairseq-gec run corpus noise=round_trip` builds them."
            )
        return word_by_word(self.rate, read_words(self.path).draw)
