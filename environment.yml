# For machines without root:
#
#     conda env create -f environment.yml && conda activate rollsweep
#     make install PREFIX="$CONDA_PREFIX"
name: rollsweep
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - make
  - pkg-config
  - libode=0.16.6
  - gsl>=2.7
  - hdf5
  - yaml
  - jansson
  - zlib
  - python>=3.10
  - xarray
  - netcdf4
  - matplotlib-base
