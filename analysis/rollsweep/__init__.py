"""Rolling friction in the Open Dynamics Engine. Each function calls the program `rollsweep`, which
does all the physics, units and checking."""

import rollsweep_figures  # noqa: F401  # it sets up HDF5, before xarray loads that

from .files import plot, save, summary, verify
from .measurements import calibrate, fit
from .program import ExperimentError, RollsweepError, RollsweepFinding, RollsweepNote
from .reading import findings, open
from .sweeps import run

__all__ = [
    "ExperimentError",
    "RollsweepError",
    "RollsweepFinding",
    "RollsweepNote",
    "calibrate",
    "findings",
    "fit",
    "open",
    "plot",
    "run",
    "save",
    "summary",
    "verify",
]
