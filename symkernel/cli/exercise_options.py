"""The options of the exercise command. Importing this must stay cheap, since --help waits for it."""

from argparse import ArgumentParser


def add_exercise_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "topic",
        metavar="TOPIC",
        help="projection, norms, ensembles, ridge, kernel or misprint; or a template, FILE.toml",
    )
    parser.add_argument("--seed", type=int, default=0, help="fixes the variants (default: 0)")
    parser.add_argument(
        "--max-denominator",
        type=int,
        metavar="N",
        help="in all of a topic (default: 12), or in a template's answers (50)",
    )
    writing = parser.add_argument_group("writing sheets")
    writing.add_argument("--variants", type=int, metavar="N", help="how many, one to a page (default: 1)")
    writing.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .tex, .md or .pdf file, or .xml for Moodle (default: a new TOPIC.pdf)",
    )
    writing.add_argument("--solutions", metavar="OUT", help="the file of solutions (default: beside the sheets)")
    writing.add_argument("--key", metavar="OUT", help="the .json file that marking needs (default: beside the sheets)")
    marking = parser.add_argument_group("marking, with the seed and the denominator that made the sheets")
    marking.add_argument("--variant", type=int, metavar="K", help="the number on the student's sheet")
    marking.add_argument("--answer", action="append", metavar="PART=TEXT", help="such as 'c=1 + x/2'; may be repeated")
