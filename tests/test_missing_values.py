import netCDF4
import numpy as np
import pytest
import xarray as xr

# The slow ball stops after 1.4 v / (g crr) = 0.143 s, and the fast one is still rolling.
TEXT = """parameters: {speed: [0.1, 5], crr: 0.1, duration: 2}
record: {every: 0.1}"""


def test_netcdf_masks_what_is_missing(rollsweep):
    with netCDF4.Dataset(rollsweep.file(TEXT)) as file:
        assert file["stop_time"][:].mask.tolist() == [False, True]
        assert file["stop_time"][:].mean() == pytest.approx(1.4 * 0.1 / 0.981, rel=0.02)
        assert file["trajectory/x"][:, -1].mask.tolist() == [True, False]
        assert "_FillValue" not in file["speed"].ncattrs()


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_keeps_whole_numbers_and_can_save_again(rollsweep, engine):
    data = xr.load_dataset(rollsweep.file(TEXT), engine=engine)
    assert (data.status.dtype, data.steps.dtype) == (np.int8, np.int64)
    assert data.stop_time.isnull().values.tolist() == [False, True]
    data.to_netcdf(rollsweep.folder / "again.nc", engine=engine)
    assert xr.load_dataset(rollsweep.folder / "again.nc").equals(data)
