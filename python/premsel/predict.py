"""`premsel-predict`: the arguments, files and output of CoqHammer's `predict`.

CoqHammer starts it afresh for every query, so it imports nothing but the core.
"""

import os
import signal
import sys

from premsel import _core

_USAGE = """\
Usage: premsel-predict SYMS DEPS SEQ [OPTION]...

Stands in for CoqHammer's predict. SYMS holds the facts' features, DEPS their proofs and SEQ their
order. Each line of standard input is a goal's features, and gets a line of premises.

  -p METHOD  knn (the default), nbayes, mepo, rforest or boost
  -n N       the number of premises (1000)
  -e FILE    instead, predict each theorem in FILE from the facts before it
  -x FILE    save what was learned
  -y FILE    load what -x saved, in place of the three files and the method

For rforest:
  -t N       trees
  -s N       samples in a tree
  -f N       random features that a split is chosen from
  -w X       weight of a premise against that of the theorem that used it
"""
_SELECTORS = {"knn": "knn", "nbayes": "bayes", "mepo": "mepo", "rforest": "forest", "boost": "boost"}


def _parse(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    files, options, rest = [], {}, iter(arguments)
    for argument in rest:
        if not argument.startswith("-"):
            files.append(argument)
        elif len(argument) < 2 or argument[1] not in "pnexytsfw":
            raise _core.InputError(f"unknown option {argument}; -h lists the options")
        elif value := argument[2:] or next(rest, None):
            options[argument[1]] = value
        else:
            raise _core.InputError(f"the option {argument} needs a value")
    if len(files) != 3:
        raise _core.InputError("expected the three files SYMS DEPS SEQ; -h tells more")
    if options.setdefault("p", "knn") not in _SELECTORS:
        raise _core.InputError(f"there is no method `{options['p']}`; choose from {', '.join(_SELECTORS)}")
    return files, options


def _number(options: dict[str, str], letter: str, default: float = 0) -> float:
    try:
        value = (float if letter == "w" else int)(options[letter]) if letter in options else default
    except ValueError:
        value = 0
    if letter in options and not 0 < value < 2**32:
        raise _core.InputError(f"-{letter} needs a number above 0, not `{options[letter]}`")
    return value


def _method(options: dict[str, str], facts: int) -> _core.Method:
    name = _SELECTORS[options["p"]]
    if name == "forest":
        from premsel import selectors

        usual = selectors.forest().settings()
        trees = int(_number(options, "t", usual["trees"]))
        share = _number(options, "s", facts * usual["frequency"] / usual["trees"]) / max(facts, 1)
        settings: selectors.Options = {
            "trees": trees,
            "frequency": max(1, round(trees * min(share, 100))),
        }
        settings["random_features"] = int(_number(options, "f"))
        if "w" in options:
            settings["knn"] = {"premise_weight": _number(options, "w")}
        return selectors.forest(**settings).method()
    return _core.Method(f'{{"{name}": {{}}}}', None, None)


def _evaluate(corpus: _core.Corpus, method: _core.Method, theorems: str, count: int) -> None:
    walk = _core.Walk(_core.Features(corpus, method, False), method, corpus.read_names(theorems), "proofs")
    while walk.remaining():
        for _, _, line in walk.predict(count, True):
            sys.stdout.buffer.write(line[:-1] + (b"\n" if line.endswith(b":\n") else b" \n"))


def _interact(library: _core.Library, count: int) -> None:
    print("Learning done; awaiting your features ...", file=sys.stderr)
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            features = _core.split_features(line.decode("utf-8-sig", "replace"))
        except _core.InputError as error:
            raise _core.InputError(f"<stdin>:{number}: {error}") from None
        [(names, _)] = library.rank([(None, [(feature, 1.0) for feature in features])], count, None, [], [])
        sys.stdout.buffer.write(" ".join([*names, "\n"]).encode())
        sys.stdout.buffer.flush()


def _run(arguments: list[str]) -> None:
    (features, deps, seq), options = _parse(arguments)
    count = int(_number(options, "n", 1000))
    if "x" in options:
        from premsel import outputs

        outputs.refuse_inputs(options["x"], [features, deps, seq, options.get("e"), options.get("y")])
    library = _core.Library.load(options["y"]) if "y" in options else None
    corpus = _core.Corpus.from_lists(seq, features, deps) if library is None else library.corpus()
    method = _method(options, len(corpus)) if library is None else library.method()
    if "e" in options:
        _evaluate(corpus, method, options["e"], count)
    if "x" in options or "e" not in options:
        library = _core.Library(corpus, method) if library is None else library
        if "x" in options:
            library.save(options["x"])
        if "e" not in options:
            _interact(library, count)


def main_with_boost() -> None:
    """`premsel-predict-boost`. CoqHammer passes only its own method names, and the last `-p` counts."""
    sys.argv += ["-p", "boost"]
    main()


def main() -> None:
    # There is nothing to clean up, so these end it at once, as they do CoqHammer's own program.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = 0
    try:
        if "-h" in sys.argv or "--help" in sys.argv:
            print(_USAGE, end="")
        else:
            _run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = 141
    except (_core.InputError, OSError) as error:
        print(f"premsel-predict: {error}", file=sys.stderr)
        status = 2
    # Nothing is left to write, and tidying up would take a tenth of the call.
    os._exit(status)
