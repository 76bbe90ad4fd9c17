id: combined/banker
title: Covers other apps and captures codes
summary: The app can both phish a password and take the one-time code that goes with it.
severity: malicious
behaviour: Bank Stealing
category: banker
match:
  all:
    - rule: bank/overlay
    - rule: [sms/theft, sms/forwarding, spy/notifications, accessibility/text-sent-out]
tests: {matches: [banker], near_misses: [sms_thief]}
