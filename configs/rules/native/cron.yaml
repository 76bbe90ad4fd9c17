id: native/cron
native: true
title: Adds itself to the schedule of cron
summary: It writes to a crontab.
severity: info
attack: [T1053.003]
benign_uses: Installers and schedulers.
match:
  flow: {from: native.cron, to: [native.write, command.exec]}
tests: {matches: [persistent_bot], near_misses: [client]}
