"""What the stages return."""
from pathlib import Path
from typing import NamedTuple


class AgedFiles(NamedTuple):
    surface_map: Path
    thickness_map: Path
    picture: Path | None
    glb: Path | None


class Fitted(NamedTuple):
    recipe: Path
    """Or the thickness map, if the output is one."""
    picture: Path | None
    years: float
    parameters: dict[str, str]
    """Those that the search moved, as `set` takes them."""
    colours: float
    """The mean ΔE76 between the two distributions of colour."""
    pattern: float
    """1 is the same: the correlation of lightness by place, or for a photograph the likeness of contrast by size."""
