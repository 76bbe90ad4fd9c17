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
    - flow: {from: remote, to: [package.uninstall, admin.restrict, apps.kill, input.inject], or_implicit: true}
    - flow: {from: remote, to: settings.write, sink_api: 'Secure|Global', or_implicit: true}
  where: {user_action: false, background: true, library: false, within: 6}
tests: {matches: [remote-uninstall], near_misses: [remote-uninstall-twin]}
