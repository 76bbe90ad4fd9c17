id: remote/device
title: Controls the device on remote command
summary: >-
  Data from a server or an SMS removes or stops apps, restricts the device, changes a setting or
  injects input, with no action by the user.
severity: suspicious
behaviour: Remote Control
category: trojan
benign_uses: Device management and remote support.
match:
  any:
    - any: &orders
        - flow: {from: remote, to: [package.uninstall, admin.restrict, apps.kill, input.inject], or_implicit: true}
        - flow: {from: remote, to: settings.write, sink_api: 'Secure|Global', or_implicit: true}
      where: {background: true, within: 6}
    - any: *orders
      where: {within: 3}
  where: {user_action: false, library: false}
tests: {matches: [remote-uninstall], near_misses: [remote-uninstall-twin]}
