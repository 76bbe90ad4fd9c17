id: capability/wifi
title: Reads the names of Wi-Fi networks
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1422.002]
match:
  uses: {capability: wifi.read}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
