"""Starts the command. Most of a quick answer's time goes on imports, which these settings shorten."""

import gc
import os


def run() -> None:
    # Nothing here uses a pool of BLAS threads, or a pydantic plugin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and next to no garbage.
    gc.set_threshold(200_000)
    try:
        from craftwise.cli.main import main

        main()
    except KeyboardInterrupt:
        os._exit(130)
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        # Every file is closed and every line flushed by now, so Python need not take its modules apart.
        os._exit(stop.code)


if __name__ == "__main__":
    run()
