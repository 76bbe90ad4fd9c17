"""install_llama.py PREFIX: installs conda-forge's CPU build of llama.cpp into the folder PREFIX."""

import asyncio
import sys

import rattler


async def install(prefix: str) -> None:
    packages = await rattler.solve(
        ["conda-forge"], ["llama.cpp * cpu*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
