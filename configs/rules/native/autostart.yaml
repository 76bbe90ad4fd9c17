id: native/autostart
native: true
title: Starts by itself at boot or login
summary: It writes to a place from which the system starts programs.
severity: info
attack: [T1547]
benign_uses: Installers and background services.
match:
  flow: {from: native.autostart, to: [native.write, command.exec]}
tests: {matches: [windows_dropper], near_misses: [client]}
