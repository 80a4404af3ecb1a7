"""The options of the plot command. Importing this must stay cheap, since --help waits for it."""

from argparse import ArgumentParser

_ALONG_A_LINE = ("over", "samples", "along", "at")
# Each kind of plot, with the options that it takes.
KINDS = {
    "fit": (*_ALONG_A_LINE, "noise"),
    "ensemble": _ALONG_A_LINE,
    "functions": _ALONG_A_LINE,
    "sides": ("over", "samples", "against", "scale"),
    "loss": ("bounds", "scale"),
    "asymptotics": ("illustration",),
}


def add_plot_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the plot").add_argument
    add("-o", "--output", metavar="OUT", required=True, help="a .png, .pdf or .svg file")
    add("--kind", choices=KINDS, help="what to draw (default: whatever suits the problem and the options)")
    add("--notation", action="append", metavar="NAME=LATEX", help="your own symbol for a name, in the labels")
    add("--over", nargs=2, metavar=("LOW", "HIGH"), help="the horizontal range")
    add("--samples", type=int, metavar="N", help="the least number of places in that range")
    add("--along", metavar="INPUT", help="of several inputs, the one to vary, by name or number (default: the first)")
    add("--at", nargs="+", metavar="NUMBER", help="a point that holds the other inputs (default: their medians)")
    add("--noise", action="store_true", default=None, help="fit: also the band for a new, noisy outcome")
    add("--against", metavar="SYMBOL", help="sides: the symbol to vary (default: the ridge)")
    add("--bounds", nargs="*", metavar="BOUND", help="loss: any of multiplicative, clipped, kaar (default: first two)")
    add("--scale", choices=("linear", "log"), help="sides, loss: the vertical scale (default: by the values)")
    add("--illustration", metavar="NAME", help="asymptotics: the one to draw (default: all)")
