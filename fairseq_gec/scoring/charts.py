"""The geometry of the report's line charts. report.html draws them as SVG."""

import math
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass
class Axis:
    title: str
    ticks: list[float]

    @classmethod
    def over(cls, title: str, values: list[float]) -> Axis:
        """About five round ticks that span the values."""
        low, high = min(values), max(values)
        rough = (high - low or abs(high) or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        return cls(title, [round(step * n, 10) for n in range(first, last + 1)])

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class LineChart:
    def __init__(
        self, title: str, x_title: str, y_title: str, lines: dict[str, dict[str, Point]]
    ) -> None:
        """`lines` has each line's points under their labels."""
        self.title, self.lines = title, lines
        xs, ys = zip(*(point for line in lines.values() for point in line.values()), strict=True)
        self.x, self.y = Axis.over(x_title, list(xs)), Axis.over(y_title, list(ys))
