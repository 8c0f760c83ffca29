"""Run by pvpython: prints as JSON what ParaView finds in a snapshot series, at each time."""

import json
import sys
from typing import Any

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def integrals(source: Any, time: float) -> dict[str, Any]:
    integrator = simple.IntegrateVariables(Input=source)
    integrator.UpdatePipeline(time)
    data = servermanager.Fetch(integrator).GetCellData()
    return {name: vtk_to_numpy(data.GetArray(name))[0].tolist() for name in ("density", "Volume")}


def visible_cells(source: Any, time: float) -> Any:
    """Their centres, with their values."""
    # Merge Blocks takes no AMR mesh, but takes what Threshold makes of one.
    cells = simple.Threshold(Input=source, Scalars=["CELLS", "density"])
    cells.LowerThreshold, cells.UpperThreshold = -1e30, 1e30
    centres = simple.CellCenters(Input=simple.MergeBlocks(Input=cells))
    centres.UpdatePipeline(time)
    return servermanager.Fetch(centres)


def describe(reader: Any, time: float) -> dict[str, Any]:
    cells = visible_cells(reader, time)
    velocity = vtk_to_numpy(cells.GetPointData().GetArray("velocity"))
    position = vtk_to_numpy(cells.GetPoints().GetData())
    return {
        "time": time,
        "cells": cells.GetNumberOfPoints(),
        "bounds": reader.GetDataInformation().GetBounds(),
        "density_range": reader.CellData["density"].GetRange(),
        "velocity_minus_position": float(np.abs(velocity - position).max()),
        **integrals(reader, time),
    }


if __name__ == "__main__":
    series = simple.OpenDataFile(sys.argv[1])
    print(json.dumps([describe(series, time) for time in series.TimestepValues]))
