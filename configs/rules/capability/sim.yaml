id: capability/sim
title: Reads the SIM's identity or the operator
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1422]
match:
  any:
    - uses: {capability: device.operator}
    - uses: {capability: device.id, api: 'Subscri|SimSerial|Line1|MacAddress|HardwareAddress'}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
