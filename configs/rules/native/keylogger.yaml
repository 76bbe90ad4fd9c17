id: native/keylogger
native: true
title: Records keystrokes
summary: Keys that are pressed in any window are written to a file or sent.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1056.001]
benign_uses: Macro recorders and remote desktops.
match:
  any:
    - flow: {from: native.keys, to: [native.write, network.send]}
    - all:
        - uses: {capability: native.keys, api: ^GetAsyncKeyState}
        - uses: {capability: [native.write, network.send]}
        - uses: {capability: native.foreground}
      same: method
    - all:
        - uses: {capability: native.keys, arguments: [{position: 0, equals: ["13"]}], api: ^SetWindowsHook}
        - all:
            - uses: {capability: native.foreground}
            - uses: {capability: [native.write, network.send]}
          same: method
tests: {matches: [keylogger], near_misses: [hot_key]}
