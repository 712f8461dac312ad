"""Units that the user chose. A figure's numbers stay in SI, and only its ticks are converted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.ticker import FixedLocator, Formatter, Locator

SYMBOLS = {"1": "", "degree": "°", "deg": "°", "deg/s": "°/s", "um": "µm", "us": "µs", "ug": "µg"}


@dataclass(frozen=True)
class Unit:
    symbol: str
    size: float = 1
    is_slope: bool = False

    @property
    def text(self) -> str:
        if " " in self.symbol:
            return self.symbol
        return (
            SYMBOLS.get(self.symbol, self.symbol)
            .replace("^2", "²")
            .replace("^3", "³")
            .replace("*", "·")
        )

    def shown(self, values: Any) -> Any:
        values = np.asarray(values, dtype=float)
        return (np.tan(np.radians(values)) if self.is_slope else values) / self.size

    def stored(self, values: Any) -> Any:
        values = np.asarray(values, dtype=float) * self.size
        return np.degrees(np.arctan(values)) if self.is_slope else values

    def written(self, value: float, form: str = ".4g") -> str:
        return f"{float(self.shown(value)):{form}}{' ' * (self.text not in ('', '°'))}{self.text}"


def unit_of(variable: xr.DataArray) -> Unit:
    return Unit(**variable.attrs.get("shown", {"symbol": str(variable.attrs.get("units", "1"))}))


class AxisInUnit:
    """What matplotlib's own locators and formatters see in place of the axis."""

    def __init__(self, axis: Any, unit: Unit) -> None:
        self.real, self.unit = axis, unit

    def get_view_interval(self) -> Any:
        ends = self.real.get_view_interval()
        return self.unit.shown(np.clip(ends, -89, 89) if self.unit.is_slope else ends)

    def get_minpos(self) -> Any:
        return self.unit.shown(self.real.get_minpos())

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "real"), name)


class TicksInUnit(Locator):  # type: ignore[misc]  # matplotlib 3.6 has no types
    def __init__(self, usual: Any, unit: Unit) -> None:
        self.usual, self.unit = usual, unit

    def __call__(self) -> Any:
        return self.unit.stored(self.usual())

    def nonsingular(self, low: float, high: float) -> Any:
        return self.usual.nonsingular(low, high)


class LabelsInUnit(Formatter):  # type: ignore[misc]  # matplotlib 3.6 has no types
    def __init__(self, usual: Any, unit: Unit) -> None:
        self.usual, self.unit = usual, unit

    def set_locs(self, places: Any) -> None:
        self.usual.set_locs(self.unit.shown(places))

    def __call__(self, place: float, number: int | None = None) -> Any:
        return self.usual(float(f"{float(self.unit.shown(place)):.14g}"), number)

    def get_offset(self) -> Any:
        return self.usual.get_offset()


def tick_in(axis: Any, unit: Unit) -> None:
    """Ticks that were placed by hand have their labels already, and panels share theirs."""
    if unit.size == 1 or isinstance(axis.get_major_locator(), (FixedLocator, TicksInUnit)):
        return
    for kind in ("major", "minor"):
        for part, wrapper in (("locator", TicksInUnit), ("formatter", LabelsInUnit)):
            usual = getattr(axis, f"get_{kind}_{part}")()
            getattr(axis, f"set_{kind}_{part}")(wrapper(usual, unit))
            usual.set_axis(AxisInUnit(axis, unit))
