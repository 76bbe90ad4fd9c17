id: capability/installing
title: Installs apps
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
match:
  uses: {capability: [package.install, package.shell]}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
