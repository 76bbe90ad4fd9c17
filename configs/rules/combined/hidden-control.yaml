id: combined/hidden-control
title: Acts for someone else and conceals itself
summary: >-
  The app obeys remote commands, runs downloaded code or spends money, and it hides its icon, its
  messages or the way to remove it.
severity: malicious
behaviour: Remote Control
category: trojan
match:
  all:
    - rule:
        - spy/on-command
        - remote/sms
        - remote/call
        - remote/shell
        - accessibility/remote-actions
        - dropper/downloaded-code
        - dropper/downloaded-app
        - dropper/embedded-app
        - sms/premium
        - fraud/toll
    - rule: [stealth/icon-hiding, sms/suppression, sms/deletion, accessibility/blocks-removal,
             stealth/keeps-admin]
tests: {matches: [accessibility_bot], near_misses: [remote_commands]}
