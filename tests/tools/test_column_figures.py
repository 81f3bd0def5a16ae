"""Which records of a column run go into a mean."""

import numpy as np
import pytest
import xarray as xr

import column_figures


@pytest.mark.parametrize("stamp", [0, 0.5, 1], ids=["start", "middle", "end"])
def test_a_mean_takes_the_periods_between_its_two_hours(tmp_path, stamp):
    starts = 1800.0 * np.arange(8)
    record = {
        "lwp": ("time", 2.0 ** np.arange(8)),
        "time_bnds": (("time", "nv"), np.stack([starts, starts + 1800], axis=1)),
    }
    xr.Dataset(record, {"time": starts + 1800 * stamp}).to_netcdf(tmp_path / "lwp_30m_average.nc")

    assert column_figures.Run(tmp_path).mean("lwp", 1, 3) == (4 + 8 + 16 + 32) / 4
