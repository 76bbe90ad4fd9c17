id: combined/hidden-theft
title: Takes private data and conceals itself
summary: >-
  Private data leaves the device with no action by the user, and the app hides its icon, its
  messages or the way to remove it.
severity: malicious
behaviour: Privacy Stealing
category: spyware
match:
  all:
    - rule:
        - sms/theft
        - sms/forwarding
        - accessibility/text-sent-out
        - spy/notifications
        - spy/contacts
        - spy/call-log
        - spy/calendar
        - spy/clipboard
        - spy/location
        - spy/accounts
        - spy/audio
        - spy/camera
        - spy/screen
        - spy/files
        - spy/keyboard
    - rule: [stealth/icon-hiding, sms/suppression, sms/deletion, accessibility/blocks-removal,
             stealth/keeps-admin]
tests: {matches: [sms_thief], near_misses: [spy]}
