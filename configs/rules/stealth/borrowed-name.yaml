id: stealth/borrowed-name
title: Takes the name of a system app
summary: >-
  The app is named like a part of Android or a well-known app, and it asks for powers or hides.
severity: info
attack: [T1655.001]
benign_uses: The real app of that name.
match:
  all:
    - app:
        label: '(?i)^(google play( services| store| protect)?|play (store|protect)|(google )?chrome( update)?|(android|system|security|software) (update|services?|system)|(adobe )?flash player|settings)$'
    - uses:
        capability: [access.request, admin.request, package.install, component.toggle, sms.read,
                     accessibility.read]
      where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
