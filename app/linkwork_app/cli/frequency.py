"""Write the frequency response as CSV."""

import argparse

from linkwork import Mechanism
from linkwork.formats.disk import naming
from linkwork.linear.gauges import GAUGED
from linkwork.model.linkage import Linkage
from linkwork.vibration import Model
from linkwork_app.cli.opening import add_file, opened
from linkwork_app.cli.output import add_table, require_replaceable, write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser, settable=True)
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        help="road, ground, what a force acts on, or 'unbalance on NAME'",
    )
    add("--of", choices=GAUGED, default=GAUGED[0], help="(default: displacement)")
    add("--hz", type=float, nargs="+", metavar="F", help="(default: across the modes)")
    add_table(parser)


def run(arguments: argparse.Namespace) -> int:
    document = opened(arguments)
    require_replaceable(arguments)
    with naming(arguments.file):
        model = Mechanism(document) if isinstance(document, Linkage) else Model(document)
        table = model.frequency_response(arguments.source, arguments.hz, arguments.of).table()
    write_table(arguments, table)
    return 0
