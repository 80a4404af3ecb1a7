"""The options of the plot command. Importing this must stay cheap, since --help waits for it."""

from argparse import ArgumentParser


def add_plot_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT")
