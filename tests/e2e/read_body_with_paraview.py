"""Run by pvpython: prints as JSON what ParaView integrates in a snapshot and in a surface."""

import json
import sys

from paraview import servermanager, simple


def integrals(path: str) -> dict[str, float]:
    data = servermanager.Fetch(simple.IntegrateVariables(Input=simple.OpenDataFile(path)))
    cells = data.GetCellData()
    arrays = [cells.GetArray(number) for number in range(cells.GetNumberOfArrays())]
    return {array.GetName(): array.GetTuple(0)[0] for array in arrays}


if __name__ == "__main__":
    print(json.dumps([integrals(path) for path in sys.argv[1:]]))
