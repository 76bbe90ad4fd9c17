id: spy/calendar
title: Uploads the calendar unasked
summary: Data from the calendar leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.001]
benign_uses: Calendar sync.
match:
  flow: {from: calendar.read, to: outside}
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
