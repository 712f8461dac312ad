"""How every figure looks, and how it becomes bytes that are the same each time."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
import xarray as xr
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text

from .units import unit_of

# Okabe and Ito's colours, which readers with colour-blindness can tell apart.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"]
MARKERS = "osD^vPX"
DASHES = ["-", (0, (4, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.5)), (0, (8, 3))]
DASHES += [(0, (4, 1.5, 1, 1.5, 1, 1.5)), (0, (2, 4))]
SEQUENTIAL = "viridis"
GREY = "#555555"

SETTINGS = {
    "font.size": 10,
    "agg.path.chunksize": 20000,  # a longer line that keeps turning would overflow the renderer
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 2.8,  # enough to show a pattern of dashes
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # TrueType: journals refuse Type 3
    "ps.fonttype": 42,
    "svg.fonttype": "path",  # outlines, so that a reader needs no font
    "svg.hashsalt": "rollsweep",
}
# By this name the program knows a figure that it may replace. A date would change the bytes.
MAKER = f"rollsweep, with Matplotlib {matplotlib.__version__}"
METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": MAKER},
    "svg": {"Creator": MAKER, "Date": None},
    "pdf": {"Creator": MAKER, "CreationDate": None},
}


class FigureNote(UserWarning):
    """What the user should know about a figure that is drawn all the same."""


def note(words: str) -> None:
    warnings.warn(words, FigureNote, stacklevel=2)


class Page(Figure):  # type: ignore[misc]  # matplotlib 3.6 has no types
    """A figure whose legend is placed last, once it has its size."""

    def __init__(self) -> None:
        super().__init__(figsize=(7, 4.4), layout="constrained")
        FigureCanvasAgg(self)  # to measure text
        self.keys: list[Any] = []
        self.key_title: str | None = None
        self.remarks: list[str] = []  # for the caption


def note_missing_letters(figure: Figure) -> None:
    known = get_font(findfont("DejaVu Sans")).get_charmap()
    for text in figure.findobj(Text):
        words = " ".join(text.get_text().split())
        if missing := "".join(dict.fromkeys(each for each in words if ord(each) not in known)):
            note(f"the font has no letters for '{missing}' in '{words}'; they are drawn as boxes")


@contextmanager
def house_style() -> Iterator[None]:
    """Sets aside the user's matplotlibrc, which would change the bytes."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # NumPy on NaN, which is ordinary here
        warnings.filterwarnings("ignore", "Glyph .* missing")  # note_missing_letters() tells it
        yield


def render(figure: Figure, extension: str, dpi: int | None = None) -> bytes:
    """Render a figure once only: each time moves its layout a little further."""
    buffer = io.BytesIO()
    if not isinstance(figure, Page):
        note_missing_letters(figure)
    figure.savefig(buffer, format=extension, metadata=METADATA[extension], dpi=dpi)
    return buffer.getvalue()


def literal(text: str, width: int = 75, lines: int = 3) -> str:
    """Users' text, wrapped. Between two dollar signs, matplotlib would read it as TeX."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, width, max_lines=lines).replace("$", r"\$")


def label(variable: xr.DataArray, absolute: bool = False, with_unit: bool = True) -> str:
    name, unit = variable.attrs.get("long_name", variable.name), unit_of(variable).text
    name = f"|{name}|" if absolute else name
    return literal(f"{name} ({unit})" if unit and with_unit else str(name))


def is_text(variable: xr.DataArray) -> bool:
    return variable.dtype.kind in "OUS"


def value_text(variable: xr.DataArray) -> str:
    """Of a coordinate with one value."""
    if is_text(variable):
        return literal(str(variable.item()))
    return unit_of(variable).written(variable.item())


def colours(count: int) -> list[Any]:
    if count <= len(PALETTE):
        return PALETTE[:count]
    return list(matplotlib.colormaps[SEQUENTIAL](np.linspace(0, 0.9, count)))


def say_empty(axes: Any) -> None:
    axes.text(0.5, 0.5, "no world has a value", ha="center", color=GREY, transform=axes.transAxes)
