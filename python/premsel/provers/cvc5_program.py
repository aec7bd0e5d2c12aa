"""The `cvc5` wheel has no program, so this stands in for one: `[--OPTION[=VALUE]]... FILE`.

It starts once for each attempt. So it imports nothing of premsel.
"""

import os
import sys

import cvc5  # type: ignore[import-untyped]


def main() -> None:
    *options, problem = sys.argv[1:]
    solver = cvc5.Solver(cvc5.TermManager())
    for option in options:
        name, _, value = option.removeprefix("--").partition("=")
        solver.setOption(name.removeprefix("no-"), value or str(not name.startswith("no-")).lower())
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, problem)
    while not (command := parser.nextCommand()).isNull():
        print(command.invoke(solver, parser.getSymbolManager()), end="", flush=True)
    # Freeing the solver's memory can take as long as the proof.
    os._exit(0)


if __name__ == "__main__":
    main()
