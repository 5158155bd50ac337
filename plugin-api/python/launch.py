"""Runs a Python bot or game for the arena, with the helpers imported from memory.

    python3 -c "import os;exec(os.environ['ARENA_LAUNCH'])" TARGET

ARENA_LAUNCH holds this source, and ARENA_SOURCE_<name> that of each helper. TARGET is the absolute
path of a script, or the name of a helper.
"""

# Only modules that Python has loaded already, since the working folder is still on the path.
import os
import sys

PREFIX = "ARENA_SOURCE_"

Module = type(sys)


class Helpers:
    """Finds and loads the helpers, ahead of any copy beside the script."""

    def __init__(self) -> None:
        names = [name for name in os.environ if name.startswith(PREFIX)]
        # Decoded here, so that the locale does not matter.
        self.sources = {n[len(PREFIX) :]: os.fsencode(os.environ.pop(n)).decode() for n in names}
        self.clean_path = list(sys.path)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        return type(sys.__spec__)(name, self) if name in self.sources else None  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        name = vars(module)["__name__"]
        file = vars(module)["__file__"] = f"<arena>/{name}.py"
        # A random.py beside the script must not stand in for the one that a helper imports.
        path, sys.path = sys.path, list(self.clean_path)
        try:
            exec(compile(self.sources[name], file, "exec"), vars(module))
        finally:
            sys.path = path

    def get_source(self, name: str) -> str:
        """Gives tracebacks their lines."""
        return self.sources[sys.argv[0] if name == "__main__" else name]


def run_as_main(target: str, helpers: Helpers) -> None:
    main = sys.modules["__main__"] = Module("__main__")
    if target in helpers.sources:
        source, main.__file__ = helpers.sources[target].encode(), f"<arena>/{target}.py"
        vars(main)["__loader__"] = helpers
    else:
        with open(target, "rb") as file:
            source, main.__file__ = file.read(), target
        sys.path.insert(0, os.path.dirname(os.path.realpath(target)))
    vars(main)["__builtins__"] = sys.modules["builtins"]
    exec(compile(source, main.__file__, "exec"), vars(main))


def report(error: Exception) -> str:
    """Prints the traceback from the script on, and sums it up in a line."""
    import traceback

    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    libraries = ("<", os.path.dirname(traceback.__file__) + os.sep)
    frames = traceback.extract_tb(trace)
    places = [(f.filename, f.lineno) for f in frames if not f.filename.startswith(libraries)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        message = error.msg
        places.append((error.filename, error.lineno))
    where = f" (at {os.path.basename(places[-1][0])}:{places[-1][1]})" if places else ""
    return f"{type(error).__name__}: {message}{where}"


def launch() -> None:
    sys.dont_write_bytecode = True
    if sys.path[:1] == [""]:
        del sys.path[0]
    del sys.argv[0]
    os.environ.pop("ARENA_LAUNCH", None)
    helpers = Helpers()
    sys.meta_path.insert(0, helpers)  # type: ignore[arg-type]

    # The protocol gets streams of its own, where the helpers look for them. The script's
    # stdout goes to stderr, and its stdin is empty.
    requests, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    vars(sys)["arena_streams"] = requests, answers
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.dup2(2, 1)
    os.close(empty)

    # Imported now, before the script's folder can hide a standard module.
    import faulthandler
    import json
    import signal

    # The arena sends this before it ends a process that is too slow.
    faulthandler.register(signal.SIGUSR2)

    kind = "game" if "ARENA_GAME_PROTOCOL" in os.environ else "bot"
    __import__(f"arena_{kind}")

    target = sys.argv[0]
    problem = f"{os.path.basename(target)} never calls arena_{kind}.run(Your{kind.title()})"
    try:
        run_as_main(target, helpers)
    except SystemExit as stop:
        if requests.closed:
            raise
        if stop.code:
            problem = f"{os.path.basename(target)} exits before it calls run(): {stop.code}"
    except Exception as error:
        problem = report(error)
        if requests.closed:
            sys.exit(1)
    # A helper's `run` closes the requests as it ends.
    if not requests.closed:
        for _ in requests:
            answers.write(json.dumps({"error": problem}).encode() + b"\n")
            answers.flush()
        sys.exit(1)


if __name__ == "__main__":
    launch()
