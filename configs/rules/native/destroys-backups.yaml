id: native/destroys-backups
native: true
title: Destroys backups
summary: It runs a command that deletes shadow copies or turns off recovery.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1490]
benign_uses: Disk clean-up tools.
match:
  flow: {from: native.recovery, to: command.exec}
tests: {matches: [backup_destroyer], near_misses: [fetcher]}
