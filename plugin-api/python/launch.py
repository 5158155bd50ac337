"""Runs a Python bot or game for the arena, with the helpers imported from memory.

    python3 -c "import os;exec(os.environ['ARENA_LAUNCH'])" TARGET

ARENA_LAUNCH holds this source, and each ARENA_SOURCE_<number>_<name> a piece of a helper's. TARGET
is the absolute path of a script, or the name of a helper. A script that imports no helper speaks
the protocol by itself, and keeps its stdin and stdout.
"""

# Only modules that Python has loaded already, since the working folder is still on the path.
import os
import sys

PREFIX = "ARENA_SOURCE_"

KIND = "game" if "ARENA_GAME_PROTOCOL" in os.environ else "bot"
HELPER = f"arena_{KIND}"

Module = type(sys)


class Helpers:
    """Finds and loads the helpers, ahead of any copy beside the script."""

    def __init__(self) -> None:
        self.sources: dict[str, str] = {}
        for variable in sorted(it for it in os.environ if it.startswith(PREFIX)):
            # Windows puts the names in capitals. The locale must not matter to the decoding.
            name = variable[len(PREFIX) :].partition("_")[2].lower()
            piece = os.fsencode(os.environ.pop(variable)).decode()
            self.sources[name] = self.sources.get(name, "") + piece
        self.clean_path = list(sys.path)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        return type(sys.__spec__)(name, self) if name in self.sources else None  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        name = vars(module)["__name__"]
        if name == HELPER:
            take_streams()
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


def take_streams() -> None:
    """Gives the protocol streams of its own, where the helpers look for them.

    The script's stdout then goes to stderr, and its stdin is empty.
    """
    if "arena_streams" not in vars(sys):
        vars(sys)["arena_streams"] = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.dup2(2, 1)
        os.close(empty)


def imports_helper(script: object, folder: str) -> bool:
    """Whether the compiled script imports the helper, itself or through the modules beside it.

    The helper is then loaded first, so that it covers all that the script prints, draws and opens.
    """
    import dis
    import types

    unread, folders = [script], [folder]
    seen: set[str] = set()
    while unread:
        if not isinstance(code := unread.pop(), types.CodeType):
            continue
        if HELPER in code.co_names:
            return True
        unread += code.co_consts
        imports = (dis.opmap["IMPORT_NAME"], dis.opmap["IMPORT_FROM"])
        if not any(opcode in imports for opcode in code.co_code[::2]):
            continue
        names = [it.argval for it in dis.get_instructions(code) if it.opcode in imports]
        for name in filter(None, ".".join(names).split(".")):
            for path in sorted({os.path.join(it, name) for it in folders} - seen):
                seen.add(path)
                if os.path.isdir(path):
                    folders.append(path)
                    path = os.path.join(path, "__init__")
                try:
                    with open(f"{path}.py", "rb") as file:
                        unread.append(compile(file.read(), file.name, "exec"))
                except (OSError, SyntaxError, ValueError):
                    pass
    return False


def run_as_main(target: str, helpers: Helpers) -> None:
    main = Module("__main__")
    if is_bridge := target in helpers.sources:
        source, main.__file__ = helpers.sources[target].encode(), f"<arena>/{target}.py"
        vars(main)["__loader__"] = helpers
    else:
        with open(target, "rb") as file:
            source, main.__file__ = file.read(), target
    try:
        code = compile(source, main.__file__, "exec")
    except (SyntaxError, ValueError):
        take_streams()
        raise
    folder = os.path.dirname(os.path.realpath(target))
    if is_bridge or imports_helper(code, folder):
        __import__(HELPER)
    elif "ARENA_SEED" in os.environ:
        __import__("random").seed(int(os.environ["ARENA_SEED"]))
    if not is_bridge:
        sys.path.insert(0, folder)
    vars(main)["__builtins__"] = sys.modules["builtins"]
    sys.modules["__main__"] = main
    exec(code, vars(main))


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

    # Imported now, before the script's folder can hide a standard module.
    import contextlib
    import faulthandler
    import json
    import signal

    # The helpers answer through it. Its number would mean another file to a child of the script.
    if descriptor := int(os.environ.pop("ARENA_MAILBOX", 0)):
        with contextlib.suppress(ImportError, OSError):
            vars(sys)["arena_mailbox"] = __import__("mmap").mmap(descriptor, 0)
        os.close(descriptor)

    # The arena sends this before it ends a process that is too slow.
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: faulthandler.dump_traceback(all_threads=False))
    else:
        faulthandler.register(signal.SIGUSR2)

    def is_waited_for() -> bool:
        """Whether the streams are a helper's, whose `run` has not closed them as it ended."""
        return "arena_streams" in vars(sys) and not vars(sys)["arena_streams"][0].closed

    target, field = sys.argv[0], "error"
    problem = f"{os.path.basename(target)} never calls {HELPER}.run(Your{KIND.title()})"
    try:
        run_as_main(target, helpers)
    except SystemExit as stop:
        if not is_waited_for():
            raise
        if stop.code:
            problem = f"{os.path.basename(target)} exits before it calls run(): {stop.code}"
    except Exception as error:
        problem = report(error)
        if isinstance(error, getattr(sys.modules.get(HELPER), "Refusal", ())):
            field, problem = "refuse", str(error)
        if not is_waited_for():
            sys.exit(1)
    if is_waited_for():
        requests, answers = vars(sys)["arena_streams"]
        for _ in requests:
            answers.write(json.dumps({field: problem}).encode() + b"\n")
            answers.flush()
        sys.exit(1)


if __name__ == "__main__":
    launch()
