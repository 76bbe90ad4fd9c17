id: spy/identity
title: Reports the subscriber's identity unasked
summary: >-
  The phone number or the identity of the SIM leaves the device, which is more than analytics needs.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1422]
benign_uses: Sign-in by phone number, and device management.
match:
  any:
    - flow: {from: device.id, to: sms.send}
    - all:
        - flow: {from: device.id, to: network.send, source_api: 'Telephony|Subscription'}
        - any:
            - uses: {capability: device.id, api: 'Line1Number|getNumber|getPhoneNumber'}
              where: {library: false}
            - uses: {capability: device.id, api: 'SubscriberId|SimSerialNumber|IccId'}
              where: {action: android.intent.action.BOOT_COMPLETED}
      same: method
  where: {user_action: false}
tests: {matches: [fingerprint-boot], near_misses: [fingerprint-boot-twin, ad-sdk, analytics]}
