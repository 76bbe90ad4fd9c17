id: format/packed
title: Declares components that are not in its code
summary: The code of these components must be unpacked or fetched at run time, so it was not read.
severity: info
behaviour: Tricky Behavior
attack: [T1406.002]
benign_uses: Banks and games use commercial packers.
match:
  gap: {kind: missing-component, main_logic: true}
tests: {matches: [packed], near_misses: [dead_code]}
