"""List the natural modes of a vibration model, or of a linkage at rest."""

import argparse

from linkwork import Mechanism
from linkwork.dynamics.linear import assumptions
from linkwork.formats.disk import naming
from linkwork.linear.modes import mode_table, modes_json
from linkwork.model.linkage import Linkage
from linkwork.vibration import Model
from linkwork_app.cli.opening import add_file, add_json, opened, tell
from linkwork_app.cli.printing import print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser, settable=True)
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    document = opened(arguments)
    with naming(arguments.file):
        if isinstance(document, Linkage):
            found = Mechanism(document).modes()
            table = mode_table(found)
            tell(arguments.file, assumptions(document))
        else:
            model = Model(document)
            found, table = model.modes(), model.mode_table()
            tell(arguments.file, model.assumptions)
    if arguments.json:
        print_json(modes_json(found))
    else:
        print_table(table)
    return 0
