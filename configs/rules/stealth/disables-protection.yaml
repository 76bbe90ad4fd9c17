id: stealth/disables-protection
title: Turns off the device's protection
summary: >-
  Code names the install verifier or a security app, and changes settings, stops apps or runs
  commands.
severity: suspicious
behaviour: Privilege Escalation
category: trojan
attack: [T1629.003]
benign_uses: Test tools that prepare a device.
match:
  any:
    - all:
        - uses: {capability: [settings.protection, apps.security]}
        - uses: {capability: [settings.write, apps.kill, package.uninstall, command.exec, accessibility.act]}
      same: class
    - all:
        - uses: {capability: [settings.protection, apps.security]}
        - uses: {capability: [settings.write, apps.kill, package.uninstall, command.exec, accessibility.act]}
      same: entry
      where: {background: true, library: false}
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
