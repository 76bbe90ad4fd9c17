"""install_conda.py PREFIX SPEC...: installs packages from conda-forge into the folder PREFIX."""

import asyncio
import sys

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    packages = await rattler.solve(
        ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
