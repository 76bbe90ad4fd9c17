id: dropper/downloaded-app
title: Installs an app that it downloads, unasked
summary: Data from the network reaches the package installer with no action by the user.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1407, T1544]
benign_uses: App stores and self-updaters.
match:
  any:
    - flow: {from: network.receive, to: package.install}
    - all:
        - uses: {capability: network.download}
        - all:
            - uses: {capability: [package.install, package.shell]}
            # An intent for a notification installs nothing until it is tapped.
            - any:
                - uses: {capability: [ipc.send, command.exec], api: 'startActivity|java/lang/'}
                - uses: {capability: package.install, api: PackageInstaller}
          same: entry
      where: {library: false}
    - all:
        - uses: {capability: network.receive}
        - uses: {capability: package.shell, value: 'pm install'}
        - uses: {capability: command.exec}
      same: entry
      where: {background: true, library: false, within: 6}
  where: {user_action: false}
tests:
  matches: [remote_commands, manager-dropper, timed-update]
  near_misses: [local_commands, manager-dropper-twin, offered-update-twin, timed-update-twin]
