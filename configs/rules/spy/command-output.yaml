id: spy/command-output
title: Sends off what a command prints about other apps
summary: >-
  With no action by the user, a command dumps other apps' data or the system's log, and its output
  leaves the device.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1623.001]
benign_uses: Crash reporters, and tools that test a device.
match:
  all:
    - flow: {from: command.output, to: outside}
    - uses: {capability: command.exec}
    - any:
        - uses: {capability: command.snoop, value: 'dumpsys|content|/data/'}
        - uses: {capability: command.snoop}
          where: {action: android.intent.action.BOOT_COMPLETED}
  same: entry
  where: {user_action: false, library: false, within: 6}
tests: {matches: [log-thief], near_misses: [log-thief-twin]}
