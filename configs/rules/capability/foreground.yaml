id: capability/foreground
title: Stays alive as a foreground service
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1541]
match:
  uses: {capability: task.foreground}
  where: {library: false, user_action: false}
tests: {matches: [survey], near_misses: [survey-twin]}
