id: native/anti-debugging
native: true
title: Looks for a debugger
summary: It traces itself, or asks whether it is being traced.
severity: info
behaviour: Tricky Behavior
attack: [T1622]
benign_uses: Crash handlers, test frameworks and copy protection.
match:
  any:
    - uses: {capability: native.debugger}
    - uses: {capability: native.trace, arguments: [{position: 0, equals: ["0", "31"]}]}
tests: {matches: [persistent_bot], near_misses: [client]}
