"""Figures from rollsweep results files."""

import os

# Results are renamed into place whole, so reading needs no lock, and cluster mounts often have
# none. HDF5 looks at this when it is loaded.
os.environ["HDF5_USE_FILE_LOCKING"] = "FALSE"
