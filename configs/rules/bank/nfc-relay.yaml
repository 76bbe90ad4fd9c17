id: bank/nfc-relay
title: Relays an NFC card over the network
summary: >-
  A card's replies or a terminal's commands travel to the network, so a card can be used far from
  where it is.
severity: suspicious
behaviour: Bank Stealing
category: banker
benign_uses: Transit top-up apps, payment terminals and research tools.
match:
  any:
    - flow: {from: nfc.read, to: network.send}
    - flow: {from: network.receive, to: [nfc.read, nfc.emulate], sink_api: 'transceive|sendResponseApdu'}
tests: {matches: [banker], near_misses: [wallet]}
