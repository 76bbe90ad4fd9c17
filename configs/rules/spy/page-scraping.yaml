id: spy/page-scraping
title: Reads passwords out of a web page
summary: >-
  A script that reads a password field is run in a web view, and what the page hands back leaves the
  device.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1417.002]
benign_uses: Password managers with a browser of their own.
match:
  all:
    - uses: {capability: web.scrape}
    - uses: {capability: [web.load, web.script]}
    - flow: {from: web.bridge, to: outside}
tests: {matches: [page-scraper], near_misses: [page-scraper-twin]}
