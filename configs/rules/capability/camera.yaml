id: capability/camera
title: Uses the camera
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1512]
match:
  uses: {capability: camera.capture}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
