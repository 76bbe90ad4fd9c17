id: capability/schedule
title: Schedules background work
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1603]
match:
  uses: {capability: task.schedule}
  where: {library: false, user_action: false}
tests: {matches: [survey], near_misses: [survey-twin]}
