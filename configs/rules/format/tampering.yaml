id: format/tampering
title: Is malformed in a way that no build tool produces
summary: The package was altered so that analysis tools fail on it while Android still installs it.
severity: suspicious
behaviour: Tricky Behavior
attack: [T1406]
benign_uses: Some commercial app protectors.
match:
  anomaly: {tampering: true}
tests: {matches: [tampered], near_misses: [dead_code]}
