id: dropper/embedded-app
title: Installs an app that it carries, unasked
summary: An asset reaches the package installer with no action by the user.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1407]
benign_uses: Installers of companion apps.
match:
  any:
    - flow: {from: asset.read, to: package.install}
      where: {user_action: false}
    - all:
        - uses: {capability: asset.read}
        - any:
            - uses: {capability: package.install, api: PackageInstaller}
            # A MIME type or a command line installs nothing until it is used.
            - all:
                - uses: {capability: [package.install, package.shell]}
                - uses: {capability: [ipc.send, command.exec]}
              same: method
      same: class
      where: {user_action: false, library: false}
tests: {matches: [rooter], near_misses: [root_checker]}
