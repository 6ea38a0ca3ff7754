"""The press of docs/machines.md, as it meets its work."""

from pathlib import Path

from linkwork_app.cli import main
from linkwork_resources import example

IMAGE = Path(__file__).parents[1] / "images" / "machines-press.png"

main(
    [
        "export",
        *map(str, (example("crank-press"), IMAGE)),
        "--time",
        "1.19",
        "--plots",
        "--size",
        "1200x800",
    ]
)
