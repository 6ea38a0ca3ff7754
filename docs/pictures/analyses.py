"""The pictures of docs/analyses.md and docs/figures.md, as `linkwork export` writes them."""

import shlex
from pathlib import Path

from linkwork_app.cli import main
from linkwork_resources import example

IMAGES = Path(__file__).parents[1] / "images"
PLOT = "--size 900x400 --plot 1"
PICTURES = {
    "analyses-frequency": f"half-car --frequency road --of force --scale dB {PLOT}",
    "analyses-spectrum": f"engine --spectrum amplitude {PLOT}",
    "analyses-response-spectra": f"building-in-an-earthquake --response-spectrum {PLOT}",
    "figures-modes": "subway-car --mode all --size 1100x480 --text-size 130",
}

for picture, command in PICTURES.items():
    name, *options = shlex.split(command)
    assert not main(["export", str(example(name)), str(IMAGES / f"{picture}.png"), *options])
