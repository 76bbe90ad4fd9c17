id: capability/emulator-checks
title: Checks whether it runs in an emulator
summary: Malware does this to behave well under analysis.
severity: info
attack: [T1633.001]
benign_uses: Fraud prevention and crash reporters.
match:
  any:
    - uses: {capability: analysis.emulator}
      at_least: 2
    - all:
        - uses: {capability: [analysis.emulator, analysis.generic]}
        - uses: {capability: [device.info, device.id]}
      same: method
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
