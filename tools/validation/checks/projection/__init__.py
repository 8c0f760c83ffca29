"""The checks of the incompressible solver."""
