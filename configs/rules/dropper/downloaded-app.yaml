id: dropper/downloaded-app
title: Installs an app that it downloads, unasked
summary: Data from the network reaches the package installer with no action by the user.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1407, T1544]
benign_uses: App stores and self-updaters.
match:
  flow: {from: network.receive, to: package.install}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
