id: capability/calendar
title: Reads the calendar
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1636.001]
match:
  uses: {capability: calendar.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
