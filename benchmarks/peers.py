"""peers.py TOOL WORK APK: one peer's nearest match to one of Tripod's commands."""

import sys
from typing import Any


def androguard_analysis(apk: str) -> Any:
    """The app with its cross-references built."""
    from androguard.misc import AnalyzeAPK
    from loguru import logger

    logger.remove()
    return AnalyzeAPK(apk)[2]


def run_dexllm(work: str, apk: str) -> None:
    import dexllm

    app = dexllm.DexKit(apk)
    if work == "index":
        app.warm_analysis_caches()
    elif work == "code":
        for name in app.list_classes():
            sys.stdout.buffer.write(app.decompile_class(name).encode(errors="replace"))
    else:
        print(app.permission_callers())
        print(dexllm.summarize_capabilities(app))
        print(dexllm.detect_content_providers(app))
        print(dexllm.extract_iocs(app))


if __name__ == "__main__":
    tool, work, apk = sys.argv[1:]
    if tool == "androguard":
        androguard_analysis(apk)
    else:
        run_dexllm(work, apk)
