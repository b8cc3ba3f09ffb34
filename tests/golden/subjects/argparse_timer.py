# gen-tests: --max-executions 2500
import argparse


def build_parser():
    parser = argparse.ArgumentParser(prog="timer")
    parser.add_argument("-q", "--quiet", action="store_true")
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("start")
    command.add_argument("minutes", type=int)
    command = commands.add_parser("stop")
    command.add_argument("--reason", choices=["done", "abandoned"], default="done")
    return parser


def main(argv=None):
    args = build_parser().parse_args(argv)
    if args.command == "stop":
        return 1 if args.reason == "abandoned" else 0
    if args.minutes > 90:
        return 2
    if not args.quiet:
        print(f"{args.minutes} minutes to go")
    return 0
