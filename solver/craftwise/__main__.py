"""Starts the command. Most of a quick answer's time goes on imports, which these settings shorten."""

import gc
import os


def run() -> None:
    # Nothing here uses a pool of BLAS threads, or a pydantic plugin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and next to no garbage; nor is any worth collecting on the way out.
    gc.set_threshold(200_000)
    try:
        from craftwise.cli.main import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
