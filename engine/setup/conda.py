"""Fill a folder with a package from conda-forge: `python -m agel.engine.setup.conda FOLDER SPEC`."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(folder: Path, spec: str) -> None:
    # The downloads sit beside the folder and go when it is full, so HOME need not be writable.
    with TemporaryDirectory(dir=folder.parent, prefix=".downloads-") as downloads:
        packages = await solve(
            ["conda-forge"],
            [spec],
            gateway=Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        if folder.exists():  # it has its own path baked in, so a moved or half-filled one cannot be mended
            shutil.rmtree(folder)
        await install(packages, folder, cache_dir=Path(downloads, "packages"), show_progress=False)


def main(folder: str, spec: str) -> int:
    try:
        asyncio.run(fetch(Path(folder).absolute(), spec))
    except Exception as error:  # rattler's errors share no narrower base
        print(error, file=sys.stderr, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # rattler's threads can crash an orderly exit
