id: spy/app-data
title: Reaches for messengers' private files
summary: Code names another app's private database, and the app runs commands or uses the network.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1409]
benign_uses: Backup and cleaning tools.
match:
  all:
    - uses: {capability: apps.private_data}
    - any:
        - flow: {from: storage.shared, to: network.send}
        - uses: {capability: command.exec}
        - all:
            - uses: {capability: apps.private_data, value: /data/data/}
            - uses: {capability: network.send}
  same: entry
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
